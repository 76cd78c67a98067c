// Compiles src/ into lib/. The code is one bundle, because Node takes a millisecond to load each module.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { build } from "esbuild";

/** Most runs load these, in some 200 files. The other libraries stay where npm put them. */
const BUNDLED = [
  "@eslint-community/regexpp",
  "@exodus/bytes",
  "ajv",
  "ajv-formats",
  "commander",
  "diff",
  "execa",
  "fast-json-patch",
  "fastest-levenshtein",
  "js-yaml",
  "p-limit",
  "picocolors",
  "semver",
  "signal-exit",
  "tar",
  "uuid",
  "yaml",
  "zod",
];

const ENTRIES = {
  index: "./src/index.ts",
  testing: "./src/testing.ts",
  main: "./src/commands/main.ts",
  program: "./src/commands/program.ts",
  worker: "./src/commands/worker.ts",
};

const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const require = createRequire(import.meta.url);

const FOR_NODE = { bundle: true, platform: "node", format: "cjs", target: "node20", metafile: true };

/**
 * src/base/watch-process.ts replaces these modules' functions. In an ES module a named import stays the function that
 * it was at first, which is how fleetc's own calls go unwatched. This keeps that so in the bundle.
 */
const firstFunctions = {
  name: "first-functions",
  setup(builder) {
    builder.onResolve({ filter: /^node:(fs|os|crypto|child_process)$/ }, ({ path, kind }) =>
      kind === "import-statement" ? { path, namespace: "builtin" } : undefined,
    );
    builder.onLoad({ filter: /./, namespace: "builtin" }, ({ path }) => {
      const exported = Object.keys(require(path)).map(
        (name) => `export const ${name} = /* @__PURE__ */ first("${name}");`,
      );
      const start = `const builtin = require("${path}"), first = (name) => builtin[name]; export default builtin;`;
      return { contents: [start, ...exported].join("\n") };
    });
  },
};

/** The bundle is a function, which src/base/load-bundle.ts calls. */
function buildBundle() {
  const entries = Object.entries(ENTRIES).map(([name, path]) => `${name}: () => require("${path}")`);
  return build({
    ...FOR_NODE,
    stdin: { contents: `module.exports = { ${entries.join(", ")} };`, resolveDir: "." },
    outfile: "lib/cli/bundle.js",
    plugins: [firstFunctions],
    external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
    // Node reads text faster if it is all ASCII, which the libraries' comments are not.
    minifyWhitespace: true,
    lineLimit: 200,
    // Code that comes from stored bytecode cannot call import().
    supported: { "dynamic-import": false },
    define: { "import.meta.url": "bundleUrl" },
    banner: { js: '(function (require, bundleUrl) {\n"use strict";\nconst module = {};' },
    footer: { js: "return module.exports;\n})" },
  });
}

/** What Node starts, and what a project imports. */
async function writeEntryPoints() {
  await build({
    ...FOR_NODE,
    entryPoints: { load: "src/base/load-bundle.ts", survey: "src/compile/survey-thread.ts" },
    outdir: "lib/cli",
    define: { "import.meta.url": "fileUrl" },
    banner: { js: '"use strict";\nconst fileUrl = require("node:url").pathToFileURL(__filename).href;' },
  });
  writeFileSync("lib/cli/package.json", '{ "type": "commonjs" }\n');
  // store-bytecode.js fills this in.
  writeFileSync("lib/cli/bundle.js.bytecode", "");
  // The cache's keys hold this, so that no run has to hash the bundle.
  writeFileSync(
    "lib/cli/bundle.js.sha256",
    createHash("sha256").update(readFileSync("lib/cli/bundle.js")).digest("hex"),
  );
  for (const name of ["main", "worker"]) {
    const start = `#!/usr/bin/env node\nrequire("./load.js").entries.${name}();\n`;
    writeFileSync(`lib/cli/${name}.js`, start, { mode: 0o755 });
  }
  const { entries } = require("../lib/cli/load.js");
  for (const name of ["index", "testing"]) {
    const exported = `export const { ${Object.keys(entries[name]()).join(", ")} } = bundle.entries.${name}();`;
    writeFileSync(`lib/${name}.js`, `import bundle from "./cli/load.js";\n\n${exported}\n`);
  }
}

/** `fleetc report` copies these two files into each report. */
function buildPage() {
  return build({
    entryPoints: { page: "src/page/main.tsx", style: "src/page/style.css" },
    outdir: "lib/page",
    bundle: true,
    minify: true,
    metafile: true,
    target: "es2023",
  });
}

function writeLicences(builds) {
  const folders = builds
    .flatMap(({ metafile }) => Object.keys(metafile.inputs))
    .flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const licences = [...new Set(folders)].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map(
        (name) => `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`,
      ),
  );
  writeFileSync("lib/LICENSES.txt", `lib/ holds copies of these libraries.\n\n${licences.join("\n\n")}`);
}

rmSync("lib", { recursive: true, force: true });
writeLicences([await buildBundle(), await buildPage()]);
await writeEntryPoints();
execFileSync(process.execPath, ["scripts/store-bytecode.js"], { stdio: "pipe" });
const tsc = require.resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", "tsconfig.build.json"], { stdio: "inherit" });
