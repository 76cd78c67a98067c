// Gives a chart's dependencies other versions: in its Chart.yaml, in its lock, and among the archives in charts/.
import { InputError } from "../base/errors.js";
import { withValue, type Json } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { suggest } from "../base/text.js";
import { withValues, type ValueEdit } from "../base/yaml/edit.js";
import { writeYaml } from "../base/yaml/write.js";
import type { ChartFiles } from "./archive.js";
import { dataIn } from "./chart.js";
import {
  declaredIn,
  dependencyFile,
  digestOfLock,
  lockIn,
  vendoredIn,
  type Dependency,
} from "./dependencies.js";
import { fetchChart, remoteChartFor, type Fetcher } from "./fetch.js";

export interface WantedVersion {
  /** The dependency's alias or name. */
  readonly key: string;
  readonly version: string;
  /** The line that asks for it. */
  readonly at: Position;
}

/** An alias wins over a name that several entries share. */
export function wantedFor<Wanted extends { readonly key: string }>(
  { key, name }: Dependency,
  wanted: readonly Wanted[],
  declared: readonly Dependency[],
): Wanted | undefined {
  const isKey = declared.some((one) => one.key === name);
  return wanted.find((one) => one.key === key) ?? wanted.find((one) => one.key === name && !isKey);
}

export function isRemote({ repository }: Dependency): boolean {
  return repository !== "" && !repository.startsWith("file://");
}

/** The chart's files as they would be after such an edit and `helm dependency update` of those dependencies alone. */
export async function withVersions(
  files: ChartFiles,
  wanted: readonly WantedVersion[],
  place: { readonly folder: string; readonly at: Position; readonly isCheckout?: boolean },
  fetcher: Fetcher,
  /** Set for files that will be written, which must keep their comments. */
  { inPlace = false } = {},
): Promise<ChartFiles> {
  if (wanted.length === 0) return files;
  const declared = declaredIn(files, place);
  for (const { key, at } of wanted.filter(
    ({ key }) => !declared.some((one) => [one.key, one.name].includes(key)),
  ))
    throw InputError.of(
      at,
      `${place.folder} has no dependency "${key}"`,
      suggest(
        key,
        declared.map((one) => one.key),
      ),
    );
  const changes = declared.flatMap((dependency, index) => {
    const { version, at } = wantedFor(dependency, wanted, declared) ?? {};
    return version === undefined || at === undefined ? [] : [{ dependency, index, version, at }];
  });
  const vendored = vendoredIn(files, fetcher.helm);
  for (const { dependency, version, at } of changes) {
    const isUnpacked = vendored.some(
      (one) => one.name === dependency.name && !one.archive && one.version !== version,
    );
    if (isRemote(dependency) && !isUnpacked) continue;
    const message = `${dependency.key} cannot get the version ${version}: ${place.folder} takes it from a folder`;
    throw InputError.of(
      at,
      message,
      "Replace what that folder holds, or depend on a repository's chart alone.",
    );
  }

  const edited = new Map(files);
  function assign(file: string, assignments: readonly ValueEdit[]): void {
    const { content, refused } = withValues(edited.get(file) ?? Buffer.of(), assignments);
    if (refused.length > 0 && inPlace) {
      const message = `a version in ${place.folder}/${file} cannot be set alone: an anchor or a merge key shares it`;
      throw InputError.of(
        changes[0]?.at,
        message,
        "Write each version out, or make the edit by hand. Nothing was changed.",
      );
    }
    const data = () =>
      assignments.reduce<Json>(
        (root, { path, value }) => withValue(root, path, value),
        dataIn(edited, file) ?? {},
      );
    edited.set(file, refused.length === 0 ? content : Buffer.from(writeYaml(data())));
  }
  const assignments = changes.map(({ index, version }) => ({
    path: ["dependencies", index, "version"],
    value: version,
  }));
  assign(dependencyFile(files) ?? "Chart.yaml", assignments);
  // A lock that was out of sync stays so, and is refused as before.
  const lock = lockIn(files, declared);
  if (lock?.isInSync) {
    assign(lock.file, assignments);
    const now = declaredIn(edited, place);
    assign(lock.file, [{ path: ["digest"], value: digestOfLock(now, lockIn(edited, now)?.locked ?? []) }]);
  }

  // Helm renders an archive in charts/ whatever Chart.yaml asks for.
  const untouched = declared.filter((one) => !changes.some(({ dependency }) => dependency === one));
  for (const { dependency, version, at } of changes) {
    const held = vendored.filter(({ name }) => name === dependency.name);
    const twins = untouched.filter(({ name }) => name === dependency.name);
    for (const { archive, version: old } of held) {
      const isNeeded =
        changes.some((one) => one.dependency.name === dependency.name && one.version === old) ||
        twins.some((twin) => twin.version === old || !held.some((one) => one.version === twin.version));
      if (archive !== undefined && !isNeeded) edited.delete(archive);
    }
    if (held.length === 0 || held.some((one) => one.version === version)) continue;
    const chart = await fetchChart(
      await remoteChartFor({ ...dependency, version }, fetcher.helm),
      fetcher,
      at,
    );
    edited.set(`charts/${chart.name}-${chart.version}.tgz`, chart.content);
  }
  return edited;
}
