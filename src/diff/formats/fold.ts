// One change that many objects or apps share is one entry.
import { groupBy } from "../../base/memo.js";
import { compareText } from "../../base/text.js";
import type { Diff } from "../diff.js";
import type { Change, Place } from "../differences.js";
import { keyOf, type Grouped } from "../group.js";
import { generalize } from "../generalize.js";
import { namesOf, reworded } from "../own-names.js";
import { peersOf } from "../reach.js";
import type { Cuts } from "./lines.js";

export type Folded<Item extends Place> = Grouped<Item> & {
  readonly apps: readonly string[];
  readonly objects: readonly string[];
  /** How many different values it stands for. */
  readonly variants?: number;
};

/** Fewer apps than this are clearer one by one. */
const SEVERAL_APPS = 5;
/** So many are copies of one thing, and which of them is on which cluster is more than a glance takes in. */
const MANY_APPS = 50;
const MOST_VARIANTS = 5;

const distinct = (texts: readonly string[]) => [...new Set(texts)].sort(compareText);

export function unfolded<Item extends Place>(found: Grouped<Item>): Folded<Item> {
  return { ...found, apps: [found.app], objects: [found.object] };
}

/** One entry for several, with the words of `model`. */
export function joined<Item extends Place>(model: Folded<Item>, same: readonly Folded<Item>[]): Folded<Item> {
  const all = (part: "targets" | "apps" | "objects") => distinct(same.flatMap((one) => one[part]));
  return { ...model, targets: all("targets"), apps: all("apps"), objects: all("objects") };
}

/** What an entry says, apart from where. */
export function essenceOf<Item extends Place>(entry: Folded<Item>, without: object = {}): string {
  const where = { target: "", app: "", targets: undefined, apps: undefined, objects: undefined };
  return keyOf({ ...(entry as Folded<Place>), ...where, ...without });
}

/** With its app's name and namespace as placeholders, and its cluster's names too if it has one cluster. */
function general<Item extends Place>(entry: Folded<Item>, { sides }: Diff): Folded<Item> {
  const [only = "", ...others] = entry.targets;
  const namespace = /^\S+ ([^/\s]+)\//.exec(entry.object)?.[1];
  const names = namesOf({ ...entry, target: others.length > 0 ? "" : only }, sides, namespace);
  return reworded(entry, (text) => generalize(text, names));
}

/** Joins what several apps share, but for their own names. `anyObject` says which entries may name other objects. */
export function foldApps<Item extends Place>(
  entries: readonly Folded<Item>[],
  diff: Diff,
  anyObject: (entry: Folded<Item>) => boolean = () => false,
): Folded<Item>[] {
  const appsIn = (some: readonly { entry: Folded<Item> }[]) =>
    new Set(some.map(({ entry }) => entry.app)).size;
  if (new Set(entries.map(({ app }) => app)).size < SEVERAL_APPS) return [...entries];
  const forms = entries.map((entry) => {
    const loose = general(entry, diff);
    const keyed = (model: Folded<Item>) => ({
      entry,
      model,
      key: essenceOf(model, anyObject(entry) ? { object: "" } : {}),
    });
    return [keyed({ ...entry, object: loose.object }), keyed(loose)] as const;
  });
  const sizes = new Map(
    [...groupBy(forms.flat(), ({ key }) => key)].map(([key, same]) => [key, appsIn(same)]),
  );
  const chosen = forms.map(([exact, loose]) =>
    (sizes.get(loose.key) ?? 0) > (sizes.get(exact.key) ?? 0) ? loose : exact,
  );

  const reach = ({ entry }: { entry: Folded<Item> }) =>
    peersOf(entry, diff).length === entry.targets.length ? "wherever it runs" : entry.targets.join();
  return [...groupBy(chosen, ({ key }) => key).values()]
    .flatMap((same) =>
      appsIn(same) < SEVERAL_APPS || appsIn(same) >= MANY_APPS ? [same] : [...groupBy(same, reach).values()],
    )
    .flatMap((same) => {
      const [first] = same;
      const members = same.map(({ entry }) => entry);
      if (first === undefined || appsIn(same) < SEVERAL_APPS) return members;
      // Objects that differ only by their apps' names go by one name.
      const isOne = new Set(same.map(({ model }) => model.object)).size === 1;
      const all = joined(first.model, members);
      return [isOne && all.objects.length > 1 ? { ...all, objects: [first.model.object] } : all];
    });
}

/** Joins what at least `fewest` objects of one app share on the same clusters. */
export function foldObjects<Item extends Place>(
  entries: readonly Folded<Item>[],
  fewest: number,
  foldable: (entry: Folded<Item>) => boolean = () => true,
): Folded<Item>[] {
  const key = (entry: Folded<Item>) =>
    foldable(entry) ? [essenceOf(entry, { object: "" }), ...entry.apps, ...entry.targets].join("\0") : entry;
  return [...groupBy(entries, key).values()].flatMap((same) =>
    same[0] && same.length >= fewest ? [joined(same[0], same)] : same,
  );
}

/** A label, an annotation or an image is the same change wherever in an object it stands. */
function shortField(field: string): string {
  return field
    .replace(/^(?:.*\.)?metadata\.(?=labels|annotations)/, "")
    .replace(/^.*ontainers\[name=[^\]]*\]\.(?=image$)/, "");
}

export function foldChanges(changes: readonly Grouped<Change>[], diff: Diff, cuts: Cuts): Folded<Change>[] {
  const isField = ({ field }: Folded<Change>) => field !== "";
  const short = changes.map((change) => ({ ...unfolded(change), field: shortField(change.field) }));
  const originals = new Map(short.map((entry, index) => [entry, changes[index]?.field ?? ""]));
  // A CRD's fields read best together.
  const foldable = (entry: Folded<Change>) => isField(entry) && entry.schema === undefined;
  const folded = foldObjects(foldApps(short, diff, foldable), 3, foldable).map((entry) => ({
    ...entry,
    field: originals.get(entry) ?? entry.field,
  }));
  const inApp = foldVariants(folded, (entry) => entry, cuts.most(2 * MOST_VARIANTS + 1));
  if (new Set(inApp.map(({ app }) => app)).size < MANY_APPS) return inApp;
  return foldVariants(inApp, (entry) => ({ ...general(entry, diff), app: "" }), cuts.most(MANY_APPS));
}

/** Where nearly every cluster or app has a value of its own, the most common ones stand for the rest. */
function foldVariants(
  changes: readonly Folded<Change>[],
  placeOf: (change: Folded<Change>) => Folded<Change>,
  fewest: number,
): Folded<Change>[] {
  const spot = (change: Folded<Change>) => {
    const { waiting, promotion, area, app, object, field } = placeOf(change);
    return JSON.stringify([waiting, promotion, area, app, object, field]);
  };
  return [...groupBy(changes, spot).values()].flatMap((same) => {
    const rest = same.slice(MOST_VARIANTS);
    // The items of one list share a field too, and those are no variants of each other.
    const reached = same.flatMap(({ app, targets }) => targets.map((target) => `${target}/${app}`));
    if (!rest[0] || same.length < fewest || new Set(reached).size < reached.length) return same;
    const { object, field } = placeOf(rest[0]);
    const others = { ...joined(rest[0], rest), object, objects: [object], field, variants: rest.length };
    return [...same.slice(0, MOST_VARIANTS), others];
  });
}
