// Every JavaScript object inherits keys such as `constructor`. A map in Helm has only its own.
import { cast } from "../analysis.js";
import { FALSE, idOf, literal, operandsOf, operation, schemaOf, type Expression } from "../expression.js";
import { INHERITED_KEYS, IS_INHERITED, KEYS } from "../operators/collections.js";
import { allOf, negation, SAME_TEXT } from "../operators/logic.js";
import { JOINED } from "../operators/text.js";
import { KIND } from "../value-type.js";
import { liftData } from "./lift.js";
import { isIn } from "./objects.js";
import { refuseIf } from "./state.js";
import { describe, isRecord, isSymbolic, kindsOf, Merged, partsOfObject, Unknown } from "./values.js";

/** Whether a text may be one of some names, as far as its form and its schema say. */
function mayBe(names: readonly string[], text: Expression): boolean {
  if (text.node === "literal") return names.includes(String(text.value));
  if (text.node === "choice") return mayBe(names, text.yes) || mayBe(names, text.no);
  const { pattern = "", enum: choices } = schemaOf(text) ?? {};
  const pieces = (operandsOf(JOINED, text) ?? []).flatMap((piece) =>
    piece.node === "literal" ? [String(piece.value)] : [],
  );
  return names.some(
    (name) =>
      (choices?.includes(name) ?? true) &&
      new RegExp(pattern, "u").test(name) &&
      pieces.every((piece) => name.includes(piece)),
  );
}

const unknownText = (key: unknown) =>
  isSymbolic(key) && kindsOf(key) & KIND.string ? liftData(key) : undefined;

const inherits = (object: object) => !isRecord(object) || Object.getPrototypeOf(object) !== null;

/** The test that an unknown key is one that the object inherits. */
export function isInherited(object: object, key: unknown): Expression {
  const text = unknownText(key);
  return text && inherits(object) && mayBe(INHERITED_KEYS, text) ? operation(IS_INHERITED, [text]) : FALSE;
}

/** Whether a key comes from a loop over the keys of the same map. */
function isOwnKey(parts: readonly unknown[], key: Expression): boolean {
  const over = key.node === "variable" ? key.itemOf : undefined;
  const [map] = (over && operandsOf(KEYS, over)) ?? [];
  const isThatMap = (part: unknown) =>
    part instanceof Merged &&
    map &&
    [map, ...(map.node === "call" ? map.operands : [])].some((one) => idOf(one) === idOf(part.source));
  return parts.some(isThatMap);
}

export function refuseInherited(object: object, key: unknown): void {
  const test = kindsOf(object) & KIND.map ? isInherited(object, key) : FALSE;
  if (test === FALSE) return;
  const parts =
    object instanceof Unknown ? [new Merged(cast(object.expression, KIND.map))] : partsOfObject(object);
  if (isOwnKey(parts, liftData(key))) return;
  refuseIf(
    allOf([test, negation(isIn(parts, key))]),
    `${describe(key)} is a key that every object inherits, such as "constructor"`,
    "Use a Map, or test with Object.hasOwn().",
  );
}

/** Assigning to `__proto__` sets no key. */
export function refusePrototypeKey(object: object, key: unknown): void {
  const text = unknownText(key);
  if (!text || !inherits(object) || !mayBe(["__proto__"], text)) return;
  const test = operation(SAME_TEXT, [text, literal("__proto__")]);
  refuseIf(test, 'the key "__proto__" is assigned to', "Use a Map, or Object.fromEntries().");
}
