import { formatPath } from "../../base/json.js";
import { isCiphertext, SOPS_REMEDY } from "../../base/sops.js";
import { isBuiltInType } from "../../kubernetes/schemas.js";
import { CRD, namesOf } from "../../kubernetes/fields.js";
import type { ManifestRule } from "../rule.js";
import { searchDecoded, stringSearch } from "../shared/strings.js";

const search = stringSearch((text) =>
  isCiphertext(text) ? { message: "is encrypted with SOPS" } : undefined,
);

export const secretEncrypted: ManifestRule = {
  id: "secret-encrypted",
  severity: "error",
  summary:
    "A field of a built-in kind is a value that SOPS has encrypted. A custom resource may hold one, for its operator to decrypt.",
  reason: "Nothing decrypts it on the way to the cluster, so the ciphertext becomes the password.",
  remedy: SOPS_REMEDY,

  checkObject(object) {
    const { type } = namesOf(object);
    if (type === CRD || !isBuiltInType(type)) return [];
    return searchDecoded(search, object).map(({ path, message }) => ({
      path,
      message: `${formatPath(path.slice(-2))} ${message}`,
    }));
  },
};
