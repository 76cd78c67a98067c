// From a tree of lines to a template's text: each variable near its use, the usual idioms, and short lines.
import { entry } from "../../base/memo.js";
import { escapeRegExp } from "../../base/text.js";
import { action, type GoBlock, type GoLine } from "./go-syntax.js";

/** The lines that compute a variable. */
export interface GoDefinition {
  readonly variable: string;
  readonly lines: readonly GoLine[];
  /** The loops whose rounds it is computed in. It stays out of any other. */
  readonly loops: ReadonlySet<object>;
}

/** Until the layout names them, variables are told apart by a number. */
export const numbered = (name: string, number: number) => `$${name}__${number}`;

const TEXT = String.raw`"(?:[^"\\]|\\.)*"`;
const ACTION = new RegExp(String.raw`\{\{(?:${TEXT}|[^"])*?\}\}`, "g");
const REFERENCE = new RegExp(String.raw`${TEXT}|\$[\w.]*`, "g");

type Renaming = (reference: string) => string;

/** Changes each `$variable.and.path` in some code. */
const changedCode = (code: string, change: Renaming) =>
  code.replace(REFERENCE, (found) => (found.startsWith("$") ? change(found) : found));

const changedLine = (line: string, change: Renaming) =>
  line.replace(ACTION, (code) => changedCode(code, change));

const variableIn = (reference: string) => reference.replace(/\..*/, "");

function indented(line: GoLine, indent: string): GoLine {
  if (typeof line === "string") return indent + line;
  const [lines, otherwise] = [line.lines, line.otherwise].map((some) =>
    some?.map((one) => indented(one, indent)),
  );
  return { ...line, indent: indent + line.indent, lines: lines ?? [], otherwise };
}

const indentOf = (line: GoLine) => (typeof line === "string" ? line.replace(/[^ ].*/s, "") : line.indent);

/** Puts each definition into the innermost block that holds all its uses, just before the first. */
function withDefinitions(all: readonly GoLine[], definitions: readonly GoDefinition[]): readonly GoLine[] {
  const known = new Map<GoLine, ReadonlySet<string>>();
  const variablesOf = (line: GoLine): ReadonlySet<string> =>
    entry(known, line, () => {
      const found = new Set<string>();
      if (typeof line === "string") changedLine(line, (reference) => (found.add(variableIn(reference)), ""));
      else
        for (const inside of [action(line.opening), ...line.lines, ...(line.otherwise ?? [])])
          for (const variable of variablesOf(inside)) found.add(variable);
      return found;
    });

  function place(lines: readonly GoLine[], definition: GoDefinition): readonly GoLine[] {
    const uses = (line: GoLine) => variablesOf(line).has(definition.variable);
    const index = lines.findIndex(uses);
    const first = lines[index];
    if (first === undefined) return lines;
    if (typeof first !== "string" && lines.findLastIndex(uses) === index && !uses(action(first.opening))) {
      const sides = (["lines", "otherwise"] as const).filter((side) => first[side]?.some(uses));
      const [side = "lines"] = sides;
      if (sides.length === 1 && (!first.scope || definition.loops.has(first.scope)))
        return lines.with(index, { ...first, [side]: place(first[side] ?? [], definition) });
    }
    return lines.toSpliced(index, 0, ...definition.lines.map((line) => indented(line, indentOf(first))));
  }

  // A definition comes after those that it reads.
  return definitions.reduceRight(place, all);
}

const testOf = ({ opening }: GoBlock) => /^if (.*)/s.exec(opening)?.[1];

const isPath = (code: string) => /^\(*\$[\w.)]*$/.test(code);

/** The operands that a test adds to an `and`. */
const conjuncts = (test: string) =>
  test.startsWith("and ") && !test.includes("|")
    ? test.slice("and ".length)
    : isPath(test)
      ? test
      : `(${test})`;

/** `if` inside `if` becomes one, and `if x` around lines that print `x` becomes `with x`. */
function idiomatic(line: GoLine): GoLine {
  if (typeof line === "string") return line;
  const block = { ...line, lines: line.lines.map(idiomatic), otherwise: line.otherwise?.map(idiomatic) };
  const [test, [only]] = [testOf(block), block.lines];
  const [other] = block.otherwise ?? [];
  const isDead =
    block.otherwise?.length === 1 && typeof other === "object" && other.opening === block.opening;
  if (isDead) return { ...block, otherwise: other.otherwise };
  if (test === undefined || block.otherwise) return block;
  const inner = block.lines.length === 1 && typeof only === "object" && !only.otherwise ? only : undefined;
  const innerTest = inner && testOf(inner);
  if (inner && innerTest !== undefined && inner.indent === block.indent)
    return { ...inner, opening: `if and ${conjuncts(test)} ${conjuncts(innerTest)}` };

  if (!test.includes(".") || !isPath(test) || !block.lines.every((one) => typeof one === "string"))
    return block;
  const operand = new RegExp(`${TEXT}|(?<=[ (])${escapeRegExp(test)}(?=[ )])(?!\\)\\.)`, "g");
  const withDot = (code: string) => code.replace(operand, (found) => (found === test ? "." : found));
  const lines = block.lines.map((one) => one.replace(ACTION, withDot));
  const usesDot = block.lines.some((one) => /[ (]\.[ )]/.test(one));
  return usesDot || lines.every((one, at) => one === block.lines[at])
    ? block
    : { ...block, opening: `with ${test}`, lines };
}

/** Gives each variable its own name, with a number only where an enclosing block has that name already. */
function withNames(all: readonly GoLine[]): GoLine[] {
  const names = new Map<string, string>();
  const namer =
    (taken: Set<string>): Renaming =>
    (reference) =>
      reference.replace(/^(\$\w+)__\d+/, (variable, stem: string) =>
        entry(names, variable, () => {
          let name = stem;
          for (let copy = 2; taken.has(name); copy++) name = `${stem}${copy}`;
          taken.add(name);
          return name;
        }),
      );
  const visit = (lines: readonly GoLine[], taken: Set<string>): GoLine[] =>
    lines.map((line) => {
      if (typeof line === "string") return changedLine(line, namer(taken));
      const inside = new Set(taken);
      const opening = changedCode(line.opening, namer(inside));
      return {
        ...line,
        opening,
        lines: visit(line.lines, inside),
        otherwise: line.otherwise && visit(line.otherwise, new Set(taken)),
      };
    });
  return visit(all, new Set());
}

function flattened(line: GoLine, keyword = ""): string[] {
  if (typeof line === "string") return [line];
  const { indent, opening, lines, otherwise = [] } = line;
  const start = [indent + action(keyword + opening), ...lines.flatMap((one) => flattened(one))];
  const [only] = otherwise;
  if (otherwise.length === 1 && typeof only === "object" && testOf(only) !== undefined)
    return [...start, ...flattened({ ...only, indent }, "else ")];
  const rest =
    otherwise.length > 0 ? [indent + action("else"), ...otherwise.flatMap((one) => flattened(one))] : [];
  return [...start, ...rest, indent + action("end")];
}

const LONGEST_LINE = 159;
const WRAP_AT = 130;
const LONGEST_TEXT = 100;

/** A long text as the pieces of a `print`, cut after a space where there is one. */
function inPieces(text: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  const pieces = text
    .slice(1, -1)
    .match(/(?:\\u.{4}|\\.|[^\\]){1,90}$|(?:\\u.{4}|\\.|[^\\]){40,90} |(?:\\u.{4}|\\.|[^\\]){1,90}/gsu);
  return pieces?.length === 1 ? text : `(print "${(pieces ?? []).join('" "')}")`;
}

const WORD = new RegExp(String.raw`(?:${TEXT}|[^" ])+`, "g");

/** The words of an action in groups, each as large as fits on a line. A call that fits stays whole. */
function groupsOf(words: readonly string[], room: number): string[] {
  const groups: string[] = [];
  const depthOf = (word: string) => {
    const code = word.replace(new RegExp(TEXT, "g"), "");
    return code.split("(").length - code.split(")").length;
  };
  for (let start = 0; start < words.length;) {
    let end = start + 1;
    for (let depth = depthOf(words[start] ?? ""); depth > 0 && end < words.length; end++)
      depth += depthOf(words[end] ?? "");
    if (words.slice(start, end).join(" ").length > room) end = start + 1;
    groups.push(words.slice(start, end).join(" "));
    start = end;
  }
  return groups;
}

/** Go reads an action that spans lines as one. */
function wrapped(line: string): string {
  if (line.length <= LONGEST_LINE) return line;
  const margin = `${indentOf(line)}    `;
  return line.replace(ACTION, (code, offset: number) => {
    if (code.length < 20) return code;
    const words = code.slice(0, -" }}".length).replace(new RegExp(TEXT, "g"), inPieces).match(WORD) ?? [];
    let column = offset;
    const pieces = groupsOf(words, WRAP_AT - margin.length).map((group, index) => {
      const breaks = index > 1 && column + group.length >= WRAP_AT;
      column = (breaks ? margin.length : column + 1) + group.length;
      return (index === 0 ? "" : breaks ? `\n${margin}` : " ") + group;
    });
    return `${pieces.join("")} }}`;
  });
}

export function layOut(lines: readonly GoLine[], definitions: readonly GoDefinition[]): string {
  const tidy = withNames(withDefinitions(lines, definitions).map(idiomatic));
  return tidy
    .flatMap((line) => flattened(line))
    .map(wrapped)
    .join("\n");
}
