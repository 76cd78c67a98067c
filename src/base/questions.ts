// The questions that a run can ask of the world. Each can be asked again later, to see whether its answer has changed.
import { readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { digestOf, digestOfBytes, digestOfFiles } from "./digest.js";
import { errorCode, errorMessage } from "./errors.js";
import { readFiles, realPathOf } from "./files.js";
import { runGit } from "./git.js";
import { runProgram, type ProgramResult } from "./programs.js";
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

export const BYTES: Question<Buffer> = {
  name: "bytes",
  ask: (root, path) => readFileSync(resolve(root, path)),
  summarize: digestOfBytes,
};

export const REAL_PATH: Question<string> = {
  name: "real path",
  ask: (root, path) => relative(realpathSync.native(root), realpathSync.native(resolve(root, path))),
  summarize: String,
};

/** The further parameters are paths to leave out. fleetc's outputs, caches and workspaces are left out wherever they are. */
export const TREE: Question<ReadonlyMap<string, Buffer>> = {
  name: "tree",
  ask(root, path, ...skipped) {
    const left = skipped.map((one) => realPathOf(resolve(root, one)));
    const isOurs = (real: string, isFolder: boolean) =>
      /\/\.(?:[^/]+\.)?fleetc$/.test(real) || (isFolder && kindAt(`${real}/.fleetc`) === "file");
    return readFiles(resolve(root, path), (real, isFolder) => left.includes(real) || isOurs(real, isFolder));
  },
  summarize: digestOfFiles,
};

/** What depends on the date is cached while this stays the same. */
export const thisHour = () => Math.floor(Date.now() / 3_600_000);

export const HOUR: Question<number> = { name: "hour", ask: thisHour, summarize: String };

/** The questions whose first parameter is a path. */
export const FILE_QUESTIONS = [KIND, NAMES, BYTES, REAL_PATH, TREE];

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
  runProgram(helmProgram(), ["version", "--template={{.Version}}"], { task: "helm version" }),
);

/** A kustomization can name any file, and other repositories. Only Kustomize knows what it reads. */
export const KUSTOMIZE_BUILD = programQuestion("kustomize build", (root, path) =>
  runProgram("kustomize", ["build", join(root, path)], { task: `kustomize build of ${path}` }),
);

/** The line ends that git holds for the files in a folder. */
export const GIT_LINE_ENDS = programQuestion("git line ends", (root, path) =>
  runGit(["ls-files", "--eol", "-z"], { cwd: resolve(root, path) }),
);

/** Any question, for a list of them. */
interface SomeQuestion {
  readonly name: string;
  readonly ask: Question<unknown>["ask"];
  readonly summarize: (answer: never) => string;
}

/** Asks every question again. Those about files come first, since they are quick, and the usual cause of a change. */
export async function areUnchanged(root: string, reads: readonly Read[]): Promise<boolean> {
  const quick: SomeQuestion[] = [...FILE_QUESTIONS, HOUR];
  async function holds([name, parameters, summary]: Read): Promise<boolean> {
    const question = [...quick, HELM_VERSION, KUSTOMIZE_BUILD, GIT_LINE_ENDS].find(
      (one) => one.name === name,
    );
    try {
      return question?.summarize((await question.ask(root, ...parameters)) as never) === summary;
    } catch (thrown) {
      return summarizeError(thrown) === summary;
    }
  }
  const isQuick = ([name]: Read) => quick.some((question) => question.name === name);
  // Helm starts now, and answers while the files are read.
  const helm = Promise.all(reads.filter(([name]) => name === HELM_VERSION.name).map(holds));
  for (const read of reads.filter(isQuick)) if (!(await holds(read))) return false;
  const others = reads.filter((read) => !isQuick(read) && read[0] !== HELM_VERSION.name).map(holds);
  return [...(await helm), ...(await Promise.all(others))].every(Boolean);
}
