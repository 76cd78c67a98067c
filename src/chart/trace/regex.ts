// A JavaScript regular expression, spelt so that Go gives it the same meaning.
import { parseRegExpLiteral, type AST } from "@eslint-community/regexpp";
import { SPACES } from "../operators/text.js";
import { unsupported } from "./state.js";

export interface GoPattern {
  readonly source: string;
  readonly matchesEmpty: boolean;
  /** Without the u flag, it can match half of a character that Go sees as one. */
  readonly seesHalves: boolean;
  /** With the m flag, it takes more for the end of a line than Go does. */
  readonly seesLines: boolean;
  readonly groups: readonly GoGroup[];
}

export interface GoGroup {
  readonly name: string | null;
  readonly optional: boolean;
  readonly matchesEmpty: boolean;
  /** JavaScript forgets such a group in each repeat, and Go does not. */
  readonly repeated: boolean;
}

const refusal = (what: string) =>
  unsupported(
    `a regular expression with ${what}`,
    "Go would read it differently. Write the pattern without that.",
  );

const NOT_SPACES = String.raw`\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e}\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff}`;

function character(code: number): string {
  if (code >= 0xd800 && code <= 0xdfff) throw refusal("half of a character");
  const text = String.fromCodePoint(code);
  return /\w/.test(text)
    ? text
    : /[ -~]/.test(text)
      ? text.replace(/[$(-+\-.?[-^{-}]/, "\\$&")
      : `\\x{${code.toString(16)}}`;
}

function matchesEmpty(node: AST.Element | AST.Pattern): boolean {
  if (node.type === "Quantifier") return node.min === 0 || matchesEmpty(node.element);
  if (node.type === "Assertion") return true;
  return "alternatives" in node && node.alternatives.some(({ elements }) => elements.every(matchesEmpty));
}

function describeGroup(group: AST.CapturingGroup): GoGroup {
  let [optional, repeated] = [false, false];
  for (let node = group.parent as AST.Node | null; node; node = node.parent) {
    if (node.type === "Quantifier")
      [optional, repeated] = [optional || node.min === 0, repeated || (optional && node.max > 1)];
    if ("alternatives" in node && node.alternatives.length > 1) optional = true;
  }
  return { name: group.name, optional, repeated, matchesEmpty: matchesEmpty(group) };
}

export function toGoPattern(regex: RegExp): GoPattern {
  const { pattern, flags } = parseRegExpLiteral(regex);
  if (flags.sticky || flags.unicodeSets) throw refusal("the y or v flag");
  if (flags.ignoreCase && flags.unicode) throw refusal("both the i and the u flag");
  const groups: GoGroup[] = [];
  let [isWide, seesLines] = [false, false];

  /** A range inside a class. Go's own i flag would also match the Kelvin sign for a k. */
  function range(min: number, max: number): string {
    const text = (from: number, to: number) =>
      from === to ? character(from) : `${character(from)}-${character(to)}`;
    isWide ||= max > 0xdfff && min < 0xd800;
    if (!flags.ignoreCase) return text(min, max);
    if (max > 0x7f) throw refusal("the i flag and a character outside ASCII");
    const twins = [
      [65, 90, 32],
      [97, 122, -32],
    ].map(([first = 0, last = 0, shift = 0]) =>
      min <= last && max >= first ? text(Math.max(min, first) + shift, Math.min(max, last) + shift) : "",
    );
    return text(min, max) + twins.join("");
  }

  function classPart(node: AST.Node): string {
    if (node.type === "Character") return range(node.value, node.value);
    if (node.type === "CharacterClassRange") return range(node.min.value, node.max.value);
    if (node.type !== "CharacterSet" || node.kind === "property" || node.kind === "any")
      throw refusal(node.raw);
    isWide ||= node.negate;
    return node.kind === "space" ? (node.negate ? NOT_SPACES : SPACES) : node.raw;
  }

  function print(node: AST.Element | AST.Pattern): string {
    switch (node.type) {
      case "Pattern":
        return alternatives(node);
      case "Group":
        if (node.modifiers) throw refusal("flags on a group");
        return `(?:${alternatives(node)})`;
      case "CapturingGroup":
        groups.push(describeGroup(node));
        return `(${alternatives(node)})`;
      case "Quantifier":
        if (matchesEmpty(node.element)) throw refusal("a repeat of what can be empty");
        if (exceedsGoCount(node)) throw refusal("a count above 1,000");
        return print(node.element) + node.raw.slice(node.element.raw.length);
      case "Assertion":
        if (node.kind === "lookahead" || node.kind === "lookbehind")
          throw refusal("a look-ahead or look-behind");
        if (node.kind === "word" || !flags.multiline) return node.raw;
        seesLines = true;
        return `(?m:${node.raw})`;
      case "Character":
        return flags.ignoreCase && /[^\0-@[-`{-\x7f]/.test(String.fromCodePoint(node.value))
          ? `[${classPart(node)}]`
          : character(node.value);
      case "CharacterSet":
        isWide ||= node.kind === "any";
        if (node.kind === "any") return flags.dotAll ? "(?s:.)" : String.raw`[^\n\r\x{2028}\x{2029}]`;
        return node.kind === "space" ? `[${classPart(node)}]` : classPart(node);
      case "CharacterClass":
        isWide ||= node.negate;
        if (node.elements.length === 0) return node.negate ? "(?s:.)" : String.raw`[^\x00-\x{10ffff}]`;
        return `[${node.negate ? "^" : ""}${node.elements.map(classPart).join("")}]`;
      default:
        throw refusal("a back-reference");
    }
  }

  function alternatives(node: AST.Pattern | AST.Group | AST.CapturingGroup): string {
    return node.alternatives.map(({ elements }) => elements.map(print).join("")).join("|");
  }

  const source = print(pattern);
  return {
    source,
    groups,
    seesLines,
    matchesEmpty: matchesEmpty(pattern),
    seesHalves: isWide && !flags.unicode,
  };
}

/** Go limits the product of nested counts. */
export const exceedsGoCount = (node: AST.Quantifier) =>
  Math.max(node.min, node.max === Infinity ? 0 : node.max) * repeatsAround(node) > 1000;

function repeatsAround({ parent }: AST.Node): number {
  if (!parent) return 1;
  const count =
    parent.type === "Quantifier" ? Math.max(1, parent.max === Infinity ? parent.min : parent.max) : 1;
  return count * repeatsAround(parent);
}
