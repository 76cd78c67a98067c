// Where a fleet's waves are, and which of them a revision goes to next.
import { allRevisions, revisionFor, shortRevision } from "../argocd/revisions.js";
import { InputError, throwIfErrors, UsageError } from "../base/errors.js";
import { own } from "../base/json.js";
import { error, startOf, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { listSome, suggest } from "../base/text.js";
import { resolveRegion } from "../config/cluster.js";
import { credentialFilter } from "../config/credentials.js";
import { loadConfig } from "../config/load.js";
import { isLateBound } from "../config/placeholders.js";
import { isSelected } from "../config/placement.js";
import { wavesOf, type Wave } from "../config/rollout.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";
import { named, parseSelection, type Selection } from "../model/selection.js";
import { openHistory, pinsAmong, type History } from "../stored/git.js";
import { openDeployments, type Deployments } from "./deployments.js";

export interface Rollout {
  readonly project: Project;
  readonly history: History;
  readonly deployments: Deployments;
  /** Set when only one app is promoted. */
  readonly app?: string;
  readonly clusters: readonly Cluster[];
  /** With `app`, each wave has only the clusters that run that app. */
  readonly waves: readonly Wave[];
  readonly unassigned: readonly Cluster[];
  readonly standingOf: (cluster: Cluster) => Standing;
  readonly standingAt: (revision: string) => Promise<Standing>;
  readonly branchAt: (branch: string) => Promise<string | undefined>;
}

/** What a cluster deploys now. */
export interface Standing {
  readonly revision: string;
  readonly kind: "pin" | "branch" | "fromCluster";
  /** Absent when this clone cannot tell. */
  readonly commit?: string;
}

/** Every cluster of the config, with its layers merged. No chart is opened. */
export function readClusters(project: Project, only?: readonly Selection[]): Cluster[] {
  const problems: Problem[] = [];
  const regions = loadConfig(project, {}, problems);
  const clusters = regions.flatMap((region) => resolveRegion(region, problems));
  throwIfErrors(problems.map(credentialFilter(regions)));
  for (const selection of only ?? []) {
    const depth = selection.filter(Boolean).length;
    const parts = new Set(clusters.map(({ id }) => id.split("/", depth).join("/")));
    named(parts, spelt(selection), "part of the fleet");
  }
  return clusters;
}

/** The rollout of a fleet that has waves to promote. */
export async function openRollout(project: Project, app?: string): Promise<Rollout> {
  const rollout = await rolloutOf(project, readClusters(project), app);
  if (rollout.waves.length > 0) return rollout;
  const environments = [...new Set(rollout.clusters.map(({ environment }) => environment))].join(", ");
  const remedy = `List them in order, as in rollout: {waves: [${environments}]}.`;
  throw InputError.of(startOf("config/defaults.yaml"), "rollout.waves has no wave to promote", remedy);
}

export async function rolloutOf(
  project: Project,
  clusters: readonly Cluster[],
  app?: string,
): Promise<Rollout> {
  const slips: Problem[] = [];
  const waves = wavesOf(clusters, slips);
  // The clusters that a misspelt selector means would go with a later wave.
  throwIfErrors(slips.map((slip) => ({ ...slip, severity: "error" })));

  const running = app === undefined ? clusters : clustersRunning(app, clusters);
  const history = await openHistory(project);
  // The local or the remote branch may be ahead, since local commits are about to be pushed.
  // A name that this clone lacks is taken for the current branch.
  async function branchAt(branch: string): Promise<string | undefined> {
    const here = await history.commit(branch);
    const pushed = await history.commit(`refs/remotes/origin/${branch.replace(/^refs\/heads\//, "")}`);
    if (here === undefined || pushed === undefined) return here ?? pushed ?? history.commit("HEAD");
    return (await history.count(pushed, here)) === 0 ? pushed : here;
  }
  async function standingAt(revision: string): Promise<Standing> {
    if (isLateBound(revision)) return { revision, kind: "fromCluster" };
    if ((await pinsAmong([revision], history)).has(revision))
      return { revision, kind: "pin", commit: await history.commit(revision) };
    return { revision, kind: "branch", commit: await branchAt(revision) };
  }
  const standings = new Map<string, Standing>();
  for (const revision of new Set(clusters.flatMap(allRevisions)))
    standings.set(revision, await standingAt(revision));
  const [runs, assigned] = [new Set(running), new Set(waves.flatMap((wave) => wave.clusters))];
  return {
    ...{ project, history, app, clusters, branchAt, standingAt },
    deployments: openDeployments(history),
    waves: waves.map((wave) => ({ ...wave, clusters: wave.clusters.filter((one) => runs.has(one)) })),
    unassigned: running.filter((cluster) => !assigned.has(cluster)),
    standingOf(cluster) {
      const revision = revisionFor(cluster, app);
      const standing = isLateBound(cluster.settings.git.repo) ? undefined : standings.get(revision);
      return standing ?? { revision, kind: "fromCluster" };
    },
  };
}

function clustersRunning(app: string, clusters: readonly Cluster[]): Cluster[] {
  const names = new Set(clusters.flatMap(({ settings }) => Object.keys(settings.apps ?? {})));
  named(names, app, "app");
  return clusters.filter(({ settings }) => {
    const entry = own(settings.apps, app);
    if (entry?.partOf !== undefined)
      throw new UsageError(
        `${app} is part of ${entry.partOf}, whose Application deploys it. Use --app ${entry.partOf}`,
      );
    return entry !== undefined && isSelected(entry, settings);
  });
}

export const UNSHALLOW = "Run `git fetch --unshallow`, or give actions/checkout `fetch-depth: 0`.";

export interface WaveChoice {
  readonly wave?: string;
  readonly force?: boolean;
}

/** Where a cluster is, seen from a commit. */
interface Distance {
  /** A cluster is `aside` if each of the two has commits that the other lacks. */
  readonly relation: "behind" | "aside" | "at" | "past";
  /** Whether this clone has a commit that leads up to both. */
  readonly isRelated: boolean;
  /** Whether the cluster would deploy at the commit what it deploys now. */
  readonly isSame: boolean;
  /** Whether it would lose a change. */
  readonly goesBack: boolean;
}

const UNKNOWN: Distance = { relation: "aside", isRelated: false, isSame: false, goesBack: true };

async function measureDistance(rollout: Rollout, cluster: Cluster, commit: string): Promise<Distance> {
  const { standingOf, history, deployments, app } = rollout;
  const { commit: from } = standingOf(cluster);
  if (from === undefined) return UNKNOWN;
  const isSameAt = async (other: string) => {
    const changed = await deployments.changedApps(cluster, from, other);
    return app === undefined
      ? changed.every((name) => revisionFor(cluster, name) !== revisionFor(cluster))
      : !changed.includes(app);
  };
  const lacks = (await history.count(commit, from)) > 0;
  const loses = (await history.count(from, commit)) > 0;
  const base = await history.mergeBase(from, commit);
  const isSame = await isSameAt(commit);
  return {
    relation: lacks ? (loses ? "aside" : "behind") : loses ? "past" : "at",
    isRelated: base !== undefined,
    isSame,
    goesBack: loses && !isSame && !(base !== undefined && (await isSameAt(base))),
  };
}

/** The wave to pin to a commit, and those of its clusters that move. Undefined when there is nothing to do. */
export async function chooseWave(rollout: Rollout, commit: string, { wave: selector, force }: WaveChoice) {
  const { waves, standingOf, history, app } = rollout;
  const distances = new Map<Cluster, Distance>();
  for (const cluster of waves.flatMap(({ clusters }) => clusters))
    distances.set(cluster, await measureDistance(rollout, cluster, commit));
  const distance = (cluster: Cluster) => distances.get(cluster) ?? UNKNOWN;

  const lacksIt = (cluster: Cluster) => ["behind", "aside"].includes(distance(cluster).relation);
  const isPinnedPast = (cluster: Cluster) =>
    distance(cluster).relation === "past" && standingOf(cluster).kind === "pin";
  const goesBack = (cluster: Cluster) => distance(cluster).goesBack;
  // A revision that comes from a cluster's Secret is unknown, so that cluster holds up no other wave.
  const isWaiting = (cluster: Cluster) =>
    lacksIt(cluster) && standingOf(cluster).kind !== "fromCluster" && !distance(cluster).isSame;
  const refuseIfShallow = (cluster: Cluster) => {
    if (distance(cluster).isRelated || !history.isShallow) return;
    const { revision } = standingOf(cluster);
    const fact = `this clone is shallow, so ${shortRevision(commit)} cannot be compared with ${shortRevision(revision)}, where ${cluster.id} is`;
    throw InputError.of(pinLine(cluster, app), fact, UNSHALLOW);
  };

  const wave =
    selector === undefined
      ? (waves.find(({ clusters }) => clusters.some(lacksIt)) ??
        waves.find(({ clusters }) =>
          clusters.some((one) => isPinnedPast(one) && (force === true || goesBack(one))),
        ))
      : waveNamed(selector, rollout);
  if (wave === undefined) return undefined;
  refuseFromCluster(wave, rollout);

  // A canary that follows its branch goes on doing so, unless that is all that the wave has.
  const lacking = wave.clusters.filter(lacksIt);
  const moving = wave.clusters.every((cluster) => standingOf(cluster).kind === "branch")
    ? wave.clusters
    : [...lacking, ...(force || lacking.length === 0 ? wave.clusters.filter(isPinnedPast) : [])];
  if (moving.length === 0) return undefined;
  if (force) return { wave, moving };

  const to = shortRevision(commit);
  const back = moving.find(goesBack);
  if (back) {
    refuseIfShallow(back);
    const { revision, commit: from } = standingOf(back);
    const [fact, remedy] =
      from === undefined
        ? [
            `this clone lacks ${shortRevision(revision)}, where ${back.id} is`,
            "Fetch it. To move the pin unchecked",
          ]
        : [
            `${back.id} would go backwards: it is at ${shortRevision(revision)}, which has commits that ${to} lacks`,
            "If that is meant",
          ];
    throw InputError.of(
      pinLine(back, rollout.app),
      fact,
      `${remedy}, add --wave ${spelt(wave.selections[0])} --force.`,
    );
  }
  const skipped = waves.slice(0, waves.indexOf(wave)).find(({ clusters }) => clusters.some(isWaiting));
  if (skipped) {
    skipped.clusters.filter(isWaiting).forEach(refuseIfShallow);
    const fact = `that would skip the wave ${skipped.name}, which does not have ${to} yet`;
    throw InputError.of(undefined, fact, "Promote that wave first, or add --force.");
  }
  return { wave, moving };
}

const spelt = (selection: readonly (string | undefined)[] = []) => selection.filter(Boolean).join("/");

function waveNamed(selector: string, { waves, app }: Rollout): Wave {
  const wanted = spelt(parseSelection(selector));
  const wave = waves.find(({ selections }) => selections.map(spelt).includes(wanted));
  const selectors = waves.flatMap(({ selections }) => selections.map(spelt));
  if (wave === undefined)
    throw new UsageError(`"${selector}" is not in rollout.waves. ${suggest(wanted, selectors)}`);
  if (wave.clusters.length === 0)
    throw new UsageError(`no cluster of the wave ${wave.name} runs ${app ?? ""}`);
  return wave;
}

function pinLine({ layers, at }: Cluster, app: string | undefined) {
  const own = app === undefined ? undefined : positionOf(layers, ["apps", app, "revision"]);
  return own ?? positionOf(layers, ["git", "revision"]) ?? at;
}

function refuseFromCluster({ name, clusters }: Wave, { standingOf }: Rollout): void {
  const late = clusters.filter((cluster) => standingOf(cluster).kind === "fromCluster");
  const [first] = late;
  if (first === undefined) return;
  const key = isLateBound(first.settings.git.repo) ? "repo" : "revision";
  const message = `the wave ${name} cannot be promoted: git.${key} comes from the Secret of ${listSome(late.map(({ id }) => id))}`;
  const remedy = "Change the annotation there, and leave such clusters out of rollout.waves.";
  throw new InputError([error(positionOf(first.layers, ["git", key]), message, remedy)]);
}
