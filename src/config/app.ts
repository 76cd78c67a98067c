import { formatPath, isMap, valueAt, type Json, type JsonMap, type Path } from "../data/json.js";
import { error, type Problem } from "../problems/problem.js";
import { attempt } from "../problems/refusal.js";
import { validate, type Complaint } from "../schema/validate.js";
import type { Source } from "../sources/source.js";
import { locate } from "../yaml/node.js";
import { expandAll, variablesOf } from "./cluster.js";
import { nearestPositionOf, positionOf, wasReported, type Layer } from "./layer.js";
import { merge, mergeKeepingNulls, withRemovals } from "./merge.js";
import { normalize } from "./normalize.js";
import { isLateBound } from "./placeholders.js";
import { factsOf, type Placement } from "./placement.js";
import { withStandIns } from "./stand-ins.js";
import { valueLayersOf } from "./value-layers.js";

/** One app on one cluster, with its values merged and found valid. */
export interface App extends Placement {
  readonly source: Source;
  /** What to render with: no nulls, and stand-ins for what is late-bound. */
  readonly values: JsonMap;
  /** What Helm must be given to get the same: a null for each removed default, and late-bound placeholders. */
  readonly helmValues: JsonMap;
  readonly valueLayers: readonly Layer[];
}

export function resolveApp(placement: Placement, source: Source, problems: Problem[]): App | undefined {
  const { cluster, name, delivery } = placement;
  const facts = factsOf(placement);
  const files = valueLayersOf(placement, source, problems);
  const derived = attempt(problems, () => source.derive(facts));
  if (derived === undefined) return undefined;
  const valueLayers: Layer[] = [
    { kind: "schema default", data: source.defaults },
    { kind: "derived", data: defined(derived) },
    ...files,
  ];

  const complaints: Complaint[] = [];
  const combine = source.kind === "helm" ? mergeKeepingNulls : merge;
  const merged = expandAll(
    valueLayers.map(({ data }) => data).reduce(combine),
    variablesOf(cluster),
    complaints,
  );
  const written = normalize(merged, source.schema, complaints);
  const late = isLateBound(written);
  const filled = late ? withStandIns(written, cluster) : written;
  const values = source.kind === "helm" ? merge({}, filled) : filled;

  // A stand-in need not look like the real value, so what is said of it does not count.
  const invalid = source.schema ? validate(source.schema, values) : [];
  complaints.push(...invalid.filter(({ path }) => !isLateString(valueAt(written, path))));
  if (complaints.length === 0)
    complaints.push(...(attempt(problems, () => source.check(values, facts)) ?? []));

  for (const { path, message, remedy } of complaints) {
    const at = positionOf(valueLayers, path);
    const followsFleet = at === undefined && mentions(derived, path);
    // A derived value is missing because the setting behind it was refused, and that is already reported.
    if (
      wasReported(valueLayers, path) ||
      (cluster.incomplete && (followsFleet || message.startsWith("uses")))
    )
      continue;
    const removed = at !== undefined && valueAt(merged, path) === undefined && message === "is required";
    const where = at ?? (followsFleet ? cluster.at : (nearestPositionOf(valueLayers, path) ?? placement.at));
    const what = `${formatPath(["apps", name, "values", ...path])} ${message}`;
    const wasNull = removed && files.some(({ data }) => valueAt(data, path) === null);
    problems.push({
      ...error(where, what, wasNull ? "The chart needs it, so null cannot remove it." : remedy),
      clusters: [cluster.id],
    });
  }
  if (late && delivery !== "helm") problems.push(needsHelmDelivery(placement, valueLayers));

  const faulty = complaints.length > 0 || files.some(({ reported }) => reported?.length);
  return faulty
    ? undefined
    : { ...placement, source, values, helmValues: withRemovals(written, source.defaults), valueLayers };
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
    return path ? [locate(node, path).at] : [];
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
