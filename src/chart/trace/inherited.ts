// Every JavaScript object inherits keys such as `constructor`. A map in Helm has only its own.
import { FALSE, literal, operandsOf, operation, schemaOf, type Expression } from "../expression.js";
import { INHERITED_KEYS, IS_INHERITED } from "../operators/collections.js";
import { SAME_TEXT } from "../operators/logic.js";
import { JOINED } from "../operators/text.js";
import { KIND } from "../value-type.js";
import { liftData } from "./lift.js";
import { refuseIf } from "./state.js";
import { isRecord, isSymbolic, kindsOf } from "./values.js";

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

/** Assigning to `__proto__` sets no key. */
export function refusePrototypeKey(object: object, key: unknown): void {
  const text = unknownText(key);
  if (!text || !inherits(object) || !mayBe(["__proto__"], text)) return;
  const test = operation(SAME_TEXT, [text, literal("__proto__")]);
  refuseIf(test, 'the key "__proto__" is assigned to', "Use a Map, or Object.fromEntries().");
}
