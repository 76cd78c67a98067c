import type { Colors } from "../../base/problem.js";
import { printable } from "../../base/text.js";
import type { Diff } from "../diff.js";
import type { Line } from "./lines.js";
import { outline, type Block, type Notice } from "./outline.js";

export function formatText(diff: Diff, colors: Colors): string {
  const { summary, risks, warnings, findings, restarts, sections } = outline(diff);
  const paints = { "+": colors.green, "-": colors.red, "~": colors.yellow, " ": String };
  const on = (reach: string) => (reach === "" ? "" : colors.cyan(`on ${printable(reach)}`));

  const notice = ({ id, subject, message, reach, remedy }: Notice) => {
    const what = [subject && colors.bold(printable(subject)), printable(message)].filter(Boolean).join(" ");
    if (id === undefined) return [`  ${what} ${on(reach)}`.trimEnd()];
    return [
      `  ${what} ${colors.dim(`[${id}]`)}`,
      ...[printable(remedy ?? ""), on(reach)].filter(Boolean).map((text) => `    ${text}`),
    ];
  };
  const line = ({ mark, depth, text }: Line) => {
    const sign = mark === " " && depth === 0 ? "" : `${mark} `;
    return `    ${"  ".repeat(depth)}${paints[mark](sign + printable(text))}`.trimEnd();
  };
  const block = ({ title, reach, changes }: Block, index: number) => [
    ...(index > 0 ? [""] : []),
    `  ${colors.bold(printable(title))} ${on(reach)}`.trimEnd(),
    ...changes.flat().map(line),
  ];
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? [`${colors.bold(title)}\n${lines.join("\n")}`] : [];

  return [
    ...section(colors.red("Risks"), risks.flatMap(notice)),
    ...section(colors.yellow("Warnings"), warnings.flatMap(notice)),
    ...section(colors.yellow("New findings"), findings.flatMap(notice)),
    ...section("Restarts", restarts.flatMap(notice)),
    ...sections.flatMap(({ title, blocks }) => section(printable(title), blocks.flatMap(block))),
    summary,
  ].join("\n\n");
}
