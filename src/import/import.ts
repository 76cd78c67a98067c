import { existsSync } from "node:fs";
import { join } from "node:path";
import { planDelivery } from "../argocd/plan.js";
import { isPinned } from "../argocd/revisions.js";
import { InputError, UsageError } from "../base/errors.js";
import { listFiles, writeFiles } from "../base/files.js";
import type { JsonMap } from "../base/json.js";
import { once } from "../base/memo.js";
import { consolidate, type Position, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { validate } from "../base/schema/validate.js";
import { listSome } from "../base/text.js";
import { renderFleet, resolveFleet } from "../compile/compile.js";
import { LOCK_FILE, openLock } from "../config/lock.js";
import { coreSettingsSchema } from "../config/settings.js";
import { findHelm } from "../helm/program.js";
import { NeedsHelmDelivery } from "../helm/repeatable.js";
import { textOf } from "../kubernetes/fields.js";
import { fetcherOf } from "../sources/open.js";
import { advice, credentialWarnings } from "./advice.js";
import { importCluster, mostCommon, sourcesOf, type ImportedCluster } from "./applications.js";
import { openCheckout, type Checkout } from "./checkout.js";
import { readExport } from "./export.js";
import { findLayers } from "./layers.js";
import { prove } from "./prove.js";
import { settingsOf } from "./settings.js";
import { printConfig } from "./write.js";

export interface ImportOptions {
  readonly project: string;
  /** The export, and its name in messages. */
  readonly folder: string;
  readonly label: string;
  readonly repo: string;
  readonly progress?: (stage: string) => void;
}

/** Throws before it writes anything. What goes wrong later is among the problems. */
export async function importFleet({ project, folder, label, repo, progress }: ImportOptions) {
  const repoSchema = coreSettingsSchema().properties?.git?.properties?.repo ?? {};
  if (validate(repoSchema, repo).length > 0 || /^https?:\/\/[^/]*@/.test(repo))
    throw new UsageError("--repo must be an https, ssh or file URL, with no credentials in it");
  const exported = readExport(folder, label);
  refuseOverwriting(project, [
    ...listFiles(join(project, "config"))
      .filter((path) => /\.ya?ml$/i.test(path))
      .map((path) => `config/${path}`),
    LOCK_FILE,
  ]);

  progress?.("Rendering the Applications");
  const problems: Problem[] = [];
  const checkout = await openCheckout(project, repo, problems);
  const door = new Project(project);
  const [helm, lock] = [once(() => findHelm(door)), openLock(door)];
  const fetcher = async (at: Position) => fetcherOf(await helm(), lock, "of this Application", at);
  const clusters = await Promise.all(
    exported.map((cluster) => importCluster(cluster, { checkout, fetcher }, problems)),
  );
  if (clusters.every(({ applications }) => applications.length === 0)) throw new InputError(problems);
  const sources = clusters.flatMap(({ applications }) => applications.flatMap((one) => one.sources));
  const overlays = new Map(sources.flatMap(({ files = [] }) => [...files]));
  refuseOverwriting(project, [...overlays.keys()]);

  const git = gitSettings(repo, checkout, clusters);
  const write = (needsHelm: ReadonlySet<string>) => {
    const settings = clusters.map((cluster) => settingsOf(cluster, needsHelm));
    const layers = findLayers(settings, git);
    const config = [...layers].map(([path, data]) => [path, printConfig(data)] as const);
    const files = new Map([...config, ...overlays].map(([path, text]) => [path, Buffer.from(text)]));
    writeFiles(project, files);
    return { settings, paths: [...files.keys()].sort() };
  };

  progress?.("Choosing each app's delivery");
  write(new Set());
  const { settings, paths } = write(await appsThatNeedHelm(project));

  progress?.("Comparing");
  const fleet = await renderFleet(project, {}, problems);
  planDelivery(fleet, problems);
  const proof = await prove(settings, fleet.apps, problems);
  fleet.lock.save(true);
  const written = [...paths, ...(fleet.lock.added().length > 0 ? [LOCK_FILE] : [])];
  const warnings = [...advice(settings), ...credentialWarnings(project, paths)];
  return { written, proof, problems: consolidate([...problems, ...warnings]).map(fleet.hideCredentials) };
}

/** Only rendering shows which charts cannot be rendered ahead. Each app is `<cluster id>/<name>`. */
async function appsThatNeedHelm(project: string): Promise<Set<string>> {
  const { apps } = await resolveFleet(project, {}, []);
  const attempts = apps.map(async (app) => {
    try {
      await app.source.render(app);
      return [];
    } catch (thrown) {
      const needsHelm = thrown instanceof InputError && thrown.cause instanceof NeedsHelmDelivery;
      return needsHelm ? [`${app.cluster.id}/${app.name}`] : [];
    }
  });
  return new Set((await Promise.all(attempts)).flat());
}

function refuseOverwriting(project: string, paths: readonly string[]): void {
  const taken = paths.filter((path) => existsSync(join(project, path)));
  if (taken.length === 0) return;
  const remedy = "Nothing was written. Import into a new folder of this repository, with -C FOLDER.";
  throw InputError.of(undefined, `${project} already has ${listSome(taken)}`, remedy);
}

/** A commit or a tag from before the import has no dist/, so only a branch carries over. */
function gitSettings(repo: string, checkout: Checkout, clusters: readonly ImportedCluster[]): JsonMap {
  const revisions = clusters
    .flatMap(({ applications }) => applications.flatMap(({ spec }) => sourcesOf(spec)))
    .filter(({ repoURL }) => checkout.isOwn(textOf(repoURL) ?? ""))
    .map(({ targetRevision }) => textOf(targetRevision) || "HEAD");
  const revision = mostCommon(revisions.filter((name) => !isPinned(name))) ?? "HEAD";
  return {
    repo,
    ...(revision !== "HEAD" && { revision, bootstrapRevision: revision }),
    ...(checkout.projectPath && { path: checkout.projectPath }),
  };
}
