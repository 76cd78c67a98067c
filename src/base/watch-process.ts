// Every way by which code in this process can learn something of the world outside it.
import { AsyncLocalStorage } from "node:async_hooks";
import childProcess from "node:child_process";
import crypto from "node:crypto";
import fs from "node:fs";
import { Socket } from "node:net";
import os from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { byIdentity, once } from "./memo.js";
import { BYTES, KIND, NAMES, REAL_PATH, VARIABLE, type SomeQuestion } from "./questions.js";

/** Something that watched code has read. */
export interface OutsideRead {
  /** As the code spells it: `Date.now`, `process.env.HOME`. */
  readonly name: string;
  /** The question that gives the same answer, with a variable's name or an absolute path. Chance and the clock have none. */
  readonly asks?: readonly [question: SomeQuestion, subject: string];
  /** Whether the loader of TypeScript did it, and not the code that it loads. */
  readonly isLoader: boolean;
}

type ReadListener = (access: OutsideRead) => void;

const listeners = new AsyncLocalStorage<ReadListener | undefined>();

/** The variables that a listener knows of. cdk8s reads some for each object, and a stack is slow to take. */
const heardBy = byIdentity<ReadListener, Set<string>>(() => new Set());

/** Runs `code`, and tells `listener` of all that it reads, also after an await. */
export function watch<Result>(listener: ReadListener, code: () => Result): Result {
  install();
  return listeners.run(listener, code);
}

const MODULES = new Map<string, object>(
  Object.entries({ fs, "fs/promises": fs.promises, os, crypto, child_process: childProcess, process }),
);

/** What `import` should give watched code. Node gives the functions that a module had at first, as fleetc's own code has them. */
export function watchedModule(id: string): object | undefined {
  const module = MODULES.get(id.replace(/^node:/, ""));
  return module && { ...module, default: module };
}

const FILE_QUESTIONS = new Map<string, SomeQuestion>([
  ["readFileSync", BYTES],
  ["readFile", BYTES],
  ["readdirSync", NAMES],
  ["realpathSync", REAL_PATH],
  ...["existsSync", "accessSync", "statSync", "lstatSync"].map((name) => [name, KIND] as const),
]);

const install = once(() => {
  const functionsIn = (module: object) => Object.keys(module).filter((key) => /^[a-z]/.test(key));
  watchCalls("fs", fs, functionsIn(fs), askedOfFile);
  watchCalls("fs.promises", fs.promises, functionsIn(fs.promises), askedOfFile);
  watchCalls("os", os, functionsIn(os));
  watchCalls("child_process", childProcess, functionsIn(childProcess));
  watchCalls(
    "crypto",
    crypto,
    functionsIn(crypto).filter((key) => /^(?:random|generate)/.test(key)),
  );
  watchCalls("crypto", crypto.webcrypto, ["getRandomValues", "randomUUID"]);
  watchCalls("Socket", Socket.prototype, ["connect"]);
  watchCalls("globalThis", globalThis, ["fetch"]);
  watchCalls("process.hrtime", process.hrtime, ["bigint"]);
  watchCalls("process", process, ["cwd", "hrtime", "uptime"]);
  watchCalls("performance", performance, ["now"]);
  watchCalls("Math", Math, ["random"]);
  watchCalls("Date", Date, ["now"]);
  watchCalls("Intl", Intl, ["DateTimeFormat"]);

  globalThis.Date = new Proxy(Date, {
    apply: (target) => told("Date()", undefined, target),
    construct(target, args, kind) {
      const make = () => Reflect.construct(target, args, kind) as Date;
      return args.length === 0 ? told("new Date()", undefined, make) : make();
    },
  });
  const variable = <Result>(key: string | symbol, read: () => Result) =>
    typeof key === "string" ? told(`process.env.${key}`, [VARIABLE, key], read) : read();
  process.env = new Proxy(process.env, {
    get: (env, key) => variable(key, () => Reflect.get(env, key) as unknown),
    has: (env, key) => variable(key, () => Reflect.has(env, key)),
    getOwnPropertyDescriptor: (env, key) => variable(key, () => Reflect.getOwnPropertyDescriptor(env, key)),
    ownKeys: (env) => told("process.env", undefined, () => Reflect.ownKeys(env)),
    set: (env, key, value) => Reflect.set(env, key, value),
  });
});

function askedOfFile(key: string, [file, options]: readonly unknown[]): OutsideRead["asks"] {
  const question = FILE_QUESTIONS.get(key);
  const path = file instanceof URL ? fileURLToPath(file) : file;
  // A listing with options may go deeper, or tell more than names.
  const tellsMore = key === "readdirSync" && typeof options === "object";
  return question && typeof path === "string" && !tellsMore ? [question, resolve(path)] : undefined;
}

const originals = new WeakMap<object, object>();

/** The function that a watched one stands for. Any other is itself. */
export function unwatched<Code extends object>(code: Code): Code {
  return (originals.get(code) as Code | undefined) ?? code;
}

function watchCalls(
  label: string,
  owner: object,
  keys: readonly string[],
  asked?: (key: string, args: readonly unknown[]) => OutsideRead["asks"],
): void {
  for (const key of keys) {
    const original: unknown = Reflect.get(owner, key);
    if (typeof original !== "function") continue;
    const name = `${label}.${key}`;
    const watched = new Proxy(original, {
      apply(target, self, args: unknown[]) {
        const call = (): unknown => Reflect.apply(target, self, args);
        return listeners.getStore()
          ? told(
              name,
              listeners.run(undefined, () => asked?.(key, args)),
              call,
            )
          : call();
      },
      construct: (target, args, kind) =>
        told(name, undefined, () => Reflect.construct(target, args, kind) as object),
    });
    originals.set(watched, original);
    Reflect.defineProperty(owner, key, { value: watched, writable: true, configurable: true });
  }
}

/** Tells the listener, if there is one. What the listener and the call do in turn is not watched. */
function told<Result>(name: string, asks: OutsideRead["asks"], call: () => Result): Result {
  const listener = listeners.getStore();
  if (listener === undefined || heardBy(listener).has(name)) return call();
  return listeners.run(undefined, () => {
    const callers = filesOnStack();
    // fleetc's own readFileSync is not watched, but what that calls in turn is.
    if (callers[0] !== "node:fs") {
      const caller = callers.find((file) => !file.startsWith("node:")) ?? "";
      const isLoader = /[\\/]node_modules[\\/]jiti[\\/]/.test(caller);
      if (asks?.[0] === VARIABLE && !isLoader) heardBy(listener).add(name);
      listener({ name, asks, isLoader });
    }
    return call();
  });
}

/** The file of each caller outside this one, the nearest first. */
function filesOnStack(): string[] {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 40;
  const { stack = "" } = new Error();
  Error.stackTraceLimit = stackTraceLimit;
  const files = [...stack.matchAll(/^\s*at (?:[^(\n]*\(|async )?(.*):\d+:\d+\)?$/gm)].map(
    ([, file = ""]) => file,
  );
  return files.filter((file) => file !== files[0] && file !== "node:async_hooks");
}

/** Runs fleetc's own work in the midst of watched code. */
export function withoutWatching<Result>(work: () => Result): Result {
  return listeners.run(undefined, work);
}
