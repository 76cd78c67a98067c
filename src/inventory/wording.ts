// Words that the terminal and the report share.
import { describeHold } from "../argocd/revisions.js";
import { groupBy } from "../base/memo.js";
import type { Install } from "./installs.js";

/** `1.0.0 (cert-manager v1.19.1)` */
export function describeVersion({ version, dependencies }: Install): string {
  return (version ?? "-") + (dependencies.length > 0 ? ` (${dependencies.join(", ")})` : "");
}

/** Empty for an install that no pin holds. */
export function describePin({ revision, waiting, leaving, unknown }: Install): string {
  if (waiting !== undefined)
    return `${unknown ? "not checked" : "waiting"}: ${describeHold(waiting)}${unknown ? `, and ${unknown}` : ""}`;
  if (revision === undefined) return "";
  return `${describeHold(revision)}${leaving ? ", and no longer in the config" : ""}`;
}

const MOST_NAMED = 3;

/** Some of the fleet's clusters, by environment: `all 40 in staging, 900 of 1020 in production`. */
export function summarizeClusters(some: readonly string[], all: readonly string[], depth = 1): string {
  const partOf = (id: string) => id.split("/", depth).join("/");
  const parts = [...groupBy(some, partOf)].map(([part, inside]) => {
    const members = all.filter((id) => partOf(id) === part);
    if (inside.length > 1 && inside.length === members.length) return `all ${inside.length} in ${part}`;
    if (inside.length <= MOST_NAMED) return inside.join(", ");
    const regions = new Set(inside.map((id) => id.split("/")[1]));
    return depth === 1 && regions.size <= MOST_NAMED
      ? summarizeClusters(inside, members, 2)
      : `${inside.length} of ${members.length} in ${part}`;
  });
  return parts.join(", ");
}
