// How two clusters differ. The report runs this very code in the browser, so it imports nothing of Node's.
import { isEqual, mapText, type Json } from "../base/json.js";
import { compareText, count, printable } from "../base/text.js";
import { compareFields, formatField } from "../diff/fields.js";
import { generalize, type OwnNames } from "../diff/generalize.js";
import type { Assignment } from "./explanation.js";
import type { ShownApp, ShownCluster, ShownObject, ShownValue } from "./shown.js";

export interface ClusterValue {
  readonly value: Json;
  /** Absent for a field of an object. */
  readonly setBy?: Assignment;
}

/** A key that differs. A side is absent where the cluster does not have it. */
export interface Contrast {
  readonly key: string;
  readonly left?: ClusterValue;
  readonly right?: ClusterValue;
  /** Set when what is not shown of the two may differ. */
  readonly hidden?: true;
}

export interface ContrastGroup {
  /** Absent for the cluster's own settings. */
  readonly app?: string;
  readonly part: "settings" | "values" | "objects";
  /** Set for the fields of one object. */
  readonly object?: string;
  readonly differences: readonly Contrast[];
}

export interface ClusterComparison {
  readonly left: string;
  readonly right: string;
  /** The pins that hold back what is compared. */
  readonly pins: readonly { readonly cluster: string; readonly app?: string; readonly revision: string }[];
  readonly onlyLeft: readonly string[];
  readonly onlyRight: readonly string[];
  readonly groups: readonly ContrastGroup[];
  /** How many differ only by each cluster's own name, region, environment or account. */
  readonly ownNames: number;
}

export interface CompareChoice {
  readonly app?: string;
  /** Compares the manifests, in place of settings and values. */
  readonly objects?: boolean;
}

type Side = "left" | "right";
type Namer = (value: Json, side: Side) => Json;

export function compareClusters(
  left: ShownCluster,
  right: ShownCluster,
  choice: CompareChoice = {},
): ClusterComparison {
  const names = { left: namesApart(left, right), right: namesApart(right, left) };
  const general: Namer = (value, side) => mapText(value, (text) => generalize(text, names[side]));
  const appsOf = ({ apps }: ShownCluster) => apps.filter(({ name }) => name === (choice.app ?? name));
  const apps = pairBy(appsOf(left), appsOf(right), ({ name }) => name);

  const ofApp = (a: ShownApp, b: ShownApp): ContrastGroup[] =>
    choice.objects
      ? compareObjects(a.objects, b.objects, general).map((group) => ({ app: a.name, ...group }))
      : [
          { app: a.name, part: "settings", differences: compareValues(a.settings, b.settings) },
          {
            app: a.name,
            part: "values",
            differences: compareValues([...a.defaults, ...a.values], [...b.defaults, ...b.values]),
          },
        ];
  const all = apps.flatMap(([a, b]) => (a && b ? ofApp(a, b) : []));
  if (choice.app === undefined && !choice.objects)
    all.unshift({ part: "settings", differences: compareValues(left.settings, right.settings) });

  const sorted = all.map((group) => ({ group, ...withoutOwnNames(group.differences, general) }));
  return {
    left: left.id,
    right: right.id,
    pins: [left, right].flatMap((cluster) => pinsOf(cluster, appsOf(cluster))),
    onlyLeft: apps.flatMap(([a, b]) => (a && !b ? [a.name] : [])),
    onlyRight: apps.flatMap(([a, b]) => (b && !a ? [b.name] : [])),
    groups: sorted.flatMap(({ group, listed }) =>
      listed.length > 0 ? [{ ...group, differences: listed }] : [],
    ),
    ownNames: sorted.reduce((sum, { counted }) => sum + counted, 0),
  };
}

function pinsOf({ id, pin }: ShownCluster, apps: readonly ShownApp[]): ClusterComparison["pins"] {
  return [
    ...(pin === undefined ? [] : [{ cluster: id, revision: pin }]),
    ...apps.flatMap((app) =>
      app.pin && app.pin !== pin ? [{ cluster: id, app: app.name, revision: app.pin }] : [],
    ),
  ];
}

/** A name that both clusters have explains no difference. */
function namesApart({ names }: ShownCluster, other: ShownCluster): OwnNames {
  const apart = Object.entries(names).filter(
    ([key, name]) => key in other.names && other.names[key] !== name,
  );
  return new Map(apart.map(([key, name]) => [`\${fleet.${key}}`, name]));
}

/** Of several items of one side with one key, the last counts. */
function pairBy<Item>(
  left: readonly Item[],
  right: readonly Item[],
  keyOf: (item: Item, side: Side) => string,
) {
  const lefts = new Map(left.map((item) => [keyOf(item, "left"), item]));
  const rights = new Map(right.map((item) => [keyOf(item, "right"), item]));
  const keys = [...new Set([...lefts.keys(), ...rights.keys()])].sort(compareText);
  return keys.map((key) => [lefts.get(key), rights.get(key), key] as const);
}

function compareValues(left: readonly ShownValue[], right: readonly ShownValue[]): Contrast[] {
  const reading = (one?: ShownValue) => one && { value: one.value, setBy: one.setBy };
  // A key that is removed, or an empty map, says no more than one that is not there.
  const meaning = (one?: ShownValue) => (one === undefined || isEqual(one.value, {}) ? null : one.value);
  return pairBy(left, right, ({ key }) => key)
    .filter(([a, b]) => !isEqual(meaning(a), meaning(b)) || a?.withheld !== b?.withheld)
    .map(([a, b, key]) => ({
      key,
      left: reading(a),
      right: reading(b),
      ...(a?.withheld !== b?.withheld && { hidden: true }),
    }));
}

function compareObjects(
  left: readonly ShownObject[],
  right: readonly ShownObject[],
  general: Namer,
): ContrastGroup[] {
  const reading = (value: Json | undefined) => (value === undefined ? undefined : { value });
  const shared = new Set(pairBy(left, right, ({ id }) => id).flatMap(([a, b, id]) => (a && b ? [id] : [])));
  const pairs = pairBy(left, right, ({ id }, side) =>
    shared.has(id) ? id : JSON.stringify(general(id, side)),
  );
  const alone = pairs
    .filter(([a, b]) => !a || !b)
    .map(([a, b]) => ({
      key: (a ?? b)?.name ?? "",
      left: a && { value: "present" },
      right: b && { value: "present" },
    }));
  const changed = pairs.flatMap(([a, b]): ContrastGroup[] => {
    if (!a || !b) return [];
    const differences: Contrast[] = compareFields(a.content, b.content).map(({ path, before, after }) => ({
      key: formatField(path),
      left: reading(before),
      right: reading(after),
    }));
    if (a.withheld !== undefined && b.withheld !== undefined && a.withheld !== b.withheld) {
      const [key, value] =
        a.content.kind === "CustomResourceDefinition"
          ? ["schema", "(left out)"]
          : ["hidden values", "(hidden)"];
      differences.push({ key, left: { value }, right: { value }, hidden: true });
    }
    return [{ part: "objects", object: a.name, differences }];
  });
  return [{ part: "objects", differences: alone }, ...changed];
}

/** An item or key that holds a cluster's name shows as one that each side lacks, so such pairs count too. */
function withoutOwnNames(differences: readonly Contrast[], general: Namer) {
  const form = (one: Contrast, side: Side) => general([one.key, one[side]?.value ?? null], side);
  const listed = new Set(differences);
  let counted = 0;
  for (const one of differences) {
    if (!one.left || one.hidden) continue;
    const candidates = one.right ? [one] : [...listed].filter((other) => !other.left && !other.hidden);
    const left = form(one, "left");
    const twin = candidates.find((other) => isEqual(left, form(other, "right")));
    if (twin === undefined) continue;
    listed.delete(one);
    listed.delete(twin);
    counted++;
  }
  return { listed: [...listed], counted };
}

export function titleOfGroup({ app, part, object }: ContrastGroup): string {
  if (app === undefined) return "Settings";
  return printable(object === undefined ? `${app}: ${part}` : `${app}: ${object}`);
}

export function summarizeComparison({ onlyLeft, onlyRight, groups, ownNames }: ClusterComparison): string {
  const listed = groups.reduce(
    (sum, { differences }) => sum + differences.length,
    onlyLeft.length + onlyRight.length,
  );
  const others = `${count(ownNames, listed > 0 ? "other differs" : "value differs", listed > 0 ? "others differ" : "values differ")} only by the cluster's own name, region, environment or account.`;
  return [
    listed > 0 ? `${count(listed, "difference")}.` : "No differences.",
    ...(ownNames > 0 ? [others] : []),
  ].join(" ");
}
