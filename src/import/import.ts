// From an export to config/: a new one, or some more apps in one that exists.
import { applicationName } from "../argocd/names.js";
import { isPinned } from "../argocd/revisions.js";
import { InputError, UsageError } from "../base/errors.js";
import type { JsonMap } from "../base/json.js";
import { consolidate, hasErrors, type Problem } from "../base/problem.js";
import { suggest } from "../base/text.js";
import type { Transaction } from "../base/transaction.js";
import { mostCommon } from "../base/votes.js";
import { withTransaction } from "../compile/publish/publish.js";
import { LOCK_FILE } from "../config/lock.js";
import { placementsOf } from "../config/placement.js";
import { textOf } from "../kubernetes/fields.js";
import type { Cluster } from "../model/cluster.js";
import { advice, copiedFiles, credentialWarnings, inheritedApps } from "./advice.js";
import { importCluster, type ImportedCluster } from "./applications.js";
import { isRange, type Checkout } from "./checkout.js";
import { Search } from "./choices.js";
import { readExport, type ExportedApplication, type ExportedCluster } from "./export.js";
import { findAdditions, findLayers } from "./layers.js";
import {
  configFiles,
  configuredClusters,
  Drafts,
  refuseOverwriting,
  repositoryUrl,
  withTools,
} from "./project.js";
import { checkSecret, prove, type Proof } from "./prove.js";
import { remainderName, withoutRoots } from "./roots.js";
import { entriesOf, settingsOf, type ClusterSettings, type Configured } from "./settings.js";
import { sourcesOf } from "./sources.js";
import { compileTrial, runRules } from "./trial.js";
import { printConfig, withAdditions } from "./write.js";

export interface ImportOptions {
  readonly project: string;
  /** The export, and its name in messages. */
  readonly folder: string;
  readonly label: string;
  /** @default - `git.repo` of the config that exists */
  readonly repo?: string;
  /** Only the Applications of these names. @default - all */
  readonly apps?: readonly string[];
  readonly inlineValues?: boolean;
  readonly progress?: (stage: string) => void;
}

export interface ImportResult {
  readonly written: readonly string[];
  readonly proof: Proof;
  /** The version of the Helm that rendered, if a chart needed one. */
  readonly helm?: string;
  /** YAML that excuses what the rules refuse in the team's own objects. */
  readonly suppressions?: string;
  readonly problems: readonly Problem[];
}

/** If this throws or is interrupted, nothing is written. What the proof finds is among the problems. */
export function importFleet(options: ImportOptions): Promise<ImportResult> {
  return withTransaction(options.project, (transaction) => importWith(transaction, options));
}

async function importWith(transaction: Transaction, options: ImportOptions): Promise<ImportResult> {
  const { project, apps, progress } = options;
  const isAdding = apps !== undefined && configFiles(project).length > 0;
  const configured = isAdding ? await configuredClusters(project) : undefined;
  const repo = repositoryUrl(options.repo, configured);
  const exported = readExport(options.folder, options.label);
  if (!isAdding) refuseOverwriting(project, [...configFiles(project), LOCK_FILE]);
  const wantedIn = selector(exported, apps);

  const problems: Problem[] = [];
  return withTools(project, repo, problems, async (tools) => {
    progress?.("Reading the Applications' sources");
    const refuse = ({ name }: ExportedApplication, problem: Problem) =>
      problems.push({ ...problem, message: `the Application ${name} is not imported: ${problem.message}` });
    const all = await Promise.all(
      exported.map(async (cluster) => {
        const wanted = wantedIn(cluster).filter((one) => isNew(one, configured?.get(cluster.id), problems));
        return withoutRoots(
          await importCluster(cluster, wanted, tools, problems, refuse),
          exported,
          problems,
        );
      }),
    );
    if (all.every(({ applications }) => applications.length === 0)) {
      const nothing = InputError.of(
        undefined,
        "no Application is left to import",
        "To prove config/ as it is, use --check.",
      );
      throw new InputError([...consolidate(problems), ...(hasErrors(problems) ? [] : nothing.problems)]);
    }
    const clusters = isAdding ? all.filter(({ applications }) => applications.length > 0) : all;
    return writeAndProve(
      clusters,
      gitSettings(repo, tools.checkout, clusters),
      configured,
      { ...options, transaction },
      problems,
    );
  });
}

/** Writes drafts of the config, each closer to the Applications, until one proves right or none is left to try. */
async function writeAndProve(
  clusters: readonly ImportedCluster[],
  git: JsonMap,
  configured: Configured,
  {
    project,
    apps,
    inlineValues = false,
    progress,
    transaction,
  }: ImportOptions & { transaction: Transaction },
  problems: readonly Problem[],
): Promise<ImportResult> {
  const entries = new Map(clusters.map((cluster) => [cluster, entriesOf(cluster, clusters, configured)]));
  const [search, drafts] = [new Search(inlineValues, apps === undefined), new Drafts(project, transaction)];
  async function attempt() {
    const trial = await compileTrial(project, { progress });
    const pairs = clusters.flatMap((cluster) =>
      cluster.applications.map((witness) => ({
        cluster,
        witness,
        successor: trial.application(cluster.id, witness.successor),
      })),
    );
    progress?.("Comparing");
    const proof = await prove(pairs, trial.problems);
    const failing = new Set([...proof.failed].map(({ witness }) => witness));
    return {
      trial,
      proof,
      failed: [...entries.values()].flat().filter(({ application }) => failing.has(application)),
    };
  }

  let last: Awaited<ReturnType<typeof attempt>> | undefined;
  let unread: number;
  do {
    const settings = settingsOf(entries, search, configured);
    const others = [...settings.files].map(([path, text]) => [path, Buffer.from(text)] as const);
    const clashing = others.filter(([path, bytes]) => drafts.original(path)?.equals(bytes) === false);
    refuseOverwriting(
      project,
      clashing.map(([path]) => path),
    );
    const config = configured
      ? extendedConfig(settings.members, configured, drafts)
      : newConfig(settings.members, git);
    if (drafts.write(new Map([...config, ...others])) || last === undefined) last = await attempt();
    unread = settings.unread;
  } while (search.advance(last.failed, last.trial.needsHelm));

  progress?.("Checking");
  const { trial, proof } = last;
  const { lock, hideCredentials, clusters: compiled } = trial.fleet;
  const rules = await runRules(trial);
  const isLocked = lock.added().length > 0;
  for (const [path, content] of lock.edits(configured === undefined)) transaction.write(path, content);
  const found = [
    ...problems,
    ...trial.problems,
    ...rules.problems,
    ...clusters.flatMap((one) =>
      compiled.filter(({ id }) => id === one.id).flatMap((cluster) => checkSecret(one, cluster, "warning")),
    ),
    ...advice(clusters, compiled, unread),
    ...(configured
      ? inheritedApps(
          entries,
          compiled.filter(({ id }) => !configured.has(id)),
        )
      : []),
    ...copiedFiles(
      inlineValues ? [] : [...entries.values()].flat().filter((one) => search.formOf(one).inline),
    ),
    ...credentialWarnings(project, drafts.written),
  ];
  return {
    written: [...drafts.written, ...(isLocked ? [LOCK_FILE] : [])],
    proof,
    suppressions: rules.suppressions,
    problems: consolidate(found).map(hideCredentials),
  };
}

function newConfig(members: readonly ClusterSettings[], git: JsonMap): [string, Buffer][] {
  return [...findLayers(members, git)].map(([path, data]) => [path, Buffer.from(printConfig(data))]);
}

function extendedConfig(
  members: readonly ClusterSettings[],
  configured: NonNullable<Configured>,
  drafts: Drafts,
): [string, Buffer][] {
  const untouched = [...configured.values()]
    .filter(({ id }) => !members.some(({ cluster }) => cluster.id === id))
    .map(({ id, environment, region, name }) => ({
      cluster: { id, environment, region, name },
      apps: new Set<string>(),
      leaves: [],
    }));
  const added = members.filter(({ cluster }) => !configured.has(cluster.id));
  return [...findAdditions([...members, ...untouched], added)].map(([usual, data]) => {
    const path = [usual.replace(/yaml$/, "yml")].find((other) => drafts.original(other)) ?? usual;
    const original = drafts.original(path);
    return [path, original ? withAdditions(path, original, data) : Buffer.from(printConfig(data))];
  });
}

/** Makes the filter for `--app`. */
export function selector(exported: readonly ExportedCluster[], apps: readonly string[] | undefined) {
  const names = [...new Set(exported.flatMap(({ applications }) => applications.map(({ name }) => name)))];
  const unknown = apps?.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`the export has no Application ${unknown}. ${suggest(unknown, names)}`);
  return ({ applications }: ExportedCluster) =>
    applications.filter(({ name }) => apps?.includes(name) ?? true);
}

/** The names of the Applications that config/ gives a cluster. */
export function configuredNames(cluster: Cluster | undefined): string[] {
  const placements = cluster ? placementsOf(cluster) : [];
  return placements.filter(({ selected, settings }) => selected && !settings.partOf).map(applicationName);
}

function isNew({ name }: ExportedApplication, cluster: Cluster | undefined, problems: Problem[]): boolean {
  if (
    cluster === undefined ||
    ![name, remainderName(name)].some((one) => configuredNames(cluster).includes(one))
  )
    return true;
  const message = `config/ has the Application ${name} already, and keeps it as it is`;
  problems.push({
    severity: "warning",
    message,
    remedy: "To prove it, use --check.",
    clusters: [cluster.id],
  });
  return false;
}

/** A commit or a tag from before the import has no dist/, so only a branch carries over. */
function gitSettings(repo: string, checkout: Checkout, clusters: readonly ImportedCluster[]): JsonMap {
  const revisions = clusters
    .flatMap(({ applications }) => applications.flatMap(({ spec }) => sourcesOf(spec)))
    .filter(({ repoURL }) => checkout.isOwn(textOf(repoURL) ?? ""))
    .map(({ targetRevision }) => textOf(targetRevision) || "HEAD");
  const revision = mostCommon(revisions.filter((name) => !isPinned(name) && !isRange(name))) ?? "HEAD";
  return {
    repo,
    ...(revision !== "HEAD" && { revision, bootstrapRevision: revision }),
    ...(checkout.projectPath && { path: checkout.projectPath }),
  };
}
