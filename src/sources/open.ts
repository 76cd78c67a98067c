import { InputError, problemsIn } from "../base/errors.js";
import { entry } from "../base/memo.js";
import { startOf, type Position, type Problem } from "../base/problem.js";
import { sharedStep, type Project } from "../base/project.js";
import { helmProgram } from "../base/questions.js";
import { openLock, type Lock } from "../config/lock.js";
import type { Fetcher } from "../helm/fetch.js";
import type { Helm } from "../helm/program.js";
import type { WantedVersion } from "../helm/set-versions.js";
import { chartLine, type Placement, type Source } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";
import { openKustomization } from "./kustomize.js";
import { openManifests } from "./manifests.js";
import { referenceOf, type Reference } from "./reference.js";

/** Opens each distinct chart once. A placement whose chart is refused is left out. */
export async function openSources(
  project: Project,
  placements: readonly Placement[],
  lock: Lock,
  problems: Problem[],
): Promise<Map<Placement, Source>> {
  const opened = new Map<string, ReturnType<typeof openShared>>();
  const entries = await Promise.all(
    placements.map(async (placement) => {
      try {
        const reference = referenceOf(project, placement);
        const { source, fetched, helmVersion } = await entry(opened, JSON.stringify(reference), () =>
          openShared(project, reference, linesOf(reference, placement), lock.updating),
        );
        lock.adopt(fetched);
        if (helmVersion !== undefined) refuseOtherHelm(helmVersion, placement.cluster);
        return [[placement, source] as const];
      } catch (thrown) {
        const at = chartLine(placement);
        problems.push(...problemsIn(thrown, at).map((problem) => ({ ...problem, at: problem.at ?? at })));
        return [];
      }
    }),
  );
  return new Map(entries.flat());
}

/** The lines of config that a source blames. Regions share it where these are the same. */
interface ChartLines {
  readonly at: Position;
  readonly versions: readonly WantedVersion[];
}

/** A TypeScript chart is slow to open, and blames no line of config. */
function linesOf(reference: Reference, placement: Placement): ChartLines {
  if (reference.kind === "typescript")
    return { at: startOf(`charts/${reference.name}/chart.ts`), versions: [] };
  const wanted = "dependencies" in reference ? reference.dependencies : undefined;
  const versions = Object.entries(wanted ?? {}).map(([key, version]) => {
    return { key, version, at: chartLine(placement, "dependencies", key) };
  });
  return { at: chartLine(placement), versions };
}

const openShared = sharedStep(
  async (project, reference: Reference, { at, versions }: ChartLines, updating: boolean) => {
    const lock = openLock(project, updating);
    let helmVersion: string | undefined;
    // A fleet pays for loading cdk8s, or Helm's side, only if it has such a chart.
    async function fetcher(label: string): Promise<Fetcher> {
      const found = fetcherOf(await (await import("../helm/program.js")).findHelm(project), lock, label, at);
      helmVersion = found.helm.version;
      return found;
    }
    async function open(): Promise<Source> {
      switch (reference.kind) {
        case "typescript":
          return (await import("./typescript.js")).openTypeScriptChart(
            project,
            reference.name,
            undefined,
            fetcher,
          );
        case "manifests":
          return openManifests(project, reference.path, reference.filter, at);
        case "kustomize":
          return openKustomization(project, reference.path, at);
        case "git":
          return (await import("./git.js")).openGitFolder(
            project,
            { ...reference, versions },
            { lock, fetcher },
            at,
          );
        case "local": {
          const { path: folder, nestedDependencies } = reference;
          const place = { root: project, folder, at, nestedDependencies, versions };
          return (await import("./helm.js")).openLocalChart(place, await fetcher(folder));
        }
        case "remote": {
          const label = `${reference.chart} ${reference.version}`;
          return (await import("./helm.js")).openRemoteChart(reference, await fetcher(label), at);
        }
      }
    }
    const source = await open();
    return { source, fetched: lock.fetched(), helmVersion };
  },
);

/** `helm` is the reason when it cannot be run. That is reported at `at`, for the chart called `label`. */
export function fetcherOf(helm: Helm | string, lock: Lock, label: string, at: Position): Fetcher {
  if (typeof helm !== "string") return { helm, lock };
  const remedy = "Install Helm 3 or 4: https://helm.sh/docs/intro/install/";
  throw InputError.of(at, `the chart ${label} needs helm, which ${helm}`, remedy);
}

function refuseOtherHelm(found: string, { settings, layers, at }: Cluster): void {
  const wanted = settings.helm?.version?.replace(/^v/, "");
  const version = found.replace(/^v|\+.*/g, "");
  if (wanted === undefined || `${version}.`.startsWith(`${wanted}.`)) return;
  const remedy = [
    `Get Helm ${wanted} from https://github.com/helm/helm/releases, or with \`micromamba create -p ./helm -c conda-forge kubernetes-helm=${wanted}\`.`,
    "Put it first on the PATH, or name the program in FLEETC_HELM.",
  ];
  const message = `helm.version is ${wanted}, but ${helmProgram()} is Helm ${version}`;
  throw InputError.of(positionOf(layers, ["helm", "version"]) ?? at, message, remedy.join("\n"));
}
