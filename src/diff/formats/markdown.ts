import { count, printable } from "../../base/text.js";
import type { Diff } from "../diff.js";
import { outline, type Block, type Notice } from "./outline.js";

/** What GitHub takes in a comment. Bytes are counted, which are never fewer than characters. */
const LONGEST_COMMENT = 65_536;
/** The workflow ends the comment with a link to the report. */
const LINK = 300;
/** For the note on what is left out. */
const RESERVE = 400;

function fenceFor(text: string, shortest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return "`".repeat(Math.max(shortest, longest + 1));
}

/** Only inside code does GitHub leave alone all of markup, HTML, links, mentions and emoji. */
function code(text: string): string {
  const safe = printable(text);
  const pad = /^[` ]|[` ]$/.test(safe) ? " " : "";
  return `${fenceFor(safe, 1)}${pad}${safe}${pad}${fenceFor(safe, 1)}`;
}

/** Words that mean nothing to Markdown stand as they are. */
function prose(text: string): string {
  const inert = /^[A-Za-z\d][A-Za-z\d ,;:()./-]*$/.test(text) && !/:\S|www\.|^\d+[.)]/i.test(text);
  return inert ? text : code(text);
}

const on = (reach: string) => (reach === "" ? "" : ` on ${prose(reach)}`);

function notice({ id, subject, message, reach, remedy }: Notice): string {
  const what = [
    id && `**${id}**:`,
    subject && code(subject),
    message && prose(message),
    remedy && prose(remedy),
  ].filter(Boolean);
  return `- ${what.join(" ")}${id !== undefined && reach !== "" ? `\n ` : ""}${on(reach)}\n`;
}

function block({ title, reach, changes }: Block): string {
  const lines = changes.flat().map(({ mark, depth, text }) => {
    return `${mark === "~" ? "!" : mark} ${"  ".repeat(depth)}${printable(text)}`;
  });
  const body = lines.join("\n");
  const fence = fenceFor(body, 3);
  return `**${prose(title)}**${on(reach)}\n\n${fence}diff\n${body}\n${fence}\n\n`;
}

/** A pull request comment. What does not fit is left out, from the end, and counted. */
export function formatMarkdown(diff: Diff): string {
  const { summary, risks, warnings, findings, restarts, sections } = outline(diff);
  let page = `## Fleet diff\n\n${summary}\n\n`;
  let room = LONGEST_COMMENT - LINK - RESERVE - Buffer.byteLength(page);
  let heading = "";
  const add = (text: string) => {
    const size = Buffer.byteLength(heading + text);
    if (size > room) return false;
    [page, room, heading] = [page + heading + text, room - size, ""];
    return true;
  };
  const leftOut = { risk: 0, warning: 0, finding: 0, restart: 0, change: 0 };

  for (const [noun, title, notices] of [
    ["risk", "Risks", risks],
    ["warning", "Warnings", warnings],
    ["finding", "New findings", findings],
    ["restart", "Restarts", restarts],
  ] as const) {
    heading = `### ${title}\n\n`;
    // Only risks may crowd out the changes.
    const spared = noun === "risk" ? 0 : room * 0.75;
    for (const one of notices) if (room < spared || !add(notice(one))) leftOut[noun]++;
    if (heading === "") add("\n");
  }
  for (const { title, blocks } of sections) {
    heading = `### ${prose(title)}\n\n`;
    for (const whole of blocks) {
      let shown = whole.changes.length;
      while (shown > 0 && !add(block({ ...whole, changes: whole.changes.slice(0, shown) })))
        shown = Math.floor(shown * 0.8);
      leftOut.change += whole.changes.length - shown;
    }
  }

  const missing = Object.entries(leftOut).flatMap(([noun, amount]) =>
    amount > 0 ? [count(amount, noun)] : [],
  );
  if (missing.length === 0) return page.trimEnd();
  return `${page.trimEnd()}\n\n**Left out to fit a comment: ${missing.join(", ")}.** Run \`fleetc diff\` to see everything.`;
}
