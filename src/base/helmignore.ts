// What a chart's .helmignore hides is never read. Helm still gets that file and applies it, so where the meaning of a
// pattern is in doubt, it is enough to hide less.
import { escapeRegExp } from "./text.js";

export const HELMIGNORE = ".helmignore";

/** A negation, `**`, an escape, and a class other than letters, digits and their ranges are left to Helm. */
const CERTAIN = /^(?![!#])(?!.*\*\*)(?:[^[\\]|\[(?:\w(?:-\w)?)+\])+$/;

/** Makes a test of a path within the chart. */
export function helmIgnores(text: string): (path: string, isFolder: boolean) => boolean {
  const rules = text
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => CERTAIN.test(line) && !hasBackwardRange(line))
    .map((line) => ({ needsFolder: line.endsWith("/"), pattern: patternOf(line.replace(/\/$/, "")) }));
  return (path, isFolder) =>
    path !== HELMIGNORE &&
    rules.some(({ needsFolder, pattern }) => (isFolder || !needsFolder) && pattern.test(path));
}

function hasBackwardRange(glob: string): boolean {
  const classes = glob.match(/\[.*?\]/g) ?? [];
  return classes.some((one) => [...one.matchAll(/(\w)-(\w)/g)].some(([, from = "", to = ""]) => from > to));
}

/** As Go's filepath.Match. A glob without a slash is matched with the last part of a path. */
function patternOf(glob: string): RegExp {
  const source = glob.replace(/^\//, "").replace(/\[.*?\]|[*?]|[^*?[]+/gs, (part) => {
    if (part === "*") return "[^/]*";
    if (part === "?") return "[^/\\ud800-\\udfff]";
    return part.startsWith("[") ? part : escapeRegExp(part);
  });
  return new RegExp(`${glob.includes("/") ? "^" : "(?:^|/)"}${source}$`);
}
