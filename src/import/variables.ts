// Text that several apps get under one key becomes a variable, so that each cluster states it once.
import { groupBy } from "../base/memo.js";
import { isMajority, mostCommon } from "../base/votes.js";
import { textOf } from "../kubernetes/fields.js";
import { isInValues, type Leaf } from "./leaves.js";
import type { ClusterSettings } from "./settings.js";

/** Fewer apps may agree by coincidence. */
const FEWEST_APPS = 3;

/** Any number of apps may agree on a shorter text, such as 1Gi or v12. */
const SHORTEST = 8;

export function withVariables(members: readonly ClusterSettings[]): ClusterSettings[] {
  const uses = members.flatMap((member) =>
    member.leaves
      .filter(
        ({ path, value }) =>
          typeof value === "string" &&
          value !== "" &&
          !value.includes("${fleet.") &&
          (isInValues(path) || path[0] === "global"),
      )
      .map((leaf) => {
        const isGlobal = leaf.path[0] === "global";
        return {
          member,
          leaf,
          user: isGlobal ? "" : leaf.path.slice(0, 2).join("."),
          key: isGlobal ? leaf.path : leaf.path.slice(3),
        };
      }),
  );
  const apps = new Set(uses.map(({ user }) => user).filter(Boolean));
  const taken = new Set(
    members.flatMap(({ cluster }) => Object.keys(cluster.annotations ?? {}).map(variableName)),
  );
  const replaced = new Map<Leaf, Leaf>();
  const added = new Map(members.map((member): [ClusterSettings, Leaf[]] => [member, []]));

  for (const same of groupBy(uses, ({ key }) => JSON.stringify(key)).values()) {
    const byCluster = [...groupBy(same, ({ member }) => member)];
    const usual = new Map(
      byCluster.map(([member, some]) => [member, mostCommon(some.map(({ leaf }) => leaf.value))]),
    );
    const users = [...groupBy(same, ({ user }) => user)].filter(([, some]) =>
      some.every(({ member, leaf }) => leaf.value === usual.get(member)),
    );
    const agreeing = users.flatMap(([, some]) => some);
    const isRestated = users.length > 1 && users.some(([user]) => user === "");
    const varies = new Set(agreeing.map(({ leaf }) => leaf.value)).size > 1;
    const isTelling = agreeing.every(({ leaf }) => (textOf(leaf.value) ?? "").length >= SHORTEST);
    const isShared =
      isTelling && users.length >= FEWEST_APPS && (varies || isMajority(users.length, apps.size));
    // The cluster's own name has a placeholder already.
    const isName = (["name", "region", "environment"] as const).some((part) =>
      agreeing.every(({ member, leaf }) => leaf.value === member.cluster[part]),
    );
    if (!(isRestated || isShared) || (isName && varies)) continue;

    const key = (same[0]?.key ?? []).map(String);
    const name = key
      .map((_, index) => variableName(key.slice(-1 - index).join("_")))
      .find((one) => !taken.has(one));
    if (name === undefined) continue;
    taken.add(name);
    for (const { leaf } of agreeing) replaced.set(leaf, { ...leaf, value: `\${fleet.vars.${name}}` });
    for (const member of new Set(agreeing.map((use) => use.member)))
      added.get(member)?.push({ path: ["vars", name], value: usual.get(member) ?? "" });
  }
  return members.map((member) => ({
    ...member,
    leaves: [...member.leaves.map((leaf) => replaced.get(leaf) ?? leaf), ...(added.get(member) ?? [])],
  }));
}

export function variableName(key: string): string {
  return key.replace(/\W/g, "_");
}
