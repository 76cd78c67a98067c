// The message of a commit that fleetc makes.
import { count, printable } from "../base/text.js";
import type { Diff } from "../diff/diff.js";
import { outline } from "../diff/formats/outline.js";

const MOST_LISTED = 50;

function section(title: string, lines: readonly string[]): string[] {
  if (lines.length === 0) return [];
  const rest = lines.length > MOST_LISTED ? [`and ${lines.length - MOST_LISTED} more`] : [];
  return [
    [`${title}:`, ...[...lines.slice(0, MOST_LISTED), ...rest].map((line) => `- ${printable(line)}`)].join(
      "\n",
    ),
  ];
}

/** `sources` are the commits that this one renders, each as `<id> <subject>`. No value is repeated, so none can leak. */
export function commitMessage(subject: string | undefined, diff: Diff, sources: readonly string[]): string {
  const { summary, risks, sections } = outline(diff);
  const blocks = sections.flatMap((one) => one.blocks);
  const on = (reach: string) => (reach === "" ? "" : ` on ${reach}`);
  const [only] = sources;
  const rendered = sources.length === 1 && only ? only.slice(0, 12) : count(sources.length, "commit");
  return [
    printable(subject ?? `Render ${sources.length === 0 ? "dist/" : rendered}`),
    summary,
    ...section(
      "Changes",
      blocks.map(({ title, reach }) => title + on(reach)),
    ),
    ...section(
      "Risks",
      risks.map(({ id = "", subject: object, reach }) => `${id}: ${object}${on(reach)}`),
    ),
    ...section("Source commits", sources),
  ].join("\n\n");
}
