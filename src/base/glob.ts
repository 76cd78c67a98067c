import { escapeRegExp } from "./text.js";

/**
 * Matches as Argo CD does, where `{a,b}` is a choice. `*` crosses slashes, unless `withinFolder` is set: then only
 * `**` does.
 */
export function matchesGlob(glob: string, text: string, { withinFolder = false } = {}): boolean {
  return new RegExp(`^${globSource(glob, withinFolder ? "[^/]" : ".")}$`, "s").test(text);
}

function globSource(glob: string, anyCharacter: string): string {
  return glob.replace(/\{[^{}]*\}|\[!?(?:\w-\w|\w+)\]|\*\*|\\?./gs, (part) => {
    if (part === "**") return ".*";
    if (part === "*") return `${anyCharacter}*`;
    if (part === "?") return anyCharacter;
    if (/^\{./.test(part)) {
      const choices = part.slice(1, -1).split(",");
      return `(?:${choices.map((choice) => globSource(choice, anyCharacter)).join("|")})`;
    }
    if (/^\[./.test(part)) return part.replace("!", "^");
    return escapeRegExp(part.slice(-1));
  });
}
