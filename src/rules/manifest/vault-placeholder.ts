import { formatPath } from "../../base/json.js";
import { CRD } from "../../kubernetes/fields.js";
import { objectFact } from "../../kubernetes/object-facts.js";
import type { ManifestRule } from "../rule.js";
import { searchDecoded, stringSearch } from "../shared/strings.js";

const PLACEHOLDER = /<path:[^#<>\s]+#[^<>]+>/;

const search = stringSearch((text) =>
  PLACEHOLDER.test(text)
    ? { message: "holds a <path:…#…> placeholder of the Argo CD Vault plugin" }
    : undefined,
);

const placeholdersIn = objectFact("vault placeholders", (object) => searchDecoded(search, object));

export const vaultPlaceholder: ManifestRule = {
  id: "vault-placeholder",
  severity: "error",
  readsPolicy: true,
  summary: "An app's object holds a `<path:…#…>` placeholder of the Argo CD Vault plugin.",
  reason:
    "The Applications that fleetc writes name no plugin, so the placeholder itself is deployed. Only under `rendered` delivery can a plugin discover the folder by itself.",
  remedy:
    "Have External Secrets create the Secret from Vault, and refer to it by name. If a plugin does discover the app's folder, suppress this rule.",

  *checkCluster({ subjects }) {
    for (const subject of subjects) {
      if (subject.origin.delivery === undefined || subject.type === CRD) continue;
      for (const { path, message } of placeholdersIn(subject.object))
        yield { subject, path, message: `${formatPath(path.slice(-2))} ${message}` };
    }
  },
};
