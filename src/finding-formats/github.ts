// Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request.
import { relative } from "node:path";
import { printable } from "../base/text.js";
import { STDIN } from "../kubernetes/read/inputs.js";
import type { CheckResult } from "./result.js";

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** GitHub wants a path from the repository's root, also from a step that runs in a subfolder. */
function inWorkspace(file: string): string {
  const path = relative(process.env.GITHUB_WORKSPACE ?? "", file);
  return process.env.GITHUB_WORKSPACE && !path.startsWith("..") ? path : file;
}

export function github({ findings }: CheckResult): string {
  const commands = findings.map(({ rule, severity, message, remedy, at }) => {
    const place =
      at && at.file !== STDIN
        ? `file=${escapeProperty(inWorkspace(at.file))},line=${at.line},col=${at.column},`
        : "";
    const where = at?.file === STDIN ? `${STDIN}:${at.line}: ` : "";
    return `::${severity} ${place}title=${rule}::${escapeData(`${where}${printable(message)}\n${printable(remedy)}`)}`;
  });
  return commands.join("\n");
}
