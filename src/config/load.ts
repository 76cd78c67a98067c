import { relative, resolve } from "node:path";
import { attempt } from "../base/errors.js";
import { formatPath, isMap, type Json, type Path } from "../base/json.js";
import { error, startOf, type Position, type Problem } from "../base/problem.js";
import { sharedStep, type Project } from "../base/project.js";
import type { Schema } from "../base/schema/schema.js";
import { validate } from "../base/schema/validate.js";
import { isNull, locate, nodeAt, type YamlNode } from "../base/yaml/node.js";
import type { Layer } from "../model/layer.js";
import type { Selection } from "../model/selection.js";
import {
  discoverConfig,
  NAME,
  NAME_RULE,
  selectRegions,
  type ConfigFiles,
  type RegionFiles,
} from "./discover.js";
import { groupsIn, layersFor, TRAITS, type FileLayers, type Group } from "./groups.js";
import { readLayerFiles } from "./layer-files.js";
import { merge } from "./merge.js";
import { readLayer } from "./read.js";
import { settingsSchema, whereSchema, withPresetKeys } from "./settings.js";

/** A region's clusters, each with the file layers that apply to it. */
export interface RegionConfig {
  readonly environment: string;
  readonly region: string;
  readonly clusters: readonly ClusterConfig[];
  /** The keys that the project's layers take. */
  readonly schema: Schema;
  /** Those that its files declare, whether or not they match a cluster. */
  readonly groups?: readonly Group[];
}

export interface ClusterConfig {
  readonly name: string;
  readonly at: Position;
  readonly layers: readonly Layer[];
}

export interface LoadOptions {
  /** Files that override every cluster's config, relative to the project. */
  readonly overlays?: readonly string[];
  /** Only the regions that these reach are read. */
  readonly only?: readonly Selection[];
}

const MOVE_ROLLOUT = "Move it to the top level of config/defaults.yaml.";
const EMPTY: FileLayers = { top: { kind: "file", data: {} }, groups: [] };

/** Reads config/. A region that a broken file reaches is left out, and the file is among the problems. */
export function loadConfig(
  project: Project,
  { overlays, only }: LoadOptions,
  problems: Problem[],
): RegionConfig[] {
  const files = discoverConfig(project, problems);
  if (only === undefined) problems.push(...problemsOfUnreachedFiles(project, files));
  return selectRegions(files, only).flatMap(
    (region) => loadRegion(project, region, overlays, problems) ?? [],
  );
}

/** Undefined if a file that reaches the region is broken. */
export function loadRegion(
  project: Project,
  { environment, region, fleetDefaults, environmentDefaults, file }: RegionFiles,
  overlays: readonly string[] | undefined,
  problems: Problem[],
): RegionConfig | undefined {
  const schema = sharedSchema(project);
  const load = (path: string | undefined, scope: FileScope) => {
    if (path === undefined) return EMPTY;
    const loaded = loadFile(project, path, scope);
    for (const problem of loaded.problems) problems.push(problem);
    return loaded.layers;
  };
  const own = load(file, "region");
  const shared = [load(fleetDefaults, "fleet"), load(environmentDefaults, "other"), own];
  const overlaid = (overlays ?? []).map((overlay) => load(displayPath(project, overlay), "other"));
  const written = clustersOf(own?.top.node, schema, file, problems);
  if (!allLoaded(shared) || !allLoaded(overlaid)) return undefined;

  const groups = groupsIn([...shared, ...overlaid], problems);
  const clusters = written.map(({ name, at, layer }) => {
    const all = [...shared, { top: layer, groups: [] }, ...overlaid];
    return { name, at, layers: layersFor({ environment, region, name }, all, groups, problems) };
  });
  return { environment, region, clusters, schema, groups: [...groups.keys()] };
}

/** What is wrong with the defaults that no region reads yet. */
export function problemsOfUnreachedFiles(
  project: Project,
  { defaults, environments }: ConfigFiles,
): Problem[] {
  const empty = environments.filter(({ regions }) => regions.length === 0);
  const check = (file: string | undefined, scope: FileScope) =>
    file === undefined ? [] : loadFile(project, file, scope).problems;
  return [
    ...(empty.length === environments.length ? check(defaults, "fleet") : []),
    ...empty.flatMap((environment) => check(environment.defaults, "other")),
  ];
}

const sharedSchema = sharedStep((project) => settingsSchema(project));

/** Only the fleet's file has a rollout, and only a region's has clusters. */
type FileScope = "fleet" | "region" | "other";

const loadFile = sharedStep((project, file: string, scope: FileScope) => {
  const schema = sharedSchema(project);
  const problems: Problem[] = [];
  const layers = attempt(problems, (): FileLayers | undefined => {
    const read = readLayerFiles(project, file, problems);
    const node = read?.root;
    if (node === undefined) return read && EMPTY;
    if (scope !== "fleet" && nodeAt(node, ["rollout"]))
      problems.push(error(locate(node, ["rollout"]).at, "a fleet has one rollout", MOVE_ROLLOUT));
    const clusters = node.kind === "map" ? node.entries.get("clusters") : undefined;
    if (clusters && scope !== "region") {
      const remedy = "Move them to config/<environment>/<region>.yaml.";
      problems.push(error(clusters.key.at, "only a region's file has clusters", remedy));
    }
    const top = layerOf(node, schema, [], problems);
    return top && { top, groups: groupsOf(node, schema, problems) };
  });
  return { layers, problems };
});

function allLoaded(files: (FileLayers | undefined)[]): files is FileLayers[] {
  return !files.includes(undefined);
}

function displayPath({ root }: Project, file: string): string {
  const inside = relative(root, resolve(root, file));
  return inside.startsWith("..") ? file : inside;
}

/** `x-…` keys at the top of a file are a place to define anchors. */
function isReadElsewhere(path: Path, prefix: Path): boolean {
  const [first, , third] = path;
  if (path.length === 1 && first === "global") return true;
  if (path.length === 1 && prefix.length === 0) return /^(?:clusters$|groups$|x-)/.test(String(first));
  return path.length === 3 && (first === "apps" || first === "presets") && third === "values";
}

export function layerOf(
  node: YamlNode,
  settings: Schema,
  prefix: Path,
  problems: Problem[],
): Layer | undefined {
  // A file has two more keys, so that a misspelling of one gets the right suggestion.
  const more = prefix.length === 0 ? { clusters: {}, groups: {} } : undefined;
  const schema = more ? { ...settings, properties: { ...settings.properties, ...more } } : settings;
  const misplaced = misplacedKeys(node, prefix, problems);
  const reading = readLayer(node, withPresetKeys(schema), {
    prefix,
    lateBound: false,
    skip: (path) =>
      isReadElsewhere(path, prefix) || (path.length === 1 && misplaced.includes(String(path[0]))),
  });
  for (const problem of reading.problems) problems.push(problem);
  if (isMap(reading.data)) return { kind: "file", data: reading.data, node, reported: reading.reported };
  problems.push(
    error(
      node.at,
      "expected a map of settings here",
      'Write each setting as "key: value", with a space after the colon.',
    ),
  );
  return undefined;
}

/** Reports and returns the keys that a group or a cluster's entry cannot have, though a file can. */
function misplacedKeys(node: YamlNode, prefix: Path, problems: Problem[]): string[] {
  if (prefix.length === 0 || node.kind !== "map") return [];
  const keys = prefix[0] === "groups" ? [...TRAITS, "clusters", "groups", "rollout"] : ["groups", "rollout"];
  for (const name of keys) {
    const at = node.entries.get(name)?.key.at;
    const remedy = TRAITS.some((trait) => trait === name)
      ? "That decides who is in a group. To select by it, put it under where."
      : name === "rollout"
        ? MOVE_ROLLOUT
        : "Move it to the top level of the file.";
    if (at) problems.push(error(at, `${formatPath(prefix)} cannot have ${name}`, remedy));
  }
  return keys;
}

function groupsOf(root: YamlNode, settings: Schema, problems: Problem[]): Group[] {
  const groups = nodeAt(root, ["groups"]);
  if (groups === undefined || isNull(groups)) return [];
  if (groups.kind !== "map") {
    problems.push(
      error(groups.at, "groups must be a map", 'Write each group as "name: {where: {role: edge}}".'),
    );
    return [];
  }
  const schema = { ...settings, properties: { ...settings.properties, where: whereSchema() } };
  return [...groups.entries.values()].flatMap(({ key: { text: name, at }, value }): Group[] => {
    if (value.kind === "scalar" && value.text !== "" && isNull(value)) return [{ name, at, layer: null }];
    const read = layerOf(value, schema, ["groups", name], problems);
    if (read === undefined) return [];
    const { where, ...data } = read.data;
    return [{ name, at, layer: { ...read, data }, where: checkedWhere(where, name, value, problems) }];
  });
}

/** One that is not a map is reported, and then stands as an empty one so that it is not reported as missing too. */
function checkedWhere(
  where: Json | undefined,
  name: string,
  group: YamlNode,
  problems: Problem[],
): Group["where"] {
  if (where === undefined || where === null) return where;
  const conditions = isMap(where) ? merge({}, where) : where;
  for (const { path, message, remedy } of validate(whereSchema(), conditions)) {
    const what = `${formatPath(["groups", name, "where", ...path])} ${message}`;
    problems.push(error(locate(group, ["where", ...path]).at, what, remedy));
  }
  return isMap(where) ? where : {};
}

function clustersOf(root: YamlNode | undefined, schema: Schema, file: string, problems: Problem[]) {
  if (root?.kind !== "map") return [];
  const clusters = root.entries.get("clusters")?.value;
  if (clusters === undefined) {
    const remedy = "Add `clusters`, or move the settings to the environment's defaults.yaml.";
    problems.push({
      severity: "warning",
      at: startOf(file),
      message: "the region has no clusters, so its settings reach nothing",
      remedy,
    });
    return [];
  }
  if (clusters.kind !== "map") {
    if (!isNull(clusters))
      problems.push(
        error(clusters.at, "clusters must be a map", 'Write each cluster as "name: {role: management}".'),
      );
    return [];
  }
  return [...clusters.entries.values()].flatMap(({ key: { text: name, at }, value }) => {
    if (!NAME.test(name)) problems.push(error(at, `"${name}" is not a valid cluster name`, NAME_RULE));
    const layer = layerOf(value, schema, ["clusters", name], problems);
    return layer && NAME.test(name) ? [{ name, at, layer }] : [];
  });
}
