// The questions that a run can ask of the world. Each can be asked again later, to see whether its answer has changed.
import { readdirSync, realpathSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { blobIdOfFile, digestOf, digestOfBytes, digestOfFiles } from "./digest.js";
import { errorCode, errorMessage } from "./errors.js";
import { readAtMost, readFiles, readIfPossible, realPathOf, walkFiles, type FolderEntry } from "./files.js";
import { runGit } from "./git.js";
import { HELMIGNORE, helmIgnores } from "./helmignore.js";
import { forShortGoRun, runProgram, type ProgramResult } from "./programs.js";
import { compareText } from "./text.js";

export interface Question<Answer> {
  readonly name: string;
  /** Paths are relative to `root`. An error of the system counts as an answer too. */
  readonly ask: (root: string, ...parameters: string[]) => Answer;
  /** A short text that differs for each answer. */
  readonly summarize: (answer: Awaited<Answer>) => string;
}

export type FileKind = "file" | "folder" | "other" | "absent";

function kindAt(path: string): FileKind {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats === undefined) return "absent";
    return stats.isFile() ? "file" : stats.isDirectory() ? "folder" : "other";
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return "absent";
  }
}

export const KIND: Question<FileKind> = {
  name: "kind",
  ask: (root, path) => kindAt(resolve(root, path)),
  summarize: String,
};

export const NAMES: Question<string[]> = {
  name: "names",
  ask: (root, path) => readdirSync(resolve(root, path)).sort(compareText),
  summarize: (names) => digestOf(names.join("/")),
};

/** A second parameter is the most bytes to read. */
export const BYTES: Question<Buffer> = {
  name: "bytes",
  ask: (root, path, most?: string) =>
    readAtMost(resolve(root, path), most === undefined ? undefined : Number(most)),
  summarize: digestOfBytes,
};

export const REAL_PATH: Question<string> = {
  name: "real path",
  ask: (root, path) => relative(realpathSync.native(root), realpathSync.native(resolve(root, path))),
  summarize: String,
};

/** Makes a test of what a tree leaves out: some paths, and fleetc's outputs, caches and workspaces wherever they are. */
function leftOut(root: string, skipped: readonly string[]): (entry: FolderEntry) => boolean {
  const left = skipped.map((one) => realPathOf(resolve(root, one)));
  return ({ path, isFolder }) =>
    left.includes(path) ||
    /\/\.(?:[^/]+\.)?fleetc$/.test(path) ||
    (isFolder && kindAt(`${path}/.fleetc`) === "file");
}

/** A chart's files, without what its .helmignore hides. The further parameters are paths to leave out. */
export const TREE: Question<ReadonlyMap<string, Buffer>> = {
  name: "tree",
  ask(root, path, ...skipped) {
    const isLeftOut = leftOut(root, skipped);
    const isHidden = helmIgnores(readIfPossible(resolve(root, path, HELMIGNORE)) ?? "");
    return readFiles(
      resolve(root, path),
      (entry) => isHidden(entry.name, entry.isFolder) || isLeftOut(entry),
    );
  },
  summarize: digestOfFiles,
};

/** One digest of every file below a folder, none of which is kept in memory. The parameters are as for `TREE`. */
export const TREE_DIGEST: Question<string> = {
  name: "tree digest",
  ask(root, path, ...skipped) {
    const files = [...walkFiles(resolve(root, path), leftOut(root, skipped))];
    return digestOf(JSON.stringify(files.map(([name, real]) => [name, real && blobIdOfFile(real)])));
  },
  summarize: String,
};

/** Only a digest is recorded, since a variable may hold a secret. */
export const VARIABLE: Question<string | undefined> = {
  name: "variable",
  ask: (_, name) => process.env[name],
  summarize: (value) => (value === undefined ? "unset" : digestOf(value)),
};

/** What depends on the date is cached while this stays the same. */
export const thisHour = () => Math.floor(Date.now() / 3_600_000);

export const HOUR: Question<number> = { name: "hour", ask: thisHour, summarize: String };

/** The questions whose first parameter is a path. */
export const FILE_QUESTIONS = [KIND, NAMES, BYTES, REAL_PATH, TREE, TREE_DIGEST];

/** A question's name, its parameters, and the summary of its answer. */
export type Read = readonly [question: string, parameters: readonly string[], answer: string];

export const summarizeError = (thrown: unknown) => `error ${errorCode(thrown) ?? errorMessage(thrown)}`;

/** A question that runs a program in the project's folder. */
function programQuestion(
  name: string,
  run: (root: string, ...parameters: string[]) => Promise<ProgramResult>,
) {
  return {
    name,
    ask: run,
    summarize: ({ code, stdout }: ProgramResult) => `${code ?? ""} ${digestOf(stdout)}`,
  };
}

/** The Helm that fleetc runs. A relative path starts from the current folder. */
export const helmProgram = () => process.env.FLEETC_HELM || "helm";

export const HELM_VERSION = programQuestion("helm version", () =>
  runProgram(helmProgram(), ["version", "--template={{.Version}}"], {
    task: "helm version",
    env: forShortGoRun(),
  }),
);

/** The names and URLs that `helm repo add` has stored, without their logins. */
export const HELM_REPOSITORIES = programQuestion("helm repositories", () =>
  runProgram(helmProgram(), ["repo", "list", "--output=json"], { task: "helm repo list" }),
);

export const KUSTOMIZE_VERSION = programQuestion("kustomize version", () =>
  runProgram("kustomize", ["version"], { task: "kustomize version", env: forShortGoRun() }),
);

/** The line ends that git holds for the files in a folder. */
export const GIT_LINE_ENDS = programQuestion("git line ends", (root, path) =>
  runGit(["ls-files", "--eol", "-z"], { cwd: resolve(root, path) }),
);

/** The files at or below some paths that git ignores. */
export const GIT_IGNORED = programQuestion("git ignored", (root, ...paths) =>
  runGit(
    ["--literal-pathspecs", "ls-files", "--others", "--ignored", "--exclude-standard", "-z", "--", ...paths],
    {
      cwd: root,
      task: "git ls-files",
    },
  ),
);

/** Any question, for a list of them. */
export type SomeQuestion = Omit<Question<unknown>, "summarize"> & {
  readonly summarize: (answer: never) => string;
};

const byName = (questions: readonly SomeQuestion[]) => new Map(questions.map((one) => [one.name, one]));

/** The questions that are answered at once. */
export const QUICK_QUESTIONS = byName([...FILE_QUESTIONS, VARIABLE, HOUR]);

export const PROGRAM_QUESTIONS = byName([
  HELM_VERSION,
  HELM_REPOSITORIES,
  KUSTOMIZE_VERSION,
  GIT_LINE_ENDS,
  GIT_IGNORED,
]);
