import { attempt } from "../base/errors.js";
import {
  formatPath,
  isMap,
  mapChildren,
  valueAt,
  withValue,
  type Json,
  type JsonMap,
  type Path,
} from "../base/json.js";
import { error, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { validate, type ValueProblem } from "../base/schema/validate.js";
import { locate } from "../base/yaml/node.js";
import { readPlainScalar } from "../base/yaml/scalars.js";
import { factsOf, type Placement, type ResolvedApp, type Source } from "../model/app.js";
import { nearestPositionOf, positionOf, wasReported, type Layer } from "../model/layer.js";
import { credentialTexts, withoutTexts } from "./credentials.js";
import { withMergedLists } from "./lists.js";
import { merge, mergeKeepingNulls, withRemovals } from "./merge.js";
import { normalize } from "./normalize.js";
import { isLateBound } from "./placeholders.js";
import { withStandIns } from "./stand-ins.js";
import { valueLayersOf } from "./value-layers.js";
import { expand, variablesOfApp } from "./variables.js";

export function resolveApp(
  project: Project,
  placement: Placement,
  source: Source,
  problems: Problem[],
): ResolvedApp | undefined {
  const { cluster, name, delivery } = placement;
  const facts = factsOf(placement);
  const given = valueLayersOf(project, placement, source, problems);
  const derived = attempt(problems, () => source.derive(facts));
  if (derived === undefined) return undefined;
  const beneath: Layer[] = [
    { kind: "schema default", data: source.defaults },
    { kind: "derived", data: defined(derived) },
  ];
  const listProblems: Problem[] = [];
  const inherits = {
    variables: variablesOfApp(placement),
    defaultAt: source.defaultAt,
    defaults: source.valuesFile?.read,
  };
  const valueLayers = withMergedLists([...beneath, ...given], inherits, listProblems);
  problems.push(...listProblems.map((problem) => ({ ...problem, clusters: [cluster.id] })));
  if (listProblems.length > 0) return undefined;
  const files = valueLayers.slice(beneath.length);

  const valueProblems: ValueProblem[] = [];
  const combine = source.kind === "helm" ? mergeKeepingNulls : merge;
  const merged = expand(
    withoutSpentNulls(valueLayers.map(({ data }) => data).reduce(combine), files, source),
    variablesOfApp(placement),
    valueProblems,
    source.schema,
  );
  const unresolved = new Set(valueProblems.map(({ path }) => formatPath(path)));
  const written = withBooleanSwitches(normalize(merged, source.schema, valueProblems), source);
  const late = isLateBound(written);
  const filled = late ? withStandIns(written, cluster) : written;
  const values = source.kind === "helm" ? merge({}, filled) : filled;

  // A stand-in need not look like the real value, so what is said of it does not count.
  // Helm checks its own chart's schema.
  const invalid = source.schema && source.kind !== "helm" ? validate(source.schema, values) : [];
  valueProblems.push(
    ...invalid.filter(
      ({ path }) => !isLateString(valueAt(written, path)) && !unresolved.has(formatPath(path)),
    ),
  );
  if (valueProblems.length === 0)
    valueProblems.push(...(attempt(problems, () => source.check(values, facts)) ?? []));

  for (const { path, message, remedy, code } of valueProblems) {
    const at = positionOf(valueLayers, path);
    const followsFleet = at === undefined && mentions(derived, path);
    // A derived value is missing because the setting behind it was refused, and that is already reported.
    if (wasReported(valueLayers, path) || (cluster.incomplete && (followsFleet || code === "variable")))
      continue;
    const removed = at !== undefined && valueAt(merged, path) === undefined && code === "required";
    const where = at ?? (followsFleet ? cluster.at : (nearestPositionOf(valueLayers, path) ?? placement.at));
    const what = `${formatPath(["apps", name, "values", ...path])} ${message}`;
    const wasNull = removed && files.some(({ data }) => valueAt(data, path) === null);
    const problem = error(where, what, wasNull ? "The chart needs it, so null cannot remove it." : remedy);
    problems.push({ ...withoutTexts(problem, credentialTexts([merged])), clusters: [cluster.id] });
  }
  if (late && delivery !== "helm") problems.push(needsHelmDelivery(placement, valueLayers));

  const invalidInput = valueProblems.length > 0 || files.some(({ reported }) => reported?.length);
  const helmValues = withRemovals(withDependencyNulls(written, files, source), source.defaults);
  return invalidInput ? undefined : { ...placement, source, values, helmValues, valueLayers };
}

/** Helm removes a default for a null, and passes any other null on. One that only undid an earlier layer is done. */
function withoutSpentNulls(values: JsonMap, layers: readonly Layer[], { hasDefault }: Source): JsonMap {
  if (hasDefault === undefined || layers.length < 2) return values;
  const visit = (map: JsonMap, above: readonly string[]): Json =>
    mapChildren(map, (child, key) => {
      if (child !== null && !isMap(child)) return child;
      const path = [...above, String(key)];
      if (child !== null) return visit(child, path);
      const wasSet = layers.some(({ data }) => (valueAt(data, path) ?? null) !== null);
      return wasSet && !hasDefault(path) ? undefined : null;
    });
  return visit(values, []) as JsonMap;
}

/** A typed chart's own values hold no null, but only Helm can remove a default of one of its dependencies. */
function withDependencyNulls(values: JsonMap, layers: readonly Layer[], source: Source): JsonMap {
  const { dependencyKeys: keys, hasDefault } = source;
  if (!keys || !hasDefault) return values;
  const written = layers.map(({ data }) => data).reduce(mergeKeepingNulls, {});
  const visit = (all: Json, path: readonly string[]): Json => {
    const value = valueAt(written, path);
    if (value === null) return hasDefault(path) ? withValue(all, path, null) : all;
    return Object.keys(isMap(value) ? value : {}).reduce((sum, key) => visit(sum, [...path, key]), all);
  };
  return keys.reduce<Json>((all, key) => visit(all, [key]), values) as JsonMap;
}

/** Helm ignores a condition of "false", and deploys the dependency. */
function withBooleanSwitches(values: JsonMap, { switches = [] }: Source): JsonMap {
  return switches.reduce((all, path) => {
    const text = valueAt(all, path);
    const meant = typeof text === "string" ? readPlainScalar(text) : undefined;
    return typeof meant === "boolean" ? (withValue(all, path, meant) as JsonMap) : all;
  }, values);
}

function isLateString(value: Json | undefined): boolean {
  return typeof value === "string" && isLateBound(value);
}

/** A chart's `derive` writes undefined for what the fleet does not say. */
function defined(derived: JsonMap): JsonMap {
  return JSON.parse(JSON.stringify(derived)) as JsonMap;
}

function mentions(derived: JsonMap, path: Path): boolean {
  const parent = valueAt(derived, path.slice(0, -1));
  return isMap(parent) && Object.hasOwn(parent, path.at(-1) ?? "");
}

function needsHelmDelivery({ cluster, name, at }: Placement, valueLayers: readonly Layer[]): Problem {
  const lines = [...cluster.layers, ...valueLayers].flatMap(({ data, node }) => {
    const path = node && firstLateBound(data);
    return path && path[0] !== "git" ? [locate(node, path).at] : [];
  });
  const message = `${name} has a fromCluster value, which rendered manifests cannot hold`;
  return {
    ...error(lines.at(-1) ?? at, message, "Set argocd.delivery: helm, or write the value itself."),
    clusters: [cluster.id],
  };
}

function firstLateBound(value: Json): Path | undefined {
  if (!isLateBound(value)) return undefined;
  const [key, child] =
    (isMap(value) ? Object.entries(value).find(([, part]) => isLateBound(part)) : undefined) ?? [];
  return key === undefined ? [] : [key, ...(firstLateBound(child ?? null) ?? [])];
}

/** Whether an app's chart is needed: to deploy it, or to check the keys of one that `where` keeps away. */
export function needsChart({ selected, settings }: Placement): boolean {
  if (settings.decommission || settings.enabled === false) return false;
  return selected || typeof settings.chart !== "object";
}

const ONLY_FOR_HELM = [
  ["releaseName", "Remove it. To name the Application, set argocd.name."],
  ["kubernetes", "Remove it, or set kubernetes for the cluster."],
] as const;

/** Each app as soon as it is resolved, so that its render can start. */
export function* resolveApps(
  project: Project,
  sources: ReadonlyMap<Placement, Source>,
  problems: Problem[],
): Generator<ResolvedApp> {
  for (const [placement, source] of sources) {
    if (!placement.selected) {
      valueLayersOf(project, placement, source, problems);
      continue;
    }
    for (const [key, remedy] of ONLY_FOR_HELM) {
      if (placement.settings[key] === undefined || source.kind === "helm") continue;
      const at = positionOf(placement.cluster.layers, ["apps", placement.name, key]);
      problems.push(error(at, `apps.${placement.name}.${key} is only for a Helm chart`, remedy));
    }
    if (placement.delivery === "helm" && source.kind === "concrete")
      problems.push(hasNoHelmChart(placement, source));
    // Plain manifests have no Helm form and take no values, so they lose nothing by this.
    const delivery = source.kind === "manifests" ? "rendered" : placement.delivery;
    const app = resolveApp(
      project,
      delivery === placement.delivery ? placement : { ...placement, delivery },
      source,
      problems,
    );
    if (app) yield app;
  }
}

function hasNoHelmChart({ at, name, cluster }: Placement, source: Source): Problem {
  const message = `${name} has helm delivery, but the chart ${source.name} is concrete and so has no Helm chart`;
  return { ...error(at, message, `Set apps.${name}.argocd.delivery: rendered.`), clusters: [cluster.id] };
}
