import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/programs.js";

const FENCE = /^```(\w*)\n(.*?)^```$/gms;

/** Each page of the manual, with its code blocks. A block that starts with a path has `path`. */
export const PAGES = [
  "README.md",
  ...readdirSync(join(ROOT, "docs"))
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name}`),
].map((page) => {
  const text = readFileSync(join(ROOT, page), "utf8");
  const blocks = [...text.matchAll(FENCE)].map(([, language, code]) => {
    const [heading = "", path] = /^(?:#|\/\/) ([\w./-]+\.\w+)\n/.exec(code) ?? [];
    return { language, code, path, body: code.slice(heading.length) };
  });
  return { page, text, prose: text.replace(FENCE, ""), blocks };
});

/** Matches the lines at any indentation, with any text for each `…`. */
export function patternOf(lines) {
  const escaped = (text) => text.replace(/[^\w\s…]/g, "\\$&").replace(/\n */g, "\\n *");
  return lines
    .trim()
    .split(/\n?…\n?/)
    .map(escaped)
    .join("[^]*");
}
