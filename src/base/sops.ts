// Files that SOPS has encrypted. fleetc never decrypts one, since all that it writes is committed.
import { error, type Position, type Problem } from "./problem.js";
import { nodeAt, type YamlNode } from "./yaml/node.js";

/** Whether a text is one value as SOPS encrypts it. */
export function isCiphertext(text: string): boolean {
  return /^ENC\[AES256_GCM,data:[^\]]*\]\s*$/.test(text);
}

/** Whether a document has the section that SOPS adds to each file that it encrypts. */
export function isEncrypted(document: YamlNode): boolean {
  return nodeAt(document, ["sops", "mac"]) !== undefined;
}

export const SOPS_REMEDY =
  "Have External Secrets, Sealed Secrets or a SOPS operator create the Secret on the cluster, and refer to it by name. fleetc does not decrypt, because dist/ is committed.";

export function encryptedFileError(at: Position): Problem {
  return error(at, "the file is encrypted with SOPS, so its ciphertext would be deployed", SOPS_REMEDY);
}
