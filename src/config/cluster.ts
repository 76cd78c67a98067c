import { formatPath, isMap, mapChildren, valueAt, type Json, type JsonMap, type Path } from "../data/json.js";
import { once } from "../data/memo.js";
import { error, type Position, type Problem } from "../problems/problem.js";
import { defaultsOf } from "../schema/schema.js";
import { validate, type Complaint } from "../schema/validate.js";
import { positionOf, wasReported, nearestPositionOf, type Layer } from "./layer.js";
import type { ClusterConfig, RegionConfig } from "./load.js";
import { merge } from "./merge.js";
import { expand, isLateBound, type Variables } from "./placeholders.js";
import { settingsSchema, type Settings } from "./settings.js";

/** A cluster with its layers merged. */
export interface Cluster {
  /** `<environment>/<region>/<name>` */
  readonly id: string;
  readonly environment: string;
  readonly region: string;
  readonly name: string;
  readonly at: Position;
  /** A `fromCluster` id is placeholder text here: see placeholders.ts. */
  readonly settings: Settings;
  readonly layers: readonly Layer[];
  /** The name of the region's regional cluster. */
  readonly regionalCluster: string | undefined;
  /** Whether the region has a setting that was refused, and left out so that the rest could be checked. */
  readonly incomplete: boolean;
}

const schemaDefaults = once((): Layer => ({ kind: "schema default", data: defaultsOf(settingsSchema()) }));

export function resolveRegion(
  { environment, region, clusters }: RegionConfig,
  problems: Problem[],
): Cluster[] {
  const before = problems.length;
  const merged = clusters.flatMap((config) => {
    const id = `${environment}/${region}/${config.name}`;
    const settings = resolveSettings(config, { environment, region, id }, problems);
    return settings ? [{ ...config, id, settings }] : [];
  });

  const [regional, ...rivals] = merged.filter(({ settings }) => settings.role === "regional");
  for (const { at, name } of rivals) {
    const remedy = "A region has one. Make this a management cluster, or move it to a region of its own.";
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
    return {
      ...{ id, environment, region, name, at, incomplete, regionalCluster: regional?.name },
      settings: usable ? { ...settings, aws: { regionalAccountId: account, ...settings.aws } } : settings,
      layers: [schemaDefaults(), derived, ...layers],
    };
  });
}

function resolveSettings(
  { name, at, layers }: ClusterConfig,
  { environment, region, id }: { environment: string; region: string; id: string },
  problems: Problem[],
): Settings | undefined {
  const complaints: Complaint[] = [];
  const merged = layers.reduce((base, { data }) => merge(base, data), schemaDefaults().data);
  const accountId = valueAt(merged, ["aws", "accountId"]);
  const variables = {
    environment,
    region,
    cluster: name,
    "aws.accountId": typeof accountId === "string" ? accountId : undefined,
  };
  // Removing a setting brings back its default, since fleetc cannot do without one.
  let data: Json = merge(schemaDefaults().data, expandAll(merged, variables, complaints));

  const bound = (path: Path) =>
    ["aws", "azure"].includes(String(path[0])) && isLateBound(valueAt(data, path));
  complaints.push(...validate(settingsSchema(), data).filter(({ path }) => !bound(path)));
  for (const { path, message, remedy } of complaints) {
    if (wasReported(layers, path)) continue;
    const own = path.length === 1 || path[0] === "aws" || path[0] === "azure";
    const where =
      positionOf(layers, path) ?? (own ? at : (nearestPositionOf(layers, path) ?? firstFile(layers) ?? at));
    problems.push({ ...error(where, `${formatPath(path)} ${message}`, remedy), clusters: [id] });
  }

  // What is left after taking out each faulty setting, or faulty app, can still be checked.
  for (const { path } of complaints) data = withoutPath(data, path.slice(0, 2));
  if (!isMap(data) || data.role === undefined) return undefined;
  return (complaints.length > 0 ? merge(schemaDefaults().data, data) : data) as unknown as Settings;
}

function firstFile(layers: readonly Layer[]): Position | undefined {
  return layers.find(({ node }) => node)?.node?.at;
}

function withoutPath(value: Json, [step, ...rest]: Path): Json {
  return mapChildren(value, (child, key) =>
    key !== step ? child : rest.length > 0 ? withoutPath(child, rest) : undefined,
  );
}

export function variablesOf({ environment, region, name, settings }: Cluster): Variables {
  return { environment, region, cluster: name, "aws.accountId": settings.aws.accountId };
}

export function expandAll(data: JsonMap, variables: Variables, complaints: Complaint[]): JsonMap {
  const expanded = expand(data, variables, (path, name) =>
    complaints.push({
      path,
      message: `uses \${fleet.${name}}, which is not set`,
      remedy: `Set ${name} for the cluster.`,
    }),
  );
  return isMap(expanded) ? expanded : data;
}
