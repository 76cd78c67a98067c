import type { Colors } from "../../base/problem.js";
import type { Diff } from "../diff.js";

export type DiffFormat = "text" | "markdown" | "json";

export async function formatDiff(found: Diff, format: DiffFormat, colors: Colors): Promise<string> {
  if (format === "json") return (await import("./json.js")).formatJson(found);
  if (format === "markdown") return (await import("./markdown.js")).formatMarkdown(found);
  return (await import("./text.js")).formatText(found, colors);
}
