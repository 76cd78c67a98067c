import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { expect, it } from "vitest";
import { readTree } from "../support/files.js";
import { ROOT } from "../support/programs.js";

/** Each entry of src/ imports only from those before it. `index.ts` is what a chart imports as "fleetc". */
const ORDER = `base kubernetes model config terraform chart index.ts helm sources argocd rules compile
  testing.ts authoring stored finding-formats diff losses inventory page api-server promote push import commands`.split(
  /\s+/,
);

const sources = Object.entries(readTree(join(ROOT, "src")));
const topOf = (file) => file.split("/")[0];

/** By file, every file of src/ that it imports: for code, for types or on demand. */
const imports = new Map(
  sources.map(([file, text]) => [
    file,
    ts
      .preProcessFile(text)
      .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
      .map(({ fileName }) => posix.join(posix.dirname(file), fileName).replace(/\.js$/, ".ts"))
      .filter((target) => !target.startsWith("../")),
  ]),
);

it("src/ has the folders of the architecture, and no others", () => {
  expect([...new Set(sources.map(([file]) => topOf(file)))].sort()).toEqual(ORDER.toSorted());
});

it("imports between the folders point one way", () => {
  const rank = (file) => ORDER.indexOf(topOf(file));
  const backwards = [...imports].flatMap(([file, targets]) =>
    targets.filter((target) => rank(target) > rank(file)).map((target) => `${file} imports ${target}`),
  );
  expect(backwards).toEqual([]);
});

it("a command imports no other command", () => {
  const SHARED = ["options", "terminal", "find-cluster"];
  const commandOf = (file) => /^commands\/([^/.]+)/.exec(file)?.[1];
  const crossings = [...imports]
    .filter(([file]) => !["main", "program"].includes(commandOf(file)))
    .flatMap(([file, targets]) =>
      targets
        .filter((target) => ![undefined, commandOf(file), ...SHARED].includes(commandOf(target)))
        .map((target) => `${file} imports ${target}`),
    );
  expect(crossings).toEqual([]);
});

it("only commands print", () => {
  const printing = sources.filter(([, text]) => /process\.(?:stdout|stderr|exitCode)/.test(text));
  expect(printing.map(([file]) => file).filter((file) => topOf(file) !== "commands")).toEqual([]);
});

it("a compile reaches the disk and the environment only through a Project", () => {
  const COMPILING = /^(?:config|rules|argocd|terraform|sources|helm)\//;
  const EXCEPTIONS = {
    "helm/clock.ts": "writes a time zone into a scratch folder",
    "helm/fetch.ts": "reads logins, and the lock checks what they fetch",
    "helm/program.ts": "hands the environment to Helm, and reads what it wrote into a scratch folder",
    "helm/tags.ts": "reads logins to ask what is newer, which no compile does",
    "helm/template.ts": "copies a chart into a scratch folder",
    "helm/versions.ts": "asks what is newer, which no compile does",
    "sources/checkout.ts": "checks a commit out into a scratch folder",
    "sources/git.ts": "reads that checkout",
    "sources/import-traced.ts": "loads again the code whose loading was observed",
    "sources/submodules.ts": "reads a checkout too",
  };
  const direct = sources.filter(
    ([file, text]) => COMPILING.test(file) && /from "node:fs|process\.env/.test(text),
  );
  expect(direct.map(([file]) => file)).toEqual(Object.keys(EXCEPTIONS));
});

it("one file starts other programs", () => {
  const starting = sources.filter(([, text]) => /from "(?:execa|node:child_process)"/.test(text));
  expect(starting.map(([file]) => file)).toEqual(["base/programs.ts", "base/watch-process.ts"]);
});

it("a cached or memoised step is made at the top level of its file, where it sees nothing but its input", () => {
  const MAKER = /^(?:cached(?:Data|Bytes|Objects)|memoised|sharedStep)$/;
  const isNested = (node, isInFunction) =>
    (isInFunction && ts.isCallExpression(node) && MAKER.test(node.expression.text ?? "")) ||
    ts.forEachChild(node, (child) => isNested(child, isInFunction || ts.isFunctionLike(node)));
  const nested = sources.filter(([file, text]) =>
    isNested(ts.createSourceFile(file, text, ts.ScriptTarget.Latest)),
  );
  // These two define the makers, one through another.
  expect(nested.map(([file]) => file)).toEqual(["base/cache.ts", "kubernetes/object-store.ts"]);
});

it("test/ mirrors src/", () => {
  const OUTSIDE_SRC = ["built-in-charts", "compatibility", "docs", "package", "support"];
  const folders = readdirSync(join(ROOT, "test"));
  expect(folders.filter((name) => !ORDER.includes(name))).toEqual(OUTSIDE_SRC);
});

it("no files import each other in a circle", () => {
  const circles = [];
  const finished = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) circles.push([...trail.slice(trail.indexOf(file)), file].join(" → "));
    else if (!finished.has(file)) {
      for (const target of new Set(imports.get(file))) visit(target, [...trail, file]);
      finished.add(file);
    }
  }
  for (const file of imports.keys()) visit(file, []);
  expect(circles).toEqual([]);
});

it("a type's name means one thing", () => {
  const homes = new Map();
  for (const [file, text] of sources.filter(([name]) => !name.endsWith(".gen.ts"))) {
    for (const [, name] of text.matchAll(/^(?:export )?(?:interface|type|class) (\w+)/gm)) {
      homes.set(name, [...(homes.get(name) ?? []), file]);
    }
  }
  expect([...homes].filter(([, files]) => files.length > 1)).toEqual([]);
});
