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

export interface Newer {
  /** The newest version with the same major number. It is the one in use if there is no newer. */
  readonly sameMajor: string;
  readonly newest: string;
  /** As for Helm, the newest version's Chart.yaml decides. */
  readonly deprecated: boolean;
}

/** Pre-releases count only for a version that is one itself. Rejects with a HelmError. */
export type VersionFinder = (inUse: RemoteChart) => Promise<Newer>;

/** Each repository's index is downloaded once. */
export function versionFinder(): VersionFinder {
  const indexes = new Map<string, Promise<JsonMap>>();
  const shown = new Map<string, Promise<JsonMap | undefined>>();

  /** The Chart.yaml of the newest version within a range. */
  async function newestIn(range: string, { repoURL, chart }: RemoteChart): Promise<JsonMap | undefined> {
    const url = repoURL.replace(/\/+$/, "");
    if (url.startsWith("oci:"))
      return entry(shown, `${url}/${chart} ${range}`, () => showChart(`${url}/${chart}`, range));
    const releases = listOf(own(await entry(indexes, url, () => readIndex(url)), chart)).map(mapOf);
    const options = { loose: true, includePrerelease: range.endsWith("-0") };
    const versions = releases.map(versionOf).filter((version) => EXACT_VERSION.test(version));
    const newest = semver.maxSatisfying(versions, range, options);
    return releases.find((release) => versionOf(release) === newest);
  }

  return async (inUse) => {
    const current = parse(inUse.version);
    if (current === null) throw new HelmError(`${inUse.version} is not a semantic version`);
    const lowest = current.prerelease.length > 0 ? "-0" : "";
    const latest = await newestIn(`>=0.0.0${lowest}`, inUse);
    if (latest === undefined) throw new HelmError(`it has no release of ${inUse.chart}`);
    const { major } = current;
    const within =
      parse(versionOf(latest))?.major === major
        ? latest
        : await newestIn(`>=${major}.0.0${lowest} <${major + 1}.0.0${lowest}`, inUse);
    const ifNewer = (release: JsonMap = {}) =>
      parse(versionOf(release))?.compare(current) === 1 ? versionOf(release) : inUse.version;
    return { sameMajor: ifNewer(within), newest: ifNewer(latest), deprecated: latest.deprecated === "true" };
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

async function readIndex(url: string): Promise<JsonMap> {
  const login = await loginFor(url);
  const task = `the index of ${url}`;
  return withHelm(async (run, folder) => {
    const said = login
      ? await useLogin(login, run, folder, task)
      : await run(["repo", "add", "wanted", url], { task });
    const index = join(folder, "cache", "wanted-index.yaml");
    // Helm 3 reports a failed update on stdout, and succeeds.
    if (!existsSync(index)) throw new HelmError(/^\t(.*)/m.exec(said.toString())?.[1] ?? "Helm got no index");
    return mapOf(valueAt(readText(readFileSync(index, "utf8")), ["entries"]));
  });
}

/** Helm has no command that lists a registry's tags, but it resolves a range against them. */
async function showChart(reference: string, range: string): Promise<JsonMap | undefined> {
  const task = `helm show chart of ${reference}`;
  try {
    const printed = await withRegistryFlags(reference, (flags) =>
      withHelm((run) => run(["show", "chart", reference, `--version=${range}`, ...flags], { task })),
    );
    // Helm 4 first prints what it pulled, in lines that need not be YAML.
    const fields = printed.toString().match(/^(?:version|deprecated): .*/gm) ?? [];
    return mapOf(readText(fields.join("\n")));
  } catch (thrown) {
    if (thrown instanceof HelmError && /could not locate a version matching/i.test(thrown.message))
      return undefined;
    throw thrown;
  }
}
