import { isHook } from "../../argocd/annotations.js";
import { mapOf } from "../../kubernetes/fields.js";
import type { ManifestRule } from "../rule.js";

export const jobReruns: ManifestRule = {
  id: "job-reruns",
  severity: "error",
  readsPolicy: true,
  summary:
    "Under `helm` delivery, a Job that is no hook has `ttlSecondsAfterFinished`, in an app with self-heal.",
  reason:
    "Kubernetes removes the finished Job, and Argo CD creates it again. It runs again and again, for ever.",
  remedy:
    "Set argocd.delivery: rendered for the app, which makes the Job a hook. Or remove ttlSecondsAfterFinished, or annotate the Job with argocd.argoproj.io/hook: Sync.",

  *checkCluster({ ofType }) {
    for (const subject of ofType("Job.batch")) {
      const { object, origin } = subject;
      const ttl = mapOf(object.spec).ttlSecondsAfterFinished;
      if (typeof ttl !== "number" || isHook(object) || !origin.selfHeals?.()) continue;
      const message = `it has ttlSecondsAfterFinished: ${ttl}, so self-heal runs it again each time it is removed`;
      yield { subject, path: ["spec", "ttlSecondsAfterFinished"], message };
    }
  },
};
