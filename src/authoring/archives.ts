// Helm charts as folders and as archives.
import { errorCode, InputError, UsageError } from "../base/errors.js";
import { startOf } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { openLock } from "../config/lock.js";
import { unpackChart, type ChartFiles } from "../helm/archive.js";
import { openChartFolder } from "../helm/folder.js";
import { findHelm, HelmError, oneLine } from "../helm/program.js";
import { helmPackage } from "../helm/template.js";
import { fetcherOf } from "../sources/open.js";

/** The files of a Helm chart's folder or archive. `flag` is the option that named it. */
export function readHelmChart(project: Project, path: string, flag: string): ChartFiles {
  const kind = project.kind(path);
  try {
    const files =
      kind === "file" ? unpackChart(project.bytes(path)) : kind === "folder" ? project.tree(path) : undefined;
    if (files?.has("Chart.yaml")) return files;
  } catch (thrown) {
    if (kind !== "file" || errorCode(thrown) === undefined) throw thrown;
  }
  throw new UsageError(
    `${flag} ${path}: there is no Helm chart. Name a folder with a Chart.yaml, or a .tgz.`,
  );
}

/** A chart's archive. `file` is the one to blame if Helm refuses. */
export async function packaged(project: Project, files: ChartFiles, file: string): Promise<Buffer> {
  const helm = await findHelm(project);
  if (typeof helm === "string")
    throw InputError.of(undefined, `this needs Helm, which ${helm}`, "Install Helm 3.19 or later.");
  try {
    return await helmPackage(files);
  } catch (thrown) {
    if (!(thrown instanceof HelmError)) throw thrown;
    throw InputError.of(
      startOf(file),
      `Helm cannot package the chart: ${oneLine(thrown)}`,
      "Correct the chart.",
    );
  }
}

/** The files that Helm loads of the chart that `--against` names, with the dependencies that its folder lacks. */
export async function readOriginal(project: Project, path: string): Promise<ChartFiles> {
  let files = readHelmChart(project, path, "--against");
  const at = startOf(`${path}/Chart.yaml`);
  if (project.kind(path) === "folder") {
    const fetcher = fetcherOf(await findHelm(project), openLock(project), path, at);
    files = (await openChartFolder({ root: project, folder: path, at }, fetcher)).content;
  }
  return unpackChart(await packaged(project, files, at.file));
}
