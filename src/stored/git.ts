import { spawnSync } from "node:child_process";
import { isPinned } from "../argocd/revisions.js";
import { errorCode, InputError, UsageError } from "../base/errors.js";
import type { Files } from "../base/files.js";
import { Project } from "../base/project.js";
import { isForeign, isSharedCrd } from "../model/layout.js";
import { storedContent } from "./folder.js";

const WITHOUT_GIT = "To compare two output folders instead, run `fleetc diff OLD NEW`.";

/** The commits of the repository that a project is in. */
export interface History {
  /** The commit that a ref names, if this clone has it. */
  readonly commit: (ref: string) => string | undefined;
  /** How many commits lead up to `commit`, and not to `other`. */
  count(commit: string, other: string): number;
  /** The latest commit that leads up to both, if this clone has one. */
  mergeBase(commit: string, other: string): string | undefined;
  isShallow(): boolean;
  /** The paths within dist/ that differ between two commits. */
  changedOutput(commit: string, other: string): string[];
  /** Whether the clone has remote branches, and none of them has the commit. */
  isUnpushed(commit: string): boolean;
  isTag(name: string): boolean;
  /** One of the project's text files at a ref, if it had it. */
  file(ref: string, path: string): string | undefined;
  bytes(ref: string, path: string): Buffer | undefined;
  /** The project's dist/ at a commit, as far as `wanted` says. */
  output(commit: string, wanted: (path: string) => boolean): Files;
  /** The files below one of the project's folders at a commit, by their paths within it. */
  tree(commit: string, folder: string, wanted: (path: string) => boolean): [path: string, bytes: Buffer][];
}

export function openHistory(project: Project): History {
  const call = (args: readonly string[], input = "") =>
    spawnSync("git", args, { cwd: project.root, input, maxBuffer: Infinity });
  const git = (args: readonly string[], input = "") => {
    const { status, stdout, stderr, error } = call(args, input);
    if (errorCode(error) === "ENOENT")
      throw InputError.of(undefined, "git is not on PATH", `Install it. ${WITHOUT_GIT}`);
    if (status === 0) return stdout;
    const reason = error?.message ?? stderr.toString().trim();
    throw InputError.of(undefined, "cannot read this project's git repository", `${reason}\n${WITHOUT_GIT}`);
  };
  git(["rev-parse", "--git-dir"]);

  const commit = (ref: string) => {
    // No ref starts with a dash, and git would take one that did for an option.
    if (/^-|^$|\p{Cc}/u.test(ref)) return undefined;
    const { status, stdout } = call(["rev-parse", "--verify", "--quiet", `${ref}^{commit}`]);
    const id = stdout.toString().trim();
    return status === 0 && /^[\da-f]+$/.test(id) ? id : undefined;
  };

  const bytesAt = (ref: string, path: string) => {
    const id = commit(ref);
    const found = id === undefined ? undefined : call(["cat-file", "blob", `${id}:./${path}`]);
    return found?.status === 0 ? found.stdout : undefined;
  };

  const tree: History["tree"] = (id, folder, wanted) => {
    // ls-tree reads and prints paths relative to the project, wherever that is in the repository.
    const blobs = git(["ls-tree", "-r", "-z", id, "--", `${folder}/`])
      .toString()
      .split("\0")
      .flatMap((line) => {
        const [, blob, file = ""] = /^100\d+ blob (\w+)\t(.*)$/s.exec(line) ?? [];
        const path = file.slice(folder.length + 1);
        return blob && wanted(path) ? [{ blob, path }] : [];
      });
    const distinct = [...new Set(blobs.map(({ blob }) => `${blob}\n`))];
    const bytes = splitBatch(git(["cat-file", "--batch", "--buffer"], distinct.join("")));
    return blobs.map(({ blob, path }) => [path, bytes.get(blob) ?? Buffer.of()]);
  };

  return {
    commit,
    tree,
    count: (id, other) => Number(git(["rev-list", "--count", id, `^${other}`, "--"]).toString()),
    mergeBase: (id, other) => call(["merge-base", id, other]).stdout.toString().trim() || undefined,
    isShallow: () => git(["rev-parse", "--is-shallow-repository"]).toString().trim() === "true",
    changedOutput: (id, other) =>
      git(["diff-tree", "-r", "-z", "--name-only", "--no-renames", "--relative", id, other, "--", "dist/"])
        .toString()
        .split("\0")
        .filter(Boolean)
        .map((path) => path.slice("dist/".length)),
    isUnpushed(id) {
      const has = (...flags: string[]) =>
        git(["for-each-ref", "--count=1", ...flags, "refs/remotes"]).length > 0;
      return has() && !has(`--contains=${id}`);
    },
    isTag: (name) => commit(`refs/tags/${name}`) !== undefined,
    bytes: bytesAt,
    file(ref, path) {
      const found = bytesAt(ref, path);
      return found && storedContent(path, found);
    },
    output(id, wanted) {
      const files = tree(id, "dist", (path) => !isForeign(path) && (wanted(path) || isSharedCrd(path)));
      return new Map(files.map(([path, bytes]) => [path, storedContent(path, bytes)]));
    },
  };
}

function splitBatch(batch: Buffer): Map<string, Buffer> {
  const blobs = new Map<string, Buffer>();
  for (let at = 0; at < batch.length;) {
    const start = batch.indexOf("\n", at) + 1;
    const [blob = "", , size] = batch.toString("latin1", at, start - 1).split(" ");
    if (size === undefined)
      throw InputError.of(undefined, `the git object ${blob} is missing`, "Run `git fetch`, or clone again.");
    blobs.set(blob, batch.subarray(start, start + Number(size)));
    at = start + Number(size) + 1;
  }
  return blobs;
}

/** The output at `ref`. A repository with no commit yet has none at HEAD. */
export function outputAt(history: History, ref: string, wanted: (path: string) => boolean): Files {
  const commit = history.commit(ref);
  if (commit !== undefined) return history.output(commit, wanted);
  if (ref === "HEAD") return new Map();
  throw new UsageError(
    `--base "${ref}" names no commit in this repository. Check its spelling, or fetch it if the clone is shallow.`,
  );
}

/** Whether a revision is a pin. Any other is taken for a branch. */
export function holdsStill(revision: string, history: History | undefined): boolean {
  return isPinned(revision) || (history?.isTag(revision) ?? false);
}
