import { isHook, runsOnce } from "../../argocd/annotations.js";
import { mapOf, namesOf } from "../../kubernetes/fields.js";
import type { ManifestRule } from "../rule.js";

export const jobNeverRemoved: ManifestRule = {
  id: "job-never-removed",
  severity: "warning",
  offByDefault: true,
  summary: "A Job is no hook, and has no `ttlSecondsAfterFinished`.",
  reason: "The Job and its pods stay after it ends.",
  remedy:
    "Make the Job a hook, with argocd.argoproj.io/hook: Sync and argocd.argoproj.io/hook-delete-policy: HookSucceeded. Argo CD runs any other Job again once it is removed.",

  *checkObject(object) {
    if (namesOf(object).type !== "Job.batch" || isHook(object) || runsOnce(object)) return;
    if (typeof mapOf(object.spec).ttlSecondsAfterFinished !== "number")
      yield { path: ["spec", "ttlSecondsAfterFinished"], message: "it has no ttlSecondsAfterFinished" };
  },
};
