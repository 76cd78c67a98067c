import { createRequire } from "node:module";
import { basename, join, relative, sep } from "node:path";
import { createJiti } from "jiti";
import * as zod from "zod";
import { digestOf } from "../base/digest.js";
import { errorMessage, InputError } from "../base/errors.js";
import { once } from "../base/memo.js";
import { error, startOf, type Position, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { watchedModule } from "../base/watch-process.js";
import { isObject } from "../chart/trace/values.js";
import * as api from "../index.js";
import { ChartError } from "../model/chart-error.js";
import { ownerOfCode, type ChartFolder } from "./chart-folders.js";
import { loadObserved, runObserved } from "./code-reads.js";
import { compileGenerated, isGenerated } from "./generated-code.js";

/** jiti keys its cache by a file's text alone, so each version of a transform has a folder of its own. */
export function babelCache(name: string, transform: string): string | false {
  const { fsCache } = createJiti(import.meta.url).options;
  return typeof fsCache === "string" && join(fsCache, `${name}-${digestOf(transform).slice(0, 12)}`);
}

type Module = Readonly<Record<string | symbol, unknown>>;

/** jiti binds each function that Node did not find among a CommonJS module's exports, and a bound class has no statics. */
function keepingStatics(importModule: (id: string) => Promise<Module>) {
  const get = (module: Module, key: string | symbol) =>
    key in module || key === "default"
      ? module[key]
      : ((module.default as Module | undefined)?.[key] ?? module[key]);
  return async (id: string) => {
    const module = (watchedModule(id) as Module | undefined) ?? (await importModule(id));
    return isObject(module) ? new Proxy(module, { get }) : module;
  };
}

const IMPORT_PROLOGUE = '"use strict"; jitiImport = require("fleetc:import")(jitiImport);';

// A chart gets the running copies of these. So its values are recognised whatever the project has installed,
// and a project needs no node_modules at all.
export const jiti = once(() => {
  const require = createRequire(import.meta.url);
  const shared = ["cdk8s", "cdk8s-plus-28", "constructs"].map(
    (name) => [name, require(name) as unknown] as const,
  );
  const babel = createJiti(import.meta.url, { fsCache: false });
  return createJiti(import.meta.url, {
    fsCache: babelCache("plain", [isGenerated, compileGenerated, IMPORT_PROLOGUE].join()),
    transform(options) {
      if (isGenerated(options.source)) return { code: compileGenerated(options.source) };
      return { code: (options.async ? IMPORT_PROLOGUE : "") + babel.transform(options) };
    },
    virtualModules: {
      "fleetc:import": keepingStatics,
      fleetc: api,
      ...Object.fromEntries(shared),
      zod,
    },
    // Each import is tried with each of these, and every miss is an exception.
    extensions: [".ts", ".js", ".mts", ".mjs"],
  });
});

/** Loads code through `jiti`. What it reads is observed, if it is a project's own. */
export function loadCode<Result>(project: Project | undefined, load: () => Promise<Result>): Promise<Result> {
  // The libraries that it loads first are a part of fleetc.
  jiti();
  return project ? loadObserved(project, load) : load();
}

/** The default export of a chart's file, compiled on the fly. */
export async function importChart(folder: ChartFolder): Promise<unknown> {
  try {
    return await jiti().import(join(folder.path, "chart.ts"), { default: true });
  } catch (thrown) {
    throw inputErrorFor(thrown, folder);
  }
}

/** Runs a chart's code. What it throws is reported at the chart's line. */
export function runChartCode<Result>(folder: ChartFolder, code: () => Result): Result {
  const project = ownerOfCode(folder);
  try {
    return project ? runObserved(project, code) : code();
  } catch (thrown) {
    throw inputErrorFor(thrown, folder);
  }
}

/** `at` is the line to blame, where that is known without a stack. */
export function inputErrorFor(thrown: unknown, folder: ChartFolder, at?: Position): InputError {
  if (thrown instanceof InputError) return thrown;
  const causes: unknown[] = thrown instanceof AggregateError ? thrown.errors : [thrown];
  const code = { ...folder, kind: "chart", entry: `charts/${folder.name}/chart.ts` } as const;
  return new InputError(causes.map((cause) => problemInCode(cause, code, at)));
}

/** A chart's folder or a rule's file. `entry` is blamed where a stack names no line of it. */
interface UserCode {
  readonly kind: "chart" | "rule";
  readonly name: string;
  readonly path: string;
  readonly entry: string;
}

/** The problem for what a user's code threw. */
export function problemInCode(cause: unknown, code: UserCode, site?: Position): Problem {
  const [message = ""] = errorMessage(cause).trim().split("\n");
  const trace = cause instanceof Error ? `${cause.message}\n${cause.stack ?? ""}` : "";
  const at = site ?? firstFrameIn(trace, code) ?? startOf(code.entry);
  if (cause instanceof ChartError) return error(at, message, cause.remedy);
  return error(
    at,
    `the ${code.kind} ${code.name} failed: ${message.trim()}`,
    `Correct the ${code.kind}'s code.`,
  );
}

/** The first place in a stack that is beside `path`: in charts/ for a chart's folder, in rules/ for a rule's file. */
function firstFrameIn(trace: string, { path }: Pick<ChartFolder, "path">): Position | undefined {
  const charts = join(path, "..") + sep;
  const start = trace.indexOf(charts);
  const [, file, line, column] = (start >= 0 && /^(.+?):(\d+):(\d+)/.exec(trace.slice(start))) || [];
  if (file === undefined) return undefined;
  return {
    file: `${basename(charts)}/${relative(charts, file).replaceAll(sep, "/")}`,
    line: Number(line),
    column: Math.max(1, Number(column)),
  };
}
