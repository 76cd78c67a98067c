import { listOf, mapOf, namesOf, textOf } from "../../kubernetes/fields.js";
import type { ManifestRule } from "../rule.js";

export const applicationsetLax: ManifestRule = {
  id: "applicationset-lax",
  severity: "error",
  summary: "An ApplicationSet uses Go templates without `missingkey=error`.",
  reason: "A parameter that a generator does not supply is deployed as the text `<no value>`.",
  remedy: 'Set goTemplateOptions: ["missingkey=error"].',

  checkObject(object) {
    if (namesOf(object).type !== "ApplicationSet.argoproj.io") return [];
    const { goTemplate, goTemplateOptions } = mapOf(object.spec);
    // Go applies the options in order, so the last one counts.
    const option = listOf(goTemplateOptions).findLast((each) => textOf(each)?.startsWith("missingkey="));
    if (goTemplate !== true || option === "missingkey=error") return [];
    const path = ["spec", option === undefined ? "goTemplate" : "goTemplateOptions"];
    return [{ path, message: "its Go templates do not fail on a missing key" }];
  },
};
