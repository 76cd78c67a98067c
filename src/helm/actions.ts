// Reads just enough of Go templates to find a function's calls, and to rewrite them.
import { byIdentity } from "../base/memo.js";
import type { ChartFiles } from "./archive.js";
import { IS_TEMPLATE, rewritten, type ChartContent } from "./content.js";

const STRING = String.raw`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)+'|` + "`[^`]*`";
const ACTION = new RegExp(
  String.raw`\{\{(?!-?\s*/\*)(?:${STRING}|(?!\}\})[^"'` + "`" + String.raw`])*\}\}|\{\{-?\s*/\*[^]*?\*/`,
  "g",
);
const STRINGS = new RegExp(STRING, "g");
const TOKEN = new RegExp(String.raw`${STRING}|-?\}\}|[.$]?\w+|[()|]`, "g");

/** Each call of one of some functions: where its name starts, and where its arguments end. */
function* callsIn(text: string, names: RegExp): Generator<{ name: string; start: number; end: number }> {
  if (!names.test(text)) return;
  for (const { 0: action, index: offset } of text.matchAll(ACTION)) {
    if (!action.endsWith("}}") || !names.test(action)) continue;
    const tokens = [...action.matchAll(TOKEN)];
    for (const [position, { 0: name, index }] of tokens.entries()) {
      if (!/^\w/.test(name) || !names.test(name)) continue;
      let depth = 0;
      const last = tokens.slice(position).find(([token]) => {
        if (depth === 0 && /^(?:[|)]|-?\}\})$/.test(token)) return true;
        depth += Number(token === "(") - Number(token === ")");
        return false;
      });
      yield { name, start: offset + index, end: offset + (last?.index ?? action.length) };
    }
  }
}

/** A chart whose calls of some functions each go through `pipeline`. Undefined when it has no such call. */
export function withPipeline(chart: ChartContent, names: RegExp, pipeline: string): ChartContent | undefined {
  return rewritten(chart, (text, path) => {
    if (!affectsObjects(path, text)) return text;
    const calls = [...callsIn(text, names)].filter(
      ({ name, end }) => !(name === "keys" && losesOrder(text, end)),
    );
    const edits = calls.flatMap(({ name, start, end }): [at: number, insert: string][] =>
      // `now` takes no arguments, and may itself be one.
      name === "now"
        ? [
            [start, "("],
            [start + name.length, ` | ${pipeline})`],
          ]
        : [[end, ` | ${pipeline} `]],
    );
    return edits
      .sort(([a], [b]) => b - a)
      .reduce((result, [at, insert]) => result.slice(0, at) + insert + result.slice(at), text);
  });
}

/** A chart in which each of some functions gives way to a text. Undefined when it calls none of them. */
export function withCallsReplaced(
  chart: ChartContent,
  replacements: Readonly<Record<string, string>>,
): ChartContent | undefined {
  const names = new RegExp(String.raw`\b(?:${Object.keys(replacements).join("|")})\b`);
  return rewritten(chart, (text, path) =>
    (affectsObjects(path, text) ? [...callsIn(text, names)] : []).reduceRight(
      (result, { name, start }) =>
        result.slice(0, start) + (replacements[name] ?? name) + result.slice(start + name.length),
      text,
    ),
  );
}

/** The notes are not printed, but they can define a template, or change the values that others see. */
function affectsObjects(path: string, text: string): boolean {
  return (
    IS_TEMPLATE.test(path) &&
    (!path.endsWith("NOTES.txt") || /\{\{[^}]*\b(?:define|set|merge\w*)\s/.test(text))
  );
}

/** Each action of a template, without the comments. */
export function actionsIn(template: string): string[] {
  return (template.match(ACTION) ?? []).filter((action) => action.endsWith("}}"));
}

/** The string literals of an action, without their quotes. */
export function literalsIn(action: string): string[] {
  return (action.match(STRINGS) ?? []).map((literal) => literal.slice(1, -1));
}

export function withLiterals(template: string, change: (literal: string) => string): string {
  return template.replace(ACTION, (action) =>
    action.endsWith("}}") ? action.replace(STRINGS, change) : action,
  );
}

/** Whether the list that a call gives is at once sorted or counted. */
export function losesOrder(text: string, end: number): boolean {
  return /^\|\s*(?:uniq\s*\|\s*)?(?:sortAlpha|len)\b/.test(text.slice(end, end + 40));
}

export const templatesOf = byIdentity((files: ChartFiles) =>
  [...files]
    .flatMap(([path, content]) => (IS_TEMPLATE.test(path) ? [[path, content.toString()] as const] : []))
    .filter(([path, text]) => affectsObjects(path, text)),
);

/**
 * The calls of some functions that a template makes, itself or through what it includes, as
 * `randAlphaNum in templates/_helpers.tpl`. `template` is its name in Helm's output.
 */
export function callsBehind(files: ChartFiles, template: string, names: RegExp): string[] {
  const parts = templatesOf(files).flatMap(([path, text]) =>
    text
      .split(/(?=\{\{-?\s*define\s)/)
      .map((body) => ({ path, body, name: /^\{\{-?\s*define\s+"(.*?)"/.exec(body)?.[1] })),
  );
  // A subchart's folder may have another name than Helm prints.
  const ending = template.slice(template.lastIndexOf("/templates/"));
  const depth = (path: string) => path.split("/templates/")[0]?.split("charts/").length;
  const reached = new Set(
    parts.filter(
      ({ path }) =>
        `/${path}`.endsWith(ending) && depth(`/${path}`) === depth(template.replace(/^[^/]*/, "")),
    ),
  );
  for (const { body } of reached) {
    for (const [, quoted = ""] of body.matchAll(/"([^"\s]+)"/g)) {
      const isNamed = ({ name, path }: (typeof parts)[number]) =>
        name === undefined ? quoted.startsWith("/") && path.endsWith(`templates${quoted}`) : name === quoted;
      for (const part of parts.filter(isNamed)) reached.add(part);
    }
  }
  const calls = [...reached].flatMap(({ path, body }) =>
    [...callsIn(body, names)].map(({ name }) => `${name} in ${path}`),
  );
  return [...new Set(calls)];
}
