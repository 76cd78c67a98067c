import type { JsonPatch } from "cdk8s";
import { KIND } from "../value-type.js";
import { snapshot } from "./built-ins.js";
import { split, splitForks } from "./control.js";
import { itemsOf, mapItems, replaceItems, slice } from "./lists.js";
import { append, eachPart } from "./loops.js";
import { combine, mapValues } from "./objects.js";
import { get, set } from "./properties.js";
import { birthOf, born, rebirth, unsupported } from "./state.js";
import { DELETED, Fork, isObject, isRecord, kindsOf, Unknown } from "./values.js";

interface PatchOperation {
  readonly op: string;
  readonly path: unknown;
  readonly from?: unknown;
  readonly value?: unknown;
}

function stepsOf(pointer: unknown): string[] {
  if (typeof pointer !== "string")
    throw unsupported("a patch whose path depends on values", "Patch the map or list above it.");
  return pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
}

/** The list or map at a path. What comes from the values on the way is replaced by a copy. */
function containerAt(document: unknown, steps: readonly string[]): unknown {
  return steps.reduce((parent, step) => {
    const child = get(parent, step);
    if (!(child instanceof Unknown || (child instanceof Fork && !child.vanishes))) return child;
    const copy = split(child, (leaf) => {
      if (!(leaf instanceof Unknown)) return leaf;
      const own =
        kindsOf(leaf) === KIND.list
          ? born([...itemsOf(leaf)])
          : kindsOf(leaf) === KIND.map
            ? combine(leaf)
            : leaf;
      if (isObject(parent) && own !== leaf) rebirth(own, birthOf(parent));
      return own;
    });
    return set(parent, step, copy);
  }, document);
}

function change(document: unknown, pointer: unknown, op: string, value: unknown): void {
  const steps = stepsOf(pointer);
  const key = steps.pop() ?? "";
  splitForks(containerAt(document, steps), (parent) => {
    if (!Array.isArray(parent)) set(parent, key, op === "remove" ? DELETED : value);
    else if (key === "-") append(parent, [value]);
    else {
      const [index, added] = [Number(key), op === "remove" ? [] : [value]];
      const after = slice(parent, op === "add" ? index : index + 1);
      replaceItems(parent, [...slice(parent, 0, index), ...added, ...after]);
    }
  });
}

/** A patch's value, with each union of a generated class, such as a Quantity, as the text or number that it holds. */
export function withoutUnions(value: unknown): unknown {
  if (value instanceof Fork) return value.expression ? value : splitForks(value, withoutUnions);
  if (Array.isArray(value)) return mapItems(value, (item) => withoutUnions(item));
  if (isRecord(value)) return mapValues(value, (child) => withoutUnions(child));
  const isUnion = isObject(value) && Object.keys(value).join() === "value";
  return isUnion ? get(value, "value") : value;
}

/** Changes a document in place. `patches` are cdk8s's, and may be conditional. */
export function applyPatches(document: unknown, patches: readonly unknown[]): unknown {
  eachPart(patches, (patch) => {
    const { op, path, from, value } = (patch as JsonPatch)._toJson() as PatchOperation;
    if (op === "test") throw unsupported("JsonPatch.test()", "Test the value in the chart's own code.");
    const found = snapshot(from === undefined ? withoutUnions(value) : stepsOf(from).reduce(get, document));
    if (op === "move") change(document, from, "remove", undefined);
    change(document, path, from === undefined ? op : "add", found);
  });
  return document;
}
