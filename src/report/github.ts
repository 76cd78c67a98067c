// Workflow commands, which GitHub Actions shows as annotations on the lines of a pull request.
import { printable } from "../base/text.js";
import { STDIN } from "../kubernetes/read/inputs.js";
import type { CheckResult } from "./result.js";

const escapeData = (text: string) => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string) => text.replace(/[%\r\n:,]/g, encodeURIComponent);

export function github({ findings }: CheckResult): string {
  const commands = findings.map(({ rule, severity, message, remedy, at }) => {
    const place =
      at && at.file !== STDIN ? `file=${escapeProperty(at.file)},line=${at.line},col=${at.column},` : "";
    const where = at?.file === STDIN ? `${STDIN}:${at.line}: ` : "";
    return `::${severity} ${place}title=${rule}::${escapeData(`${where}${printable(message)}\n${printable(remedy)}`)}`;
  });
  return commands.join("\n");
}
