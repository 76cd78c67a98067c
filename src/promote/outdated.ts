// Compares the chart versions that a fleet uses with those that are published.
import semver from "semver";
import { InputError, TimeoutError } from "../base/errors.js";
import { groupBy } from "../base/memo.js";
import type { Project } from "../base/project.js";
import { compareText } from "../base/text.js";
import { HelmError, oneLine } from "../helm/program.js";
import { versionFinder } from "../helm/versions.js";
import { covers, type Selection } from "../model/selection.js";
import { findChartUses, lazyFetcher, type ChartUse } from "./chart-uses.js";
import { readClusters } from "./rollout.js";

/** One chart of one app. */
export interface ChartReport {
  readonly app: string;
  /** The alias or name, for a dependency of the project's own chart. */
  readonly dependency: string | null;
  readonly chart: string;
  readonly repo: string;
  readonly deprecated: boolean | null;
  /** Why the repository gave no answer. */
  readonly notChecked: string | null;
  readonly versions: readonly VersionReport[];
}

export interface VersionReport {
  /** Null for a range that could not be resolved. */
  readonly version: string | null;
  readonly clusters: readonly string[];
  readonly sameMajor: string | null;
  readonly newest: string | null;
}

export async function findOutdated(project: Project, only?: readonly Selection[]): Promise<ChartReport[]> {
  const clusters = readClusters(project, only).filter(({ id }) => covers(only, id.split("/")));
  const fetcherAt = lazyFetcher(project);
  const uses = await findChartUses(project, clusters, fetcherAt);
  if (uses[0]) await fetcherAt(uses[0].at);
  const findNewer = versionFinder();

  async function check(use: ChartUse) {
    let version: string | undefined;
    try {
      const inUse = await use.resolve();
      version = inUse.version;
      return { use, version, newer: await findNewer(inUse) };
    } catch (thrown) {
      return { use, version, failure: reasonFor(thrown) };
    }
  }
  const keyOf = ({ placement, dependency, name, repository }: ChartUse) =>
    [placement.name, dependency?.key, name, repository.replace(/\/+$/, "")].join(" ");
  const charts = [...groupBy(await Promise.all(uses.map(check)), ({ use }) => keyOf(use))].sort(([a], [b]) =>
    compareText(a, b),
  );

  return charts.flatMap(([, checked]) =>
    checked.slice(0, 1).map(({ use }): ChartReport => {
      const versions = [...groupBy(checked, ({ version }) => version)].map(([version = null, same]) => ({
        version,
        clusters: [...new Set(same.map((one) => one.use.placement.cluster.id))],
        sameMajor: same[0]?.newer?.sameMajor ?? null,
        newest: same[0]?.newer?.newest ?? null,
      }));
      const notChecked = checked.find(({ failure }) => failure)?.failure ?? null;
      const order = ({ version }: VersionReport) => semver.parse(version, { loose: true }) ?? "0.0.0";
      return {
        app: use.placement.name,
        dependency: use.dependency?.key ?? null,
        chart: use.name,
        repo: use.repository.replace(/(?<=:\/\/)[^/]*@/, ""),
        deprecated: checked.some(({ newer }) => newer?.deprecated) || (notChecked === null ? false : null),
        notChecked,
        versions: versions.sort((a, b) => semver.compare(order(a), order(b), { loose: true })),
      };
    }),
  );
}

/** Any other error is thrown on. */
export function reasonFor(thrown: unknown): string {
  if (thrown instanceof HelmError) return oneLine(thrown);
  if (thrown instanceof TimeoutError) return thrown.message;
  if (thrown instanceof InputError) return thrown.problems.map(({ message }) => message).join("; ");
  throw thrown;
}
