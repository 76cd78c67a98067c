// A checkout may turn LF into CRLF. A chart's checksums, and the files that it embeds, must not show that.
import { isUtf8 } from "node:buffer";
import { Folder } from "../base/folder.js";
import { GIT_LINE_ENDS } from "../base/questions.js";
import type { ChartFiles } from "./archive.js";

/** Files in which a line end is never content. Paths are within a chart, or within dist/. */
export const HELM_TEXT = /^(?:helm\/[^/]+\/)?(?:charts\/[^/]+\/)*templates\/|\.ya?ml$/;

const hasCrlf = (content: Buffer) => content.includes("\r\n") && isUtf8(content) && !content.includes(0);

/** A chart's files with the line ends that a checkout without `core.autocrlf` has. `isCheckout` says that it is one. */
export async function asCommitted(
  files: ChartFiles,
  root: Folder,
  folder: string,
  isCheckout = false,
): Promise<ChartFiles> {
  const withCrlf = [...files].filter(([, content]) => hasCrlf(content));
  if (withCrlf.length === 0) return files;

  // Where git does not know a file, Chart.yaml shows whether the whole folder was converted.
  const isConverted = !isCheckout && (files.get("Chart.yaml")?.includes("\r\n") ?? false);
  const listed = isCheckout
    ? ""
    : await root.ask(GIT_LINE_ENDS, folder).then(
        ({ stdout }) => String(stdout),
        () => "",
      );
  const isLfInGit = new Map(
    listed
      .split("\0")
      .map((line) => [line.slice(line.indexOf("\t") + 1), /^i\/lf(?![^\t]*eol=crlf)/.test(line)]),
  );
  const restored = withCrlf
    .filter(([path]) => HELM_TEXT.test(path) || (isLfInGit.get(path) ?? isConverted))
    .map(([path, content]) => [path, Buffer.from(content.toString().replaceAll("\r\n", "\n"))] as const);
  return new Map([...files, ...restored]);
}
