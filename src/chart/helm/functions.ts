// A function of the chart whose result is printed several times becomes a named template. The trace says only what each
// call gave, and cdk8s reshapes that on its way. So results are recognised loosely, and each place prints its own parts
// as a template: two places share one only if that text is the same.
import { byIdentity, entry, groupBy } from "../../base/memo.js";
import { typeOf } from "../analysis.js";
import {
  freeVariables,
  idOf,
  isAbsent,
  valuePathOf,
  type Expression,
  type Part,
  type Variable,
} from "../expression.js";
import type { FunctionResult } from "../trace/state.js";
import { KIND } from "../value-type.js";
import { actionCode, codeOf } from "./go-code.js";
import { fileScope, optionsOf, type GoScope, type Included, type Includes } from "./go-scope.js";
import { action, bare, call, goString, type GoLine } from "./go-syntax.js";
import { ifLines, listLines, mapLines, scopeAt, templateText, type PrintContext } from "./go-template.js";

type ResultForm = "text" | "test" | "list" | "map";

/** A place at which a function's result is printed. */
interface Use {
  readonly result: FunctionResult;
  readonly form: ResultForm;
  readonly parts: readonly Part[];
}

/** One way to print a use as a named template. */
interface Variant {
  readonly use: Use;
  readonly parameters: readonly (readonly [name: string, argument: Expression])[];
  /** Without any call of another named template. */
  readonly text: string;
}

/** What says most of a value, whatever tests surround it. */
function sketchOf(value: Expression): string {
  if (value.node === "choice" && [value.yes, value.no].some(isAbsent))
    return sketchOf(isAbsent(value.no) ? value.yes : value.no);
  if (value.node === "literal") return JSON.stringify(value.value ?? null);
  if (value.node === "map") return `{${[...new Set(value.parts.flatMap(outlineOf))].sort().join()}}`;
  return (
    valuePathOf(value)?.join(".") ??
    (value.node === "list" ? `[${value.parts.flatMap(outlineOf).join()}]` : "?")
  );
}

/** The entries or items that a part may add. */
const outlineOf: (part: Part) => readonly string[] = byIdentity((part) => {
  if (part.node === "when" || part.node === "each") return part.parts.flatMap(outlineOf);
  if (part.node === "spread") return [`...${sketchOf(part.of)}`];
  if (part.node !== "field") return isAbsent(part) ? [] : [sketchOf(part)];
  return part.value && !isAbsent(part.value) ? [`${sketchOf(part.key)}: ${sketchOf(part.value)}`] : [];
});

/** Where the parts from `start` on that make up a result end, if they do. */
function endOfResult(parts: readonly Part[], start: number, wanted: ReadonlySet<string>): number | undefined {
  const found = new Set<string>();
  for (let end = start; end < parts.length; end++) {
    const outline = outlineOf(parts[end] as Part);
    if (!outline.every((one) => wanted.has(one)) || (end === start && outline.length === 0)) return undefined;
    for (const one of outline) found.add(one);
    if (found.size === wanted.size) return end + 1;
  }
  return undefined;
}

const isGlobal = ({ name }: Variable) => /^[A-Z]/.test(name);

function textLines(text: Expression, place: PrintContext): GoLine[] {
  const settled = place.facts.settle(text);
  const { shared } = place.scope.file;
  if (settled.node !== "choice" || optionsOf(settled) || shared.has(idOf(settled)))
    return [place.indent + action(bare(actionCode(settled, scopeAt(place), "text")))];
  const side = (chosen: Expression) => (inner: PrintContext) =>
    textLines(chosen, { ...inner, indent: `${place.indent}  ` });
  return ifLines(settled.test, place, side(settled.yes), side(settled.no));
}

function bodyOf({ form, parts }: Use, parameters: Variant["parameters"], includes: Includes): string {
  const codes = new Map(parameters.map(([name, argument]) => [idOf(argument), `$.${name}`]));
  return templateText(fileScope(parts, includes, parameters.length > 0 ? codes : undefined), (place) => {
    const whole = parts[0] as Expression;
    if (form === "text") return textLines(whole, place);
    if (form === "test") return ifLines(whole, place, () => [`  ${action("true")}`]);
    if (form === "list") return listLines({ node: form, nil: "dropped", parts }, place);
    return mapLines({ node: form, nil: "dropped", parts }, place, false) as GoLine[];
  });
}

const NO_INCLUDES: Includes = { value: () => undefined, parts: () => [] };

/** A use as a template that reads the values itself, and as one that takes the function's parameters. */
function variantsOf(use: Use): Variant[] {
  const free = new Set(use.parts.flatMap((part) => [...freeVariables(part)]));
  const known = use.result.parameters.filter(
    ([name, argument]) =>
      name !== "root" &&
      use.parts.every((part) => idOf(part) !== idOf(argument)) &&
      [...freeVariables(argument)].every((one) => free.has(one)),
  );
  const variant = (parameters: Variant["parameters"]): Variant[] => {
    const text = bodyOf(use, parameters, NO_INCLUDES);
    const isRead = (name: string) => new RegExp(String.raw`\$(\.root)?\.${name}\b`).test(text);
    const read = parameters.filter(([name]) => isRead(name));
    if (read.length < parameters.length) return read.length > 0 ? variant(read) : [];
    // A loop's variable that no parameter brings.
    return [...free].some((one) => !isGlobal(one) && isRead(one.name)) ? [] : [{ use, parameters, text }];
  };
  return [...variant([]), ...(known.length > 0 ? variant(known) : [])];
}

/** Of the functions that gave one value, the one that did so most often, or else the first. */
function mostCalled(results: readonly FunctionResult[]): FunctionResult | undefined {
  const calls = [...groupBy(results, ({ name }) => name).values()];
  return calls.sort((a, b) => b.length - a.length)[0]?.[0];
}

export class FunctionTemplates {
  private readonly values: ReadonlyMap<number, FunctionResult | undefined>;
  private readonly collections: readonly {
    readonly result: FunctionResult;
    readonly outline: ReadonlySet<string>;
  }[];
  private readonly variants = new Map<string, Variant[]>();
  /** By function, how often each text was met. */
  private readonly counts = new Map<string, Map<string, number>>();
  private readonly bodies = new Map<string, string>();
  private chosen: ReadonlyMap<string, string> | undefined;

  constructor(
    private readonly chart: string,
    results: readonly FunctionResult[],
  ) {
    const byValue = groupBy(results.toReversed(), ({ value }) => idOf(value));
    this.values = new Map([...byValue].map(([id, same]) => [id, mostCalled(same)]));
    this.collections = results
      .flatMap((result) =>
        "parts" in result.value ? [{ result, outline: new Set(result.value.parts.flatMap(outlineOf)) }] : [],
      )
      .filter(({ outline }) => outline.size > 0)
      .sort((a, b) => b.outline.size - a.outline.size);
  }

  /** Runs `print` once to count the uses, and again with the templates that are worth having. */
  print<Files>(print: (includes: Includes) => Files): Files {
    const inline = print(this.includes([]));
    const best = [...this.counts].flatMap(([name, counts]) => {
      const [text, count] = [...counts].reduce((most, one) => (one[1] > most[1] ? one : most), ["", 0]);
      return count > 1 ? [[name, text] as const] : [];
    });
    this.chosen = new Map(best);
    return best.length > 0 ? print(this.includes([])) : inline;
  }

  /** The templates that were included. */
  definitions(): string[] {
    return [...this.bodies].map(
      ([name, body]) => `{{- define ${this.nameOf(name)} -}}\n${body}\n{{- end }}\n`,
    );
  }

  private nameOf(name: string): string {
    return goString(`${this.chart}.${name}`);
  }

  /** `open` are the functions whose templates are being printed. */
  private includes(open: readonly string[]): Includes {
    const isClosed = ({ name }: FunctionResult) => !open.includes(name);
    return {
      value: (expression, form, scope) => {
        const { kinds } = typeOf(expression);
        if (kinds !== (form === "text" ? KIND.string : KIND.boolean)) return undefined;
        const weight = scope.file.shared.has(idOf(expression)) ? 2 : 1;
        const result = this.values.get(idOf(expression));
        if (!result || !isClosed(result)) return undefined;
        return this.include({ result, form, parts: [expression] }, scope, open, weight)?.call;
      },
      parts: (parts, form, scope) => {
        const candidates = this.collections.filter(
          ({ result }) => result.value.node === form && isClosed(result),
        );
        const runs: Included[] = [];
        for (let start = 0; start < parts.length; start++) {
          const tried = new Set<string>();
          for (const { result, outline } of candidates) {
            const end = tried.has(result.name) ? undefined : endOfResult(parts, start, outline);
            if (end === undefined || (outline.size === 1 && parts.length > 1)) continue;
            tried.add(result.name);
            const found = this.include({ result, form, parts: parts.slice(start, end) }, scope, open, 1);
            if (!found) continue;
            runs.push({ ...found, start, end });
            start = end - 1;
            break;
          }
        }
        return runs;
      },
    };
  }

  private include(use: Use, scope: GoScope, open: readonly string[], weight: number) {
    const { name, parameters: given } = use.result;
    if (this.chosen && !this.chosen.has(name)) return undefined;
    const key = [name, use.form, use.parts.map(idOf), given.map(([, argument]) => idOf(argument))].join(" ");
    const variants = entry(this.variants, key, () => variantsOf(use));
    if (!this.chosen) {
      const counts = entry(this.counts, name, () => new Map<string, number>());
      for (const { text } of variants) counts.set(text, (counts.get(text) ?? 0) + weight);
      return undefined;
    }
    const variant = variants.find(({ text }) => text === this.chosen?.get(name));
    if (!variant) return undefined;
    const { parameters, text } = variant;
    const body = entry(this.bodies, name, () => bodyOf(use, parameters, this.includes([...open, name])));
    const words = parameters.flatMap(([parameter, argument]) => [
      goString(parameter),
      codeOf(argument, scope, parameter),
    ]);
    const root = body.includes("$.root") ? ['"root"', scope.file.root] : [];
    const context = parameters.length > 0 ? call("dict", ...root, ...words) : scope.file.root;
    // `fromYaml` would miss the last line break of a block of text.
    return { call: call("include", this.nameOf(name), context), isReadable: !/ [|>][-+\d]*$/m.test(text) };
  }
}
