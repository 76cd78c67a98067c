// Loads a second copy of a chart's code, rewritten so that it can run on unknown values. So are the project's files
// that it imports, and packages of constructs or helpers. Any other package is the copy that the plain run uses.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { createRequire, isBuiltin } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { runInThisContext } from "node:vm";
import type * as Babel from "@babel/types";
import { createJiti } from "jiti";
import * as zod from "zod";
import { readIfPossible } from "../base/files.js";
import { entry, once } from "../base/memo.js";
import { adopt, declareAware, RUNTIME } from "../chart/trace/calls.js";
import { TRACED_EXPORTS } from "../chart/trace/cdk8s.js";
import { REWRITE_SOURCE, rewriteProgram } from "../chart/trace/rewrite/statements.js";
import { runtimeFor } from "../chart/trace/runtime.js";
import { within } from "../chart/trace/state.js";
import * as api from "../index.js";
import type { ChartFolder } from "./chart-folders.js";
import { isGenerated, withoutConverters } from "./generated-code.js";
import { babelCache, jiti } from "./import-chart.js";
import { declareStateless } from "../chart/trace/foreign.js";

const require = createRequire(import.meta.url);

const rewriter = once(() => {
  const plugin = ({ types }: { types: typeof Babel }) => ({
    visitor: {},
    post: ({ ast }: { ast: Babel.File }) => rewriteProgram(types, ast.program),
  });
  return createJiti(import.meta.url, {
    fsCache: babelCache("traced", REWRITE_SOURCE),
    interopDefault: false,
    transformOptions: { babel: { plugins: [plugin], comments: false, inputSourceMap: false } },
  });
});

const CONVERTERS = `"${RUNTIME} converters";`;

/** Rewritten code in which each converter is rewritten when it is first called. */
function rewriteGenerated(source: string, filename: string) {
  const { rest, converters } = withoutConverters(jiti().transform({ source, filename }));
  const stubs = [...converters.keys()].map(
    (name) => `function ${name}(obj) { return (${name} = eval(${RUNTIME}Converter("${name}")))(obj); }\n`,
  );
  const rewrite = (code: string, name: string) => rewriter().transform({ source: code, filename: name });
  return {
    code: rewrite(`${rest}\n${CONVERTERS}`, filename).replace(CONVERTERS, () => stubs.join("")),
    converter: (name: string) => rewrite(`(${converters.get(name) ?? ""});`, `${filename}/${name}`),
  };
}

interface LoadedModule {
  exports: unknown;
}

/** Libraries are shared between charts. Each chart has its own copy of the project's files. */
const libraries = new Map<string, LoadedModule>();
const shared = new Map<string, unknown>();

const PARAMETERS = [
  "exports",
  "require",
  "module",
  "__filename",
  "__dirname",
  "jitiImport",
  "jitiESMResolve",
  RUNTIME,
  `${RUNTIME}Converter`,
];

/** The default export of a chart's `chart.ts`. */
export async function importTraced(folder: ChartFolder): Promise<unknown> {
  const project = join(folder.path, "../..");
  const own = new Map<string, LoadedModule>();
  const isOwn = (path: string) => !relative(project, path).split(sep).includes("node_modules");

  /** With `mayWait` the project's own files give a promise, since they may await at their top level. */
  function load(path: string, mayWait: boolean): unknown {
    const modules = isOwn(path) ? own : libraries;
    const known = modules.get(path);
    if (known) return known.exports;
    const module = adopt({ exports: {} });
    const async = mayWait && modules === own;
    const source = readFileSync(path, "utf8");
    const generated = isGenerated(source) ? rewriteGenerated(source, path) : undefined;
    const code =
      generated?.code ??
      rewriter().transform({
        source,
        filename: path,
        ts: /\.[cm]?ts$/.test(path),
        async,
      });
    const run = runInThisContext(
      `(${async ? "async " : ""}function (${PARAMETERS.join()}) { ${code}\n})`,
      path,
    ) as ModuleBody;

    const [requireHere, importHere] = [false, true].map(
      (waits) => (id: string) => within([], () => importFrom(id, path, waits)),
    );
    const resolveHere = (id: string) => pathToFileURL(resolveFrom(id, path)).href;
    declareAware(requireHere, importHere);
    const runtime = runtimeFor(
      modules === own && !generated ? relative(project, path).replaceAll(sep, "/") : undefined,
    );
    modules.set(path, module);
    try {
      const finished = run.call(
        module.exports,
        module.exports,
        requireHere,
        module,
        path,
        dirname(path),
        importHere,
        resolveHere,
        runtime,
        generated?.converter,
      );
      return finished ? finished.then(() => module.exports) : module.exports;
    } catch (thrown) {
      modules.delete(path);
      throw thrown;
    }
  }

  function importFrom(id: string, parent: string, mayWait: boolean): unknown {
    if (isBuiltin(id) || id === "cdk8s") declareStateless(require(id));
    if (isBuiltin(id)) return withDefault(require(id));
    if (id === "fleetc")
      return entry(
        shared,
        id,
        () => (declareAware(...Object.values(api), api.capabilities.has), adopt({ ...api })),
      );
    if (id === "constructs")
      return entry(shared, id, () => ({ ...(require(id) as object), ...TRACED_EXPORTS.constructs }));
    if (id === "cdk8s") {
      const units = () =>
        ["size", "duration"].map((name) => load(require.resolve(`cdk8s/lib/${name}.js`), false) as object);
      return entry(shared, id, (): unknown =>
        Object.assign({ ...(require(id) as object) }, ...units(), TRACED_EXPORTS.cdk8s),
      );
    }
    if (id === "zod") return zod;
    if (id === "cdk8s-plus-28") return load(require.resolve(id), false);
    const path = resolveFrom(id, parent);
    const isTraceable =
      /\.[cm]?[jt]s$/.test(path) && (id.startsWith(".") || isOwn(path) || isChartLibrary(path));
    const exports = isTraceable ? load(path, mayWait) : adopt(jiti()(path) as unknown);
    return exports instanceof Promise ? exports.then(withDefault) : withDefault(exports);
  }

  return ((await load(join(folder.path, "chart.ts"), true)) as { default: unknown }).default;
}

type ModuleBody = (...parameters: unknown[]) => Promise<void> | undefined;

function resolveFrom(id: string, parent: string): string {
  // jiti finds the source of ./name.js only after many misses, each of which is an exception.
  const named = join(dirname(parent), id);
  const source = /^\..*\.js$/.test(id) && !existsSync(named) ? named.replace(/js$/, "ts") : undefined;
  if (source !== undefined && existsSync(source)) return realpathSync.native(source);
  return fileURLToPath(jiti().esmResolve(id, { parentURL: pathToFileURL(parent) }));
}

/** Whether a package holds constructs or chart helpers: its entry file or package.json names cdk8s or fleetc. */
function isChartLibrary(path: string): boolean {
  const [root = path] = /^.*[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(path) ?? [];
  return [path, join(root, "package.json")].some((file) =>
    /["'](cdk8s[\w-]*|constructs|fleetc)["']/.test(readIfPossible(file) ?? ""),
  );
}

/** What `import name from` gives for CommonJS. */
function withDefault(exports: unknown): unknown {
  if (Object(exports) !== exports) return { default: exports };
  const module = exports as object;
  if ("default" in module || "__esModule" in module) return module;
  return new Proxy(module, {
    get: (target, key): unknown => (key === "default" ? target : Reflect.get(target, key)),
  });
}
