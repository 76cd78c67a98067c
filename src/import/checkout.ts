// Finds the files behind an Application's source: in this checkout, or at a commit of any repository.
import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { dirname, posix, relative, sep } from "node:path";
import { InputError } from "../base/errors.js";
import { gitFields } from "../base/git.js";
import { entry } from "../base/memo.js";
import type { Position, Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { withCheckout } from "../sources/checkout.js";
import type { GitFolder } from "../sources/git.js";

/** A file or folder of a repository. */
export interface RepositoryPath {
  /** From the repository's root. */
  readonly path: string;
  /** Absent when it is in this checkout. */
  readonly commit?: GitFolder;
}

export interface Checkout {
  readonly root: string;
  readonly project: string;
  /** The project's folder within the repository. */
  readonly projectPath: string;
  isOwn(url: string): boolean;
  /** `running` is the commit that Argo CD last saw at that revision. */
  place(url: string, revision: string, path: string, at: Position, running?: string): Promise<RepositoryPath>;
  /** Lends `work` the root of a folder that holds a place. */
  open<Result>(
    place: RepositoryPath,
    at: Position,
    work: (root: string) => Result | Promise<Result>,
  ): Promise<Result>;
}

export const COMMIT = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;

/** One repository has many spellings: https or ssh, with a port or without, with `.git` or without. */
function repositoryOf(url: string): string {
  return url
    .toLowerCase()
    .replace(/^\w+:\/\//, "")
    .replace(/^[^/@]*@/, "")
    .replace(/^([^/:]*):(?:\d+\/)?/, "$1/")
    .replace(/(?:\.git)?\/*$/, "");
}

export async function openCheckout(project: string, repo: string, problems: Problem[]): Promise<Checkout> {
  let existing = project;
  while (!existsSync(existing)) existing = dirname(existing);
  const line = async (...args: string[]) => (await gitFields(existing, args))[0]?.trim();
  const root = await line("rev-parse", "--show-toplevel");
  if (root === undefined) {
    throw InputError.of(undefined, `${existing} is not in a git checkout`, `Run this in a clone of ${repo}.`);
  }
  mkdirSync(project, { recursive: true });
  const isOwn = (url: string) => repositoryOf(url) === repositoryOf(repo);
  const answers = new Map<string, Promise<string | undefined>>();

  async function commitOf(url: string, revision: string): Promise<string | undefined> {
    if (/^-/.test(revision) || /^-/.test(url)) return undefined;
    if (isOwn(url)) {
      const verify = (name: string) => line("rev-parse", "--verify", "--quiet", `${name}^{commit}`);
      return (await verify(revision)) ?? (await verify(`origin/${revision}`));
    }
    if (COMMIT.test(revision)) return revision;
    // The last line is the commit behind a tag.
    return (
      (await line("ls-remote", "--", url, revision, `${revision}^{}`))?.split("\n").at(-1)?.split("\t")[0] ||
      undefined
    );
  }

  return {
    root,
    project,
    projectPath: relative(root, realpathSync(project)).replaceAll(sep, "/"),
    isOwn,
    async place(url, revision, written, at, running) {
      const path = posix.normalize(written.replace(/^\/+/, "")).replace(/\/$/, "");
      if (/^\.\.(?:\/|$)/.test(path))
        throw InputError.of(at, `${written} is outside its repository`, "Correct the path.");
      if (isOwn(url) && revision === "HEAD") return { path };
      const known = !isOwn(url) && COMMIT.test(running ?? "") ? running : undefined;
      const commit = known ?? (await entry(answers, `${url} ${revision}`, () => commitOf(url, revision)));
      if (!isOwn(url)) {
        if (commit) return { path, commit: { url, revision: commit, path } };
        throw InputError.of(
          at,
          `${url} does not say which commit ${revision} is`,
          "Check that `git ls-remote` reaches it, and has that name.",
        );
      }
      if (commit === undefined) {
        const message = `this clone lacks ${revision}, so its files as they are now stand for that revision`;
        problems.push({ severity: "warning", message, remedy: "If they differ, fetch it and import again." });
        return { path };
      }
      // What a cluster holds back stays held back.
      const changed = await entry(answers, `${commit} ${path}`, () =>
        line("diff", "--name-only", commit, "--", `${root}/${path}`),
      );
      return changed ? { path, commit: { url: repo, revision: commit, path, via: root } } : { path };
    },
    open: async ({ commit }, at, work) =>
      commit ? withCheckout(new Project(project), commit, at, async (folder) => work(folder)) : work(root),
  };
}
