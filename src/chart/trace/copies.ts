// An object that passes through a search, a slice or a loop's variable becomes a copy in the template, whereas
// JavaScript keeps one object. This file finds the places where the code could tell the difference.
import { ChartError } from "../../model/chart-error.js";
import { typeOf } from "../analysis.js";
import { childrenOf, valuePathOf, type Expression, type Part, type Variable } from "../expression.js";
import { COLLECTION } from "../value-type.js";
import { EVERY_KEY, onUndo, state, type Jump, type LoopPass } from "./state.js";
import { describe, Unknown } from "./values.js";

/** A refusal that a second trace may avoid, by following copies back to the chart's own objects. */
export class CopyError extends ChartError {}

export function changeError(target: Unknown, copy: string): ChartError {
  if (valuePathOf(target.expression))
    return new CopyError(
      `changing ${describe(target)} cannot be turned into a Helm template`,
      `A chart cannot change its values. Change a copy: ${copy}.`,
    );
  return new CopyError(
    "changing a list or object that a loop or a search over values gave cannot be turned into a Helm template",
    `It is part of the values, or Helm has only a copy of it. Build a new one instead: ${copy}.`,
  );
}

/** Stands for the items of a list, where a key is expected. */
export const ITEMS = Symbol("items");

const originals = new WeakMap<Part, object>();
const copies = new WeakMap<object, Part[]>();

export function noteCopy(original: object, copy: Part): void {
  originals.set(copy, original);
  copies.set(original, [...(copies.get(original) ?? []), copy]);
}

const changedKey = (original: object, key: unknown) =>
  Array.isArray(original) ? ITEMS : typeof key === "string" ? key : EVERY_KEY;

/** Marks the existing copies of an object as outdated under one key. */
export function noteChange(original: object, key: unknown): void {
  for (const copy of copies.get(original) ?? []) {
    const before = state.outdated.get(copy) ?? [];
    state.outdated.set(copy, [...before, changedKey(original, key)]);
    onUndo(() => state.outdated.set(copy, before));
  }
}

/** The parts that an expression's lists and objects may come from. */
function sourcesOf(expression: Expression): Set<Part> {
  const sources = new Set<Part>([expression]);
  for (const part of sources) {
    const list = part.node === "variable" && part.itemOf ? [part.itemOf] : [];
    const inside = part.node === "when" || part.node === "each" ? part.parts : childrenOf(part);
    for (const child of [...list, ...inside]) {
      const isGroup = child.node === "when" || child.node === "each" || child.node === "field";
      if (isGroup || typeOf(child).kinds & COLLECTION) sources.add(child);
    }
  }
  return sources;
}

/** The values that take a jump skip the code up to its landing, so what that code changes does not concern them. */
export function forgetSkippedChanges({ value, outdated }: Jump): void {
  if (!outdated || state.outdated.size === 0 || !(value instanceof Unknown)) return;
  for (const copy of sourcesOf(value.expression))
    if (state.outdated.has(copy)) state.outdated.set(copy, outdated.get(copy) ?? []);
}

function refuseIfIn(outdated: ReadonlyMap<Part, readonly unknown[]>, copy: Expression, key: unknown): void {
  if (outdated.size === 0) return;
  const isSeen = (changed: unknown) =>
    key === EVERY_KEY || changed === key || (changed === EVERY_KEY && key !== ITEMS);
  if (![...sourcesOf(copy)].some((part) => outdated.get(part)?.some(isSeen))) return;
  throw new CopyError(
    "an object is changed while a list or variable that depends on values still holds it, and Helm would show its earlier state",
    "Finish changing the object first, or store a copy of it: { ...object }.",
  );
}

/** Throws if reading a key of an expression would miss a change to the object that it is a copy of. */
export function refuseOutdated(copy: Expression, key: unknown = EVERY_KEY): void {
  refuseIfIn(state.outdated, copy, key);
  for (const pass of state.passes) pass.uses.push({ copy, key, site: state.site });
}

/** The same for a loop's carried variables, whose copies go out of date when a later round changes the original. */
export function refuseOutdatedRounds({ writes, uses }: LoopPass, carried: readonly Variable[]): void {
  const outdated = new Map<Part, unknown[]>();
  for (const copy of carried.flatMap((variable) => [...sourcesOf(variable)])) {
    const original = originals.get(copy);
    const keys = original && writes.get(original);
    if (!keys) continue;
    const changed = [...keys].map((key) => changedKey(original, key));
    outdated.set(copy, changed);
    state.outdated.set(copy, [...(state.outdated.get(copy) ?? []), ...changed]);
  }
  const { site } = state;
  for (const use of uses) {
    state.site = use.site;
    refuseIfIn(outdated, use.copy, use.key);
  }
  state.site = site;
}
