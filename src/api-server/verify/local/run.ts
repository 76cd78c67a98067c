import { throwIfErrors } from "../../../base/errors.js";
import { valueAt } from "../../../base/json.js";
import { groupBy } from "../../../base/memo.js";
import { consolidate, type Problem } from "../../../base/problem.js";
import { Project } from "../../../base/project.js";
import { buildFleet } from "../../../compile/compile.js";
import { printFleet } from "../../../compile/print.js";
import { catalog, minorOf } from "../../../kubernetes/catalog.js";
import { mapOf } from "../../../kubernetes/fields.js";
import { isCrd } from "../../../kubernetes/manifest.js";
import type { Cluster } from "../../../model/cluster.js";
import { appsByCluster } from "../../../model/fleet.js";
import { positionOf } from "../../../model/layer.js";
import { covers, type Selection } from "../../../model/selection.js";
import { namedCrds } from "../../../rules/fleet-policy.js";
import { earlierObjects, readBase } from "./base.js";
import { Judge, type Answer } from "./judge.js";
import { findServerPrograms, withLocalServer } from "./server.js";
import { roundsOf, trialsOf, type Trial } from "./trials.js";
import { verdictsOf, type Verdicts } from "./verdicts.js";

export interface LocalOptions {
  readonly only?: Selection[];
  readonly base?: string;
  readonly timeout?: number;
  readonly progress: (text: string) => void;
}

export interface LocalReport extends Verdicts {
  readonly warnings: readonly Problem[];
  readonly clusters: number;
  /** How many questions the server was asked. */
  readonly sent: number;
  readonly serverVersion: string;
}

/** Applies the fleet to throwaway API servers, and collects their verdicts. */
export async function verifyOnLocalServer(
  project: Project,
  { only, base, timeout, progress }: LocalOptions,
): Promise<LocalReport> {
  const programs = findServerPrograms();
  const stored = base === undefined ? undefined : await readBase(project, base, only);
  // The rules are synth's business. Without them, every refusal is in the server's words.
  const fleet = await buildFleet(project, { only, progress });
  const files = printFleet(fleet, only);
  const clusters = fleet.clusters.filter(({ id }) => covers(only, id.split("/")));
  const appsOn = (cluster: Cluster) => appsByCluster(fleet).get(cluster) ?? [];

  const problems: Problem[] = [];
  const crdsFor = namedCrds(project, problems);
  const syncPolicies = new Map<unknown, ReturnType<typeof mapOf>>(
    fleet.delivery.applications.map(({ app, file }) => [app, mapOf(valueAt(file, ["app", "syncPolicy"]))]),
  );
  const earlierOn = stored && earlierObjects(project, stored, files, problems);
  const earlier = earlierOn
    ? await Promise.all(clusters.map((cluster) => earlierOn(cluster, appsOn(cluster))))
    : [];
  const known = new Map<string, Trial>();
  const plans = clusters.map((cluster, index) => {
    const apps = appsOn(cluster);
    const needed = apps.flatMap((app) => app.crds.map(({ definition }) => definition));
    const crds = new Map(
      [...crdsFor(cluster), ...needed].filter(isCrd).map((crd) => [crd.metadata.name, crd]),
    );
    const syncPolicyOf = (app: unknown) => mapOf(syncPolicies.get(app));
    return trialsOf({ apps, crds: [...crds.values()], syncPolicyOf, earlier: earlier[index] ?? [] }, known);
  });
  throwIfErrors(problems);

  const answers = new Map<Trial, Answer>();
  const rounds = roundsOf(plans);
  let serverVersion = catalog().version;
  for (const [index, round] of rounds.entries()) {
    if (index > 0 && [...round.trials].every((trial) => answers.has(trial))) continue;
    progress(`Asking kube-apiserver${rounds.length > 1 ? ` (${index + 1} of ${rounds.length})` : ""}`);
    await withLocalServer(programs, async (server) => {
      serverVersion = server.version;
      await new Judge(server, answers, timeout).run(round);
    });
  }

  const verdicts = verdictsOf(
    plans.flatMap(({ delivered }) => delivered),
    answers,
    serverVersion,
  );
  const warnings = consolidate([...problems, ...versionWarnings(clusters, serverVersion)]);
  return { ...verdicts, warnings, clusters: clusters.length, sent: answers.size, serverVersion };
}

function versionWarnings(clusters: readonly Cluster[], serverVersion: string): Problem[] {
  const byVersion = groupBy(clusters, ({ settings }) => settings.kubernetes?.version ?? catalog().version);
  return [...byVersion]
    .filter(([version]) => minorOf(version) !== minorOf(serverVersion))
    .map(([version, same]) => ({
      severity: "warning",
      at: same[0] && positionOf(same[0].layers, ["kubernetes", "version"]),
      message: `kubernetes.version is ${version}, but the verdict is that of kube-apiserver ${serverVersion}`,
      remedy: `Put kube-apiserver 1.${minorOf(version)} on the PATH or in KUBEBUILDER_ASSETS. For several versions, run once for each, with --only.`,
      clusters: same.map(({ id }) => id),
    }));
}
