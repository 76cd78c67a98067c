import type { Construct } from "constructs";
import { loopOver, typeOf } from "../analysis.js";
import { evaluateConstant } from "../evaluate.js";
import { isConstant, operation } from "../expression.js";
import { goEntries } from "../go-json.js";
import { text } from "../helpers/text.js";
import { AS_IS } from "../operators/logic.js";
import { fixedItems, merged } from "../props.js";
import { Stated } from "../scopes.js";
import { fixedText } from "../symbolic.js";
import { liftOutput } from "../trace/lift.js";
import { objectOf } from "../trace/objects.js";
import { KeyValue, Segment, Unknown } from "../trace/values.js";

/** One object of a bundle, or with `objects` one for each entry of a map, whose key is appended to the name. */
export type BundleEntry = { readonly name: string; readonly after?: readonly BundleEntry[] } & (
  | { readonly object: object | undefined }
  | { readonly objects: Readonly<Record<string, unknown>> | undefined }
);

/**
 * Adds objects that are meant for a hosted cluster. They go to `dist/bootstrap/…/<folder>`, and never among the
 * manifests. Each entry brings those that it is `after`, and gets a file name that sorts behind theirs.
 *
 * @returns the objects in the order of their file names, for embedding in a ConfigMap
 */
export function bundle(
  scope: Construct,
  folder: string,
  entries: readonly BundleEntry[],
): Record<string, object> {
  const [groups, singles]: [unknown[], unknown[]] = [[], []];
  for (const [entry, distance] of distancesFromEnd(entries)) {
    // Counting back from 99 leaves the first and the last file their names, whatever is added between them.
    const stem = `${entry.after?.length ? 99 - distance : "00"}_${fixedText(entry.name, "the name of a bundle's entry")}`;
    if ("object" in entry) singles.push({ [`${stem}.yaml`]: entry.object });
    else groups.push(filesOf(stem, entry.objects));
  }
  const files = liftOutput(merged(...groups, ...singles));
  new Stated(scope, { topic: "bootstrap", folder: fixedText(folder, "a bundle's folder"), files });
  const sorted: unknown = isConstant(files)
    ? Object.fromEntries(goEntries(evaluateConstant(files)))
    : new Unknown(operation(AS_IS, [files], { ...typeOf(files), built: false }));
  return sorted as Record<string, object>;
}

/** A file for each entry of a map. */
function filesOf(stem: string, objects: unknown): object {
  const file = (key: unknown, object: unknown) => new KeyValue(text`${stem}-${key}.yaml`, object);
  const map = liftOutput(objects);
  if (isConstant(map)) return objectOf(goEntries(evaluateConstant(map)).map((entry) => file(...entry)));
  const loop = loopOver(map);
  return objectOf([new Segment({ loop }, [file(new Unknown(loop.key), new Unknown(loop.item))])]);
}

/** For each entry, the longest chain of entries that wait for it. */
function distancesFromEnd(entries: readonly BundleEntry[]): Map<BundleEntry, number> {
  const distances = new Map<BundleEntry, number>();
  const visit = (entry: BundleEntry, distance: number) => {
    if ((distances.get(entry) ?? -1) >= distance) return;
    distances.set(entry, distance);
    for (const earlier of fixedItems(entry.after ?? [], "entries")) visit(earlier, distance + 1);
  };
  for (const entry of fixedItems(entries, "entries")) visit(entry, 0);
  return distances;
}
