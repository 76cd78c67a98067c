// Asks a repository or registry for a chart's newer versions. Nothing here is cached, since the answer changes.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { FAILSAFE_SCHEMA, load } from "js-yaml";
import semver from "semver";
import { errorMessage } from "../base/errors.js";
import { own, valueAt, type Json, type JsonMap } from "../base/json.js";
import { entry } from "../base/memo.js";
import { EXACT_VERSION } from "../base/semver.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { loginFor, useLogin, withRegistryFlags, type RemoteChart } from "./fetch.js";
import { HelmError, withHelm } from "./program.js";
import { versionsInRegistry } from "./tags.js";

export interface Newer {
  /** The newest version with the same major number. It is the one in use if there is no newer. */
  readonly sameMajor: string;
  readonly newest: string;
  /** As for Helm, the newest version's Chart.yaml decides. */
  readonly deprecated: boolean;
}

/** Pre-releases count only for a version that is one itself. Rejects with a HelmError. */
export type VersionFinder = (inUse: RemoteChart) => Promise<Newer>;

/** The versions of a chart that Helm can pull. */
interface Releases {
  readonly versions: readonly string[];
  isDeprecated(version: string): Promise<boolean>;
}

/** Each repository's index is downloaded once. */
export function versionFinder(): VersionFinder {
  const indexes = new Map<string, Promise<Index>>();
  const registries = new Map<string, Promise<Releases>>();

  async function releasesOf({ repoURL, chart }: RemoteChart): Promise<Releases> {
    const url = repoURL.replace(/\/+$/, "");
    const reference = `${url}/${chart}`;
    if (url.startsWith("oci:")) return entry(registries, reference, () => releasesInRegistry(reference));
    return releasesInIndex(await entry(indexes, url, () => readIndex(url)), chart);
  }

  return async (inUse) => {
    const current = parse(inUse.version);
    if (current === null) throw new HelmError(`${inUse.version} is not a semantic version`);
    const releases = await releasesOf(inUse);
    // Of two spellings of one version, the one in use comes first, and so is taken.
    const isSpeltAlike = (version: string) => version.startsWith("v") === inUse.version.startsWith("v");
    const versions = releases.versions
      .filter((version) => EXACT_VERSION.test(version))
      .sort((a, b) => Number(isSpeltAlike(b)) - Number(isSpeltAlike(a)));
    const options = { loose: true, includePrerelease: current.prerelease.length > 0 };
    const newestIn = (range: string) => semver.maxSatisfying(versions, range, options);
    const latest = newestIn("*");
    if (latest === null) throw new HelmError(`it has no release of ${inUse.chart}`);
    const ifNewer = (version: string | null) =>
      version !== null && parse(version)?.compare(current) === 1 ? version : inUse.version;
    return {
      sameMajor: ifNewer(newestIn(`${current.major}.x`)),
      newest: ifNewer(latest),
      deprecated: await releases.isDeprecated(latest),
    };
  };
}

const parse = (version: string) => semver.parse(version, { loose: true });
const versionOf = ({ version }: JsonMap) => textOf(version) ?? "";

/** An index can be tens of megabytes, and every scalar in it is wanted as text. */
function readText(yaml: string): Json {
  try {
    return load(yaml, { schema: FAILSAFE_SCHEMA, json: true }) as Json;
  } catch (thrown) {
    throw new HelmError(`its answer cannot be read: ${errorMessage(thrown).split("\n")[0] ?? ""}`);
  }
}

interface Index {
  readonly entries: JsonMap;
  /** `NAME VERSION` of each entry that Helm finds valid. */
  readonly valid: ReadonlySet<string>;
}

async function readIndex(url: string): Promise<Index> {
  const login = await loginFor(url);
  const task = `the index of ${url}`;
  return withHelm(async (run, folder) => {
    const said = login
      ? await useLogin(login, run, folder, task)
      : await run(["repo", "add", "wanted", url], { task });
    const index = join(folder, "cache", "wanted-index.yaml");
    // Helm 3 reports a failed update on stdout, and succeeds.
    if (!existsSync(index)) throw new HelmError(/^\t(.*)/m.exec(said.toString())?.[1] ?? "Helm got no index");
    const found = await run(["search", "repo", "--versions", "--version=>=0.0.0-0", "--output=json"], {
      task,
    });
    const listed = JSON.parse(found.toString()) as { name: string; version: string }[];
    return {
      entries: mapOf(valueAt(readText(readFileSync(index, "utf8")), ["entries"])),
      valid: new Set(listed.map(({ name, version }) => `${name.replace("wanted/", "")} ${version}`)),
    };
  });
}

function releasesInIndex({ entries, valid }: Index, chart: string): Releases {
  const releases = listOf(own(entries, chart))
    .map(mapOf)
    .filter((release) => valid.has(`${chart} ${versionOf(release)}`) && listOf(release.urls).length > 0);
  return {
    versions: releases.map(versionOf),
    isDeprecated: (version) =>
      Promise.resolve(releases.find((release) => versionOf(release) === version)?.deprecated === "true"),
  };
}

async function releasesInRegistry(reference: string): Promise<Releases> {
  const verdicts = new Map<string, Promise<boolean>>();
  async function askHelm(version: string): Promise<boolean> {
    const task = `helm show chart of ${reference}`;
    const printed = await withRegistryFlags(reference, (flags) =>
      withHelm((run) => run(["show", "chart", reference, `--version=${version}`, ...flags], { task })),
    );
    return /^deprecated: true$/m.test(printed.toString());
  }
  return {
    versions: await versionsInRegistry(reference),
    isDeprecated: (version) => entry(verdicts, version, () => askHelm(version)),
  };
}
