// What a project's own TypeScript reads is observed. A file or a variable goes into the project's record. After
// anything else, such as the clock, the regions that run the code are compiled every time.
import { createRequire } from "node:module";
import { relative, sep } from "node:path";
import pLimit from "p-limit";
import { errorCode } from "../base/errors.js";
import { byIdentity } from "../base/memo.js";
import { sharedStep, type Project } from "../base/project.js";
import { BYTES, VARIABLE } from "../base/questions.js";
import { watch, type OutsideRead } from "../base/watch-process.js";

const { cache: modules } = createRequire(import.meta.url);

/**
 * A package is loaded once in a process, and may remember what it read for whoever calls it next. So all but the
 * project's own source files counts for all of its code, in this run and in later ones.
 */
const readByAnyCode = new Map<string, OutsideRead["asks"]>();

const recordOfAllCode = sharedStep((record) => {
  for (const asks of readByAnyCode.values()) note(record, asks);
  // These decide how dates and texts are printed and sorted.
  for (const name of ["TZ", "LANG", "LC_ALL"]) record.ask(VARIABLE, name);
  return record;
});

/** `cdk8s synth` sets these, and they change no object. */
const OF_CDK8S = /^process\.env\.CDK8S_(?:OUTDIR|RECORD_CONSTRUCT_METADATA)$/;

function noteForAllCode(project: Project, { name, asks }: Omit<OutsideRead, "isLoader">): void {
  if (OF_CDK8S.test(name)) return;
  readByAnyCode.set(asks ? `${asks[0].name} ${asks[1]}` : "unknown", asks);
  note(recordOfAllCode(project), asks);
}

function note(project: Project, asks: OutsideRead["asks"]): void {
  if (asks === undefined) {
    project.noteUnknownRead();
    return;
  }
  const [question, subject] = asks;
  const isVariable = question.name === VARIABLE.name;
  try {
    project.ask(question, isVariable ? subject : relative(project.root, subject).replaceAll(sep, "/"));
  } catch (thrown) {
    // The record has the error for an answer, and the code is about to get it too.
    if (errorCode(thrown) === undefined) throw thrown;
  }
}

/** Runs code that was loaded with `loadObserved`. */
export function runObserved<Result>(project: Project, code: () => Result): Result {
  return watch(listenerFor(project), code);
}

const listenerFor = byIdentity((project: Project) => (access: OutsideRead) => {
  if (isRelevant(access)) noteForAllCode(project, access);
});

const oneAtATime = pLimit(1);

/** Loads code of the project's. It gets its own copy of the project's files, so that it is seen to read each. */
export function loadObserved<Result>(project: Project, load: () => Promise<Result>): Promise<Result> {
  recordOfAllCode(project);
  const loaded = new Set<string>();
  function listener(access: OutsideRead): void {
    if (!isRelevant(access)) return;
    const [question, path = ""] = access.asks ?? [];
    if (access.isLoader && question?.name === BYTES.name) loaded.add(path);
    if (access.isLoader && isSourceFile(path)) note(project, access.asks);
    else noteForAllCode(project, access);
  }
  return oneAtATime(async () => {
    try {
      return await watch(listener, load);
    } finally {
      for (const path of requiredBy(loaded)) noteForAllCode(project, { name: path, asks: [BYTES, path] });
      for (const path of loaded) {
        // Node's loader of ES modules took this one, and does not show what it imports.
        if (/\.m?js$/.test(path) && !(path in modules)) noteForAllCode(project, { name: path });
        if (isSourceFile(path)) Reflect.deleteProperty(modules, path);
      }
    }
  });
}

/** The CommonJS modules that some have required, directly or not. Node reads some of those out of sight. */
function requiredBy(loaded: ReadonlySet<string>): string[] {
  const all = new Set(loaded);
  for (const path of all) for (const { filename } of modules[path]?.children ?? []) all.add(filename);
  return [...all].filter((path) => !loaded.has(path));
}

const isSourceFile = (path: string) => !path.includes(`${sep}node_modules${sep}`);

/** Of the loader's work only the files that it finds matter, and not its own code, settings or cache. */
function isRelevant({ asks, isLoader }: OutsideRead): boolean {
  if (asks === undefined || asks[0].name === VARIABLE.name) return !isLoader;
  return !LOADER_FILE.test(asks[1]);
}

const LOADER_FILE =
  /[\\/]node_modules[\\/]jiti[\\/]|[\\/]jiti(?:[\\/]\w+-[\da-f]{12})?(?:$|[\\/][^\\/]+\.[\da-f]{8}\.[cm]?js$)/;
