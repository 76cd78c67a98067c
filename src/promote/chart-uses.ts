// Finds where a fleet uses a chart from a repository or registry: as an app, or as a dependency of one of its own charts.
import { posix, relative, resolve } from "node:path";
import { InputError, throwIfErrors } from "../base/errors.js";
import { entry, once } from "../base/memo.js";
import type { Position, Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { EXACT_VERSION } from "../base/semver.js";
import { openLock } from "../config/lock.js";
import { placementsOf } from "../config/placement.js";
import type { ChartFiles } from "../helm/archive.js";
import {
  buildPlan,
  declaredIn,
  vendoredIn,
  withLockedVersions,
  type Dependency,
} from "../helm/dependencies.js";
import { fetchChart, remoteChartFor, type Fetcher, type RemoteChart } from "../helm/fetch.js";
import { findHelm } from "../helm/program.js";
import { isRemote, wantedFor } from "../helm/set-versions.js";
import { chartLine, type Placement } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { chartFolders, type ChartFolder } from "../sources/chart-folders.js";
import { fetcherOf } from "../sources/open.js";
import { referenceOf, type Reference } from "../sources/reference.js";

export interface ChartUse {
  readonly placement: Placement;
  /** The chart's name in its repository. */
  readonly name: string;
  readonly repository: string;
  /** The line that gives the version. */
  readonly at: Position;
  /** Finds the exact version in use. Rejects with an InputError, as when a range's repository is down. */
  readonly resolve: () => Promise<RemoteChart>;
  readonly dependency?: DependencyUse;
}

export interface DependencyUse {
  /** Its alias, or else its name. */
  readonly key: string;
  /** The folder of the chart that declares it. */
  readonly folder: string;
  /** Whether that chart is itself a file:// dependency, which `chart.dependencies` does not reach. */
  readonly isNested: boolean;
  /** The key of `chart.dependencies` that sets its version, if one does. */
  readonly setting?: string;
  /** The chart that declares it, if that is a typed one. `chart.dependencies` does not reach those either. */
  readonly typed?: ChartFolder;
}

type Found = Omit<ChartUse, "placement">;
type FetcherAt = (at: Position) => Promise<Fetcher>;

/** Its lock is never saved. */
export function lazyFetcher(project: Project): FetcherAt {
  const [helm, lock] = [once(() => findHelm(project)), openLock(project)];
  return async (at) => fetcherOf(await helm(), lock, "of this app", at);
}

export async function findChartUses(
  project: Project,
  clusters: readonly Cluster[],
  fetcherAt: FetcherAt,
): Promise<ChartUse[]> {
  const placements = clusters
    .flatMap(placementsOf)
    .filter(({ selected, settings }) => selected && !settings.decommission);
  const folders = new Map<string, Promise<Found[]>>();
  const problems: Problem[] = [];
  const uses = placements.map(async (placement): Promise<ChartUse[]> => {
    try {
      const reference = referenceOf(project, placement);
      if (reference.kind === "remote") {
        const { repoURL, chart, version } = reference;
        const at = chartLine(placement, "version");
        return [
          {
            placement,
            name: chart,
            repository: repoURL,
            at,
            resolve: () => Promise.resolve({ repoURL, chart, version }),
          },
        ];
      }
      const at = chartLine(placement);
      const found = await entry(folders, JSON.stringify(reference), async () => {
        if (reference.kind === "typescript") return typedDependencies(project, reference.name, fetcherAt, at);
        if (reference.kind !== "local" || project.kind(reference.path) !== "folder") return [];
        return dependenciesIn(project, reference, await fetcherAt(at), at);
      });
      return found.map((one) => {
        const setting = one.dependency?.setting;
        return {
          ...one,
          placement,
          at: setting === undefined ? one.at : chartLine(placement, "dependencies", setting),
        };
      });
    } catch (thrown) {
      if (!(thrown instanceof InputError)) throw thrown;
      problems.push(...thrown.problems);
      return [];
    }
  });
  const all = (await Promise.all(uses)).flat();
  throwIfErrors(problems);
  return all;
}

async function typedDependencies(
  project: Project,
  name: string,
  fetcherAt: FetcherAt,
  at: Position,
): Promise<Found[]> {
  const typed = chartFolders(project).find((folder) => folder.own && folder.name === name);
  const path = `charts/${name}`;
  // Other charts' code need not run, nor its packages be installed.
  if (!typed || !/\bdependencies\b/.test(project.text(`${path}/chart.ts`))) return [];
  const { dependencyLines, importDependencies } = await import("../sources/typed-dependencies.js");
  const dependencies = await importDependencies(typed);
  if (dependencies.length === 0) return [];
  const files = new Map([["Chart.yaml", Buffer.from(JSON.stringify({ dependencies }))]]);
  const emitted = { files, lines: dependencyLines(typed, dependencies), typed };
  return dependenciesIn(project, { path, emitted }, await fetcherAt(at), at);
}

interface DeclaringChart extends Pick<Reference & { kind: "local" }, "path" | "dependencies"> {
  /** For a typed chart: its files, in place of the folder's, and the line of each dependency. */
  readonly emitted?: {
    readonly files: ChartFiles;
    readonly lines: readonly Position[];
    readonly typed: ChartFolder;
  };
}

/** `above` are the real paths of the charts that depend on this one. */
function dependenciesIn(
  project: Project,
  { path: folder, dependencies = {}, emitted }: DeclaringChart,
  fetcher: Fetcher,
  at: Position,
  above: readonly string[] = [],
): Found[] {
  if (project.kind(folder) !== "folder" || above.includes(project.realPath(folder))) return [];
  const files = emitted?.files ?? project.tree(folder);
  const declared = declaredIn(files, { folder, at }).map((one, index) => ({
    ...one,
    at: () => emitted?.lines[index] ?? one.at(),
  }));
  const { lacking, kept } = buildPlan(declared, vendoredIn(files, fetcher.helm), above.length === 0);
  const settings = Object.entries(dependencies).map(([key, version]) => ({ key, version }));

  function writtenVersion(dependency: Dependency): string {
    if (lacking.includes(dependency))
      return withLockedVersions([dependency], declared, files)[0]?.version ?? "";
    const held = kept.filter(({ name }) => name === dependency.name);
    return (held.find(({ version }) => version === dependency.version) ?? held[0] ?? dependency).version;
  }

  return declared.flatMap((dependency): Found[] => {
    const { name, key, repository } = dependency;
    if (!isRemote(dependency)) {
      const inner = repository === "" ? posix.join("charts", name) : repository.slice("file://".length);
      const path = relative(project.root, resolve(project.absolute(folder), inner)) || ".";
      return dependenciesIn(project, { path }, fetcher, at, [...above, project.realPath(folder)]);
    }
    const setting = wantedFor(dependency, settings, declared);
    const exact = once(async () => {
      const remote = await remoteChartFor(
        {
          ...dependency,
          version: setting?.version ?? writtenVersion(dependency),
        },
        fetcher.helm,
      );
      if (EXACT_VERSION.test(remote.version)) return remote;
      return { ...remote, version: (await fetchChart(remote, fetcher, dependency.at())).version };
    });
    const use = { key, folder, isNested: above.length > 0, setting: setting?.key, typed: emitted?.typed };
    return [{ name, repository, at: dependency.at(), resolve: exact, dependency: use }];
  });
}
