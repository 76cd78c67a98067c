// Compares what each Argo CD runs with what the config expects.
import { argoCdNamespace, crdApplicationName, regionName } from "../argocd/names.js";
import { appRevisionsOf, revisionFor, shortRevision } from "../argocd/revisions.js";
import { InputError } from "../base/errors.js";
import type { JsonMap } from "../base/json.js";
import { byIdentity, groupBy } from "../base/memo.js";
import { error } from "../base/problem.js";
import type { ApplicationReader } from "../api-server/status/applications.js";
import {
  applicationName,
  comparedCommits,
  ownerOfApplication,
  syncedCommits,
  text,
} from "../api-server/status/application.js";
import { judgeApplication, type AppVerdict, type Expectation } from "../api-server/status/judge.js";
import { isLateBound } from "../config/placeholders.js";
import { isSelected } from "../config/placement.js";
import type { Wave } from "../config/rollout.js";
import { textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import { UNSHALLOW, type Rollout } from "./rollout.js";

export interface AppHealth extends AppVerdict {
  readonly app: string;
  readonly application: string;
  /** The commit that the app should be at. */
  readonly expected?: string;
  /** The commit with which Argo CD last compared it. */
  readonly revision?: string;
}

export interface ClusterHealth {
  readonly cluster: string;
  readonly state: "well" | "unwell" | "unknown";
  /** Why no app could be judged. */
  readonly message?: string;
  readonly apps: readonly AppHealth[];
}

export interface Health {
  readonly clusters: readonly ClusterHealth[];
  /** The Applications that belong to no cluster of the fleet. Their state is not judged. */
  readonly unmanaged: readonly { readonly context: string; readonly applications: readonly string[] }[];
}

/** The commit at which an app must be well, where that is not the config's. With no app, it is for the list of apps. */
type Candidate = (cluster: Cluster, app?: string) => string | undefined;

/** What an app must be, beyond synced and healthy at the config's revision. */
export interface Demands extends Pick<Expectation, "maxAge" | "healthyFor"> {
  readonly candidate?: Candidate;
}

/** Asks each Argo CD once, however many clusters it serves. */
export async function checkHealth(
  rollout: Rollout,
  clusters: readonly Cluster[],
  read: ApplicationReader,
  demands: Demands = {},
): Promise<Health> {
  const ids = new Set(rollout.clusters.map(({ id }) => id));
  const roots = new Set(rollout.clusters.map(regionName));
  const served = groupBy(clusters, (one) =>
    JSON.stringify([one.settings.argocd.context, argoCdNamespace(one)]),
  );
  const answers = [...served.values()].map(async (group) => {
    const context = group[0]?.settings.argocd.context;
    const live =
      group[0] && context !== undefined
        ? await read(context, argoCdNamespace(group[0]))
        : "argocd.context is not set";
    if (typeof live === "string") return { judged: group.map((one) => unknown(one, live)), unmanaged: [] };
    const judged = await Promise.all(group.map((one) => judgeCluster(rollout, one, live, demands)));
    // An app's own Application has its CRDs too, and so answers for the one that it may have for them.
    const names = judged.flatMap(({ apps }) => apps.map(({ application }) => application));
    const known = new Set([...names, ...names.map(crdApplicationName)]);
    const applications = live
      .filter((one) => !ids.has(ownerOfApplication(one)?.clusterId ?? ""))
      .map(applicationName)
      .filter((name) => !roots.has(name) && !known.has(name));
    return { judged, unmanaged: applications.length > 0 ? [{ context: context ?? "", applications }] : [] };
  });
  const all = await Promise.all(answers);
  const byId = new Map(all.flatMap(({ judged }) => judged).map((one) => [one.cluster, one]));
  return {
    clusters: clusters.flatMap(({ id }) => byId.get(id) ?? []),
    unmanaged: all.flatMap(({ unmanaged }) => unmanaged),
  };
}

function unknown({ id }: Cluster, message: string): ClusterHealth {
  return { cluster: id, state: "unknown", message, apps: [] };
}

const indexOf = byIdentity((live: readonly JsonMap[]) => ({
  byName: new Map(live.map((one) => [applicationName(one), one])),
  byCluster: groupBy(live, (one) => ownerOfApplication(one)?.clusterId),
}));

async function judgeCluster(
  rollout: Rollout,
  cluster: Cluster,
  live: readonly JsonMap[],
  { candidate = () => undefined, maxAge, healthyFor }: Demands,
): Promise<ClusterHealth> {
  const { byName, byCluster } = indexOf(live);
  const own = byCluster.get(cluster.id) ?? [];
  const apart = appRevisionsOf(cluster).map(([app]) => app);
  // A revision that comes from the cluster's Secret shows in its Applications.
  const reported = own.map(ownerOfApplication).find((owner) => owner && !apart.includes(owner.app))?.revision;
  const configured = (app?: string) => {
    const revision = revisionFor(cluster, app);
    return rollout.standingAt(isLateBound(revision) ? (reported ?? revision) : revision);
  };
  const wanted = async (app?: string) => candidate(cluster, app) ?? (await configured(app)).commit;

  for (const app of [undefined, ...apart]) {
    if ((await wanted(app)) !== undefined) continue;
    const { kind, revision } = await configured(app);
    if (kind === "fromCluster")
      return unknown(cluster, "git.revision comes from its Secret, and it has no Application yet");
    const remedy = rollout.history.isShallow ? `The clone is shallow. ${UNSHALLOW}` : "Fetch it.";
    return unknown(cluster, `this clone lacks ${shortRevision(revision)}. ${remedy}`);
  }
  const commit = (await wanted()) ?? "";
  const files = await rollout.deployments.appsAt(cluster, commit);
  const { settings } = cluster;
  if (
    files.size === 0 &&
    Object.entries(settings.apps ?? {}).some(
      ([app, one]) => isSelected(one, settings) && !apart.includes(app),
    )
  )
    return unknown(
      cluster,
      `${shortRevision(commit)} has no dist/ for it. Commit what \`fleetc synth\` writes.`,
    );

  const names = new Set([...files.keys(), ...apart, ...(rollout.app === undefined ? [] : [rollout.app])]);
  const apps: AppHealth[] = [];
  for (const app of names) {
    const expected = (await wanted(app)) ?? "";
    const file = (await rollout.deployments.appsAt(cluster, expected)).get(app);
    if (file === undefined) continue;
    const application = textOf(file.application) ?? app;
    const found = byName.get(application);
    const goal = {
      cluster,
      app,
      expected,
      configured: (await configured(app)).commit,
      isCandidate: candidate(cluster, app) !== undefined,
    };
    const revisions = found ? comparedCommits(found) : [];
    const ofRevisions = await Promise.all(
      revisions.map((revision) => judgeRevision(rollout, goal, revision)),
    );
    const verdict = judgeApplication(found, {
      clusterId: cluster.id,
      settings: file,
      hasChangedSinceSync: found && (await hasChangedSinceSync(rollout, goal, found)),
      maxAge,
      healthyFor,
      judgeRevision: (revision) => ofRevisions[revisions.indexOf(revision)],
    });
    apps.push({ app, application, ...verdict, expected, revision: revisions.at(-1) });
  }
  const known = new Set(apps.map(({ application }) => application));
  for (const extra of own.filter((one) => !known.has(applicationName(one)))) {
    const [application, message] = [applicationName(extra), `${shortRevision(commit)} does not have it`];
    apps.push({
      app: ownerOfApplication(extra)?.app ?? application,
      application,
      state: "not-in-config",
      message,
    });
  }
  const others = apps.filter(({ state }) => state !== "well");
  const isUnknown = others.every(({ state }) => state === "unknown");
  return {
    cluster: cluster.id,
    state: others.length === 0 ? "well" : isUnknown ? "unknown" : "unwell",
    apps,
  };
}

interface Goal {
  readonly cluster: Cluster;
  readonly app: string;
  readonly expected: string;
  readonly configured: string | undefined;
  readonly isCandidate: boolean;
}

/** Argo CD moves an Application to a commit that changes none of its files, with no sync. So a failed one may be the last word. */
async function hasChangedSinceSync(
  { history, deployments }: Rollout,
  { cluster, app }: Goal,
  application: JsonMap,
) {
  if (!/^(?:Failed|Error)$/.test(text(application, "status", "operationState", "phase"))) return undefined;
  const [synced, compared] = await Promise.all(
    [syncedCommits, comparedCommits].map((commitsOf) => history.commit(commitsOf(application).at(-1) ?? "")),
  );
  if (synced === undefined || compared === undefined) return false;
  return (await deployments.changedApps(cluster, synced, compared)).includes(app);
}

async function judgeRevision(
  rollout: Rollout,
  goal: Goal,
  revision: string,
): Promise<AppVerdict | undefined> {
  const { cluster, app, expected, configured, isCandidate } = goal;
  if (revision === expected) return undefined;
  // For an annotated tag, Argo CD may report the id of the tag itself.
  const commit = /^[\da-f]{40,}$/.test(revision) ? await rollout.history.commit(revision) : undefined;
  if (commit === expected) return undefined;
  const [at, wanted] = [shortRevision(revision), shortRevision(expected)];
  if (commit === undefined)
    return { state: "other-revision", message: `at ${at}, which this clone lacks, and not at ${wanted}` };
  const base = await rollout.history.mergeBase(commit, expected);
  // A branch moves on with each pin that is committed. That is still evidence, as long as the app is the same.
  const mayStandIn = isCandidate && (base === expected || commit === configured);
  if (mayStandIn && !(await rollout.deployments.changedApps(cluster, commit, expected)).includes(app))
    return undefined;
  return { state: base === commit ? "behind" : "other-revision", message: `at ${at}, not ${wanted}` };
}

/** Throws unless every wave before `wave` is well at `commit`. */
export async function refuseUnlessWell(
  rollout: Rollout,
  { wave, moving, commit }: { wave: Wave; moving: readonly Cluster[]; commit: string },
  read: ApplicationReader,
  { maxAge, healthyFor }: Demands,
): Promise<void> {
  const earlier = rollout.waves.slice(0, rollout.waves.indexOf(wave));
  const hasOwnRevision = (cluster: Cluster, app: string) =>
    revisionFor(cluster, app) !== revisionFor(cluster);
  // An app that the promotion does not move needs to be well only at its own revision.
  const candidate: Candidate = (cluster, app) => {
    if (rollout.app !== undefined) return app === rollout.app ? commit : undefined;
    const staysPut =
      app !== undefined && hasOwnRevision(cluster, app) && moving.every((one) => hasOwnRevision(one, app));
    return staysPut ? undefined : commit;
  };
  const waveNames = new Map(earlier.flatMap(({ name, clusters }) => clusters.map(({ id }) => [id, name])));
  const { clusters } = await checkHealth(
    rollout,
    earlier.flatMap((one) => one.clusters),
    read,
    { candidate, maxAge, healthyFor },
  );
  const problems = clusters.flatMap(({ cluster, message, apps }) => {
    const facts = apps
      .filter(({ state }) => state !== "well")
      .map((one) => `${one.app}: ${one.state}: ${one.message ?? ""}`);
    const prefix = `the wave ${waveNames.get(cluster) ?? ""} is not well at ${shortRevision(commit)}`;
    return (message === undefined ? facts : [`its state is unknown: ${message}`]).map((fact) => ({
      ...error(
        undefined,
        `${prefix}: ${fact}`,
        "Nothing was changed. `fleetc status --wait 10m` waits for a rollout.",
      ),
      clusters: [cluster],
    }));
  });
  if (problems.length > 0) throw new InputError(problems);
}
