// A chart's code shares a process with every other chart's, and data with every other cluster.
import { promiseHooks } from "node:v8";
import { copyData } from "../base/json.js";
import type { ChartDefinition } from "../chart/definition.js";
import { ChartError, here, type Site } from "../model/chart-error.js";

type Hook = (...parameters: never[]) => unknown;

/** A definition whose functions get their own copy of the data that they are given, and may not be async. */
export function isolated<Definition extends ChartDefinition>(definition: Definition): Definition {
  const hooks = (["derive", "check", "cloud"] as const).flatMap((name) => {
    const hook = definition[name] as ((...parameters: unknown[]) => unknown) | undefined;
    if (hook === undefined) return [];
    const call = (...parameters: unknown[]) => {
      const run = () => hook.apply(definition, parameters.map(copyData));
      const result = run();
      // These run for every app, so they are watched only once they are known to be async, to find the line.
      if (!(result instanceof Promise)) return result;
      result.catch(() => undefined);
      return refuseAsync(name, run);
    };
    return [[name, call] as const];
  });
  const build: Hook = (...parameters) =>
    refuseAsync("build", () => (definition.build as Hook)(...parameters));
  return { ...definition, ...Object.fromEntries(hooks), build };
}

/** Runs `code`, and throws if it returns a promise or leaves one waiting: its work would come too late. */
function refuseAsync(name: string, code: () => unknown): unknown {
  const sites = new Map<Promise<unknown>, Site>();
  const settled = new Set<Promise<unknown>>();
  const stop = promiseHooks.createHook({
    init: (promise) => void sites.set(promise, here()),
    settled: (promise) => void settled.add(promise),
  }) as () => void;
  let result: unknown;
  try {
    result = code();
  } finally {
    stop();
  }
  const late =
    result instanceof Promise ? result : [...sites.keys()].find((promise) => !settled.has(promise));
  if (late === undefined) return result;
  // What they go on to throw would end the process.
  for (const promise of [late, ...sites.keys()]) promise.catch(() => undefined);
  throw new ChartError(
    `${name}() is async or starts a promise, so what it does after an await would be lost`,
    "Remove async and await from it. A chart's file can await at its top level, before the definition.",
    sites.get(late) ?? [...sites.values()][0],
  );
}
