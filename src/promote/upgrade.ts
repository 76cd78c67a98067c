// Moves an app's chart, or the dependencies of its chart, to another version.
import { posix } from "node:path";
import semver from "semver";
import { attempt, InputError, UsageError } from "../base/errors.js";
import type { Files } from "../base/files.js";
import { own, valueAt } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import type { FileEdits, Project } from "../base/project.js";
import { EXACT_VERSION } from "../base/semver.js";
import { count, listSome } from "../base/text.js";
import { compileChanged } from "../compile/changed.js";
import { isSelected } from "../config/placement.js";
import { diffOutputs, type Diff } from "../diff/diff.js";
import { sortWarnings } from "../diff/findings.js";
import { dataIn, scalarText } from "../helm/chart.js";
import { accessRemedy, type RemoteChart } from "../helm/fetch.js";
import { withVersions } from "../helm/set-versions.js";
import { versionFinder } from "../helm/versions.js";
import type { Cluster } from "../model/cluster.js";
import type { Fleet } from "../model/fleet.js";
import { regionIdOf } from "../model/layout.js";
import { covers, named, type Selection } from "../model/selection.js";
import { readFolder } from "../stored/folder.js";
import { openHistoryIfPossible } from "../stored/git.js";
import { findChartUses, lazyFetcher, type ChartUse } from "./chart-uses.js";
import { withDrafts, type DraftOptions, type EditResult } from "./drafts.js";
import { reasonFor } from "./outdated.js";
import { placeValue } from "./place-value.js";
import { readClusters } from "./rollout.js";
import { valueChanges } from "./value-changes.js";

export interface UpgradeOptions extends DraftOptions {
  /** @default - the newest of the same major version */
  readonly version?: string;
  /** Takes the newest version of all. */
  readonly major?: boolean;
  /** The alias or name of one dependency. @default - every one that comes from a repository */
  readonly dependency?: string;
  readonly only?: readonly Selection[];
}

interface Move {
  readonly use: ChartUse;
  readonly from: string;
  readonly to: string;
}

/** Writes the edited files, the locks and dist/. All that can refuse it runs before any file changes. */
export async function upgradeApp(
  project: Project,
  app: string,
  options: UpgradeOptions = {},
): Promise<EditResult> {
  const { only, progress } = options;
  const clusters = readClusters(project, only);
  const uses = await findChartUses(project, clusters, lazyFetcher(project));
  progress?.("Looking for versions");
  const { plan, hints } = await planMoves(chooseUses(app, clusters, uses, options), options);
  const moves = plan.filter(({ from, to }) => from !== to);
  if (moves.length === 0) {
    const versions = [...new Set(plan.map(({ use, to }) => `${use.name} ${to}`))];
    const notices = [`${app} has ${listSome(versions)} already. Nothing was changed.`, ...hints];
    return { diff: await diffOutputs(new Map(), new Map()), warnings: [], notices };
  }

  const drafts = await draftsFor(project, clusters, uses, plan, only);
  const { diff, warnings } = await withDrafts(project, drafts, options, async (after) => {
    const regions = moves.map(({ use }) => regionIdOf(use.placement.cluster.id));
    const fleet = await after.load(regions);
    refuseUnmoved(fleet, moves);
    progress?.("Comparing");
    const found = await compareWithEarlier(project, { files: after.files, fleet, regions }, moves);
    const { brought, earlier, others } = await sortWarnings(after.project, after, found, (file) =>
      project.has(file) ? project.text(file) : undefined,
    );
    const findings = { brought, earlier: earlier.length };
    return { diff: { ...found, findings }, warnings: [...others, ...(await after.write())] };
  });
  const steps = groupBy(moves, ({ use, from, to }) => `${use.dependency?.key ?? use.name} ${from} to ${to}`);
  const notices = [
    ...[...steps].map(([step, same]) => `Moved ${app} from ${step} on ${count(same.length, "cluster")}.`),
    `Changed ${listSome([...drafts.keys()])}. Review and commit that, fleetc.lock and dist/.`,
    ...hints,
  ];
  return { diff, warnings, notices };
}

function chooseUses(
  app: string,
  clusters: readonly Cluster[],
  uses: readonly ChartUse[],
  options: UpgradeOptions,
) {
  const { only, version, dependency } = options;
  const names = new Set(clusters.flatMap(({ settings }) => Object.keys(settings.apps ?? {})));
  named(names, app, "app");
  const all = uses.filter(({ placement }) => placement.name === app);
  if (all.length === 0)
    throw new UsageError(`${app} uses no chart from a repository or registry, on any cluster`);
  const inScope = all.filter(({ placement }) => covers(only, placement.cluster.id.split("/")));
  if (inScope.length === 0)
    throw new UsageError(`no cluster of --only runs ${app} with a chart from a repository`);

  const keyOf = (use: ChartUse) => use.dependency?.key ?? use.name;
  const keys = [...new Set(inScope.map(keyOf))];
  const byKey = inScope.filter((use) => keyOf(use) === dependency);
  const chosen =
    dependency === undefined
      ? inScope
      : byKey.length > 0
        ? byKey
        : inScope.filter(({ name }) => name === dependency);
  if (chosen.length === 0) named(keys, dependency ?? "", `dependency of ${app}`);
  if (version !== undefined && new Set(chosen.map(({ name }) => name)).size > 1)
    throw new UsageError(
      `${app} has several charts: ${listSome(keys, 10)}. Name the one for ${version} with --dependency`,
    );
  return chosen;
}

async function planMoves(uses: readonly ChartUse[], { version, major }: UpgradeOptions) {
  if (version !== undefined && !EXACT_VERSION.test(version))
    throw new UsageError(`"${version}" is not an exact version, such as 1.4.2`);
  const findNewer = versionFinder();
  const hints = new Set<string>();
  async function targetFor(inUse: RemoteChart, { at }: ChartUse): Promise<string> {
    const { chart, repoURL } = inUse;
    const { sameMajor, newest, deprecated } = await findNewer(inUse).catch((thrown: unknown) => {
      throw InputError.of(
        at,
        `cannot list the versions of ${chart} in ${repoURL}: ${reasonFor(thrown)}`,
        accessRemedy(repoURL),
      );
    });
    if (deprecated) hints.add(`${chart} is deprecated.`);
    if (!major && newest !== sameMajor)
      hints.add(`${chart} ${newest} is a new major version. --major takes it.`);
    return major ? newest : sameMajor;
  }
  const plan = uses.map(async (use): Promise<Move> => {
    const inUse = await use.resolve();
    return { use, from: inUse.version, to: version ?? (await targetFor(inUse, use)) };
  });
  return { plan: await Promise.all(plan), hints };
}

/** A version changes in a Chart.yaml if every app and cluster that gets it from there moves to one version. */
async function draftsFor(
  project: Project,
  clusters: readonly Cluster[],
  uses: readonly ChartUse[],
  plan: readonly Move[],
  only?: readonly Selection[],
): Promise<FileEdits> {
  const moves = new Map(plan.map((move) => [move.use, move]));
  const fromChartFile = uses.filter(({ dependency }) => dependency && dependency.setting === undefined);
  const lineOf = ({ at, dependency }: ChartUse) => `${project.realPath(at.file)} ${dependency?.key ?? ""}`;
  const inChartFile = [...groupBy(fromChartFile, lineOf).values()].flatMap((readers) => {
    const targets = new Set(readers.map((use) => moves.get(use)?.to));
    return targets.size === 1 ? readers.flatMap((use) => moves.get(use) ?? []) : [];
  });
  const isMoving = ({ from, to }: Move) => from !== to;
  const settled = new Set(inChartFile);
  return new Map([
    ...editConfig(
      project,
      clusters,
      plan.filter((move) => !settled.has(move)),
      only,
    ),
    ...(await editCharts(project, inChartFile.filter(isMoving))),
  ]);
}

async function editCharts(project: Project, moves: readonly Move[]): Promise<FileEdits> {
  const drafts = new Map<string, Buffer | undefined>();
  const fetcherAt = lazyFetcher(project);
  for (const [folder, same] of groupBy(moves, ({ use }) => use.dependency?.folder ?? "")) {
    const wanted = same.map(({ use: { at, dependency }, to }) => ({
      key: dependency?.key ?? "",
      version: to,
      at,
    }));
    const typed = same[0]?.use.dependency?.typed;
    if (typed) {
      const { editVersions } = await import("../sources/typed-dependencies.js");
      const versions = new Map(wanted.map(({ key, version }) => [key, version]));
      for (const [file, content] of await editVersions(typed, versions)) drafts.set(file, content);
      continue;
    }
    for (const { at } of wanted.slice(0, 1)) {
      const before = project.tree(folder);
      const after = await withVersions(before, wanted, { folder, at }, await fetcherAt(at), {
        inPlace: true,
      });
      for (const file of new Set([...before.keys(), ...after.keys()]))
        if (before.get(file) !== after.get(file)) drafts.set(posix.join(folder, file), after.get(file));
    }
  }
  return drafts;
}

function editConfig(
  project: Project,
  clusters: readonly Cluster[],
  plan: readonly Move[],
  only?: readonly Selection[],
): FileEdits {
  let drafts = new Map<string, Buffer>();
  const pathFor = ({ placement: { name }, dependency }: ChartUse) => [
    "apps",
    name,
    "chart",
    ...(dependency ? ["dependencies", dependency.setting ?? dependency.key] : ["version"]),
  ];
  for (const same of groupBy(plan, ({ use, to }) => JSON.stringify([pathFor(use), to])).values()) {
    const moving = same.filter(({ from, to }) => from !== to);
    const [first] = moving;
    if (first === undefined) continue;
    const nested = moving.find(
      ({ use: { dependency } }) => dependency && (dependency.isNested || dependency.typed),
    )?.use;
    if (nested) {
      const message = `${nested.name} cannot be upgraded for these clusters alone: other apps or clusters get it from this line`;
      throw InputError.of(
        nested.at,
        message,
        "chart.dependencies reaches only the dependencies in a chart's own Chart.yaml. Edit this line, and run `fleetc synth`.",
      );
    }
    const {
      name,
      settings: { chart },
    } = first.use.placement;
    const ending = new Set(same.map(({ use }) => use.placement.cluster));
    const isUnaffected = (cluster: Cluster) => {
      const listed = own(cluster.settings.apps, name);
      const isIdle =
        listed !== undefined && (!isSelected(listed, cluster.settings) || listed.decommission === true);
      return ending.has(cluster) || (isIdle && helmKeyOf(listed.chart) === helmKeyOf(chart));
    };
    const change = {
      path: pathFor(first.use),
      value: first.to,
      moving: moving.map(({ use }) => use.placement.cluster),
      within: only,
      isUnaffected,
    };
    drafts = placeValue(project, clusters, change, drafts);
  }
  return drafts;
}

const helmKeyOf = (chart: string | { helm?: string } | undefined) =>
  typeof chart === "object" ? chart.helm : undefined;

const idOf = ({ name, cluster }: { name: string; cluster: Cluster }) => `${cluster.id} ${name}`;

/** Helm prefers an archive in charts/ to a file:// folder, so an edit to that folder may reach nothing. */
function refuseUnmoved({ apps }: Fleet, moves: readonly Move[]): void {
  const sources = new Map(apps.map((app) => [idOf(app), app.source]));
  for (const { use, to } of moves.filter((move) => move.use.dependency?.isNested)) {
    const files = sources.get(idOf(use.placement))?.chartFiles?.() ?? new Map<string, Buffer>();
    const isWanted = (path: string) => {
      const field = (key: string) => scalarText(valueAt(dataIn(files, path), [key]));
      return field("name") === use.name && semver.satisfies(field("version"), to);
    };
    if ([...files.keys()].some((path) => path.endsWith("/Chart.yaml") && isWanted(path))) continue;
    const message = `${use.placement.name} would not get ${use.name} ${to}: its chart is not built from this line`;
    const remedy = `Remove the packaged copy of ${use.dependency?.folder ?? ""} from its charts/, and set chart.nestedDependencies: true. Nothing was changed.`;
    throw InputError.of(use.at, message, remedy);
  }
}

/** An upgrade may be the remedy for a fleet that does not compile, so dist/ then stands in for the earlier output. */
async function compareWithEarlier(
  project: Project,
  after: { files: Files; fleet: Fleet; regions: readonly string[] },
  moves: readonly Move[],
): Promise<Diff> {
  const before = await compileChanged(project, { output: project.absolute("dist") }).catch(
    (thrown: unknown) => {
      if (thrown instanceof InputError) return undefined;
      throw thrown;
    },
  );
  const files = before?.files ?? attempt([], () => readFolder(project.absolute("dist"), "dist")) ?? new Map();
  const diff = await diffOutputs(files, after.files, {
    project,
    history: await openHistoryIfPossible(project),
  });

  const moved = new Set(moves.map(({ use }) => idOf(use.placement)));
  const earlier = new Map((await before?.load(after.regions))?.apps.map((app) => [idOf(app), app]));
  const notes = after.fleet.apps
    .filter((app) => moved.has(idOf(app)))
    .flatMap((app) => {
      const old = earlier.get(idOf(app));
      const message = "its values and defaults were not compared, since the fleet did not compile before";
      return old
        ? valueChanges(old, app)
        : [{ area: "values", target: app.cluster.id, app: app.name, id: "not-checked", message } as const];
    });
  return { ...diff, warnings: [...diff.warnings, ...notes] };
}
