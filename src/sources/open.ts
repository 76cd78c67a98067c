import { InputError, problemsIn } from "../base/errors.js";
import { entry, once } from "../base/memo.js";
import type { Position, Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { helmProgram } from "../base/questions.js";
import type { Lock } from "../config/lock.js";
import type { Fetcher } from "../helm/fetch.js";
import type { Helm } from "../helm/program.js";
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
  // A fleet pays for loading cdk8s, or Helm's side, only if it has such a chart.
  const findHelm = once(async () => (await import("../helm/program.js")).findHelm(project));
  async function open(reference: Reference, placement: Placement): Promise<Source> {
    const at = chartLine(placement);
    const fetcher = async (label: string) => fetcherOf(await findHelm(), lock, label, at);
    const versions = Object.entries(
      ("dependencies" in reference ? reference.dependencies : undefined) ?? {},
    ).map(([key, version]) => ({ key, version, at: chartLine(placement, "dependencies", key) }));
    switch (reference.kind) {
      case "typescript":
        return (await import("./typescript.js")).openTypeScriptChart(project, reference.name, at);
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
      case "remote":
        return (await import("./helm.js")).openRemoteChart(
          reference,
          await fetcher(`${reference.chart} ${reference.version}`),
          at,
        );
    }
  }

  const opened = new Map<string, Promise<Source>>();
  const entries = await Promise.all(
    placements.map(async (placement) => {
      try {
        const reference = referenceOf(project, placement);
        const source = await entry(opened, JSON.stringify(reference), () => open(reference, placement));
        const helm = source.kind === "helm" ? await findHelm() : "";
        if (typeof helm !== "string") refuseOtherHelm(helm.version, placement.cluster);
        return [[placement, source] as const];
      } catch (thrown) {
        problems.push(...problemsIn(thrown, chartLine(placement)));
        return [];
      }
    }),
  );
  return new Map(entries.flat());
}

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
