// Finds the fewest lines of config that pin some clusters, and no other.
import { InputError } from "../base/errors.js";
import { formatPath, own, valueAt } from "../base/json.js";
import { entry } from "../base/memo.js";
import { withString } from "../base/yaml/edit.js";
import { nodeAt, type YamlNode } from "../base/yaml/node.js";
import { isSelected } from "../config/placement.js";
import type { Wave } from "../config/rollout.js";
import type { Cluster } from "../model/cluster.js";
import { originOf } from "../model/layer.js";
import { covers } from "../model/selection.js";
import type { Rollout } from "./rollout.js";

/** One layer of config, as its file has it: the top level, a group or a cluster's entry. */
interface Spot {
  readonly file: string;
  readonly prefix: readonly string[];
  /** Whether it has the pin's line already. */
  readonly hasLine: boolean;
  /** The environment, region and cluster that it is for, as far as it is for one. */
  readonly scope: readonly string[];
  /** The clusters whose pin it decides, or would with such a line. */
  readonly reach: Cluster[];
}

/** The new content of each file that must change, by its path within the project. */
export function placePins(
  { project, clusters, app }: Rollout,
  wave: Wave,
  moving: readonly Cluster[],
  commit: string,
): Map<string, Buffer> {
  const path = app === undefined ? ["git", "revision"] : ["apps", app, "revision"];
  const spots = spotsFor(clusters, path);
  const [left, movers] = [new Set(moving), new Set(moving)];
  const files = new Map<string, Buffer>();

  // A line for an app lists it, and would bring it to a cluster that lacks it. One that it is kept off takes no harm.
  const isHarmless = (cluster: Cluster) => {
    const listed = app === undefined ? undefined : own(cluster.settings.apps, app);
    return movers.has(cluster) || (listed !== undefined && !isSelected(listed, cluster.settings));
  };
  // A new line also reaches the clusters that are added later, so it goes no wider than the wave.
  const isAllowed = ({ hasLine, prefix, scope }: Spot) =>
    hasLine || (prefix[0] !== "groups" && covers(wave.selections, scope));
  const candidates = spots
    .filter((spot) => isAllowed(spot) && spot.reach.every(isHarmless))
    .sort((a, b) => Number(b.hasLine) - Number(a.hasLine) || a.scope.length - b.scope.length);
  for (const { file, prefix, reach } of candidates) {
    if (!reach.some((cluster) => left.has(cluster))) continue;
    const edited = withString(files.get(file) ?? project.bytes(file), [...prefix, ...path], commit);
    if (edited === undefined) continue;
    files.set(file, edited);
    for (const cluster of reach) left.delete(cluster);
  }

  const [stuck] = left;
  if (stuck === undefined) return files;
  throw InputError.of(
    originOf(stuck.layers, path)?.at ?? stuck.at,
    `${formatPath(path)} cannot be set for ${stuck.id} alone: an anchor, a merge key or a variable shares this part of the file`,
    "Give the cluster an entry of its own, or write the pin by hand. Nothing was changed.",
  );
}

function spotsFor(clusters: readonly Cluster[], path: readonly string[]): Spot[] {
  const spots = new Map<string, Spot>();
  for (const cluster of clusters) {
    const decider = originOf(cluster.layers, path)?.index ?? 0;
    let root: YamlNode | undefined;
    cluster.layers.forEach(({ node, data }, index) => {
      if (node === undefined) return;
      const { file } = node.at;
      // A file's top level comes before its groups, and a cluster's entry is its last layer.
      if (root?.at.file !== file) root = node;
      const isEntry = index === cluster.layers.length - 1;
      const prefix = isEntry
        ? ["clusters", cluster.name]
        : node === root
          ? []
          : ["groups", groupNameOf(node, root)];
      const depth = isEntry ? 3 : file.split("/").length - (/\/defaults\.ya?ml$/i.test(file) ? 2 : 1);
      const scope = cluster.id.split("/").slice(0, depth);
      const hasLine = typeof valueAt(data, path) === "string";
      const spot = entry(spots, JSON.stringify([file, prefix]), (): Spot => ({
        file,
        prefix,
        scope,
        hasLine,
        reach: [],
      }));
      if (index >= decider) spot.reach.push(cluster);
    });
  }
  return [...spots.values()];
}

function groupNameOf(group: YamlNode, root: YamlNode): string {
  const groups = nodeAt(root, ["groups"]);
  return (
    [...(groups?.kind === "map" ? groups.entries : [])].find(([, { value }]) => value === group)?.[0] ?? ""
  );
}
