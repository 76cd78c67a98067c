import { byIdentity } from "../base/memo.js";
import { escapeRegExp } from "../base/text.js";

/** Names by their placeholders. */
export type OwnNames = ReadonlyMap<string, string>;

const replacerOf = byIdentity((names: OwnNames) => {
  const placeholders = new Map([...names].map(([placeholder, name]) => [name, placeholder]));
  // Terraform's names spell a hyphen as an underscore, and are left alone: nothing would say which it was.
  const choices = [...placeholders.keys()].sort((a, b) => b.length - a.length);
  const escaped = choices.map(escapeRegExp);
  const pattern = new RegExp(
    `\\$\\{fleet\\.[^}]*\\}|(?<![A-Za-z0-9])(?:${escaped.join("|")})(?![A-Za-z0-9])`,
    "g",
  );
  return (text: string) => text.replace(pattern, (found) => placeholders.get(found) ?? found);
});

/** Writes names as their placeholders. Two texts that come out equal differ in nothing but those names. */
export function generalize(text: string, names: OwnNames): string {
  const isAmbiguous = names.size === 0 || [...names.keys()].some((placeholder) => text.includes(placeholder));
  return isAmbiguous ? text : replacerOf(names)(text);
}
