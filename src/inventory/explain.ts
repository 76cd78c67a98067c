import { UsageError } from "../base/errors.js";
import { formatPath, isMap, valueAt, type JsonMap, type Path } from "../base/json.js";
import { byIdentity, groupBy } from "../base/memo.js";
import type { Colors } from "../base/problem.js";
import { compareText, printable, suggest } from "../base/text.js";
import { locate } from "../base/yaml/node.js";
import { mergeKeepingNulls } from "../config/merge.js";
import type { ResolvedApp, Source } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { decides, type Layer } from "../model/layer.js";
import { describeOrigin, showValue, type Assignment, type Explanation } from "./explanation.js";

export interface AppExplanation {
  readonly settings: readonly Explanation[];
  readonly values: readonly Explanation[];
}

/** Every setting of a cluster, by the app that it belongs to. Those of no app are under "". */
const settingsByApp = byIdentity(({ layers, settings }: Cluster) =>
  groupBy(explain(layers, settings as unknown as JsonMap), ({ key }) => {
    const [top, app = ""] = pathOfKey(key);
    return top === "apps" ? app : "";
  }),
);

/** A cluster's settings. Those of its apps are left to `explainApp`, since most apps run elsewhere. */
export function explainCluster(cluster: Cluster): Explanation[] {
  return (settingsByApp(cluster).get("") ?? []).filter(({ key }) => !/^(?:apps|presets)(?:$|[.[])/.test(key));
}

/** Of the values.yaml of someone else's chart only what a layer overrides is shown, unless `everyDefault` is set. */
export function explainApp(app: ResolvedApp, everyDefault = false): AppExplanation {
  const prefix = `${formatPath(["apps", app.name])}.`;
  const settings = (settingsByApp(app.cluster).get(app.name) ?? [])
    .filter(({ key }) => key.startsWith(prefix) && key !== `${prefix}valuesFiles`)
    .map((one) => ({ ...one, key: one.key.slice(prefix.length) }));
  const { valuesFile } = app.source;
  const defaults = valuesFile?.read();
  if (defaults === undefined) return { settings, values: explain(app.valueLayers, app.helmValues) };
  const values = explain([defaults, ...app.valueLayers], mergeKeepingNulls(defaults.data, app.helmValues));
  const isShown = ({ setBy }: Explanation) =>
    everyDefault || valuesFile?.editable || setBy.file !== defaults.node?.at.file;
  return { settings, values: values.filter(isShown) };
}

/** The values.yaml of someone else's chart, which `explainApp` leaves out. */
export const explainDefaults = byIdentity(({ valuesFile }: Source): readonly Explanation[] => {
  const defaults = valuesFile?.editable === false ? valuesFile.read() : undefined;
  return defaults ? explain([defaults], defaults.data) : [];
});

/** An app's values at or below a dotted key, or else its settings there. */
export function under(key: string, { settings, values }: AppExplanation): AppExplanation {
  const dotted = (name: string) => `${name.replace(/\["(.*?)"\]/g, ".$1")}.`;
  const isBelow = (one: Explanation) => dotted(one.key).startsWith(dotted(key));
  if (values.some(isBelow)) return { settings: [], values: values.filter(isBelow) };
  if (settings.some(isBelow)) return { settings: settings.filter(isBelow), values: [] };

  const keys = values.map((one) => one.key);
  const ending = keys.find((known) => known.endsWith(`.${key}`));
  const hint = keys.length === 0 ? "The app has no values." : suggest(key, keys);
  throw new UsageError(`no layer sets "${key}". ${ending ? `Did you mean "${ending}"?` : hint}`);
}

/** Undoes `formatPath` for an explanation's key, which has no list index. */
export function pathOfKey(key: string): string[] {
  return (key.match(/"(?:[^"\\]|\\.)*"|[\w-]+/g) ?? []).map((step) =>
    step.startsWith('"') ? (JSON.parse(step) as string) : step,
  );
}

/** Credentials are still in the result. Whoever shows it hides them. */
function explain(layers: readonly Layer[], resolved: JsonMap): Explanation[] {
  const paths = new Map(
    layers.flatMap(({ data }) => leavesOf(data, [])).map((path) => [formatPath(path), path]),
  );
  return [...paths]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([key, path]) => {
      const value = valueAt(resolved, path) ?? null;
      const [setBy, ...overrides] = layers
        .filter(({ data }) => decides(data, path))
        .map((layer) => assignment(layer, path))
        .reverse();
      // A map that another layer filled is explained by its keys.
      const isFilled = isMap(value) && Object.keys(value).length > 0;
      return setBy === undefined || isFilled ? [] : [{ key, value, setBy, overrides }];
    });
}

function assignment({ kind, data, node }: Layer, path: Path): Assignment {
  const { at, node: found } = node ? locate(node, path) : {};
  return {
    source: kind,
    ...at,
    ...(found?.kind === "list" && found.isMerged && { items: found.items.map((item) => item.at) }),
    value: valueAt(data, path) ?? null,
  };
}

/** A list is one leaf, since a layer replaces it whole. */
function leavesOf(map: JsonMap, above: Path): Path[] {
  return Object.entries(map).flatMap(([key, value]) =>
    isMap(value) && Object.keys(value).length > 0 ? leavesOf(value, [...above, key]) : [[...above, key]],
  );
}

/** A heading, then each value with where it was set and, below that, what it overrode. */
export function explanationText(title: string, explanations: readonly Explanation[], colors: Colors): string {
  const lines = explanations.flatMap(({ key, value, setBy, overrides }) => {
    const written = showValue(setBy.value) === showValue(value) ? "" : `, as ${showValue(setBy.value)}`;
    return [
      `  ${printable(key)}: ${colors.cyan(showValue(value))}  ${colors.dim(`# ${describeOrigin(setBy)}${written}`)}`,
      ...overrides.map((older) =>
        colors.dim(`      overrides ${showValue(older.value)}  # ${describeOrigin(older)}`),
      ),
    ];
  });
  return [colors.bold(title), ...lines].join("\n");
}
