// What a chart asks for in Chart.yaml, what it holds in charts/, and Helm's verdict on whether the two agree.
import { join, posix } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { cachedBytes, cachedData } from "../base/cache.js";
import { digestOf } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import { readFiles, writeFiles } from "../base/files.js";
import { isList, valueAt, type JsonMap } from "../base/json.js";
import { once } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import { locate } from "../base/yaml/node.js";
import { parseIfPossible } from "../base/yaml/read.js";
import { writeYaml } from "../base/yaml/write.js";
import { goJson } from "../chart/go-json.js";
import { listOf, mapOf } from "../kubernetes/fields.js";
import type { Finding, InRender } from "../model/finding.js";
import type { ChartFiles } from "./archive.js";
import { dataIn, scalarText, subchartsOf, type HelmChart, type Subchart } from "./chart.js";
import { filesIn } from "./content.js";
import { asHelmError, HelmError, withHelm, type Helm } from "./program.js";
import { writeChart } from "./template.js";

export interface Dependency {
  readonly name: string;
  /** Its alias, or else its name. */
  readonly key: string;
  readonly version: string;
  readonly repository: string;
  /** Its entry, whole. */
  readonly entry: JsonMap;
  /** The line of that entry. Finding it takes the slower parser. */
  readonly at: () => Position;
}

/** In place of a URL, a dependency may give the name from `helm repo add`. */
export const REPOSITORY_NAME = /^(?:@|alias:)(.+)/;

/** Where an older chart has requirements.yaml, Helm takes that list in place of Chart.yaml's. */
export function dependencyFile(files: ChartFiles): string | undefined {
  return ["requirements.yaml", "Chart.yaml"].find((name) => valueAt(dataIn(files, name), ["dependencies"]));
}

export function declaredIn(
  files: ChartFiles,
  { folder, at, isCheckout }: { folder: string; at: Position; isCheckout?: boolean },
): Dependency[] {
  const file = dependencyFile(files);
  const content = file === undefined ? undefined : files.get(file);
  if (file === undefined || content === undefined) return [];
  const root = once(() => (isCheckout ? undefined : parseIfPossible(content, posix.join(folder, file))));
  return listOf(valueAt(dataIn(files, file), ["dependencies"]))
    .map(mapOf)
    .map((entry, index) => ({
      name: scalarText(entry.name),
      key: scalarText(entry.alias ?? entry.name),
      version: scalarText(entry.version),
      repository: scalarText(entry.repository),
      entry,
      at() {
        const node = root();
        return node ? locate(node, ["dependencies", index]).at : at;
      },
    }));
}

/** `helm dependency build` takes each version from the chart's own lock, and refuses one that was made for another list. */
export function withLockedVersions(
  wanted: readonly Dependency[],
  declared: readonly Dependency[],
  files: ChartFiles,
): readonly Dependency[] {
  const [first] = wanted;
  const lock = first && lockIn(files, declared);
  if (first === undefined || lock === undefined) return wanted;
  const { file, locked, isInSync } = lock;
  if (!isInSync) {
    const remedy = `Run \`helm dependency update\` for the chart, or delete ${file}.`;
    throw InputError.of(
      first.at(),
      `${file} is out of sync with these dependencies, so Helm refuses to build them`,
      remedy,
    );
  }
  return wanted.map((one) => ({ ...one, version: scalarText(locked[declared.indexOf(one)]?.version) }));
}

/** The chart's own lock, if it has one. */
export function lockIn(files: ChartFiles, declared: readonly Dependency[]) {
  const file = ["requirements.lock", "Chart.lock"].find((name) => files.has(name));
  if (file === undefined) return undefined;
  const lock = mapOf(dataIn(files, file));
  const locked = listOf(lock.dependencies).map(mapOf);
  const ofHelm2 = `sha256:${digestOf(`{"dependencies":${asGoList(declared.map(({ entry }) => entry))}}`)}`;
  return {
    file,
    locked,
    isInSync: [digestOfLock(declared, locked), ofHelm2].includes(scalarText(lock.digest)),
  };
}

/** Helm hashes the URL that a repository's name stands for, and writes that URL into the lock. */
export function digestOfLock(declared: readonly Dependency[], locked: readonly JsonMap[]): string {
  const entries = declared.map(({ entry, repository }, index) =>
    REPOSITORY_NAME.test(repository) ? { ...entry, repository: locked[index]?.repository ?? "" } : entry,
  );
  return `sha256:${digestOf(`[${asGoList(entries)},${asGoList(locked)}]`)}`;
}

const asGoList = (entries: readonly JsonMap[]) => `[${entries.map(asGoJson).join()}]`;

/** The fields of Helm's own type, in its order. */
const FIELDS = ["name", "version", "repository", "condition", "tags", "enabled", "import-values", "alias"];

function asGoJson(entry: JsonMap): string {
  const members = FIELDS.flatMap((field) => {
    const written = entry[field] ?? "";
    const value = field === "enabled" || isList(written) ? written : scalarText(written);
    const isEmpty = !value || (isList(value) && value.length === 0);
    return isEmpty && field !== "name" && field !== "repository" ? [] : [`"${field}":${goJson(value)}`];
  });
  return `{${members.join()}}`;
}

/** A chart in charts/. */
export interface Vendored extends Pick<Subchart, "name" | "version"> {
  /** Its path, if it is an archive. */
  readonly archive?: string;
}

export function vendoredIn(files: ChartFiles, { cache }: Helm): Vendored[] {
  const held = [...files].filter(([path]) => /^charts\/[^/]+(?:\.tgz|\/Chart\.yaml)$/.test(path));
  return held.length === 0 ? [] : vendoredCharts(cache, new Map(held));
}

const vendoredCharts = cachedData("vendored charts", (held: ChartFiles) =>
  subchartsOf(filesIn(held)).map(({ name, version, folder }): Vendored => {
    const archive = folder.replace(/\/$/, ".tgz");
    return { name, version, archive: held.has(archive) ? archive : undefined };
  }),
);

/**
 * What `helm dependency build` does where charts/ lacks a dependency: it fetches each anew, and removes every other
 * archive. Only one that it would download again in the same version stays.
 */
export function buildPlan(
  declared: readonly Dependency[],
  vendored: readonly Vendored[],
  isTopmost: boolean,
) {
  const isComplete = declared.every(({ name }) => vendored.some((held) => held.name === name));
  const serves = (held: Vendored, { name, version, repository }: Dependency) =>
    held.name === name &&
    (isComplete ||
      !isTopmost ||
      held.archive === undefined ||
      (held.version === version && !/^(?:file:|$)/.test(repository)));
  const removes = isTopmost && !isComplete;
  const outdated = vendored.filter(
    (held) => removes && held.archive && !declared.some((one) => serves(held, one)),
  );
  return {
    lacking: declared.filter((one) => !vendored.some((held) => serves(held, one))),
    kept: vendored.filter((held) => !outdated.includes(held)),
    removed: outdated.map(({ archive }) => archive),
  };
}

/** Helm renders such a chart without a word, and without the alias and the condition of its entry. */
export async function versionNotes(
  declared: readonly Dependency[],
  vendored: readonly Vendored[],
  helm: Helm,
): Promise<Finding<InRender>[]> {
  const notes = declared.map(async ({ name, version: range, at }): Promise<Finding<InRender>[]> => {
    const held = vendored.filter((one) => one.name === name).map(({ version }) => version);
    if (held.length === 0 || range === "") return [];
    const verdicts = await Promise.all(held.map((version) => isWithinRange(version, range, helm)));
    if (verdicts.includes(true)) return [];
    const message = `Chart.yaml asks for ${name} ${range}, but charts/ holds ${held.join(" and ")}, and Helm renders that`;
    return [{ rule: "dependency-version", message, at: at() }];
  });
  return (await Promise.all(notes)).flat();
}

/** Ranges have a syntax of Helm's own, so Helm is asked. */
async function isWithinRange(
  version: string,
  range: string,
  { version: helm, cache }: Helm,
): Promise<boolean> {
  return version === range || String(await rangeVerdict(cache, { helm, version, range })) === "true";
}

const rangeVerdict = cachedBytes("range", async (input: { helm: string; version: string; range: string }) => {
  const { version, range } = input;
  const files = new Map([["Chart.yaml", Buffer.from(writeYaml({ apiVersion: "v2", name: "any", version }))]]);
  const isWithin = await build({ files, range }).then(
    () => true,
    (thrown: unknown) => !asHelmError(thrown),
  );
  return Buffer.from(String(isWithin));
});

/** What Helm says of a chart whose version is not within the range. */
export const UNSATISFIED = /can't get a valid version/;

/** A folder as the archive that Helm makes of it for a chart that depends on it. Throws a HelmError. */
export function packDependency(
  chart: HelmChart & { content: ChartFiles },
  range: string,
  helm: Helm,
): Promise<Buffer> {
  return built(helm.cache, { helm: helm.version, files: chart.content, range });
}

const built = cachedBytes("dependency build", (input: { helm: string; files: ChartFiles; range: string }) =>
  build(input),
);

interface BuildRequest {
  readonly files: ChartFiles;
  readonly range: string;
}

let batch: { requests: Map<string, BuildRequest>; archives: Promise<Map<string, Buffer>> } | undefined;

/** Requests that come together share one run of Helm. If that fails, each gets its own, and so its own error. */
async function build(request: BuildRequest): Promise<Buffer> {
  const { name, version } = mapOf(dataIn(request.files, "Chart.yaml"));
  const file = `${scalarText(name)}-${scalarText(version)}.tgz`;
  if (batch === undefined) {
    const requests = new Map<string, BuildRequest>();
    const archives = nextTurn().then(() => {
      batch = undefined;
      return requests.size > 1 ? buildAll([...requests.values()]) : new Map<string, Buffer>();
    });
    batch = { requests, archives: archives.catch(() => new Map()) };
  }
  // Two charts of one name and version would overwrite each other.
  const { requests, archives } = batch;
  if (!requests.has(file)) requests.set(file, request);
  const shared = requests.get(file) === request ? (await archives).get(file) : undefined;
  const [archive] = shared ? [shared] : (await buildAll([request])).values();
  if (archive === undefined) throw new HelmError("it wrote no archive");
  return archive;
}

/** A chart that is nothing but some dependencies lets Helm decide about their ranges and their .helmignore. */
function buildAll(requests: readonly BuildRequest[]): Promise<Map<string, Buffer>> {
  return withHelm(async (run, folder) => {
    const dependencies = requests.map(({ files, range }, index) => ({
      name: scalarText(valueAt(dataIn(files, "Chart.yaml"), ["name"])),
      version: range,
      repository: `file://${writeChart(join(folder, String(index)), files)}`,
      alias: `dependency${index}`,
    }));
    const parent = join(folder, "parent");
    const metadata = writeYaml({ apiVersion: "v2", name: "parent", version: "1.0.0", dependencies });
    writeFiles(parent, [["Chart.yaml", Buffer.from(metadata)]]);
    await run(["dependency", "build", "--skip-refresh", parent], { task: "helm dependency build" });
    return readFiles(join(parent, "charts"));
  });
}
