// Text that depends on values.
import { cast, isKind, typeOf } from "../analysis.js";
import { literal, operation, type Expression, type Operator } from "../expression.js";
import { JOIN } from "../operators/collections.js";
import { negation } from "../operators/logic.js";
import * as op from "../operators/text.js";
import { ASCII, COLLECTION, itemType, KIND, listType, NIL, TEXT } from "../value-type.js";
import { strictlyEqual } from "./compare.js";
import { branchOn, splitForks } from "./control.js";
import { liftData, liftItems } from "./lift.js";
import { END, hasSegments, mapItems, placeOf, slice as sliceList } from "./lists.js";
import { add, extreme, integerOf, isBetween, isGreater, subtract } from "./numbers.js";
import { match, refuseCharacters, refuseWideCharacters, replaceMatches, splitAtMatches } from "./patterns.js";
import { born, refuseIf, unsupported } from "./state.js";
import {
  boolean,
  describe,
  flatten,
  fork,
  hasKind,
  isObject,
  kindsOf,
  segmentOver,
  unknown,
  Unknown,
} from "./values.js";

/** `String(value)` */
export function toText(input: unknown): unknown {
  const flat = flatten(input);
  if (flat instanceof Unknown && !(kindsOf(flat) & (NIL | COLLECTION)))
    return unknown(op.concatenate([flat.expression]));
  return splitForks(input, (value) => {
    if (Array.isArray(value)) return join(value);
    if (!(value instanceof Unknown)) return isObject(value) ? textOfObject(value) : String(value);
    const { expression } = value;
    if ((kindsOf(value) & NIL) === NIL)
      refuseText(value, NIL, "Helm cannot tell whether it is null or undefined");
    if (kindsOf(value) & ~COLLECTION & ~NIL) refuseText(value, COLLECTION, "it is a list or a map");
    const present = () => {
      if (!(kindsOf(value) & COLLECTION)) return unknown(op.concatenate([expression]));
      if (kindsOf(value) === KIND.list) return join(value);
      throw unsupported(
        `using ${describe(value)}, a map, as text`,
        "JavaScript gives [object Object]. Use JSON.stringify().",
      );
    };
    return branchOn(
      isKind(expression, NIL),
      () => (kindsOf(value) & KIND.null ? "null" : "undefined"),
      present,
    );
  });
}

function refuseText(value: Unknown, kinds: number, reason: string): void {
  refuseIf(
    isKind(value.expression, kinds),
    `${describe(value)} is used as text, but ${reason}`,
    "Test for that first, or use JSON.stringify().",
  );
}

/** An object's own `toString` may give an unknown text, which `String` would not take. */
function textOfObject(object: object): unknown {
  const { toString } = object as { toString?: () => unknown };
  // eslint-disable-next-line @typescript-eslint/no-base-to-string
  return toString && !(Symbol.toPrimitive in object) ? toString.call(object) : String(object);
}

/** A value as the operand of a text's method. */
export const textOperand = (value: unknown) => cast(liftData(toText(value)), KIND.string);

export const concat = (...pieces: unknown[]) => unknown(op.concatenate(pieces.map(textOperand)));

export function join(list: unknown, separator: unknown = ","): unknown {
  const texts = mapItems(list, (item) =>
    branchOn(
      hasKind(item, NIL),
      () => "",
      () => toText(item),
    ),
  );
  if (!hasSegments(texts))
    return concat(...texts.flatMap((text, index) => (index > 0 ? [separator, text] : [text])));
  const [items, glue] = [liftItems(texts), textOperand(separator)];
  return new Unknown(
    operation(JOIN, [items, glue], itemType(typeOf(items)).ascii && op.isAscii(glue) ? ASCII : TEXT),
  );
}

/** An operation whose result is ASCII if its texts are. */
function derive(operator: Operator, ...operands: Expression[]): unknown {
  const values = operands.flatMap((operand) => (operand.node === "literal" ? [operand.value] : []));
  if (values.length === operands.length) return operator.value(...values);
  const isText = operator.type?.kinds === KIND.string;
  return new Unknown(operation(operator, operands, isText && operands.every(op.isAscii) ? ASCII : undefined));
}

const expressionOf = (operator: Operator, ...operands: Expression[]) =>
  liftData(derive(operator, ...operands));

export const textLength = (text: Expression) => derive(op.isAscii(text) ? op.BYTES : op.TEXT_LENGTH, text);

function slice(text: Expression, start?: unknown, end?: unknown): unknown {
  const [from, to] = [placeOf(start, 0), placeOf(end, END)];
  const isPrefix =
    from.node === "literal" && from.value === 0 && to.node === "literal" && Number(to.value) >= 0;
  if (isPrefix && to.value === END) return unknown(text);
  if (op.isAscii(text)) return isPrefix ? derive(op.TRUNCATE, text, to) : derive(op.SLICE, text, from, to);
  const message = `${describe(unknown(text))} is cut in the middle of a character`;
  refuseIf(
    expressionOf(op.CUTS_CHARACTER, text, from, to),
    message,
    "Cut a list of its characters instead: [...text].",
  );
  return derive(op.SLICE, text, from, to);
}

/** `text[index]`, or `otherwise` outside the text. */
export function characterAt(text: Expression, index: unknown, otherwise?: string): unknown {
  return branchOn(
    isBetween(index, 0, textLength(text)),
    () => slice(text, index, add(index, 1)),
    () => otherwise,
  );
}

function repeat(text: Expression, times: unknown): unknown {
  const count = integerOf(times);
  refuseIf(
    isGreater(times, op.MOST_REPEATS),
    "a text is repeated more than a million times",
    "Give the value a maximum in the schema.",
  );
  return derive(op.REPEAT, text, count);
}

function padding(text: Expression, length: unknown, filler: unknown = " "): unknown {
  const missing = extreme("max", [0, subtract(length, textLength(text))]);
  const repeated = repeat(textOperand(filler), missing);
  return typeof filler === "string" && filler.length === 1 ? repeated : slice(liftData(repeated), 0, missing);
}

function replace(text: Expression, old: unknown, by: unknown, all: boolean): unknown {
  if (typeof by === "function")
    throw unsupported("replace() with a function", "Give it a text, with $1 for a group.");
  const replacement = textOperand(by);
  const hasDollar = expressionOf(op.CONTAINS, replacement, literal("$"));
  if (replacement.node !== "literal")
    refuseIf(
      hasDollar,
      "a replacement from the values holds $, which JavaScript reads as a pattern",
      "Use split() and join() instead.",
    );
  if (old instanceof RegExp) {
    if (all && !old.global) throw new TypeError("replaceAll must be called with a global RegExp");
    const [, start, fixed, end] = /^(\^?)([\w-]+)(\$?)$/.exec(old.source) ?? [];
    const trims = fixed && !start !== !end && !/[imy]/.test(old.flags) && by === "";
    if (trims) return derive(start ? op.TRIM_PREFIX : op.TRIM_SUFFIX, text, literal(fixed));
    return unknown(replaceMatches(text, old, replacement));
  }
  const needle = textOperand(old);
  if (hasDollar.node === "literal" && hasDollar.value) {
    if (needle.node !== "literal")
      throw unsupported("a replacement with $ for a text from the values", "Use split() and join().");
    const pattern = String(needle.value).replace(/[$(-+./?[-^{-}]/g, "\\$&");
    return unknown(replaceMatches(text, new RegExp(pattern, all ? "gu" : "u"), replacement));
  }
  if (all) unlessFilled(needle, text);
  return derive(all ? op.REPLACE_ALL : op.REPLACE_FIRST, text, needle, replacement);
}

/** An empty separator also stands between the halves of a character. */
function unlessFilled(separator: Expression, text: Expression): void {
  branchOn(negation(separator), () => refuseWideCharacters(text, "Use [...text] for its characters."));
}

function splitText(text: Expression, separator: unknown, limit?: unknown): unknown {
  const pieces = splitForks(separator, (leaf) => {
    if (leaf instanceof RegExp) return splitAtMatches(text, leaf);
    const whole = () => born([unknown(text)]);
    return branchOn(strictlyEqual(leaf, undefined), whole, () => {
      unlessFilled(textOperand(leaf), text);
      const list = operation(op.SPLIT, [text, textOperand(leaf)], listType(op.isAscii(text) ? ASCII : TEXT));
      return born([segmentOver(list)]);
    });
  });
  if (limit === undefined) return pieces;
  return branchOn(
    isGreater(0, limit),
    () => pieces,
    () => sliceList(pieces, 0, limit),
  );
}

/** Where Go's tables give one letter and JavaScript's several, or where they follow different Unicode versions. */
const RARE_LETTERS =
  "\u0180-\u02af\u1c80-\u1cbf\u1d00-\u1dbf\u1e96-\u1e9e\u1f00-\u1fff\ua720-\ua7ff\ufb00-\ufb17\u{10000}-\u{1efff}";

function changeCase(text: Expression, operator: Operator, special: string): unknown {
  if (op.isAscii(text)) return derive(operator, text);
  refuseCharacters(
    text,
    special + RARE_LETTERS,
    "a letter with a special upper or lower case",
    "Write the value in the case that is needed.",
  );
  return derive(
    operator,
    operator === op.UPPER ? expressionOf(op.REPLACE_ALL, text, literal("ß"), literal("SS")) : text,
  );
}

function indexOf(text: Expression, sought: unknown): unknown {
  const part = textOperand(sought);
  const found = () =>
    branchOn(
      part,
      () => textLength(expressionOf(op.BEFORE, text, part)),
      () => 0,
    );
  return branchOn(expressionOf(op.CONTAINS, text, part), found, () => -1);
}

function lastIndexOf(text: Expression, sought: unknown): unknown {
  if (typeof sought !== "string" || sought.length !== 1)
    throw unsupported("lastIndexOf() of more than one character", "Use split() and at(-1).");
  const tail = replaceMatches(
    text,
    new RegExp(`^.*\\u{${sought.charCodeAt(0).toString(16)}}`, "su"),
    literal(""),
  );
  return subtract(subtract(textLength(text), textLength(tail)), 1);
}

const test = (operator: Operator) => (text: Expression, part: unknown) => {
  if (part instanceof RegExp) throw new TypeError("First argument must not be a regular expression");
  return boolean(expressionOf(operator, text, textOperand(part)));
};

/** `a.localeCompare(b)`, for the characters of names, on whose order the usual locales agree. */
function localeCompare(text: Expression, other: unknown, ...options: unknown[]): unknown {
  if (options.length > 0)
    throw unsupported("localeCompare() with a locale or options", "Compare with < and >.");
  const [a, b] = [text, textOperand(other)];
  const keyOf = (one: Expression) => {
    const which = "a character other than a-z, A-Z, 0-9, _, -, . and /";
    refuseCharacters(one, "^-_./0-9A-Za-z", which, "Compare with < and > instead of localeCompare().");
    return expressionOf(op.LOWER, expressionOf(op.REPLACE_ALL, one, literal("_"), literal(" ")));
  };
  const order = (x: Expression, y: Expression, tie: unknown) =>
    fork(expressionOf(op.SORTS_BEFORE, x, y), -1, fork(expressionOf(op.SORTS_BEFORE, y, x), 1, tie));
  // Between texts that differ only in case, lower case comes first.
  return flatten(order(keyOf(a), keyOf(b), order(b, a, 0)));
}

export const TEXT_METHODS: Readonly<Record<string, (text: Expression, ...parameters: unknown[]) => unknown>> =
  {
    slice,
    substring(text, start, end) {
      const places = [placeOf(start, 0), placeOf(end, END)].map((place) =>
        extreme("max", [0, unknown(place)]),
      );
      return slice(text, extreme("min", places), extreme("max", places));
    },
    charAt: (text, index) => characterAt(text, index ?? 0, ""),
    at: (text, index) =>
      characterAt(
        text,
        branchOn(
          isGreater(0, index ?? 0),
          () => add(textLength(text), index),
          () => index ?? 0,
        ),
      ),
    startsWith: (text, part, start) =>
      test(op.STARTS_WITH)(liftData(slice(text, extreme("max", [0, start ?? 0]))), part),
    endsWith: (text, part, end) =>
      test(op.ENDS_WITH)(liftData(slice(text, 0, extreme("max", [0, end ?? END]))), part),
    includes: (text, part, start) =>
      test(op.CONTAINS)(liftData(slice(text, extreme("max", [0, start ?? 0]))), part),
    indexOf,
    lastIndexOf,
    localeCompare,
    replace: (text, old, by) => splitForks(old, (leaf) => replace(text, leaf, by, false)),
    replaceAll: (text, old, by) => splitForks(old, (leaf) => replace(text, leaf, by, true)),
    split: splitText,
    match(text, regex) {
      if (!(regex instanceof RegExp))
        throw unsupported("match() without a fixed regular expression", "Use includes().");
      return match(text, regex);
    },
    trim: (text) => derive(op.TRIM, text),
    trimStart: (text) => derive(op.TRIM_START, text),
    trimEnd: (text) => derive(op.TRIM_END, text),
    toLowerCase: (text) => changeCase(text, op.LOWER, "\u0130\u03a3"),
    toUpperCase: (text) => changeCase(text, op.UPPER, "\u0149\u0390\u03b0\u0587"),
    padStart: (text, length, filler) => concat(padding(text, length, filler), unknown(text)),
    padEnd: (text, length, filler) => concat(unknown(text), padding(text, length, filler)),
    repeat(text, times) {
      branchOn(isGreater(0, times), () => {
        throw new RangeError("Invalid count value");
      });
      return repeat(text, times);
    },
    concat: (text, ...others) => concat(unknown(text), ...others),
    toString: (text: Expression) => unknown(text),
    valueOf: (text: Expression) => unknown(text),
  };

/** `a < b` for two texts. Go compares bytes, which agrees with JavaScript up to U+FFFF. */
export function sortsBefore(a: unknown, b: unknown): Expression {
  const operands = [textOperand(a), textOperand(b)];
  for (const operand of operands) refuseWideCharacters(operand, "Do not compare such texts with < or >.");
  return expressionOf(op.SORTS_BEFORE, ...operands);
}
