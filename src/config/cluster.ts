import { formatPath, isMap, valueAt, withoutField, type Json, type Path } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { error, type Position, type Problem } from "../base/problem.js";
import { defaultsOf, type Schema } from "../base/schema/schema.js";
import { validate, type ValueProblem } from "../base/schema/validate.js";
import { mapOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import { nearestPositionOf, positionOf, wasReported, type Layer } from "../model/layer.js";
import type { Settings } from "../model/settings.gen.js";
import { withMergedLists } from "./lists.js";
import type { ClusterConfig, RegionConfig } from "./load.js";
import { merge } from "./merge.js";
import { isLateBound } from "./placeholders.js";
import { isSelected } from "./placement.js";
import { withPresets } from "./presets.js";
import { chartSettingsIn, isChartKey } from "./settings.js";
import {
  expand,
  variablesOfSettings,
  withMapVariables,
  type VariableProblem,
  type VariablesByPath,
} from "./variables.js";

const schemaDefaults = byIdentity((schema: Schema): Layer => ({
  kind: "schema default",
  data: defaultsOf(schema),
}));

export function resolveRegion(
  { environment, region, clusters, schema }: RegionConfig,
  problems: Problem[],
  check = validate,
): Cluster[] {
  const before = problems.length;
  const merged = clusters.map((written) => {
    const id = `${environment}/${region}/${written.name}`;
    const variablesIn = (layers: readonly Layer[]) =>
      variablesOfSettings({ environment, region, ...written, layers });
    const found: Problem[] = [];
    const extended = withPresets(written.layers, found);
    const inherits = {
      variables: variablesIn(extended),
      defaultAt: (path: Path) => valueAt(schemaDefaults(schema).data, path),
    };
    const listed = withMergedLists(extended, inherits, found);
    const variables = variablesIn(listed);
    const layers = listed.map((layer) => withMapVariables(layer, variables, schema));
    problems.push(...found.map((problem) => ({ ...problem, clusters: [id] })));
    const config = { ...written, layers };
    return { ...config, id, settings: resolveSettings(config, schema, { id, variables, check }, problems) };
  });

  const [regional, ...rivals] = merged.filter(({ settings }) => settings.role === "regional");
  for (const { at, name } of rivals) {
    const remedy = "A region has one. Give this one another role, or move it to a region of its own.";
    problems.push(error(at, `${name} is a second regional cluster, beside ${regional?.name ?? ""}`, remedy));
  }
  const incomplete =
    problems.length > before ||
    clusters.some(({ layers }) => layers.some(({ reported }) => reported?.length));

  return merged.map(({ id, name, at, layers, settings }) => {
    // An annotation on the regional cluster's Secret says nothing to Argo CD about another cluster.
    const account = regional?.settings.aws.accountId;
    const usable = account !== undefined && (id === regional?.id || !isLateBound(account));
    const derived: Layer = { kind: "derived", data: usable ? { aws: { regionalAccountId: account } } : {} };
    const complete = usable
      ? { ...settings, aws: { regionalAccountId: account, ...settings.aws } }
      : settings;
    return {
      ...{ id, environment, region, name, at, incomplete, regionalCluster: regional?.name },
      settings: complete,
      chartSettings: chartSettingsIn(complete),
      layers: [schemaDefaults(schema), derived, ...layers],
    };
  });
}

function resolveSettings(
  { at, layers }: ClusterConfig,
  schema: Schema,
  { id, variables, check }: { id: string; variables: VariablesByPath; check: typeof validate },
  problems: Problem[],
): Settings {
  const unresolved: VariableProblem[] = [];
  const all = layers.reduce((base, { data }) => merge(base, data), schemaDefaults(schema).data);
  // A preset is checked in the apps that extend it.
  const merged = all.presets === undefined ? all : merge(all, { presets: null });
  // Removing a setting brings back its default, since fleetc cannot do without one.
  let data: Json = merge(schemaDefaults(schema).data, expand(merged, variables, unresolved, schema));

  // A variable that nothing uses, and an app that runs elsewhere, may need what this cluster does not set.
  const valueProblems: ValueProblem[] = [];
  for (const problem of unresolved) {
    const [top, app = "", key] = problem.path;
    const settings = valueAt(data, ["apps", app]);
    const isElsewhere =
      top === "apps" && key !== "where" && isMap(settings) && !isSelected(settings, mapOf(data));
    const isVariable = top === "vars" || (top === "apps" && key === "vars");
    if (isElsewhere) data = withoutField(data, problem.path.slice(0, 3));
    else if (!isVariable || problem.isCycle) valueProblems.push(problem);
  }
  const failed = new Set(valueProblems.map(({ path }) => formatPath(path)));
  const isExcused = (path: Path) =>
    failed.has(formatPath(path)) ||
    ((isChartKey(String(path[0])) || path[0] === "git") && isLateBound(valueAt(data, path)));
  valueProblems.push(...check(schema, data).filter(({ path }) => !isExcused(path)));
  for (const { path, message, remedy } of valueProblems) {
    if (wasReported(layers, path)) continue;
    const own = path.length === 1 || isChartKey(String(path[0]));
    const where =
      positionOf(layers, path) ?? (own ? at : (nearestPositionOf(layers, path) ?? firstFile(layers) ?? at));
    problems.push({ ...error(where, `${formatPath(path)} ${message}`, remedy), clusters: [id] });
  }

  // What is left after taking out each invalid setting or app, can still be checked.
  for (const { path } of valueProblems) data = withoutField(data, path.slice(0, 2));
  const kept = mapOf(data);
  return (valueProblems.length > 0 ? merge(schemaDefaults(schema).data, kept) : kept) as unknown as Settings;
}

function firstFile(layers: readonly Layer[]): Position | undefined {
  return layers.find(({ node }) => node)?.node?.at;
}
