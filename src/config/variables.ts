// What `${fleet.…}` stands for on one cluster.
import {
  isList,
  isMap,
  mapChildren,
  own,
  stringsIn,
  valueAt,
  type Json,
  type JsonMap,
  type Path,
} from "../base/json.js";
import { byIdentity, entry, once } from "../base/memo.js";
import { childOf, typesOf, type Schema } from "../base/schema/schema.js";
import type { ValueProblem } from "../base/schema/validate.js";
import { closest } from "../base/text.js";
import { CHARACTERS_PER_VALUE, LIMITS } from "../base/yaml/limits.js";
import { nodeAt, type YamlNode } from "../base/yaml/node.js";
import type { Cluster } from "../model/cluster.js";
import { decidingLayer, type Layer } from "../model/layer.js";
import { mergedSetting } from "./merge.js";
import { ANNOTATION, isLateBound, lateBound, lateBoundParts } from "./placeholders.js";

export const VARIABLE = /\$\{fleet\.([^}]*)\}/g;
const WHOLE = /^\$\{fleet\.(vars(?:\.[^.}]+)+)\}$/;

/** The `vars.…` that a value stands for, if it is nothing but that placeholder. */
export function wholeVariable(value: Json | undefined): string | undefined {
  return typeof value === "string" ? WHOLE.exec(value)?.[1] : undefined;
}

const FIXED = ["environment", "region", "cluster", "app", "role", "aws.accountId"];

/** What may follow `${fleet.`, as a message lists it. */
export const VARIABLES = [...FIXED, "labels.<name>", "vars.<name>", "fromCluster.<annotation>"];

export function isVariable(name: string): boolean {
  if (name.startsWith("fromCluster.")) return ANNOTATION.test(name.slice("fromCluster.".length));
  return FIXED.includes(name) || /^(?:labels\..+|vars(?:\.[^.]+)+)$/.test(name);
}

interface Expansion {
  readonly value: Json;
  /** The value with each scalar as it was typed, so that `1.10` stays whole where text is wanted. */
  readonly typed: Json;
}

/** Why a variable has no value. The message follows the name of the value that uses it. */
class Unresolved extends Error {
  constructor(
    message: string,
    readonly remedy: string,
    readonly isCycle = false,
  ) {
    super(message);
  }
}

/** Throws Unresolved. */
export type Variables = (name: string) => Expansion;

/** One set of variables, or the set that holds at each path. */
export type VariablesByPath = Variables | { readonly at: (path: Path) => Variables };

const variablesAt = (variables: VariablesByPath, path: Path) =>
  "at" in variables ? variables.at(path) : variables;

/** For a cluster's settings, among which each app has variables of its own. */
export function variablesOfSettings(cluster: LayeredCluster): VariablesByPath {
  return {
    at: ([top, name, key]) =>
      top === "apps" && key !== undefined
        ? variablesOfApp({ cluster, name: String(name) })
        : variablesOf(cluster),
  };
}

type LayeredCluster = Pick<Cluster, "environment" | "region" | "name" | "layers">;

export const variablesOf = byIdentity((cluster: LayeredCluster) => variablesWith(cluster, {}));

const variablesByApp = byIdentity<LayeredCluster, Map<string, Variables>>(() => new Map());

/** The variables within an app: its name, and its own `vars` over the cluster's. */
export function variablesOfApp({ cluster, name }: { cluster: LayeredCluster; name: string }): Variables {
  const make = once(() => {
    const start = cluster.layers.findLastIndex(({ data }) => valueAt(data, ["apps", name]) === null);
    const own = cluster.layers.slice(start + 1).flatMap(({ data, node }): Layer[] => {
      const vars = valueAt(data, ["apps", name, "vars"]);
      return isMap(vars)
        ? [{ kind: "file", data: { vars }, node: node && nodeAt(node, ["apps", name]) }]
        : [];
    });
    return variablesWith({ ...cluster, layers: [...cluster.layers, ...own] }, { app: name });
  });
  // Most apps use none.
  return entry(variablesByApp(cluster), name, () => (variable) => make()(variable));
}

/** A cluster's variables, with some of them given other values. */
export function variablesWith(
  { environment, region, name: cluster, layers }: LayeredCluster,
  overrides: Readonly<Record<string, string>>,
): Variables {
  const given = { environment, region, cluster, ...overrides };
  const resolved = new Map<string, Expansion>();
  const open: string[] = [];

  function resolve(name: string): Expansion {
    if (name === "app")
      throw new Unresolved("uses ${fleet.app} outside an app", "Move it into an app or a preset.");
    const [top = "", ...below] = name.split(".");
    const keys = top === "labels" ? [below.join(".")] : below;
    let value = mergedSetting(layers, top);
    for (const [index, key] of keys.entries()) {
      // A variable may stand for another one's map.
      const alias = wholeVariable(value);
      if (alias !== undefined) return variables([alias, ...keys.slice(index)].join("."));
      const map = isMap(value) ? value : {};
      value = own(map, key);
      if (value === undefined) throw notSet(name, key, Object.keys(map));
    }
    if (value === undefined) throw notSet(name, top, []);
    return expansionAt([top, ...keys], value);
  }

  function expansionAt(path: Path, merged: Json): Expansion {
    if (typeof merged === "string") return expandText(merged, variables);
    if (merged === null) return { value: null, typed: null };
    const origin = decidingLayer(layers, path);
    if (typeof merged !== "object") {
      const node = origin?.node && nodeAt(origin.node, path);
      // Where this is a map that a variable has filled in, the characters stand in that variable.
      const alias = origin?.node && variableAt(origin.node, path);
      if (alias !== undefined) return variables(alias);
      return { value: merged, typed: node?.kind === "scalar" ? node.text : String(merged) };
    }
    // Merging drops each null, but within a list one means something, as in a patch.
    const written = isList(merged) ? (valueAt(origin?.data, path) ?? merged) : merged;
    const parts = new Map<string | number, Expansion>();
    const partAt = (child: Json, step: string | number) =>
      entry(parts, step, () => expansionAt([...path, step], child));
    return {
      value: mapChildren(written, (child, step) => partAt(child, step).value),
      typed: mapChildren(written, (child, step) => partAt(child, step).typed),
    };
  }

  const variables: Variables = (name) =>
    entry(resolved, name, () => {
      const text = own(given, name);
      if (text !== undefined) return { value: text, typed: text };
      if (open.includes(name)) {
        const cycle = [...open.slice(open.indexOf(name)), name].join(" → ");
        throw new Unresolved(`is in a cycle: ${cycle}`, "Give one of these a value of its own.", true);
      }
      open.push(name);
      try {
        const expansion = resolve(name);
        refuseExcess(sizeOf(expansion.value));
        return expansion;
      } finally {
        open.pop();
      }
    });
  return variables;
}

/** Counted as aliases are. A map that stands in many places is one object, and is measured once. */
function sizeOf(value: Json): number {
  if (typeof value === "object" && value !== null) return sizeOfCollection(value);
  return 1 + (typeof value === "string" ? value.length / CHARACTERS_PER_VALUE : 0);
}

const sizeOfCollection = byIdentity((value: JsonMap | readonly Json[]): number =>
  Object.values(value).reduce((sum: number, child: Json) => sum + sizeOf(child), 1),
);

function refuseExcess(size: number): void {
  if (size <= LIMITS.aliasedValues) return;
  const message = `expands past the limit of ${LIMITS.aliasedValues} values`;
  throw new Unresolved(message, "Use fewer placeholders inside variables.");
}

function notSet(name: string, key: string, siblings: readonly string[]): Unresolved {
  const likely = closest(key, siblings);
  const remedy = likely === undefined ? `Set ${name} for the cluster.` : `Did you mean "${likely}"?`;
  return new Unresolved(`uses \${fleet.${name}}, which is not set`, remedy);
}

/** The variable that gives a file's value at `path`, if a placeholder stands there or for a map above it. */
export function variableAt(root: YamlNode, path: Path): string | undefined {
  for (let depth = 1; depth <= path.length; depth++) {
    const node = nodeAt(root, path.slice(0, depth));
    if (node?.kind === "map") continue;
    const name = node?.kind === "scalar" ? wholeVariable(node.text) : undefined;
    const below = path.slice(depth);
    const hasName = below.every((step) => typeof step === "string" && !step.includes("."));
    return name !== undefined && hasName ? [name, ...below].join(".") : undefined;
  }
  return undefined;
}

function expandText(written: string, variables: Variables): Expansion {
  let size = 0;
  const textOf = (whole: string, name: string): string => {
    if (name.startsWith("fromCluster.")) return withExpandedDefault(name, variables);
    if (!isVariable(name)) throw new Unresolved(`uses ${whole}, which is not known`, "Correct its name.");
    const { typed } = variables(name);
    refuseExcess((size += sizeOf(typed)));
    if (typeof typed === "string") return typed;
    const message = `uses ${whole} inside a string, but it is a map or a list`;
    throw new Unresolved(message, "Name one of its keys, or make the placeholder the whole value.");
  };
  const name = wholeVariable(written);
  if (name !== undefined) return variables(name);
  const text = written.replace(VARIABLE, textOf);
  return { value: text, typed: text };
}

function withExpandedDefault(name: string, variables: Variables): string {
  const { annotation, fallback } = lateBoundParts(name.slice("fromCluster.".length));
  if (fallback === undefined) return lateBound(annotation);
  const { typed } = expandText(fallback, variables);
  if (typeof typed === "string" && !isLateBound(typed)) return lateBound(annotation, typed);
  throw new Unresolved("has a default that is not plain text", "Write the default itself.");
}

/** A problem with a placeholder. Only a cycle is wrong in a variable that nothing uses. */
export interface VariableProblem extends ValueProblem {
  readonly isCycle: boolean;
}

/** Expands `${fleet.…}` in every string. One that is a single variable takes its type, unless `schema` wants text. */
export function expand<Data extends Json>(
  data: Data,
  variables: VariablesByPath,
  problems: { push(problem: VariableProblem): unknown },
  schema?: Schema,
): Data {
  const path: (string | number)[] = [];
  let size = 0;
  const visit = (part: Json): Json => {
    if (typeof part !== "string") {
      return mapChildren(part, (child, step) => {
        path.push(step);
        const expanded = visit(child);
        path.pop();
        return expanded;
      });
    }
    if (!part.includes("${fleet.")) return part;
    try {
      const { value, typed } = expandText(part, variablesAt(variables, path));
      refuseExcess((size += sizeOf(value)));
      return value === typed ? value : fitted(value, typed, schemaAt(schema, path));
    } catch (thrown) {
      if (!(thrown instanceof Unresolved)) throw thrown;
      const { message, remedy, isCycle } = thrown;
      problems.push({ path: [...path], message, remedy, isCycle, code: "variable" });
      return part;
    }
  };
  return visit(data) as Data;
}

/** A value whose scalars are as they were `typed` wherever the schema wants text. */
function fitted(value: Json, typed: Json, schema: Schema | undefined): Json {
  if (schema === undefined) return value;
  if (typeof value !== "object") return wantsText(schema, value) ? typed : value;
  return mapChildren(value, (child, step) =>
    fitted(child, valueAt(typed, [step]) ?? child, schemaAt(schema, [step])),
  );
}

function schemaAt(root: Schema | undefined, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>((schema, step) => childOf(schema, step) || undefined, root);
}

/** Whether a number or a boolean must keep the characters that it was typed with. */
export function wantsText(schema: Schema | undefined, value: Json): boolean {
  const types = typesOf(schema);
  const fits = types.includes(typeof value) || (Number.isInteger(value) && types.includes("integer"));
  return value !== null && types.includes("string") && (!fits || schema?.format === "quantity");
}

const namesVariables = byIdentity((data: JsonMap) =>
  [...stringsIn(data)].some(({ text }) => text.startsWith("${fleet.vars.")),
);

/** A layer with each variable that is a map in its place, so that it merges with other layers as any map does. */
export function withMapVariables(layer: Layer, variables: VariablesByPath, rootSchema?: Schema): Layer {
  if (layer.node === undefined || !namesVariables(layer.data)) return layer;
  const visit = (part: Json, path: Path): Json => {
    if (isMap(part)) return mapChildren(part, (child, key) => visit(child, [...path, key]));
    if (wholeVariable(part) === undefined || path[0] === "presets") return part;
    const value = expand(part, variablesAt(variables, path), [], schemaAt(rootSchema, path));
    return isMap(value) ? value : part;
  };
  const data = visit(layer.data, []);
  return data === layer.data || !isMap(data) ? layer : { ...layer, data };
}
