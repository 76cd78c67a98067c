// `rollout.waves`: the order in which `fleetc promote` moves the clusters' pins.
import type { Position, Problem } from "../base/problem.js";
import { suggest } from "../base/text.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";
import { covers, parseSelection, type Selection } from "../model/selection.js";

export interface Wave<Member = Cluster> {
  /** Its selectors, as a message names them. */
  readonly name: string;
  readonly selections: readonly Selection[];
  /** Those that no earlier wave has. */
  readonly clusters: readonly Member[];
}

/** An item of `rollout.waves`. */
export interface WrittenWave {
  readonly selectors: readonly string[];
  readonly at: Position | undefined;
}

/** Every cluster has the fleet's one rollout among its settings. */
export function writtenWaves(cluster: Cluster | undefined): WrittenWave[] {
  return (cluster?.settings.rollout?.waves ?? []).map((written, index) => ({
    selectors: [written].flat(),
    at: positionOf(cluster?.layers ?? [], ["rollout", "waves", index]),
  }));
}

/** `clusters` are all of the fleet's. */
export function wavesOf(clusters: readonly Cluster[], problems: Problem[]): Wave[] {
  return fillWaves(writtenWaves(clusters[0]), clusters, problems);
}

/** Warns of a selector that gives its wave none of the clusters. */
export function fillWaves<Member extends { readonly id: string }>(
  written: readonly WrittenWave[],
  clusters: readonly Member[],
  problems: Problem[],
): Wave<Member>[] {
  const left = new Set(clusters);
  return written.map(({ selectors, at }) => {
    const selections = selectors.map(parseSelection);
    const isIn = (some: readonly Selection[]) => (cluster: Member) => covers(some, cluster.id.split("/"));
    const members = [...left].filter(isIn(selections));
    for (const selector of selectors) {
      const isSelected = isIn([parseSelection(selector)]);
      if (members.some(isSelected)) continue;
      const depth = selector.replace(/\/$/, "").split("/").length;
      const parts = new Set(clusters.map(({ id }) => id.split("/", depth).join("/")));
      const [fact, remedy] = clusters.some(isSelected)
        ? ["has only clusters that an earlier wave takes", "Put the narrower wave first."]
        : ["matches no cluster", suggest(selector, [...parts])];
      problems.push({ severity: "warning", at, message: `rollout.waves: ${selector} ${fact}`, remedy });
    }
    for (const member of members) left.delete(member);
    return { name: selectors.join(", "), selections, clusters: members };
  });
}
