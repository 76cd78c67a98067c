import { formatPath, valueAt, type JsonMap, type Path } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { locate, type YamlNode } from "../base/yaml/node.js";

/** One step of the override order. Merged data is plain; the layers answer where a value came from, when asked. */
export interface Layer {
  readonly kind: "schema default" | "derived" | "file";
  readonly data: JsonMap;
  /** Present in a file's layer. */
  readonly node?: YamlNode;
  /** Set on the fleet's `global`, of which each chart reads what it knows. */
  readonly forEveryChart?: true;
  /** Set on what presets give to apps. Its lines are the presets', and so may be other apps' too. */
  readonly isOfPresets?: true;
  /** Paths whose problem was reported when the layer was read. */
  readonly reported?: readonly string[];
}

/** The last layer that set a path, or that replaced or removed something above it. */
export function originOf(layers: readonly Layer[], path: Path): { index: number; at?: Position } | undefined {
  const index = layers.findLastIndex(({ data }) => decides(data, path));
  const node = layers[index]?.node;
  return index < 0 ? undefined : { index, at: node && locate(node, path).at };
}

/** The layer that `originOf` finds. It has a value as it was written, with the nulls that merging drops. */
export function decidingLayer(layers: readonly Layer[], path: Path): Layer | undefined {
  return layers.findLast(({ data }) => decides(data, path));
}

/** Whether the last word on a path is `null`, of which merging leaves no trace. */
export function isRemoved(layers: readonly Layer[], path: Path): boolean {
  return valueAt(decidingLayer(layers, path)?.data, path) === null;
}

export function decides(data: JsonMap, path: Path): boolean {
  if (valueAt(data, path) !== undefined) return true;
  return path.some((_, length) => {
    const above = valueAt(data, path.slice(0, length));
    return above === null || Array.isArray(above) || (above !== undefined && typeof above !== "object");
  });
}

/** The line that set a path. Undefined when no file did. */
export function positionOf(layers: readonly Layer[], path: Path): Position | undefined {
  return originOf(layers, path)?.at;
}

/** Of several values that together cause something, the line of the one that was set last. */
export function latestPositionOf(layers: readonly Layer[], paths: readonly Path[]): Position | undefined {
  const origins = paths.flatMap((path) => originOf(layers, path) ?? []);
  return origins.sort((a, b) => b.index - a.index)[0]?.at;
}

/** Where a missing value belongs: beside its closest relative, in the layer that reaches the most clusters. */
export function nearestPositionOf(layers: readonly Layer[], path: Path): Position | undefined {
  const found = layers.flatMap(({ node }) => (node ? [locate(node, path)] : []));
  return found.filter(({ depth }) => depth > 0).sort((a, b) => b.depth - a.depth)[0]?.at;
}

export function wasReported(layers: readonly Layer[], path: Path): boolean {
  if (!layers.some(({ reported }) => reported?.length)) return false;
  const above = path.map((_, length) => formatPath(path.slice(0, length + 1)));
  return layers.some(({ reported = [] }) => reported.some((name) => above.includes(name)));
}
