// `{$merge: […], $remove: […]}` changes an inherited list. Here each becomes the list that it comes to, whose items keep
// their lines, so the later stages see only lists that replace.
import {
  formatPath,
  isList,
  isMap,
  mapChildren,
  own,
  valueAt,
  withValue,
  type Json,
  type JsonMap,
  type Path,
} from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { error, type Position, type Problem } from "../base/problem.js";
import { suggest } from "../base/text.js";
import { mapNode, nodeAt, type YamlEntry, type YamlNode } from "../base/yaml/node.js";
import { listOf } from "../kubernetes/fields.js";
import { decidingLayer, type Layer } from "../model/layer.js";
import { expand, wholeVariable, type VariablesByPath } from "./variables.js";

export const [MERGE, REMOVE] = ["$merge", "$remove"];

export function changesList(value: Json | undefined): value is JsonMap {
  return isMap(value) && (isList(own(value, MERGE)) || isList(own(value, REMOVE)));
}

/** By what `$merge` and `$remove` know an item. */
export function nameOfItem(item: Json | undefined): string | undefined {
  const name = isMap(item) ? item.name : item;
  return typeof name === "object" || name === undefined ? undefined : String(name);
}

const holdsChange = byIdentity((value: JsonMap | readonly Json[]): boolean => {
  const children = Object.values<Json>(value);
  return (
    changesList(value) ||
    children.some((child) => typeof child === "object" && child !== null && holdsChange(child))
  );
});

/** Some data, with the node that it was read from. */
interface Sourced {
  readonly data: Json;
  readonly node: YamlNode;
}

export interface Inheritance {
  readonly variables: VariablesByPath;
  /** For a list that no layer has. */
  readonly defaultAt?: (path: Path) => Json | undefined;
  /** Has the lines of those defaults. */
  readonly defaults?: () => Layer | undefined;
}

/** Each layer adds to these lists as it is. */
const IS_ADDITIVE = /^(?:policy\.accept|apps\.[^.]+\.valuesFiles)$/;

export function withMergedLists(
  layers: readonly Layer[],
  inheritance: Inheritance,
  problems: Problem[],
): readonly Layer[] {
  if (!layers.some(({ node, data }) => node && holdsChange(data))) return layers;
  const done: Layer[] = [];

  function inheritedAt(path: Path, near: Position): Sourced | undefined {
    const layer = decidingLayer(done, path);
    const written = layer ? valueAt(layer.data, path) : inheritance.defaultAt?.(path);
    if (written === undefined || written === null) return undefined;
    const root = (layer ?? inheritance.defaults?.())?.node;
    const node = (root && nodeAt(root, path)) ?? blankAt(near);
    if (wholeVariable(written) === undefined) return { data: written, node };
    return {
      data: valueAt(expand(withValue({}, path, written), inheritance.variables, []), path) ?? written,
      node,
    };
  }

  /** `inherited` gives what a path below `tree` inherits. */
  function resolved(
    tree: Sourced,
    path: Path,
    inherited: (below: Path, near: Position) => Sourced | undefined,
  ): Sourced {
    const { data, node } = tree;
    if (typeof data !== "object" || data === null || !holdsChange(data) || formatPath(path) === "presets")
      return tree;
    if (changesList(data)) return changed(inherited([], node.at), tree, path);
    const children = new Map<string | number, Sourced>();
    const changedData = mapChildren(data, (_, step) => {
      // A plain list replaces, so its items inherit nothing.
      const within = isList(data)
        ? () => undefined
        : (below: Path, near: Position) => inherited([step, ...below], near);
      const child = resolved(childOf(tree, step), [...path, step], within);
      children.set(step, child);
      return child.data;
    });
    return { data: changedData, node: withChildren(node, children) };
  }

  function changed(inherited: Sourced | undefined, change: Sourced, path: Path): Sourced {
    const refuse = (at: Position, fact: string, remedy: string) =>
      problems.push(error(at, `${formatPath(path)} ${fact}`, remedy));
    const isAdditive = IS_ADDITIVE.test(formatPath(path));
    if (inherited && !isList(inherited.data))
      refuse(change.node.at, "inherits a value that is no list", "Write the value itself.");
    let items = inherited && !isAdditive ? itemsOf(inherited) : [];

    for (const removed of itemsOf(childOf(change, REMOVE))) {
      const name = nameOfItem(removed.data) ?? "";
      const kept = items.filter(({ data }) => nameOfItem(data) !== name);
      const names = items.flatMap(({ data }) => nameOfItem(data) ?? []);
      const remedy = isAdditive
        ? "Each layer adds to this list. Remove the item where it stands."
        : suggest(name, names);
      if (kept.length === items.length) refuse(removed.node.at, `inherits no item ${name} to remove`, remedy);
      items = kept;
    }
    for (const item of itemsOf(childOf(change, MERGE))) {
      const name = isMap(item.data) ? nameOfItem(item.data) : undefined;
      // Of two variables with one name, the last one counts.
      const index =
        name === undefined ? -1 : items.findLastIndex(({ data }) => isMap(data) && nameOfItem(data) === name);
      const place = index < 0 ? items.length : index;
      items[place] = mergedItem(items[index], item, [...path, place]);
    }
    const node: YamlNode = {
      kind: "list",
      at: change.node.at,
      items: items.map((item) => item.node),
      isMerged: true,
    };
    return { data: items.map(({ data }) => data), node };
  }

  /** Within an item maps merge, `null` removes a key, and a list may have a `$merge` of its own. */
  function mergedItem(inherited: Sourced | undefined, item: Sourced, path: Path): Sourced {
    if (changesList(item.data)) return changed(inherited, item, path);
    if (inherited === undefined || !isMap(inherited.data) || !isMap(item.data))
      return resolved(item, path, () => undefined);
    const parts = new Map(
      Object.keys(inherited.data).map((key) => [key, { holder: inherited, tree: childOf(inherited, key) }]),
    );
    for (const [key, value] of Object.entries(item.data)) {
      if (value === null) parts.delete(key);
      else
        parts.set(key, {
          holder: item,
          tree: mergedItem(parts.get(key)?.tree, childOf(item, key), [...path, key]),
        });
    }
    const entries = [...parts].map(
      ([key, { holder, tree }]) => [key, entryOf(holder.node, key, tree.node)] as const,
    );
    return {
      data: Object.fromEntries([...parts].map(([key, { tree }]) => [key, tree.data])),
      node: mapNode(item.node.at, entries),
    };
  }

  for (const layer of layers) {
    const tree = layer.node && resolved({ data: layer.data, node: layer.node }, [], inheritedAt);
    done.push(
      tree && tree.data !== layer.data ? { ...layer, data: tree.data as JsonMap, node: tree.node } : layer,
    );
  }
  return done;
}

/** Stands for a part that has no line of its own, such as a default or a part of a variable. */
const blankAt = (at: Position): YamlNode => ({ kind: "scalar", at, text: "", plain: false });

function childOf({ data, node }: Sourced, step: string | number): Sourced {
  return { data: valueAt(data, [step]) ?? null, node: nodeAt(node, [step]) ?? blankAt(node.at) };
}

const itemsOf = (tree: Sourced) => listOf(tree.data).map((_, index) => childOf(tree, index));

function entryOf(holder: YamlNode, name: string, value: YamlNode): YamlEntry {
  const key = holder.kind === "map" ? holder.entries.get(name)?.key : undefined;
  return { key: key ?? { kind: "scalar", at: holder.at, text: name, plain: false }, value };
}

/** A node's other children stay, since a layer's data leaves out what is read elsewhere. */
function withChildren(node: YamlNode, children: ReadonlyMap<string | number, Sourced>): YamlNode {
  if (node.kind === "list") return { ...node, items: [...children.values()].map((child) => child.node) };
  if (node.kind === "scalar") return node;
  const entries = [...children].map(
    ([name, child]) => [String(name), entryOf(node, String(name), child.node)] as const,
  );
  return mapNode(node.at, [...node.entries, ...entries]);
}
