// Compiles src/ into lib/. The code is bundled, because Node takes a millisecond to load each module.
import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { build } from "esbuild";

/** Before Node imports a CommonJS package it scans the source for exports. `require` does not. */
const requireCommonJs = {
  name: "require-commonjs",
  setup(builder) {
    builder.onResolve({ filter: /^(cdk8s|cdk8s-plus-28|constructs|jiti)$/ }, ({ path, kind }) =>
      kind === "require-call" ? { path, external: true } : { path, namespace: "commonjs" },
    );
    builder.onLoad({ filter: /./, namespace: "commonjs" }, ({ path }) => ({
      contents: `module.exports = require("${path}");`,
    }));
  },
};

rmSync("lib", { recursive: true, force: true });

/** Every run loads these, in some 200 files. The other libraries stay where npm put them. */
const BUNDLED = [
  "@exodus/bytes",
  "ajv",
  "ajv-formats",
  "commander",
  "execa",
  "fast-json-patch",
  "fastest-levenshtein",
  "js-yaml",
  "p-limit",
  "picocolors",
  "semver",
  "signal-exit",
  "tar",
  "yaml",
  "zod",
];
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));

const { metafile } = await build({
  entryPoints: {
    index: "src/index.ts",
    testing: "src/testing.ts",
    "cli/main": "src/commands/main.ts",
    "cli/survey": "src/compile/survey.ts",
    "cli/worker": "src/commands/worker.ts",
  },
  outdir: "lib",
  // As deep as the modules that find the package's files from their own URL.
  chunkNames: "chunks/[name]-[hash]",
  bundle: true,
  splitting: true,
  external: Object.keys(dependencies).filter((name) => !BUNDLED.includes(name)),
  metafile: true,
  platform: "node",
  format: "esm",
  target: "node20",
  plugins: [requireCommonJs],
  banner: {
    js: 'import { createRequire as requireFrom } from "node:module";\nconst require = requireFrom(import.meta.url);',
  },
});
chmodSync("lib/cli/main.js", 0o755);

// `fleetc report` copies these two files into each report.
const page = await build({
  entryPoints: { page: "src/page/main.tsx", style: "src/page/style.css" },
  outdir: "lib/page",
  bundle: true,
  minify: true,
  metafile: true,
  target: "es2023",
});

const folders = Object.keys({ ...metafile.inputs, ...page.metafile.inputs }).flatMap(
  (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [],
);
const licences = [...new Set(folders)].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map(
      (name) => `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`,
    ),
);
writeFileSync("lib/LICENSES.txt", `lib/ holds copies of these libraries.\n\n${licences.join("\n\n")}`);

const tsc = createRequire(import.meta.url).resolve("typescript/bin/tsc");
execFileSync(process.execPath, [tsc, "-p", "tsconfig.build.json"], { stdio: "inherit" });
