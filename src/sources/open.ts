import { InputError, problemsIn } from "../base/errors.js";
import { entry, once } from "../base/memo.js";
import type { Position, Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import type { Lock } from "../config/lock.js";
import type { Fetcher } from "../helm/fetch.js";
import type { Helm } from "../helm/program.js";
import { chartLine, type Placement, type Source } from "../model/app.js";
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
    switch (reference.kind) {
      case "typescript":
        return (await import("./typescript.js")).openTypeScriptChart(project, reference.name, at);
      case "manifests":
        return openManifests(project, reference.path, reference.filter, at);
      case "kustomize":
        return openKustomization(project, reference.path, at);
      case "git":
        return (await import("./git.js")).openGitFolder(project, reference, { lock, fetcher }, at);
      case "local":
        return (await import("./helm.js")).openLocalChart(
          project,
          reference.path,
          await fetcher(reference.path),
          at,
        );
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
