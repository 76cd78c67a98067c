import { CRD, mapOf, namesOf } from "../../kubernetes/fields.js";
import type { ManifestRule } from "../rule.js";

export const metadataNull: ManifestRule = {
  id: "metadata-null",
  severity: "error",
  summary:
    "One of an object's own labels or annotations is `null`. It is a warning for a label, and in a CRD.",
  reason:
    "Argo CD cannot load the app, and so syncs none of it. A label does that only where Argo CD tracks objects by label, and a CRD's annotation leaves the app OutOfSync. A template that prints an empty value without quotes gives such a key.",
  remedy: 'Leave the key out, or give it a value. Write "" for an empty one.',

  *checkObject(object) {
    for (const [field, noun] of Object.entries({ labels: "label", annotations: "annotation" })) {
      // Argo CD fails as it adds its tracking annotation, which a CRD does not get.
      const unsure = field === "labels" || namesOf(object).type === CRD;
      for (const [key, value] of Object.entries(mapOf(mapOf(object.metadata)[field])))
        if (value === null)
          yield { path: ["metadata", field, key], message: `the ${noun} ${key} is null`, unsure };
    }
  },
};
