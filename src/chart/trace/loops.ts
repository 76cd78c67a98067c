// Loops over unknown lists, and variables. The body runs once, for any round. If that shows that a round depends on
// the one before, it is taken back, and runs again with a carried variable for each thing concerned.
import { cast, loopOver, typeOf } from "../analysis.js";
import { carryOf, givenNames, literal, type Expression, type Loop, type Variable } from "../expression.js";
import { KIND, listType, NEVER, union, type ValueType } from "../value-type.js";
import { branch, branchOn, jump, noteDecision, resume, runConditional, splitForks } from "./control.js";
import { IDENTITY, liftData, liftEntries, liftItems } from "./lift.js";
import {
  birthOf,
  born,
  enter,
  EVERY_KEY,
  facts,
  noteLastingChange,
  type Jump,
  onUndo,
  rebirth,
  state,
  stepsSince,
  testOf,
  touch,
  unsupported,
  within,
  type JumpTarget,
  type LoopPass,
  type RouteStep,
} from "./state.js";
import {
  appended,
  fork,
  isObject,
  isRecord,
  isSymbolic,
  KeyValue,
  logs,
  Merged,
  Picked,
  Segment,
  segmentOver,
  settle,
  Unknown,
  visible,
} from "./values.js";
import { noteChange, refuseOutdatedRounds } from "./copies.js";
import { findSharedGroups } from "./groups.js";

/** Goes with a variable that is assigned to. Once that happens under an unknown test, the value lives here. */
export class Cell {
  held: { readonly value: unknown } | undefined;

  constructor(readonly name: string) {
    born(this);
  }
}

export function cellOf(name: string, value: unknown): Cell {
  return Object.assign(new Cell(name), { held: { value } });
}

export function readCell(cell: Cell, variable?: unknown): unknown {
  return settle(cell.held ? cell.held.value : variable);
}

export function writeCell(cell: Cell, value: unknown, variable?: unknown): unknown {
  noteLastingChange(cell);
  const steps = stepsSince(birthOf(cell));
  if (steps.length === 0 && !cell.held) return value;
  const before = cell.held ?? { value: variable };
  touch("writes", cell);
  onUndo(() => (cell.held = before));
  cell.held = { value: fork(testOf(steps), value, before.value) };
  return value;
}

/** The parts of an array, or the log of an object. */
const storedIn = (holder: object): readonly unknown[] =>
  Array.isArray(holder) ? holder : (logs.get(holder) ?? []);

export function store(holder: object, parts: readonly unknown[]): void {
  const before = [...storedIn(holder)];
  const put = (content: readonly unknown[]) => {
    if (Array.isArray(holder)) holder.splice(0, holder.length, ...content);
    else if (content.length > 0) logs.set(holder, content);
    else logs.delete(holder);
  };
  onUndo(() => put(before));
  put(parts);
}

/** Adds items to an array, or to the log of an object, under the tests and loops entered since it was made. */
export function append(holder: object, added: readonly unknown[], key?: unknown): void {
  if (Object.isFrozen(holder)) throw new TypeError("Cannot change an object that is frozen");
  if (added.length === 0) return;
  touch("writes", holder, key);
  noteChange(holder, key);
  noteLastingChange(holder);
  store(holder, appended(storedIn(holder), stepsSince(birthOf(holder)), added));
}

/** Starts a round with what earlier rounds left. The result ends the round, and gives the variable its next value. */
function carry(holder: object, variable: Variable, loop: Loop, step: RouteStep): () => void {
  const isPerItem = birthOf(holder).some(
    (one) => one.loop && !state.route.some(({ loop }) => loop === one.loop),
  );
  if (isPerItem)
    throw unsupported(
      "a loop over values that both reads and changes the items of another such list",
      "Compute each item where it is made: put this loop inside the map() or loop that makes the items.",
    );
  if (holder instanceof Cell) {
    const [before, birth] = [holder.held, birthOf(holder)];
    const initial = liftData(before?.value);
    givenNames.set(variable, holder.name);
    onUndo(() => (holder.held = before));
    rebirth(holder, state.route);
    holder.held = { value: new Unknown(variable) };
    return () => {
      variable.carry = { loop, initial, next: liftData(holder.held?.value) };
      rebirth(holder, birth);
      holder.held = before;
    };
  }
  const isArray = Array.isArray(holder);
  const earlier = isArray ? segmentOver(variable) : new Merged(variable);
  givenNames.set(variable, "soFar");
  append(holder, [earlier]);
  return () => {
    let added: readonly unknown[] = [];
    const strip = (parts: readonly unknown[]): unknown[] =>
      parts.flatMap((part) => {
        if (!(part instanceof Segment)) return [part];
        if (part.step === step) added = part.parts;
        const rest = part.step === step ? part.parts.filter((one) => one !== earlier) : strip(part.parts);
        return rest.length === part.parts.length && rest.every((one, at) => one === part.parts[at])
          ? [part]
          : [new Segment(part.step, rest)];
      });
    store(holder, strip([...storedIn(holder)]));
    const [initial, next] = isArray ? [liftData([]), liftItems(added)] : [liftData({}), liftEntries(added)];
    variable.carry = { loop, initial, next };
  };
}

/** A type that a value keeps however many rounds add to it. */
function widened(type: ValueType, depth = 0): ValueType {
  if (depth > 12) return { kinds: type.kinds, built: true };
  const inner = (part: ValueType | undefined) => part && widened(part, depth + 1);
  const fields = Object.entries(type.fields ?? {}).map(
    ([key, part]) => [key, widened(part, depth + 1)] as const,
  );
  const { kinds, whole = false, ascii = false, built = false, prototype } = type;
  return {
    kinds,
    ...(kinds & KIND.number && { whole }),
    ...(kinds & KIND.string && { ascii }),
    ...(kinds & KIND.list && { item: inner(type.item) }),
    ...(kinds & KIND.map && { fields: Object.fromEntries(fields), rest: inner(type.rest), built, prototype }),
  };
}

function startingType(holder: object): ValueType {
  if (holder instanceof Cell) return typeOf(liftData(holder.held?.value));
  return Array.isArray(holder) ? listType(NEVER) : typeOf(liftData({}));
}

/** What a pass changed that a later round would see. */
function conflictsIn({ reads, writes }: LoopPass): object[] {
  return [...writes].flatMap(([holder, keys]) => {
    const read = reads.get(holder) ?? new Set();
    const overlaps =
      read.size > 0 && (read.has(EVERY_KEY) || keys.has(EVERY_KEY) || [...keys].some((key) => read.has(key)));
    return holder instanceof Cell || overlaps ? [holder] : [];
  });
}

/** A jump out of a loop: variables that later rounds see, and that are acted on after the last. */
interface LoopExit {
  readonly target: JumpTarget;
  /** Instances of different classes leave by different exits, so that each keeps its class. */
  readonly prototype: unknown;
  readonly site: Jump["site"];
  readonly taken: Cell;
  readonly value: Cell;
}

function classOf(value: unknown): unknown {
  const isInstance = isObject(value) && !isSymbolic(value) && !isRecord(value) && !Array.isArray(value);
  return isInstance ? Object.getPrototypeOf(value) : undefined;
}

/** What an exit carried. An error becomes a real one again, so that it can be printed and thrown on. */
function exitValue({ prototype, value }: LoopExit): unknown {
  const held = readCell(value);
  if (!(held instanceof Unknown) || !(prototype === Error.prototype || prototype instanceof Error))
    return held;
  const fields = Object.keys(typeOf(held.expression).fields ?? {}).filter((key) => key !== IDENTITY);
  const error = born(Object.create(prototype) as object);
  for (const key of fields) {
    const field = settle(new Unknown({ node: "member", of: held.expression, key }));
    const enumerable = key !== "message" && key !== "cause";
    Object.defineProperty(error, key, { value: field, enumerable, writable: true, configurable: true });
  }
  return error;
}

const MOST_PASSES = 10;

/** Runs code for each round of a loop. */
export function repeat(loop: Loop, body: () => unknown): void {
  const [start, firstJump, firstUndo] = [state.route, state.jumps.length, state.undo.length];
  const types = new Map<object, ValueType>();
  const exits: LoopExit[] = [];
  const exitTo = (target: JumpTarget, prototype: unknown, site: Jump["site"]) => {
    const known = exits.find((exit) => exit.target === target && exit.prototype === prototype);
    if (known) return known;
    const cells = within(start, () => ({ taken: cellOf("done", false), value: cellOf("found", undefined) }));
    const exit = { target, prototype, site, ...cells };
    exits.push(exit);
    return exit;
  };
  noteDecision(loop.over);

  for (let passes = 1; ; passes++) {
    const step: RouteStep = { loop, facts: facts() };
    const pass: LoopPass = { step, reads: new Map(), writes: new Map(), uses: [] };
    state.passes.push(pass);
    enter(step);
    const round = state.route;
    const carried = [...types].map(([holder, type]) => {
      const variable: Variable = { node: "variable", name: "carried", type };
      return { holder, variable, end: carry(holder, variable, loop, step) };
    });

    const unlessLeft = exits.reduce(
      (run, { taken }) =>
        () =>
          branch(readCell(taken), () => undefined, run),
      body,
    );
    runConditional(unlessLeft);
    for (const { target, route, value, site } of state.jumps.splice(firstJump)) {
      if (!target) continue;
      const exit = exitTo(target, classOf(value), site);
      within(route, () => [value === undefined || writeCell(exit.value, value), writeCell(exit.taken, true)]);
    }
    state.route = round;
    findSharedGroups(pass, (holder) => (holder instanceof Cell ? holder.held?.value : undefined));
    for (const { end } of carried) end();
    state.route = start;

    const fresh = conflictsIn(pass).filter((holder) => !types.has(holder));
    const grown = carried.filter(({ holder, variable }) => {
      types.set(holder, widened(union(variable.type, typeOf(carryOf(variable).next))));
      return JSON.stringify(types.get(holder)) !== JSON.stringify(variable.type);
    });
    state.passes.pop();
    if (fresh.length === 0 && grown.length === 0) {
      const lasting = carried.filter(({ holder }) => !exits.some(({ value }) => value === holder));
      refuseOutdatedRounds(
        pass,
        lasting.map(({ variable }) => variable),
      );
      if (state.passes.length === 0) state.undo.length = 0;
      for (const { holder, variable } of carried)
        if (holder instanceof Cell) writeCell(holder, new Unknown({ node: "final", variable }));
      break;
    }
    if (passes === MOST_PASSES)
      throw unsupported(
        "a loop that nests a value deeper in each round",
        "Collect the items in a flat list.",
      );
    for (const undo of state.undo.splice(firstUndo).reverse()) undo();
    for (const holder of fresh) types.set(holder, widened(startingType(holder)));
  }

  resume(start, firstJump);
  for (const exit of exits) branch(readCell(exit.taken), () => jump(exit.target, exitValue(exit), exit.site));
}

/** Runs code for each item or entry among parts, under the tests and loops that it is in. */
export function eachPart(parts: Iterable<unknown>, visit: (part: unknown) => unknown): void {
  for (const stored of parts) {
    for (const part of visible([stored])) {
      if (!(part instanceof Segment)) visit(part);
      else if (part.step.loop) eachRound(part, part.step.loop, visit);
      else branchOn(part.step.test ?? literal(true), () => eachPart(part.parts, visit));
    }
  }
}

function eachRound(segment: Segment, loop: Loop, visit: (part: unknown) => unknown): void {
  if (!state.route.some((step) => step.loop === loop)) {
    repeat(loop, () => eachPart(segment.parts, visit));
    return;
  }
  // A loop inside itself needs variables of its own.
  const keys = new Set(keysOf(segment));
  const fixedKey = keys.size === 1 ? [...keys].find((key) => typeof key === "string") : undefined;
  const items: Expression = cast(liftItems([keys.size > 0 ? asPairs(segment) : segment]), KIND.list);
  eachPart([segmentOver(items)], (item) => {
    const field = (key: string) => new Unknown({ node: "member", of: (item as Unknown).expression, key });
    return visit(keys.size > 0 ? new KeyValue(fixedKey ?? field("key"), field("value")) : item);
  });
}

/** The keys among an object's parts. A list's parts have none. */
function keysOf(part: unknown): unknown[] {
  if (part instanceof Segment) return part.parts.flatMap(keysOf);
  return part instanceof KeyValue ? [part.key] : part instanceof Merged ? [part] : [];
}

/** An object's entries as the items `{ key, value }` of a list. */
function asPairs(part: unknown): unknown {
  if (part instanceof Segment) return new Segment(part.step, part.parts.map(asPairs));
  if (part instanceof KeyValue) return { key: part.key, value: part.value };
  const loop = loopOver(cast((part as Merged).source, KIND.map));
  return new Segment({ loop }, [{ key: new Unknown(loop.key), value: new Unknown(loop.item) }]);
}

/** Runs code on each real object that a value may be, for a change to it. */
export function eachTarget(value: unknown, change: (target: unknown) => unknown): void {
  splitForks(value, (leaf) =>
    leaf instanceof Picked ? eachPart(leaf.candidates, (one) => eachTarget(one, change)) : change(leaf),
  );
}
