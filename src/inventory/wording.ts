// Words that the terminal and the report share.
import { shortRevision } from "../argocd/revisions.js";
import type { Install } from "./installs.js";

/** `1.0.0 (cert-manager v1.19.1)` */
export function describeVersion({ version, dependencies }: Install): string {
  return (version ?? "-") + (dependencies.length > 0 ? ` (${dependencies.join(", ")})` : "");
}

/** Empty for an install that no pin holds. */
export function describePin({ revision, waiting, leaving, unknown }: Install): string {
  if (waiting !== undefined)
    return `${unknown ? "not checked" : "waiting"}: pinned to ${shortRevision(waiting)}${unknown ? `, and ${unknown}` : ""}`;
  if (revision === undefined) return "";
  return `pinned to ${shortRevision(revision)}${leaving ? ", and no longer in the config" : ""}`;
}
