// Finds the files behind an Application's source: the whole commit that Argo CD read, of this repository or another.
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, posix, relative, sep } from "node:path";
import semver from "semver";
import { InputError } from "../base/errors.js";
import { Folder } from "../base/folder.js";
import { gitFields } from "../base/git.js";
import { entry, once } from "../base/memo.js";
import type { Position, Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { withCheckout, type GitCommit } from "../sources/checkout.js";

/** A repository's files at one revision. */
export interface Tree {
  readonly root: Folder;
  /** Absent for the working tree. */
  readonly commit?: GitCommit;
}

export interface Revision {
  readonly tree: Tree;
  readonly isOwn: boolean;
  /** The commit's id. A repository without commits has none. */
  readonly id?: string;
}

export interface Checkout {
  readonly working: Tree;
  /** The project's folder within the repository. */
  readonly projectPath: string;
  isOwn(url: string): boolean;
  /** `running` is the commit that the Application's status names. */
  open(url: string, revision: string, running: string | undefined, at: Position): Promise<Revision>;
}

const COMMIT = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

/** What fleetc and npm write into a project. No Application reads it. */
const WRITTEN = /^(?:config\/|dist\/|(?:\.dist)?\.fleetc\/|\.cdk8s\/|node_modules\/|fleetc\.lock$)/;

/** One repository has many spellings: https or ssh, with a port or without, with `.git` or without. */
function canonicalUrl(url: string): string {
  return url
    .toLowerCase()
    .replace(/^\w+:\/\//, "")
    .replace(/^[^/@]*@/, "")
    .replace(/^([^/:]*):(?:\d+\/)?/, "$1/")
    .replace(/(?:\.git)?\/*$/, "");
}

/** Argo CD takes such a revision for the newest tag that satisfies it. */
export function isRange(revision: string): boolean {
  return semver.valid(revision) === null && /[*^~<>=|]|\.[xX]$/.test(revision);
}

/** A path from the repository's root, in one spelling. */
export function repositoryPath(written: string, at: Position): string {
  const path = posix.normalize(written.replace(/^\/+/, "")).replace(/\/$/, "");
  if (!/^\.\.(?:\/|$)/.test(path)) return path;
  throw InputError.of(at, `${written} is outside its repository`, "Correct the path.");
}

/** Lends `work` the clone that holds the project. Each other commit is checked out once, and goes when `work` ends. */
export async function withClone<Result>(
  project: string,
  repo: string,
  problems: Problem[],
  work: (checkout: Checkout) => Promise<Result>,
): Promise<Result> {
  let existing = project;
  while (!existsSync(existing)) existing = dirname(existing);
  const root = (await gitFields(existing, ["rev-parse", "--show-toplevel"]))[0]?.trim();
  if (root === undefined)
    throw InputError.of(undefined, `${existing} is not in a git checkout`, `Run this in a clone of ${repo}.`);
  mkdirSync(project, { recursive: true });
  const projectPath = relative(root, realpathSync(project)).replaceAll(sep, "/");
  const working = { root: new Folder(root) };
  const isOwn = (url: string) => canonicalUrl(url) === canonicalUrl(repo);
  const git = async (...args: string[]) => (await gitFields(root, args)).filter(Boolean);

  const untracked = once(async () => {
    const paths = await git("ls-files", "-z", "--others", "--directory", "--no-empty-directory");
    const inProject = (path: string) =>
      posix.relative(`/${projectPath}`, `/${path}`) + path.replace(/.*[^/]/, "");
    return paths.filter((path) => path !== `${projectPath}/` && !WRITTEN.test(inProject(path)));
  });

  let finish = () => {};
  const finished = new Promise<void>((resolve) => (finish = resolve));
  const lent: Promise<unknown>[] = [];
  async function treeAt(url: string, revision: string, at: Position): Promise<Tree> {
    if (
      isOwn(url) &&
      (await untracked()).length + (await git("diff", "--name-only", revision, "--")).length === 0
    )
      return working;
    const commit = { url: isOwn(url) ? repo : url, revision };
    const from = { ...commit, path: ".", ...(isOwn(url) && { via: root }) };
    return new Promise((resolve, reject) => {
      const hold = (folder: string) => {
        resolve({ root: new Folder(folder), commit });
        return finished;
      };
      lent.push(withCheckout(new Project(project), from, at, hold).catch(reject));
    });
  }

  async function commitInClone(revision: string): Promise<string | undefined> {
    const tags = isRange(revision) ? (await git("tag", "--list")).join("").split("\n") : [];
    // Argo CD reads the server's branch, which a local one may lag.
    const names = [
      newestTag(tags, revision),
      ...(revision === "HEAD" ? [] : [`refs/remotes/origin/${revision}`]),
    ];
    for (const name of [...names.flatMap((one) => one ?? []), revision]) {
      const [found] = await git("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
      if (found) return found.trim();
    }
    return undefined;
  }

  async function commitOnServer(url: string, revision: string): Promise<string | undefined> {
    if (COMMIT.test(revision)) return revision;
    const lines = (await git("ls-remote", "--", url)).join("").split("\n");
    const refs = new Map(lines.map((line) => [line.replace(/.*\t/, ""), line.replace(/\t.*/, "")]));
    const tags = [...refs.keys()].flatMap((ref) => /^refs\/tags\/([^^]*)$/.exec(ref)?.[1] ?? []);
    const name = newestTag(tags, revision) ?? `refs/tags/${revision}`;
    const candidates = [`${name}^{}`, name, `refs/heads/${revision}`, `${revision}^{}`, revision];
    return candidates.map((ref) => refs.get(ref)).find(Boolean);
  }

  const [commits, trees] = [new Map<string, Promise<string | undefined>>(), new Map<string, Promise<Tree>>()];
  async function open(url: string, revision: string, running: string | undefined, at: Position) {
    const wanted = running !== undefined && COMMIT.test(running) ? running : revision;
    const find = () => (isOwn(url) ? commitInClone(wanted) : commitOnServer(url, wanted));
    const id =
      /^-/.test(wanted) || /^-/.test(url) ? undefined : await entry(commits, `${url} ${wanted}`, find);
    // Without a status, nothing says that the server's HEAD is not the checkout.
    if (isOwn(url) && wanted === "HEAD") return { tree: working, isOwn: true, id };
    if (id !== undefined) {
      const tree = await entry(trees, `${canonicalUrl(url)} ${id}`, () => treeAt(url, id, at));
      return { tree, isOwn: isOwn(url), id };
    }
    if (!isOwn(url)) {
      const remedy = "Check that `git ls-remote` reaches it, and has that name.";
      throw InputError.of(at, `${url} does not say which commit ${revision} is`, remedy);
    }
    if (COMMIT.test(wanted) || isRange(wanted))
      throw InputError.of(
        at,
        `this clone lacks ${wanted}, which it runs`,
        "Run `git fetch --tags`, and try again.",
      );
    const message = `this clone lacks ${revision}, so its files as they are now stand for that revision`;
    problems.push({ severity: "warning", message, remedy: "If they differ, fetch it and import again." });
    return { tree: working, isOwn: true };
  }

  try {
    return await work({ working, projectPath, isOwn, open });
  } finally {
    finish();
    await Promise.all(lent);
  }
}

function newestTag(tags: readonly string[], revision: string): string | undefined {
  const newest = isRange(revision) ? semver.maxSatisfying(tags, revision.replaceAll(",", " ")) : null;
  return newest === null ? undefined : `refs/tags/${newest}`;
}
