import { join } from "node:path";
import { isPinned } from "../argocd/revisions.js";
import { blobIdOf } from "../base/digest.js";
import { errorCode, InputError, UsageError } from "../base/errors.js";
import { someFiles, withFiles, type Files } from "../base/files.js";
import { runGit } from "../base/git.js";
import { byIdentity, entry } from "../base/memo.js";
import type { ProgramResult } from "../base/programs.js";
import type { Project } from "../base/project.js";
import { isForeign, isSharedCrd } from "../model/layout.js";
import { storedContent } from "./folder.js";

const WITHOUT_GIT = "To compare two output folders instead, run `fleetc diff OLD NEW`.";

/** The commits of the repository that a project is in. */
export interface History {
  /** The commit that a ref names, if this clone has it. */
  readonly commit: (ref: string) => Promise<string | undefined>;
  /** How many commits lead up to `commit`, and not to `other`. */
  count(commit: string, other: string): Promise<number>;
  /** The latest commit that leads up to both, if this clone has one. */
  mergeBase(commit: string, other: string): Promise<string | undefined>;
  readonly isShallow: boolean;
  /** The paths within dist/ that differ between two commits. */
  changedOutput(commit: string, other: string): Promise<string[]>;
  /** The wanted paths within dist/ that a commit or `files` lacks, or has with other bytes. No stored file is read. */
  differingOutput(commit: string, files: Files, wanted: (path: string) => boolean): Promise<string[]>;
  /** The files outside dist/ that differ from a commit's, by their paths from the project. */
  changedSources(commit: string): Promise<string[]>;
  /** Whether the working dist/ is that of a commit. */
  isOutputAsAt(commit: string): Promise<boolean>;
  /** The latest commits up to `commit` that changed dist/, along first parents. */
  outputCommits(commit: string, most: number): Promise<string[]>;
  /** The first commit after `commit`, on any branch, that changed dist/. */
  nextOutputCommit(commit: string): Promise<string | undefined>;
  /** Writes all the files of a commit into an empty folder, and resolves to the project's place among them. */
  checkOut(commit: string, folder: string): Promise<string>;
  /** Whether the clone has remote branches, and none of them has the commit. */
  isUnpushed(commit: string): Promise<boolean>;
  /** One of the project's text files at a ref, if it had it. */
  file(ref: string, path: string): Promise<string | undefined>;
  bytes(ref: string, path: string): Promise<Buffer | undefined>;
  /** The project's dist/ at a commit, as far as `wanted` says. A file that `known` has too is taken from there. */
  output(commit: string, wanted: (path: string) => boolean, known?: Files): Promise<Files>;
  /** The files below one of the project's folders at a commit, by their paths within it. */
  tree(
    commit: string,
    folder: string,
    wanted: (path: string) => boolean,
  ): Promise<[path: string, bytes: Buffer][]>;
}

/** Undefined where there is no git, or no repository. */
export function openHistoryIfPossible(project: Project): Promise<History | undefined> {
  return openHistory(project).catch((thrown: unknown) => {
    if (thrown instanceof InputError) return undefined;
    throw thrown;
  });
}

/** A run asks git each question once. */
export const openHistory = byIdentity(readHistory);

async function readHistory({ root }: Project): Promise<History> {
  // Many clusters ask the same short questions.
  const answers = new Map<string, Promise<ProgramResult>>();
  const ask = (...args: string[]) => entry(answers, args.join("\0"), () => runIn(root, args));
  const text = async (...args: string[]) => outputOf(await ask(...args)).toString();

  const parseRef = (ref: string) =>
    ask("rev-parse", "--is-shallow-repository", "--verify", "--quiet", `${ref}^{commit}`);
  const head = await parseRef("HEAD");
  // The code 1 only says that there is no commit yet.
  const isShallow = (head.code === 1 ? head.stdout : outputOf(head)).toString().startsWith("true");

  async function commit(ref: string): Promise<string | undefined> {
    // No ref starts with a dash, and git would take one that did for an option.
    if (/^-|^$|\p{Cc}/u.test(ref)) return undefined;
    const { code, stdout } = await parseRef(ref);
    const id = stdout
      .toString()
      .trim()
      .replace(/^\w+\n/, "");
    return code === 0 && /^[\da-f]+$/.test(id) ? id : undefined;
  }

  async function bytes(ref: string, path: string): Promise<Buffer | undefined> {
    const id = await commit(ref);
    const found = id === undefined ? undefined : await ask("cat-file", "blob", `${id}:./${path}`);
    return found?.code === 0 ? found.stdout : undefined;
  }

  /** Of those that `rev-list` gives, the ones that change dist/. */
  const commits = async (...args: string[]) =>
    (await text("rev-list", ...args, "--", "dist/")).split("\n").filter(Boolean);

  const listings = new Map<string, Promise<{ blob: string; path: string }[]>>();
  async function list(id: string, folder: string) {
    // ls-tree reads and prints paths relative to the project, wherever that is in the repository.
    const listing = outputOf(await runIn(root, ["ls-tree", "-r", "-z", id, "--", `${folder}/`])).toString();
    return [...listing.matchAll(/(?<=^|\0)100\d+ blob (\w+)\t([^\0]*)/g)].map(([, blob = "", file = ""]) => {
      return { blob, path: file.slice(folder.length + 1) };
    });
  }
  async function blobsIn(id: string, folder: string, wanted: (path: string) => boolean) {
    return (await entry(listings, `${id} ${folder}`, () => list(id, folder))).filter(({ path }) =>
      wanted(path),
    );
  }

  async function readBlobs(blobs: readonly { blob: string; path: string }[]): Promise<[string, Buffer][]> {
    if (blobs.length === 0) return [];
    const distinct = [...new Set(blobs.map(({ blob }) => `${blob}\n`))];
    const batch = await runIn(root, ["cat-file", "--batch", "--buffer"], distinct.join(""));
    const contents = splitBatch(outputOf(batch));
    return blobs.map(({ blob, path }) => [path, contents.get(blob) ?? Buffer.of()]);
  }

  return {
    commit,
    bytes,
    tree: async (id, folder, wanted) => readBlobs(await blobsIn(id, folder, wanted)),
    isShallow,
    count: async (id, other) => Number(await text("rev-list", "--count", id, `^${other}`, "--")),
    mergeBase: async (id, other) =>
      (await ask("merge-base", id, other)).stdout.toString().trim() || undefined,
    async changedOutput(id, other) {
      const flags = ["-r", "-z", "--name-only", "--no-renames", "--relative"];
      const names = await text("diff-tree", ...flags, id, other, "--", "dist/");
      return names
        .split("\0")
        .filter(Boolean)
        .map((path) => path.slice("dist/".length));
    },
    async differingOutput(id, files, wanted) {
      const stored = new Map((await blobsIn(id, "dist", () => true)).map(({ path, blob }) => [path, blob]));
      const gone = [...stored.keys()].filter((path) => !files.has(path) && !isForeign(path));
      const changed = [...files.keys()].filter((path) => !hasBlob(files, path, stored.get(path)));
      return [...gone, ...changed].filter(wanted);
    },
    async changedSources(id) {
      const names = await text("diff", "-z", "--name-only", "--relative", id, "--", ".", ":(exclude)dist");
      return names.split("\0").filter(Boolean);
    },
    async isOutputAsAt(id) {
      const [{ code }, untracked] = await Promise.all([
        ask("diff", "--quiet", id, "--", "dist/"),
        text("ls-files", "--others", "--exclude-standard", "--", "dist/"),
      ]);
      return code === 0 && untracked === "";
    },
    outputCommits: (id, most) => commits("--first-parent", `--max-count=${most}`, id),
    async nextOutputCommit(id) {
      return (await commits("--reverse", "--ancestry-path", "--branches", "--remotes", "HEAD", `^${id}`))[0];
    },
    async checkOut(id, folder) {
      const [top = "", prefix = ""] = (await text("rev-parse", "--show-toplevel", "--show-prefix")).split(
        "\n",
      );
      const options = { cwd: top, env: { ...process.env, GIT_INDEX_FILE: join(folder, "index") } };
      outputOf(await runGit(["read-tree", id], options));
      outputOf(await runGit(["checkout-index", "--all", `--prefix=${join(folder, "tree")}/`], options));
      return join(folder, "tree", prefix);
    },
    async isUnpushed(id) {
      const remoteBranch = (...flags: string[]) =>
        text("for-each-ref", "--count=1", ...flags, "refs/remotes");
      return (await remoteBranch()) !== "" && (await remoteBranch(`--contains=${id}`)) === "";
    },
    async file(ref, path) {
      const found = await bytes(ref, path);
      return found && storedContent(path, found);
    },
    async output(id, wanted, known = new Map<string, string>()) {
      const blobs = await blobsIn(
        id,
        "dist",
        (path) => (wanted(path) || isSharedCrd(path)) && !isForeign(path),
      );
      const same = new Set(blobs.flatMap(({ path, blob }) => (hasBlob(known, path, blob) ? path : [])));
      const others = await readBlobs(blobs.filter(({ path }) => !same.has(path)));
      const read = new Map(others.map(([path, content]) => [path, storedContent(path, content)]));
      return same.size === 0
        ? read
        : withFiles(
            someFiles(known, (path) => same.has(path)),
            read,
          );
    },
  };
}

function hasBlob(files: Files, path: string, blob: string | undefined): boolean {
  if (blob === undefined || !files.has(path)) return false;
  if (blob.length > 40) return blobIdOf(files.get(path) ?? "", "sha256") === blob;
  return (files.blobId?.(path) ?? blobIdOf(files.get(path) ?? "")) === blob;
}

function runIn(cwd: string, args: readonly string[], input?: string): Promise<ProgramResult> {
  return runGit(args, { cwd, input }).catch((thrown: unknown) => {
    if (errorCode(thrown) !== "ENOENT") throw thrown;
    throw InputError.of(undefined, "git is not on PATH", `Install it. ${WITHOUT_GIT}`);
  });
}

function outputOf({ code, stdout, stderr }: ProgramResult): Buffer {
  if (code === 0) return stdout;
  throw InputError.of(
    undefined,
    "cannot read this project's git repository",
    `${stderr.trim()}\n${WITHOUT_GIT}`,
  );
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

/** The output at `ref`. */
export async function outputAt(
  history: History,
  ref: string,
  wanted: (path: string) => boolean,
  known?: Files,
): Promise<Files> {
  const commit = await baseCommit(history, ref);
  return commit === undefined ? new Map() : history.output(commit, wanted, known);
}

/** Has git list the dist/ of a ref, so that what compares with it later need not wait. */
export async function listOutputAt(project: Project, ref: string): Promise<void> {
  const history = await openHistory(project);
  const commit = await history.commit(ref);
  if (commit !== undefined) await history.tree(commit, "dist", () => false);
}

/** The commit that `--base` names. A repository with no commit yet has none at HEAD. */
export async function baseCommit(history: History, ref: string): Promise<string | undefined> {
  const commit = await history.commit(ref);
  if (commit !== undefined || ref === "HEAD") return commit;
  throw new UsageError(
    `--base "${ref}" names no commit in this repository. Check its spelling, or fetch it if the clone is shallow.`,
  );
}

/** Those of some revisions that are pins: commits and tags. Any other is taken for a branch. */
export async function pinsAmong(
  revisions: Iterable<string>,
  history: History | undefined,
): Promise<Set<string>> {
  const pins = new Set<string>();
  for (const revision of new Set(revisions)) {
    if (isPinned(revision) || (await history?.commit(`refs/tags/${revision}`)) !== undefined)
      pins.add(revision);
  }
  return pins;
}
