// What `cdk8s import` writes, and cdk8s-plus has a copy of. Babel takes most of a minute for the Kubernetes types.
import { createRequire } from "node:module";
import type * as Esbuild from "esbuild";
import { withoutWatching } from "../base/watch-process.js";

const LEAST_LENGTH = 50_000;

export function isGenerated(source: string): boolean {
  return source.length > LEAST_LENGTH && /^(export )?class \w+ extends (\w+\.)?ApiObject\b/m.test(source);
}

/** The module as CommonJS. It loses its lines, so errors in it are reported at the chart's call. */
export function compileGenerated(source: string): string {
  return withoutWatching(() => {
    const esbuild = createRequire(import.meta.url)("esbuild") as typeof Esbuild;
    return esbuild.transformSync(source, { loader: "ts", format: "cjs", target: "node20" }).code;
  });
}

/** There is one for each type of the API, and a chart calls few of them. They share no variables. */
const CONVERTER = /^function (toJson_\w+)\(obj\) \{\n(?: .*\n)*\}\n/gm;

/** Compiled code without its converters, and each converter's code by its name. */
export function withoutConverters(code: string): { rest: string; converters: Map<string, string> } {
  const converters = new Map([...code.matchAll(CONVERTER)].map(([whole, name = ""]) => [name, whole]));
  return { rest: code.replace(CONVERTER, ""), converters };
}
