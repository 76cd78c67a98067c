// Finds the fewest lines of config that set a value for some clusters, and for no other.
import { posix } from "node:path";
import { memoised } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import { formatPath, isMap, own, valueAt, type Json, type Path } from "../base/json.js";
import { byIdentity, entry, groupBy, once } from "../base/memo.js";
import { formatPosition } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { withValues } from "../base/yaml/edit.js";
import { locate, nodeAt, toJson, type YamlNode } from "../base/yaml/node.js";
import { layerNameOf } from "../config/layer-files.js";
import { changesList, MERGE, nameOfItem } from "../config/lists.js";
import { isSelected } from "../config/placement.js";
import { expand, variablesOfApp } from "../config/variables.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import { decides, originOf } from "../model/layer.js";
import { covers, type Selection } from "../model/selection.js";

export interface ConfigEdit {
  readonly path: Path;
  readonly value: Json;
  /** The name of the list item that the path leads through, by which layers know it. */
  readonly itemName?: string;
  /** The clusters that must get the value. */
  readonly moving: readonly Cluster[];
  /** The part of the fleet that a new line may cover. @default - all of it */
  readonly within?: readonly Selection[];
  /** Whether the value would change nothing for another cluster. */
  readonly isUnaffected: (cluster: Cluster) => boolean;
}

/** A config file, under every name that links give it. */
interface ConfigFile {
  readonly name: string;
  readonly names: Set<string>;
}

/** One layer of config, as its file has it: the top level, a group, a cluster's entry, or a file of values. */
interface Spot {
  readonly file: ConfigFile;
  /** Where the value stands in the file. */
  readonly path: Path;
  /** Whether a new line may go there. A group has no fixed reach, and a file of values gets none. */
  readonly takesLine: boolean;
  /** Whether the layer sets the value already. */
  readonly hasLine: boolean;
  /** The environments, regions or clusters that the layer is for. A linked file has several, and "" is the fleet. */
  readonly scopes: Set<string>;
  /** The number of names in such a scope. */
  readonly depth: number;
  /** The clusters whose value the layer decides, or would decide with such a line. */
  readonly reach: Cluster[];
}

/** The new content of each file that must change, by its path within the project. `earlier` are edits to build on. */
export function placeValue(
  project: Project,
  clusters: readonly Cluster[],
  { path, itemName, value, moving, within, isUnaffected }: ConfigEdit,
  earlier: ReadonlyMap<string, Buffer> = new Map(),
): Map<string, Buffer> {
  const movers = new Set(moving);
  // A new line also reaches the clusters that are added later, so it goes no wider than `within`.
  const isAllowed = ({ hasLine, takesLine, scopes }: Spot) =>
    hasLine || (takesLine && [...scopes].every((scope) => covers(within, scope.split("/"))));
  let candidates = spotsFor(project, clusters, { path, itemName })
    .filter((spot) => isAllowed(spot) && spot.reach.every((one) => movers.has(one) || isUnaffected(one)))
    .sort((a, b) => Number(b.hasLine) - Number(a.hasLine) || a.depth - b.depth);

  for (;;) {
    const left = new Set(moving);
    const chosen = candidates.filter(({ reach }) => reach.filter((one) => left.delete(one)).length > 0);
    const [stuck] = left;
    if (stuck)
      throw InputError.of(
        originOf(stuck.layers, path)?.at ?? stuck.at,
        `${formatPath(path)} cannot be set for ${stuck.id} alone: a list, an anchor, a merge key or a link to the file shares this part of it`,
        "Give the cluster an entry of its own, or make the edit by hand. Nothing was changed.",
      );

    const files = new Map(earlier);
    const unusable = new Set<Spot>();
    for (const [{ name, names }, spots] of groupBy(chosen, ({ file }) => file)) {
      const assignments = spots.map((spot) => ({ spot, path: spot.path, value }));
      const { content, refused } = withValues(earlier.get(name) ?? project.bytes(name), assignments, {
        asHelm: !name.startsWith("config/"),
      });
      for (const one of names) files.set(one, content);
      for (const { spot } of refused) unusable.add(spot);
    }
    if (unusable.size === 0) return files;
    candidates = candidates.filter((spot) => !unusable.has(spot));
  }
}

/** A line for an app lists it, and would bring it to a cluster that lacks it. It does no harm where the app is kept off. */
export function keepsOff(app: string): (cluster: Cluster) => boolean {
  return ({ settings }) => {
    const listed = own(settings.apps, app);
    return listed !== undefined && (!isSelected(listed, settings) || listed.decommission === true);
  };
}

type WantedValue = Pick<ConfigEdit, "path" | "itemName">;

/** One step of a cluster's override order. */
interface Override extends Pick<Spot, "path" | "takesLine" | "depth"> {
  readonly name: string;
  /** Whether it sets the value, or replaces what is above it. */
  readonly decides: boolean;
  /** A preset's line is other apps' too. */
  readonly isOfPresets?: true;
  readonly hasLine: boolean;
}

function spotsFor(project: Project, clusters: readonly Cluster[], target: WantedValue): Spot[] {
  const [byName, byRealPath] = [new Map<string, ConfigFile>(), new Map<string, ConfigFile>()];
  const fileNamed = (name: string) =>
    entry(byName, name, () => {
      const file = entry(byRealPath, project.realPath(name), () => ({ name, names: new Set<string>() }));
      file.names.add(name);
      return file;
    });
  const documents = new Map<string, YamlNode | undefined>();
  const valuesFile = (name: string) =>
    entry(documents, name, () => (project.kind(name) === "file" ? project.valuesFile(name) : undefined));
  const ofOthers = once(
    () => new Set(filesOfOtherApps(project, clusters, String(target.path[1])).map(fileNamed)),
  );

  const spots = new Map<string, Spot>();
  for (const cluster of clusters) {
    const steps = stepsOf(project, cluster, target, valuesFile);
    const decider = steps.findLastIndex((step) => step.decides);
    for (const [index, step] of steps.entries()) {
      if (step.isOfPresets) continue;
      const file = fileNamed(step.name);
      if (!step.name.startsWith("config/") && step.hasLine && ofOthers().has(file)) continue;
      const key = JSON.stringify([file.name, step.path]);
      const spot = entry(spots, key, (): Spot => ({ ...step, file, scopes: new Set(), reach: [] }));
      spot.scopes.add(cluster.id.split("/", step.depth).join("/"));
      if (index >= decider) spot.reach.push(cluster);
    }
  }
  return [...spots.values()];
}

const dataOf = byIdentity(toJson);

/** Where a file has a path, if it leads through a list: at the item of that name, perhaps under `$merge`. */
function pathInFile(data: Json, { path, itemName }: WantedValue): { path: Path; isPassedOn: boolean } {
  const depth = path.findIndex((step) => typeof step === "number");
  const above = path.slice(0, depth);
  const isChange = depth >= 0 && changesList(valueAt(data, above));
  if (depth < 0 || (itemName === undefined && !isChange)) return { path, isPassedOn: false };
  const list = isChange ? [...above, MERGE] : above;
  const index = listOf(valueAt(data, list)).findLastIndex(
    (item) => isMap(item) && nameOfItem(item) === itemName,
  );
  const found = [...list, index, ...path.slice(depth + 1)];
  return { path: found, isPassedOn: isChange && valueAt(data, found) === undefined };
}

/** What one file says of a value that would stand at `target` in it. */
function stepIn(root: YamlNode, target: WantedValue) {
  const data = dataOf(root);
  const { path, isPassedOn } = pathInFile(data, target);
  return {
    name: root.at.file,
    path,
    decides: !isPassedOn && decides(mapOf(data), path),
    hasLine: valueAt(data, path) !== undefined,
  };
}

function stepsOf(
  project: Project,
  cluster: Cluster,
  target: WantedValue,
  valuesFile: (name: string) => YamlNode | undefined,
): Override[] {
  const [top, app, section, ...within] = target.path;
  const listed = top === "apps" && section === "values" ? valuesFilesByLayer(cluster, String(app)) : [];
  let root: YamlNode | undefined;
  return cluster.layers.flatMap(({ node, isOfPresets }, index): Override[] => {
    if (node === undefined) return [];
    const layer = layerNameOf(node.at.file);
    const isEntry = index === cluster.layers.length - 1;
    const depth = isEntry ? 3 : layer.split("/").length - (layer.endsWith("/defaults") ? 2 : 1);
    const files = (listed[index] ?? [])
      .flatMap((file) => valuesFile(file) ?? [])
      .map((file) => ({ ...stepIn(file, { ...target, path: within }), depth, takesLine: false }));
    if (isOfPresets) return [...files, { ...stepIn(node, target), depth, takesLine: false, isOfPresets }];

    // A file's top level comes before its groups, and a cluster's entry is its last layer.
    if (root === undefined || layerNameOf(root.at.file) !== layer) root = node;
    const group = node === root ? [] : ["groups", groupNames(root).get(formatPosition(node.at)) ?? ""];
    const prefix = isEntry ? ["clusters", cluster.name] : group;
    // A later layer replaces a list whole, so an item can be set only where it is written.
    const takesLine = prefix[0] !== "groups" && target.path.every((step) => typeof step === "string");
    // Of a layer's files, the one that has the most of the path gets the line.
    const list = target.path.findIndex((step) => typeof step === "number");
    const { file } = locate(node, list < 0 ? target.path : target.path.slice(0, list)).at;
    const written = documentOf(project, file) ?? node;
    return [
      ...files,
      { ...stepIn(written, { ...target, path: [...prefix, ...target.path] }), depth, takesLine },
    ];
  });
}

const documentOf = memoised((project: Project, file: string) => project.document(file));

/** The files of values that each of a cluster's layers gives an app. */
function valuesFilesByLayer(cluster: Cluster, app: string): string[][] {
  const lists = cluster.layers.map(({ data }) => valueAt(data, ["apps", app, "valuesFiles"]));
  return lists.map((list, index) =>
    listOf(
      index < lists.lastIndexOf(null) ? [] : expand(list ?? [], variablesOfApp({ cluster, name: app }), []),
    )
      .flatMap((file) => textOf(file) ?? [])
      .map((file) => posix.normalize(file.replaceAll("\\", "/"))),
  );
}

function filesOfOtherApps(project: Project, clusters: readonly Cluster[], app: string): string[] {
  const names = clusters.flatMap((cluster) =>
    Object.entries(cluster.settings.apps ?? {}).flatMap(([name, { valuesFiles }]) =>
      name !== app && valuesFiles ? valuesFilesByLayer(cluster, name).flat() : [],
    ),
  );
  return [...new Set(names)].filter((name) => project.has(name));
}

const groupNames = byIdentity((root: YamlNode) => {
  const groups = nodeAt(root, ["groups"]);
  return new Map(
    [...(groups?.kind === "map" ? groups.entries : [])].map(([name, { value }]) => [
      formatPosition(value.at),
      name,
    ]),
  );
});
