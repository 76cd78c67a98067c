// A checkout may turn LF into CRLF. A chart's checksums, and the files that it embeds, must not show that.
import { isUtf8 } from "node:buffer";
import { Folder } from "../base/folder.js";
import { GIT_LINE_ENDS } from "../base/questions.js";
import type { ChartFiles } from "./archive.js";
import { chartOf, type HelmChart } from "./chart.js";

/** Files in which a line end is never content. */
export const HELM_TEXT = /(?:^|\/)templates\/|\.ya?ml$/;

/** The chart in `folder`, with the line ends that its repository holds. `own` are the files there, without archives' contents. */
export async function asCommitted(
  chart: HelmChart,
  root: Folder,
  folder: string,
  own: ChartFiles,
): Promise<HelmChart> {
  const isText = (content: Buffer) => isUtf8(content) && !content.includes(0);
  if (![...own.values()].some((content) => content.includes("\r\n") && isText(content))) return chart;
  const withCrlf = [...chart.files].filter(
    ([path, content]) => own.has(path) && content.includes("\r\n") && isText(content),
  );
  if (withCrlf.length === 0) return chart;

  // Where git does not know a file, Chart.yaml shows whether the whole folder was converted. Helm rewrites its own copy.
  const isConverted = own.get("Chart.yaml")?.includes("\r\n") ?? false;
  const listed = await root.ask(GIT_LINE_ENDS, folder).then(
    ({ stdout }) => stdout.toString().split("\0"),
    () => [],
  );
  const isLfInGit = new Map(
    listed.map((line) => [line.slice(line.indexOf("\t") + 1), line.startsWith("i/lf")]),
  );
  const restored = withCrlf
    .filter(([path]) => HELM_TEXT.test(path) || (isLfInGit.get(path) ?? isConverted))
    .map(([path, content]) => [path, Buffer.from(content.toString().replaceAll("\r\n", "\n"))] as const);
  return chartOf(chart, new Map([...chart.files, ...restored]));
}
