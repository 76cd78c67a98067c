// A chart's folder, with the archives that `helm dependency build` would add to it. The folder is never written to.
import { relative, resolve } from "node:path";
import { memoised } from "../base/digest.js";
import { errorCode, errorMessage, InputError } from "../base/errors.js";
import { Folder } from "../base/folder.js";
import type { Position } from "../base/problem.js";
import { mapOf } from "../kubernetes/fields.js";
import type { Finding, InRender } from "../model/finding.js";
import type { ArchiveEntry, ChartFiles } from "./archive.js";
import { dataIn, scalarText, type HelmChart } from "./chart.js";
import {
  buildPlan,
  declaredIn,
  packDependency,
  UNSATISFIED,
  vendoredIn,
  versionNotes,
  withLockedVersions,
  type Dependency,
} from "./dependencies.js";
import { fetchChart, remoteChartFor, type Fetcher } from "./fetch.js";
import { asCommitted } from "./line-ends.js";
import { asHelmError, oneLine } from "./program.js";
import { wantedFor, withVersions, type WantedVersion } from "./set-versions.js";
import { helmTemplate } from "./template.js";

export interface ChartPlace {
  readonly root: Folder;
  /** Within `root`. */
  readonly folder: string;
  /** The line that names the chart. */
  readonly at: Position;
  /** Set for a commit of another repository, whose files the user cannot open. */
  readonly isCheckout?: boolean;
  /** Whether a dependency's own dependencies are added too, which Helm does not do. @default false */
  readonly nestedDependencies?: boolean;
  /** What `chart.dependencies` sets. */
  readonly versions?: readonly WantedVersion[];
  /** For a typed chart: its files, in place of the folder's, and the line of each dependency. */
  readonly emitted?: { readonly files: ChartFiles; readonly lines: readonly Position[] };
}

interface FolderChart extends HelmChart {
  readonly content: ChartFiles;
  readonly notes: readonly Finding<InRender>[];
}

/** `above` are the real paths of the charts that depend on this one. */
export async function openChartFolder(
  place: ChartPlace,
  fetcher: Fetcher,
  above: readonly string[] = [],
): Promise<FolderChart> {
  const written = place.emitted?.files ?? (await ownFiles(place));
  const { name, version } = mapOf(dataIn(written, "Chart.yaml"));
  if (typeof name !== "string") throw await refusalOf(written, place);
  const { versions = [] } = place;
  const own = await withVersions(written, versions, place, fetcher);

  const declared = declaredIn(own, place).map((one, index, all) => {
    const at = wantedFor(one, versions, all)?.at ?? place.emitted?.lines[index];
    return at ? { ...one, at: () => at } : one;
  });
  const vendored = declared.length > 0 ? vendoredIn(own, fetcher.helm) : [];
  const plan = buildPlan(declared, vendored, above.length === 0);
  const lacking = above.length === 0 || place.nestedDependencies ? plan.lacking : [];
  // Helm checks only the topmost chart for what it lacks.
  const unreachable = above.length === 0 ? lacking.find(({ repository }) => repository === "") : undefined;
  if (unreachable) {
    const message = `${place.folder} lacks its dependency ${unreachable.name}`;
    throw InputError.of(
      unreachable.at(),
      message,
      `Give it a repository, or put its folder at charts/${unreachable.name}.`,
    );
  }

  const wanted = withLockedVersions(
    lacking.filter(({ repository }) => repository !== ""),
    declared,
    own,
  );
  const built = await Promise.all(wanted.map((one) => buildDependency(one, place, fetcher, above)));
  return {
    name,
    version: scalarText(version),
    variant: versions
      .map((one) => ` ${one.key}@${one.version}`)
      .sort()
      .join(""),
    content:
      built.length === 0
        ? own
        : new Map([
            ...[...own].filter(([path]) => !plan.removed.includes(path)),
            ...built.map((one): ArchiveEntry => [`charts/${one.name}-${one.version}.tgz`, one.content]),
          ]),
    notes: [
      ...(await versionNotes(
        declared.filter((one) => !lacking.includes(one)),
        plan.kept,
        fetcher.helm,
      )),
      ...built.flatMap(({ notes = [] }) => notes),
    ],
  };
}

const treeAt = memoised((root: Folder, { folder, isCheckout }: Pick<ChartPlace, "folder" | "isCheckout">) =>
  asCommitted(root.tree(folder), root, folder, isCheckout),
);

async function ownFiles({ root, folder, isCheckout, at }: ChartPlace): Promise<ChartFiles> {
  try {
    return await treeAt(root, { folder, isCheckout });
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code === "EFBIG")
      throw InputError.of(
        at,
        `in ${folder}, ${errorMessage(thrown)}`,
        "Remove it, or list it in .helmignore.",
      );
    throw code ? InputError.of(at, `${folder} cannot be read (${code})`, "Check its permissions.") : thrown;
  }
}

/** Helm's own words for a folder whose Chart.yaml fleetc cannot read. */
async function refusalOf(files: ChartFiles, { folder, at }: ChartPlace): Promise<InputError> {
  const metadata = new Map([...files].filter(([path]) => path === "Chart.yaml"));
  const said =
    metadata.size === 0
      ? "Chart.yaml file is missing"
      : await helmTemplate(metadata, { name: "a", namespace: "a", values: "" }).then(
          () => "its Chart.yaml has no name that is text",
          (thrown: unknown) => oneLine(asHelmError(thrown)),
        );
  const remedy = "Name the folder that holds Chart.yaml, and correct what Helm reports.";
  return InputError.of(at, `Helm cannot load ${folder}: ${said}`, remedy);
}

async function buildDependency(
  dependency: Dependency,
  parent: ChartPlace,
  fetcher: Fetcher,
  above: readonly string[],
): Promise<PackedDependency> {
  return dependency.repository.startsWith("file://")
    ? packLocal(dependency, parent, fetcher, above)
    : fetchChart(await remoteChartFor(dependency, fetcher.helm), fetcher, dependency.at());
}

type PackedDependency = HelmChart & { readonly content: Buffer };

async function packLocal(
  dependency: Dependency,
  parent: ChartPlace,
  fetcher: Fetcher,
  above: readonly string[],
): Promise<PackedDependency> {
  const { root } = parent;
  const refuse = (fact: string, remedy = "Give its path from the chart's folder.") =>
    InputError.of(dependency.at(), `the dependency ${dependency.repository} ${fact}`, remedy);
  const path = resolve(root.absolute(parent.folder), dependency.repository.slice("file://".length));
  const folder = relative(root.root, path) || ".";
  if (root.kind(folder) !== "folder") throw refuse("does not exist, or is no folder");
  const chain = [...above, root.realPath(parent.folder)];
  if (chain.includes(root.realPath(folder))) throw refuse("depends on this chart in turn");

  const chart = await openChartFolder(
    { ...parent, folder, versions: [], emitted: undefined },
    fetcher,
    chain,
  );
  try {
    return { ...chart, content: await packDependency(chart, dependency.version, fetcher.helm) };
  } catch (thrown) {
    const said = oneLine(asHelmError(thrown));
    if (!UNSATISFIED.test(said))
      throw refuse(`cannot be built by Helm: ${said}`, "Correct what Helm reports.");
    throw refuse(
      `has the version ${chart.version}, which is not ${dependency.version}`,
      "Change one to match the other.",
    );
  }
}
