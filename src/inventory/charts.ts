// The name and version of an app's chart, read the same way from the working tree and from a commit.
import { posix } from "node:path";
import { shortRevision } from "../argocd/revisions.js";
import { own } from "../base/json.js";
import { scalarText, dataIn, dependenciesOf } from "../helm/chart.js";
import { filesIn, ifWhole } from "../helm/content.js";
import { mapOf } from "../kubernetes/fields.js";
import type { Placement } from "../model/app.js";

export interface ChartVersion {
  readonly chart: string;
  /** Null for plain manifests, a kustomization and a concrete chart, which have none. */
  readonly version: string | null;
  /** A local chart's dependencies, each as `name version`. Many such charts only wrap another. */
  readonly dependencies: readonly string[];
}

export interface ChartReader {
  /** One of the project's files. */
  readonly file: (path: string) => Promise<Buffer | undefined> | Buffer | undefined;
  /** The Chart.yaml that a typed chart is printed with. */
  readonly printed: (chart: string) => string | undefined;
}

export async function readChartVersion(
  { name, settings }: Placement,
  reader: ChartReader,
): Promise<ChartVersion> {
  const { chart = name } = settings;
  if (typeof chart === "string") return fromChartFile(chart, Buffer.from(reader.printed(chart) ?? ""));

  const { helm, repo, version = null, git, revision = "", path = "", kustomize, manifests = "" } = chart;
  if (git !== undefined) {
    const folder = posix.join(posix.basename(git, ".git"), path);
    return { chart: folder, version: shortRevision(revision), dependencies: [] };
  }
  if (helm === undefined) return { chart: kustomize ?? manifests, version: null, dependencies: [] };
  if (repo !== undefined) return { chart: helm, version, dependencies: [] };

  const location = posix.normalize(helm.replaceAll("\\", "/"));
  const unpacked = (archive?: Buffer) => archive && ifWhole(() => filesIn(archive))?.get("Chart.yaml");
  const file =
    (await reader.file(posix.join(location, "Chart.yaml"))) ?? unpacked(await reader.file(location));
  return fromChartFile(helm, file, chart.dependencies);
}

function fromChartFile(
  label: string,
  file: Buffer = Buffer.of(),
  chosen?: Readonly<Record<string, string>>,
): ChartVersion {
  const files = new Map([["Chart.yaml", file]]);
  const { name, version } = mapOf(dataIn(files, "Chart.yaml"));
  const dependencies = dependenciesOf(files).map((one) => {
    const wanted = own(chosen, scalarText(one.alias)) ?? own(chosen, scalarText(one.name));
    return `${scalarText(one.name)} ${wanted ?? scalarText(one.version)}`.trim();
  });
  return {
    chart: scalarText(name) || label,
    version: scalarText(version) || null,
    dependencies: [...new Set(dependencies)],
  };
}
