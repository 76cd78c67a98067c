import type { Json } from "../data/json.js";
import { printable } from "../data/text.js";
import type { Colors } from "../problems/format.js";
import type { Assignment, Explanation } from "./explain.js";

/** A heading, then each value with where it was set and, below that, what it overrode. */
export function explanationText(title: string, explanations: readonly Explanation[], colors: Colors): string {
  const lines = explanations.flatMap(({ key, value, setBy, overrides }) => {
    const written = show(setBy.value) === show(value) ? "" : `, as ${show(setBy.value)}`;
    return [
      `  ${printable(key)}: ${colors.cyan(show(value))}  ${colors.dim(`# ${place(setBy)}${written}`)}`,
      ...overrides.map((older) => colors.dim(`      overrides ${show(older.value)}  # ${place(older)}`)),
    ];
  });
  return [colors.bold(title), ...lines].join("\n");
}

function show(value: Json): string {
  return value === null ? "(removed)" : printable(JSON.stringify(value));
}

function place({ source, file, line = 1 }: Assignment): string {
  if (file !== undefined) return printable(`${file}:${line}`);
  return source === "derived" ? "derived from the fleet" : source;
}
