import type { Construct } from "constructs";
import { mapEntries } from "../helpers/collections.js";
import { text } from "../helpers/text.js";
import { Stated } from "../scopes.js";
import { lift, reference } from "../symbolic.js";
import type { Ref, Symbolic } from "../types.js";

/** One object of a bundle, or with `objects` one for each entry of a map, whose key is appended to the name. */
export type BundleEntry = { readonly name: string; readonly after?: readonly BundleEntry[] } & (
  { readonly object: object } | { readonly objects: Symbolic<Readonly<Record<string, unknown>> | undefined> }
);

/**
 * Adds objects that are meant for a hosted cluster. They go to `dist/bootstrap/…/<folder>`, and never among the
 * manifests. Each entry brings those that it is `after`, and gets a file name that sorts behind theirs.
 *
 * @returns the objects by file name, for embedding in a ConfigMap
 */
export function bundle(
  scope: Construct,
  folder: string,
  entries: readonly BundleEntry[],
): Ref<Record<string, object>> {
  let [groups, singles] = [{}, {}];
  for (const [entry, distance] of distancesFromEnd(entries)) {
    // Counting back from 99 leaves the first and the last file their names, whatever is added between them.
    const stem = `${entry.after?.length ? 99 - distance : "00"}_${entry.name}`;
    if ("object" in entry) singles = { ...singles, [`${stem}.yaml`]: entry.object };
    else
      groups = {
        ...groups,
        ...mapEntries(entry.objects, (object, key) => [text`${stem}-${key}.yaml`, object]),
      };
  }
  const files = lift({ ...groups, ...singles });
  new Stated(scope, { topic: "bootstrap", folder, files });
  return reference(files, { mayGoUnused: true });
}

/** For each entry, the longest chain of entries that wait for it. */
function distancesFromEnd(entries: readonly BundleEntry[]): Map<BundleEntry, number> {
  const distances = new Map<BundleEntry, number>();
  const visit = (entry: BundleEntry, distance: number) => {
    if ((distances.get(entry) ?? -1) >= distance) return;
    distances.set(entry, distance);
    for (const earlier of entry.after ?? []) visit(earlier, distance + 1);
  };
  for (const entry of entries) visit(entry, 0);
  return distances;
}
