import { createHash } from "node:crypto";
import {
  isAbsent,
  literal,
  operandsOf,
  operation,
  type Expression,
  type Operator,
  type Value,
} from "../expression.js";
import { typeOf } from "../analysis.js";
import { textOf } from "../go-json.js";
import { goString, helper } from "../helm/go-syntax.js";
import { ASCII, BOOLEAN, COUNT, KIND, listType, TEXT, type ValueType } from "../value-type.js";

/** An operator on texts. Any other operand is turned into text, and an absent one counts as "". */
export function onText(
  type: ValueType,
  value: (...texts: string[]) => Value,
  go: (...texts: string[]) => string,
): Operator {
  return {
    type,
    value: (...operands) => value(...operands.map(textOf)),
    go: (...operands) => go(...operands.map((operand) => operand.text)),
  };
}

export const JOINED = onText(
  TEXT,
  (...parts) => parts.join(""),
  (...parts) => {
    const isLiteral = (code: string) => code.startsWith('"');
    const format = parts.map((text) => (isLiteral(text) ? text.slice(1, -1).replaceAll("%", "%%") : "%s"));
    return [`printf "${format.join("")}"`, ...parts.filter((text) => !isLiteral(text))].join(" ");
  },
);

/** Whether an expression's text is ASCII, whatever the values. */
export function isAscii(expression: Expression): boolean {
  const { kinds, ascii } = typeOf(expression);
  return !(kinds & (KIND.list | KIND.map)) && (ascii === true || !(kinds & KIND.string));
}

const MOST_TEXTS = 16;

/** The few texts that an expression can be, if it only chooses among fixed ones and joins them. */
export function possibleTexts(expression: Expression): string[] | undefined {
  if (expression.node === "literal") return [textOf(expression.value)];
  const sides =
    expression.node === "choice" ? [expression.yes, expression.no] : operandsOf(JOINED, expression);
  let all = expression.node === "choice" ? [] : [""];
  for (const side of sides ?? []) {
    const texts = possibleTexts(side);
    if (!texts) return undefined;
    all =
      expression.node === "choice"
        ? [...all, ...texts]
        : all.flatMap((start) => texts.map((text) => start + text));
    if (all.length > MOST_TEXTS) return undefined;
  }
  return sides && [...new Set(all)];
}

/** Flattening the parts of a text that is built up step by step would repeat each step in all later ones. */
const MOST_PARTS = 8;

/** The parts' texts, joined. */
export function concatenate(parts: readonly Expression[]): Expression {
  const operands: Expression[] = [];
  for (const part of parts.flatMap((one) => {
    const inside = operandsOf(JOINED, one);
    return inside && inside.length <= MOST_PARTS ? inside : one;
  })) {
    const last = operands.at(-1);
    if (part.node === "choice" && isAbsent(part.no)) operands.push({ ...part, no: literal("") });
    else if (part.node !== "literal") operands.push(part);
    else if (last?.node === "literal")
      operands.splice(-1, 1, literal(textOf(last.value) + textOf(part.value)));
    else if (textOf(part.value) !== "") operands.push(literal(textOf(part.value)));
  }
  const [first = literal(""), ...others] = operands;
  if (others.length === 0 && typeOf(first).kinds === KIND.string) return first;
  return operation(JOINED, operands, operands.every(isAscii) ? ASCII : TEXT);
}

export const STARTS_WITH = onText(
  BOOLEAN,
  (whole, prefix) => whole.startsWith(prefix),
  (whole, prefix) => `hasPrefix ${prefix} ${whole}`,
);

export const ENDS_WITH = onText(
  BOOLEAN,
  (whole, suffix) => whole.endsWith(suffix),
  (whole, suffix) => `hasSuffix ${suffix} ${whole}`,
);

export const TRIM_PREFIX = onText(
  TEXT,
  (whole, prefix) => (whole.startsWith(prefix) ? whole.slice(prefix.length) : whole),
  (whole, prefix) => `trimPrefix ${prefix} ${whole}`,
);

export const TRIM_SUFFIX = onText(
  TEXT,
  (whole, suffix) => (whole.endsWith(suffix) ? whole.slice(0, whole.length - suffix.length) : whole),
  (whole, suffix) => `trimSuffix ${suffix} ${whole}`,
);

export const CONTAINS = onText(
  BOOLEAN,
  (whole, part) => whole.includes(part),
  (whole, part) => `contains ${part} ${whole}`,
);

/** The pattern is one that Go and JavaScript both read. */
export const MATCHES = onText(
  BOOLEAN,
  (whole, pattern) => new RegExp(pattern, "u").test(whole),
  (whole, pattern) => `regexMatch ${pattern} ${whole}`,
);

export const SORTS_BEFORE = onText(
  BOOLEAN,
  (a, b) => a < b,
  (a, b) => `lt ${a} ${b}`,
);

export const SPLIT = onText(
  listType(TEXT),
  (whole, separator) => whole.split(separator),
  (whole, separator) => `splitList ${separator} ${whole}`,
);

export const BEFORE = onText(
  TEXT,
  (whole, separator) => whole.split(separator)[0] ?? "",
  (whole, separator) => `default "" (first (splitList ${separator} ${whole}))`,
);

export const REPLACE_ALL = onText(
  TEXT,
  (whole, old, replacement) => whole.replaceAll(old, () => replacement),
  (whole, old, replacement) => `replace ${old} ${replacement} ${whole}`,
);

/** The replacement holds no `$`. */
export const REPLACE_FIRST = onText(
  TEXT,
  (whole, old, replacement) => whole.replace(old, () => replacement),
  (whole, old, replacement) =>
    `regexReplaceAll (print "(?s)^(.*?)" (regexQuoteMeta ${old})) ${whole} (print "\${1}" ${replacement})`,
);

export const LOWER = onText(
  TEXT,
  (text) => text.toLowerCase(),
  (text) => `lower ${text}`,
);

/** Go leaves ß as it is, so the caller replaces that first. */
export const UPPER = onText(
  TEXT,
  (text) => text.toUpperCase(),
  (text) => `upper ${text}`,
);

/** What JavaScript takes for white space, as the inside of a class in Go. */
export const SPACES = String.raw`\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff}`;

const trimming = (trim: (text: string) => string, pattern: string) =>
  onText(TEXT, trim, (text) => `regexReplaceAll ${goString(pattern)} ${text} ""`);

export const TRIM_START = trimming((text) => text.trimStart(), `^[${SPACES}]+`);
export const TRIM_END = trimming((text) => text.trimEnd(), `[${SPACES}]+$`);
export const TRIM = onText(
  TEXT,
  (text) => text.trim(),
  (text) => helper("trim", text),
);

/** The length of an ASCII text. */
export const BYTES = onText(
  COUNT,
  (text) => text.length,
  (text) => `len ${text}`,
);

export const TEXT_LENGTH = onText(
  COUNT,
  (text) => text.length,
  (text) => `len (${helper("units", text)})`,
);

/** The start of an ASCII text. */
export const TRUNCATE: Operator = {
  type: ASCII,
  value: (text, length) => textOf(text).slice(0, Number(length)),
  go: (text, length) => `trunc ${length.code} ${text.text}`,
};

const slice = (text: Value, start: Value, end: Value) => textOf(text).slice(Number(start), Number(end));

export const SLICE: Operator = {
  type: TEXT,
  value: slice,
  go: (text, start, end) => helper("slice", text.text, start.code, end.code),
};

/** Whether a slice ends inside a character that JavaScript counts as two. */
export const CUTS_CHARACTER: Operator = {
  type: BOOLEAN,
  value: (text, start, end) => /\p{Cs}/u.test(slice(text, start, end)),
  go: (text, start, end) => `not (not (${helper("cutsCharacter", text.text, start.code, end.code)}))`,
};

/** No object holds a text that is longer. */
export const MOST_REPEATS = 2 ** 20;

export const REPEAT: Operator = {
  type: TEXT,
  value: (text, times) => textOf(text).repeat(Math.min(MOST_REPEATS, Math.max(0, Number(times)))),
  go: (text, times) => `repeat (int (min ${MOST_REPEATS} (max 0 ${times.code}))) ${text.text}`,
};

export const SHA256 = onText(
  ASCII,
  (content) => createHash("sha256").update(content).digest("hex"),
  (content) => `sha256sum ${content}`,
);

export const TO_BASE64 = onText(
  ASCII,
  (text) => Buffer.from(text).toString("base64"),
  (text) => `b64enc ${text}`,
);

export const FROM_BASE64 = onText(
  TEXT,
  (text) => Buffer.from(text, "base64").toString(),
  (text) => `b64dec ${text}`,
);

export const TO_HEX = onText(
  ASCII,
  (text) => Buffer.from(text).toString("hex"),
  (text) => `printf "%x" ${text}`,
);

export const URI_COMPONENT = onText(
  ASCII,
  (text) => encodeURIComponent(text.replace(/\p{Cs}/gu, "")),
  (text) => helper("uriComponent", text),
);

/** Letters and digits in lower case, with one hyphen for each run of anything else between them. */
export const SLUG = onText(
  ASCII,
  (text) =>
    text
      .replace(/[^A-Za-z0-9]+/g, "-")
      .replace(/^-|-$/g, "")
      .toLowerCase(),
  (text) => `regexReplaceAll "[^A-Za-z0-9]+" ${text} "-" | trimAll "-" | lower`,
);

/** An ASCII name within a length. One that is cut ends in a hash, so that it stays distinct. */
export const SHORTEN: Operator = {
  type: ASCII,
  value(name, length) {
    const [text, most] = [textOf(name), Number(length)];
    const hash = textOf(SHA256.value(text)).slice(0, 8);
    return text.length <= most ? text : `${text.slice(0, most - 9)}-${hash}`;
  },
  go: (name, length) => helper("shorten", name.text, length.code),
};

/** What `helm create` calls the full name. */
export const FULL_NAME = onText(
  TEXT,
  (release, name, override) => {
    const full = override || (release.includes(name) ? release : `${release}-${name}`);
    return Array.from(full).slice(0, 63).join("").replace(/-$/, "");
  },
  (release, name, override) => helper("fullName", release, name, override),
);
