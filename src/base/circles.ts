import { groupBy } from "./memo.js";

/**
 * Groups the nodes that can each reach the others. A node in no circle is a group by itself, and a group comes after
 * every group that it reaches. This is Kosaraju's algorithm, in linear time and without recursion.
 */
export function findCircles(edges: readonly (readonly [from: string, to: string])[]): string[][] {
  const forward = groupBy(edges, ([from]) => from);
  const backward = groupBy(edges, ([, to]) => to);

  /** The nodes that `start` leads to and that are not `seen`, each after those that it leads to. */
  function walk(start: string, seen: Set<string>, next: (node: string) => string[]): string[] {
    const finished: string[] = [];
    const stack = [{ node: "", ahead: [start] }];
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const node = top.ahead.pop();
      if (node === undefined) {
        stack.pop();
        if (stack.length > 0) finished.push(top.node);
      } else if (!seen.has(node)) {
        seen.add(node);
        stack.push({ node, ahead: next(node) });
      }
    }
    return finished;
  }

  const visited = new Set<string>();
  const order = edges
    .flat()
    .flatMap((node) => walk(node, visited, (to) => backward.get(to)?.map(([from]) => from) ?? []));
  const grouped = new Set<string>();
  return order
    .reverse()
    .map((node) => walk(node, grouped, (from) => forward.get(from)?.map(([, to]) => to) ?? []))
    .filter((group) => group.length > 0);
}
