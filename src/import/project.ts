// What an import writes into the project, and what it reads there first.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { InputError, throwIfErrors, UsageError } from "../base/errors.js";
import { listFiles } from "../base/files.js";
import { once } from "../base/memo.js";
import type { Position, Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { validate } from "../base/schema/validate.js";
import { listSome } from "../base/text.js";
import type { Transaction } from "../base/transaction.js";
import { resolveFleet } from "../compile/resolve.js";
import { openLock } from "../config/lock.js";
import { isLateBound } from "../config/placeholders.js";
import { coreSettingsSchema } from "../config/settings.js";
import { findHelm } from "../helm/program.js";
import type { Cluster } from "../model/cluster.js";
import { fetcherOf } from "../sources/open.js";
import { withClone } from "./checkout.js";
import type { Tools } from "./sources.js";

export function configFiles(project: string): string[] {
  return listFiles(join(project, "config"))
    .filter((path) => /\.ya?ml$/i.test(path))
    .map((path) => `config/${path}`);
}

/** The clusters of config/, by id. Throws if it has errors. */
export async function configuredClusters(project: string): Promise<Map<string, Cluster>> {
  const problems: Problem[] = [];
  const { clusters } = await resolveFleet(project, { wanted: () => false }, problems);
  throwIfErrors(problems);
  return new Map(clusters.map((cluster) => [cluster.id, cluster]));
}

/** `--repo`, or else the one that config/ names. */
export function repositoryUrl(flag: string | undefined, configured?: ReadonlyMap<string, Cluster>): string {
  const named = [...(configured?.values() ?? [])].map(({ settings }) => settings.git.repo);
  const repo = flag ?? named.find((url) => !isLateBound(url));
  if (repo === undefined) throw new UsageError("--repo is required, since no config/ names the repository");
  const schema = coreSettingsSchema().properties?.git?.properties?.repo ?? {};
  if (validate(schema, repo).length > 0 || /^https?:\/\/[^/]*@/.test(repo))
    throw new UsageError("--repo must be an https, ssh or file URL, with no credentials in it");
  return repo;
}

/** Lends `work` what reading sources takes. Its result gains the version of Helm, if a source needed that. */
export function withTools<Result extends object>(
  project: string,
  repo: string,
  problems: Problem[],
  work: (tools: Tools) => Promise<Result>,
): Promise<Result & { helm?: string }> {
  return withClone(project, repo, problems, async (checkout) => {
    const door = new Project(project);
    const [find, lock] = [once(() => findHelm(door)), openLock(door)];
    let helm: string | undefined;
    const fetcher = async (at: Position) => {
      const found = fetcherOf(await find(), lock, "of this Application", at);
      helm = found.helm.version.trim();
      return found;
    };
    return { ...(await work({ checkout, fetcher })), helm };
  });
}

export function refuseOverwriting(project: string, paths: readonly string[]): void {
  const taken = paths.filter((path) => existsSync(join(project, path)));
  if (taken.length === 0) return;
  const remedy =
    "Nothing was written. Add Applications to it with --app NAME, or import into a new folder with -C FOLDER.";
  throw InputError.of(undefined, `${project} already has ${listSome(taken)}`, remedy);
}

/**
 * An import tries several drafts, on disk, where Kustomize can read them. Each replaces the last, and starts from the
 * files as they were before the first.
 */
export class Drafts {
  private readonly originals = new Map<string, Buffer | undefined>();
  private current: ReadonlyMap<string, Buffer> = new Map();

  constructor(
    private readonly project: string,
    private readonly transaction: Transaction,
  ) {}

  /** Undefined for a file that the project did not have. */
  original(path: string): Buffer | undefined {
    const file = join(this.project, path);
    if (!this.originals.has(path))
      this.originals.set(path, existsSync(file) ? readFileSync(file) : undefined);
    return this.originals.get(path);
  }

  /** The files that differ from their originals. */
  get written(): string[] {
    return [...this.current]
      .flatMap(([path, bytes]) => (this.original(path)?.equals(bytes) ? [] : [path]))
      .sort();
  }

  /** Returns whether this changed anything. */
  write(files: ReadonlyMap<string, Buffer>): boolean {
    const changed = [...files].filter(
      ([path, bytes]) => !(this.current.get(path) ?? this.original(path))?.equals(bytes),
    );
    const dropped = [...this.current.keys()].filter((path) => !files.has(path));
    for (const path of dropped) this.transaction.write(path, this.original(path));
    for (const [path, bytes] of changed) this.transaction.write(path, bytes);
    this.current = files;
    return changed.length + dropped.length > 0;
  }
}
