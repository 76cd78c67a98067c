// Finds the fewest lines of config that set a value for some clusters, and for no other.
import { InputError } from "../base/errors.js";
import { formatPath, valueAt } from "../base/json.js";
import { byIdentity, entry, groupBy } from "../base/memo.js";
import type { Project } from "../base/project.js";
import { withValues } from "../base/yaml/edit.js";
import { nodeAt, type YamlNode } from "../base/yaml/node.js";
import type { Cluster } from "../model/cluster.js";
import { originOf } from "../model/layer.js";
import { covers, type Selection } from "../model/selection.js";

export interface ConfigEdit {
  readonly path: readonly string[];
  readonly value: string;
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

/** One layer of config, as its file has it: the top level, a group or a cluster's entry. */
interface Spot {
  readonly file: ConfigFile;
  readonly prefix: readonly string[];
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
  const isAllowed = ({ hasLine, prefix, scopes }: Spot) =>
    hasLine || (prefix[0] !== "groups" && [...scopes].every((scope) => covers(within, scope.split("/"))));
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
        `${formatPath(path)} cannot be set for ${stuck.id} alone: an anchor, a merge key or a link to the file shares this part of it`,
        "Give the cluster an entry of its own, or make the edit by hand. Nothing was changed.",
      );

    const files = new Map(earlier);
    const unusable = new Set<Spot>();
    for (const [{ name, names }, spots] of groupBy(chosen, ({ file }) => file)) {
      const assignments = spots.map((spot) => ({ spot, path: [...spot.prefix, ...path], value }));
      const { content, refused } = withValues(earlier.get(name) ?? project.bytes(name), assignments);
      for (const one of names) files.set(one, content);
      for (const { spot } of refused) unusable.add(spot);
    }
    if (unusable.size === 0) return files;
    candidates = candidates.filter((spot) => !unusable.has(spot));
  }
}

function spotsFor(project: Project, clusters: readonly Cluster[], path: readonly string[]): Spot[] {
  const [byName, byRealPath] = [new Map<string, ConfigFile>(), new Map<string, ConfigFile>()];
  const fileNamed = (name: string) =>
    entry(byName, name, () => {
      const file = entry(byRealPath, project.realPath(name), () => ({ name, names: new Set<string>() }));
      file.names.add(name);
      return file;
    });
  const spots = new Map<string, Spot>();
  for (const cluster of clusters) {
    const decider = originOf(cluster.layers, path)?.index ?? 0;
    let root: YamlNode | undefined;
    cluster.layers.forEach(({ node, data }, index) => {
      if (node === undefined) return;
      const name = node.at.file;
      // A file's top level comes before its groups, and a cluster's entry is its last layer.
      if (root?.at.file !== name) root = node;
      const isEntry = index === cluster.layers.length - 1;
      const group = node === root ? [] : ["groups", groupNames(root).get(node) ?? ""];
      const prefix = isEntry ? ["clusters", cluster.name] : group;
      const depth = isEntry ? 3 : name.split("/").length - (/\/defaults\.ya?ml$/i.test(name) ? 2 : 1);
      const file = fileNamed(name);
      const hasLine = typeof valueAt(data, path) === "string";
      const key = JSON.stringify([file.name, prefix]);
      const spot = entry(spots, key, (): Spot => ({
        file,
        prefix,
        depth,
        hasLine,
        scopes: new Set(),
        reach: [],
      }));
      spot.scopes.add(cluster.id.split("/", depth).join("/"));
      if (index >= decider) spot.reach.push(cluster);
    });
  }
  return [...spots.values()];
}

const groupNames = byIdentity((root: YamlNode) => {
  const groups = nodeAt(root, ["groups"]);
  return new Map(
    [...(groups?.kind === "map" ? groups.entries : [])].map(([name, { value }]) => [value, name]),
  );
});
