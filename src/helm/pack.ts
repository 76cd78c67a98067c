// A chart's folder as an archive, with the dependencies that it lacks. The folder itself is never written to.
import { join, posix, relative, resolve } from "node:path";
import satisfies from "semver/functions/satisfies.js";
import valid from "semver/functions/valid.js";
import validRange from "semver/ranges/valid.js";
import { cachedBytes, cachedData } from "../base/cache.js";
import { errorCode, InputError } from "../base/errors.js";
import { writeFiles } from "../base/files.js";
import { Folder } from "../base/folder.js";
import type { Position } from "../base/problem.js";
import { nodeAt, type YamlNode } from "../base/yaml/node.js";
import { parseIfPossible } from "../base/yaml/read.js";
import { textOf } from "../kubernetes/fields.js";
import type { ChartFiles } from "./archive.js";
import { readChart, type HelmChart, type PackedChart } from "./chart.js";
import { addedRepositories, EXACT_VERSION, fetchChart, type Fetcher } from "./fetch.js";
import { asCommitted } from "./line-ends.js";
import { archiveIn, HelmError, oneLine, withHelm, type Helm } from "./program.js";

export interface ChartPlace {
  readonly root: Folder;
  /** Within `root`. */
  readonly folder: string;
  /** The folder as messages name it. */
  readonly label: string;
  /** The line that names the chart. */
  readonly at: Position;
  /** Whether the user can open its files, so that a message may point into them. */
  readonly editable: boolean;
}

interface Dependency {
  readonly name: string;
  readonly version: string;
  readonly repository: string;
  readonly at: Position;
}

/** Helm packs the folder, so .helmignore means exactly what it means to Helm. */
export async function packChart(
  place: ChartPlace,
  fetcher: Fetcher,
  above: readonly string[] = [],
): Promise<HelmChart> {
  const { root, folder, label, at } = place;
  try {
    const files = root.tree(folder);
    const listedIn = (names: readonly string[]) => {
      const some = new Map([...files].filter(([path]) => names.includes(path)));
      const found = some.size > 0 ? listedDependencies(fetcher.helm.cache, { files: some, label }) : [];
      return place.editable ? found : found.map((one) => ({ ...one, at }));
    };
    const declared = listedIn(["Chart.yaml", "requirements.yaml"]);
    const vendors = declared.length === 0 || [...files.keys()].some((path) => path.startsWith("charts/"));
    let packed = vendors ? await pack(files, label, fetcher.helm) : declared.map(({ name }) => name);
    if (Array.isArray(packed)) {
      const names = packed;
      const pinned = listedIn(["Chart.lock", "requirements.lock"]);
      const wanted = declared
        .map((one, index) => withPin(one, pinned[index]))
        .filter(({ name, repository }) => names.includes(name) && repository !== "");
      const chain = [...above, root.realPath(folder)];
      const fetched = await Promise.all(wanted.map((one) => dependencyFiles(one, place, fetcher, chain)));
      packed = await pack(new Map([...files, ...fetched.flat()]), label, fetcher.helm);
    }
    if (Array.isArray(packed)) {
      const [lacking] = declared.filter(({ name }) => packed.includes(name));
      const remedy =
        "Give it a repository, or put it in charts/. Check that .helmignore does not hide it there.";
      throw InputError.of(lacking?.at ?? at, `${label} lacks its dependency ${packed.join(", ")}`, remedy);
    }
    return await asCommitted(readChart(packed, label, at, fetcher.helm.cache), root, folder, files);
  } catch (thrown) {
    const code = errorCode(thrown);
    if (code) throw InputError.of(at, `${label} cannot be read (${code})`, "Check its permissions.");
    if (!(thrown instanceof HelmError)) throw thrown;
    const remedy = "Name the folder that holds Chart.yaml, and correct what Helm reports.";
    throw InputError.of(at, `Helm cannot load ${label}: ${oneLine(thrown)}`, remedy);
  }
}

/** The archive, or the names of the dependencies that Helm misses. */
async function pack(files: ChartFiles, label: string, helm: Helm): Promise<Buffer | string[]> {
  const stored = await packaged(helm.cache, { helm: helm.version, files, label });
  return stored.toString("latin1", 0, 1) === "[" ? (JSON.parse(stored.toString()) as string[]) : stored;
}

const packaged = cachedBytes(
  "package",
  ({ files, label }: { helm: string; files: ChartFiles; label: string }) =>
    withHelm(async (run, scratch) => {
      const copy = join(scratch, "chart");
      writeFiles(copy, files);
      try {
        await run(["package", copy, `--destination=${scratch}`], { task: `helm package of ${label}` });
        return archiveIn(scratch);
      } catch (thrown) {
        if (!(thrown instanceof HelmError)) throw thrown;
        const [, missing] = /missing in charts\/ directory: (.*)/.exec(thrown.message) ?? [];
        if (missing === undefined) throw new HelmError(thrown.message.replaceAll(copy, label));
        return Buffer.from(JSON.stringify(missing.split(", ")));
      }
    }),
);

const listedDependencies = cachedData("dependencies", dependenciesIn);

/** A broken file gives none, and is for Helm to report. */
function dependenciesIn({ files, label }: { files: ChartFiles; label: string }): Dependency[] {
  return [...files].flatMap(([name, content]) => {
    const file = posix.join(label, name);
    const root = parseIfPossible(content, file);
    const list = root && nodeAt(root, ["dependencies"]);
    return (list?.kind === "list" ? list.items : []).map((item) => ({
      name: textAt(item, "name"),
      version: textAt(item, "version"),
      repository: textAt(item, "repository"),
      at: item.at,
    }));
  });
}

function textAt(item: YamlNode, key: string): string {
  const node = nodeAt(item, [key]);
  return node?.kind === "scalar" ? node.text : "";
}

/** Chart.lock lists the dependencies in their order, with the version that each range came to. */
function withPin(declared: Dependency, pinned: Dependency | undefined): Dependency {
  if (
    EXACT_VERSION.test(declared.version) ||
    pinned?.name !== declared.name ||
    declared.repository.startsWith("file:")
  )
    return declared;
  if (isWithin(pinned.version, declared.version)) return { ...declared, version: pinned.version };
  const message = `Chart.lock has ${declared.name} ${pinned.version}, which is not ${declared.version}`;
  throw InputError.of(
    declared.at,
    message,
    "Run `helm dependency update` for the chart, or delete Chart.lock.",
  );
}

/** Helm joins a range's parts with commas. */
function isWithin(version: string, range: string): boolean {
  return satisfies(version, range.replaceAll(",", " ") || "*", { includePrerelease: true });
}

type AddedFiles = (readonly [string, Buffer])[];

/** A dependency, as what it adds to the chart's folder. */
function dependencyFiles(
  dependency: Dependency,
  parent: ChartPlace,
  fetcher: Fetcher,
  above: readonly string[],
): Promise<AddedFiles> {
  return dependency.repository.startsWith("file://")
    ? localFiles(dependency, parent, fetcher, above)
    : fetchedFiles(dependency, fetcher);
}

async function localFiles(
  { name, version, repository, at }: Dependency,
  parent: ChartPlace,
  fetcher: Fetcher,
  above: readonly string[],
): Promise<AddedFiles> {
  const refuse = (fact: string, remedy = "Give its path from the chart's folder.") =>
    InputError.of(at, `the dependency ${repository} ${fact}`, remedy);
  const path = repository.slice("file://".length);
  const folder = relative(parent.root.root, resolve(parent.root.absolute(parent.folder), path));
  if (!parent.root.has(folder)) throw refuse("does not exist");
  if (above.includes(parent.root.realPath(folder))) throw refuse("depends on this chart in turn");

  const chart = await packChart(
    { ...parent, folder, label: posix.join(parent.label, path), at },
    fetcher,
    above,
  );
  // Helm would render it all the same, but without its alias. Helm also knows forms that semver does not.
  const isComparable = valid(chart.version) !== null && validRange(version.replaceAll(",", " ")) !== null;
  if (isComparable && !isWithin(chart.version, version))
    throw refuse(
      `has the version ${chart.version}, which is not ${version}`,
      "Change one to match the other.",
    );
  return [...chart.files].map(([file, content]) => [`charts/${name}-${chart.version}/${file}`, content]);
}

async function fetchedFiles(
  { name, version, repository, at }: Dependency,
  fetcher: Fetcher,
): Promise<AddedFiles> {
  const [, alias] = /^(?:@|alias:)(.+)/.exec(repository) ?? [];
  const named =
    alias === undefined ? undefined : (await addedRepositories()).find((one) => one.name === alias);
  const repoURL = alias === undefined ? repository : textOf(named?.url);
  if (
    repoURL === undefined ||
    !/^(?:https?|oci):\/\/[^/@]+(?:\/|$)/.test(repoURL) ||
    !/^\w[\w.-]*$/.test(name)
  ) {
    const remedy = "Write the URL of an https:// or oci:// repository, with no credentials in it.";
    throw InputError.of(at, `the dependency ${name} has no repository that Helm can fetch from`, remedy);
  }
  const chart: PackedChart = await fetchChart({ repoURL, chart: name, version: version || "*" }, fetcher, at);
  return [[`charts/${name}-${chart.version}.tgz`, chart.archive]];
}
