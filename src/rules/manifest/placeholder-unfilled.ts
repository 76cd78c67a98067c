import { formatPath } from "../../base/json.js";
import { CRD } from "../../kubernetes/fields.js";
import { objectFact } from "../../kubernetes/object-facts.js";
import type { ManifestRule } from "../rule.js";
import { searchDecoded, stringSearch } from "../shared/strings.js";

const search = stringSearch((text) => {
  const [placeholder] = (text.includes("${fleet.") && /\$\{fleet\.[\w./-]+\}/.exec(text)) || [];
  return placeholder === undefined ? undefined : { message: `holds ${placeholder}, which nothing fills in` };
});

const placeholdersIn = objectFact("unfilled placeholders", (object) => searchDecoded(search, object));

export const placeholderUnfilled: ManifestRule = {
  id: "placeholder-unfilled",
  severity: "error",
  readsPolicy: true,
  summary: "A plain manifest, a kustomization or a Helm chart's own file holds `${fleet.…}`.",
  reason: "Placeholders are filled in only in config and in files of values, so the text itself is deployed.",
  remedy: "Set the field in the app's values or patches, where placeholders work.",

  *checkCluster({ subjects }) {
    for (const subject of subjects) {
      if (!subject.origin.thirdParty || subject.type === CRD) continue;
      for (const { path, message } of placeholdersIn(subject.object))
        yield { subject, path, message: `${formatPath(path.slice(-2))} ${message}` };
    }
  },
};
