// Finds the fewest lines of config that set a value for some clusters, and for no other.
import { posix } from "node:path";
import { InputError } from "../base/errors.js";
import { formatPath, own, valueAt, type Json, type Path } from "../base/json.js";
import { byIdentity, entry, groupBy, once } from "../base/memo.js";
import type { Project } from "../base/project.js";
import { withValues } from "../base/yaml/edit.js";
import { nodeAt, toJson, type YamlNode } from "../base/yaml/node.js";
import { isSelected } from "../config/placement.js";
import { expand, variablesOf } from "../config/variables.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import { decides, originOf } from "../model/layer.js";
import { covers, type Selection } from "../model/selection.js";

export interface ConfigEdit {
  readonly path: Path;
  readonly value: Json;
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
  { path, value, moving, within, isUnaffected }: ConfigEdit,
  earlier: ReadonlyMap<string, Buffer> = new Map(),
): Map<string, Buffer> {
  const movers = new Set(moving);
  // A new line also reaches the clusters that are added later, so it goes no wider than `within`.
  const isAllowed = ({ hasLine, takesLine, scopes }: Spot) =>
    hasLine || (takesLine && [...scopes].every((scope) => covers(within, scope.split("/"))));
  let candidates = spotsFor(project, clusters, path)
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

/** One step of a cluster's override order. */
interface Step extends Pick<Spot, "path" | "takesLine" | "depth"> {
  readonly name: string;
  /** Whether it sets the value, or replaces what is above it. */
  readonly decides: boolean;
  readonly hasLine: boolean;
}

function spotsFor(project: Project, clusters: readonly Cluster[], path: Path): Spot[] {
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
  const ofOthers = once(() => new Set(filesOfOtherApps(project, clusters, String(path[1])).map(fileNamed)));

  const spots = new Map<string, Spot>();
  for (const cluster of clusters) {
    const steps = stepsOf(cluster, path, valuesFile);
    const decider = steps.findLastIndex((step) => step.decides);
    for (const [index, step] of steps.entries()) {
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

function stepsOf(cluster: Cluster, path: Path, valuesFile: (name: string) => YamlNode | undefined): Step[] {
  const [top, app, section, ...within] = path;
  const isValue = top === "apps" && section === "values";
  const stepIn = (node: YamlNode, keys: Path) => ({
    name: node.at.file,
    decides: decides(mapOf(dataOf(node)), keys),
    hasLine: valueAt(dataOf(node), keys) !== undefined,
  });
  const listed = isValue ? valuesFilesByLayer(cluster, String(app)) : [];
  let root: YamlNode | undefined;
  return cluster.layers.flatMap(({ node }, index): Step[] => {
    if (node === undefined) return [];
    const name = node.at.file;
    // A file's top level comes before its groups, and a cluster's entry is its last layer.
    if (root?.at.file !== name) root = node;
    const isEntry = index === cluster.layers.length - 1;
    const group = node === root ? [] : ["groups", groupNames(root).get(node) ?? ""];
    const prefix = isEntry ? ["clusters", cluster.name] : group;
    const depth = isEntry ? 3 : name.split("/").length - (/\/defaults\.ya?ml$/i.test(name) ? 2 : 1);
    const files = (listed[index] ?? []).flatMap((file) => valuesFile(file) ?? []);
    // A later layer replaces a list whole, so an item can be set only where its list is.
    const takesLine = prefix[0] !== "groups" && path.every((step) => typeof step === "string");
    return [
      ...files.map((file) => ({ ...stepIn(file, within), path: within, depth, takesLine: false })),
      { ...stepIn(node, path), path: [...prefix, ...path], depth, takesLine },
    ];
  });
}

/** The files of values that each of a cluster's layers gives an app. */
function valuesFilesByLayer(cluster: Cluster, app: string): string[][] {
  const lists = cluster.layers.map(({ data }) => valueAt(data, ["apps", app, "valuesFiles"]));
  return lists.map((list, index) =>
    listOf(index < lists.lastIndexOf(null) ? [] : expand(list ?? [], variablesOf(cluster), []))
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
    [...(groups?.kind === "map" ? groups.entries : [])].map(([name, { value }]) => [value, name]),
  );
});
