// `policy.accept`: the losses that someone has agreed to.
import { valueAt } from "../base/json.js";
import { entry } from "../base/memo.js";
import { formatPosition, type Position } from "../base/problem.js";
import { locate } from "../base/yaml/node.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";

/** One entry, as plain data. */
export interface Acceptance {
  readonly risk: string;
  readonly app: string;
  readonly object: string;
  readonly fields: readonly string[];
  readonly at: Position;
  /** The ids of the clusters that its layer reaches. */
  readonly clusters: readonly string[];
}

const PATH = ["policy", "accept"];

/** The entries of every layer count. If a later list replaced an earlier one, accepting one loss would bring back another. */
export function acceptancesOf(clusters: readonly Cluster[]): Acceptance[] {
  return joinAcceptances(
    clusters.flatMap(({ id, layers }) =>
      layers.flatMap(({ data, node }) =>
        listOf(valueAt(data, PATH)).flatMap((item, index) => {
          const { risk, app, object, fields } = mapOf(item);
          const at = node && locate(node, [...PATH, index]).at;
          const names = { risk: textOf(risk) ?? "", app: textOf(app) ?? "", object: textOf(object) ?? "" };
          return at
            ? [{ ...names, fields: listOf(fields).flatMap((one) => textOf(one) ?? []), at, clusters: [id] }]
            : [];
        }),
      ),
    ),
  );
}

/** Each entry once, with all the clusters that it reaches. */
export function joinAcceptances(all: readonly Acceptance[]): Acceptance[] {
  const byLine = new Map<string, Acceptance & { clusters: string[] }>();
  for (const one of all)
    entry(byLine, formatPosition(one.at), () => ({ ...one, clusters: [] })).clusters.push(...one.clusters);
  return [...byLine.values()];
}
