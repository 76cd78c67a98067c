// A group is a layer for the clusters that match its `where`.
import { isMap, type JsonMap } from "../base/json.js";
import { error, formatPosition, type Position, type Problem } from "../base/problem.js";
import { closest } from "../base/text.js";
import type { Cluster } from "../model/cluster.js";
import type { Layer } from "../model/layer.js";
import type { Usage } from "../model/usage.js";
import { merge, mergedSetting } from "./merge.js";
import { matches, type Traits, type Where } from "./placement.js";
import { expand, variablesOf } from "./variables.js";

/** What one file says of a group. */
export interface Group {
  readonly name: string;
  readonly at: Position;
  readonly where?: JsonMap | null;
  /** Null removes what earlier files said of the group. */
  readonly layer: Layer | null;
}

/** The top level of a file, or a cluster's entry, and the groups that follow it. */
export interface FileLayers {
  readonly top: Layer;
  readonly groups: readonly Group[];
}

/** What a `where` tests. A group cannot set these, since they decide who is in it. */
export const TRAITS = ["role", "labels", "cloud"] as const;

/** The groups that hold for some files, each with the `where` that those files give it between them. */
export function groupsIn(files: readonly FileLayers[], problems: Problem[]): Map<Group, Where> {
  const wheres = new Map<string, JsonMap>();
  let groups: Group[] = [];
  for (const group of files.flatMap((file) => file.groups)) {
    const { name, where, layer, at } = group;
    if (layer === null || where === null) wheres.delete(name);
    if (layer === null) {
      groups = groups.filter((earlier) => earlier.name !== name);
      continue;
    }
    if (where) wheres.set(name, merge(wheres.get(name) ?? {}, where));
    if (wheres.has(name)) groups.push(group);
    else {
      const likely = closest(name, wheres.keys());
      const remedy = likely ? `Did you mean "${likely}"?` : "Add one, such as where: {role: management}.";
      problems.push(error(at, `groups.${name} has no where, here or in an earlier file`, remedy));
    }
  }
  return new Map(groups.map((group) => [group, wheres.get(group.name) ?? {}]));
}

type Named = Pick<Cluster, "environment" | "region" | "name">;

/** A cluster's layers: each file's top level, and after it those of its groups that match. */
export function layersFor(
  cluster: Named,
  files: readonly FileLayers[],
  groups: ReadonlyMap<Group, Where>,
  problems: Problem[],
): Layer[] {
  const ungrouped = files.map(({ top }) => top);
  if (groups.size === 0) return ungrouped;
  const variables = variablesOf({ ...cluster, layers: ungrouped });
  const traits = traitsOf(cluster, ungrouped);
  const isMember = (group: Group) =>
    groups.has(group) && matches(expand({ ...groups.get(group) }, variables, []), traits);
  const layers = files.flatMap(({ top, groups: listed }) => [
    top,
    ...listed.filter(isMember).flatMap(({ layer }) => layer ?? []),
  ]);

  const changer = [...groups.keys()].find((group) => group.layer?.data.vars !== undefined && isMember(group));
  if (changer && JSON.stringify(traitsOf(cluster, layers)) !== JSON.stringify(traits)) {
    const message = `a group sets a variable on which the role, labels or cloud of ${cluster.name} depend`;
    problems.push(
      error(changer.at, message, "Those decide who is in a group. Set the variable outside groups."),
    );
  }
  return layers;
}

function traitsOf(cluster: Named, layers: readonly Layer[]): Traits {
  const written = TRAITS.map((key) => [key, mergedSetting(layers, key) ?? null] as const);
  const traits = expand(merge({}, Object.fromEntries(written)), variablesOf({ ...cluster, layers }), []);
  return isMap(traits) ? traits : {};
}

/** Which groups are among the layers of some clusters. */
export function groupUsage(groups: readonly Group[], layers: ReadonlySet<Layer>): Usage {
  const declared = groups.filter(({ layer }) => layer !== null);
  const matched = declared.filter(({ layer }) => layer && layers.has(layer));
  const warning = ({ name, at }: Group): Problem => ({
    severity: "warning",
    at,
    message: `groups.${name} matches no cluster that this file reaches`,
    remedy: "Correct its where or the clusters' role and labels, or remove it.",
  });
  return {
    used: matched.map(({ at }) => formatPosition(at)),
    unused: declared
      .filter((one) => !matched.includes(one))
      .map((one) => [formatPosition(one.at), warning(one)]),
  };
}
