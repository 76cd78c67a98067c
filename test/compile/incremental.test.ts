// The cache changes how long a run takes, and nothing else.
import {
  cpSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { caching } from "../../src/base/cache.js";
import { InputError } from "../../src/base/errors.js";
import { Project } from "../../src/base/project.js";
import { compile } from "../../src/compile/compile.js";
import { confirmLastRun, recordRun } from "../../src/compile/last-run.js";
import { publish } from "../../src/compile/publish/publish.js";
import { pathWith } from "../support/chart-repository.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { project } from "../support/project.js";
import { configMap, demoChart, fleet, under } from "../sources/fleet.js";

/** Large enough to be stored by itself. */
function crd(group, type) {
  const size = { type, description: "words ".repeat(2000) };
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties: { size } } } };
  return stringify({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `pools.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind: "Pool", plural: "pools" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
}

/** Each choice is one thing that a person might edit. Some lead to a warning, and some to an error. */
const CHOICES = {
  value: [1, 2, "x"],
  key: ["size", "sise"],
  blankLines: [0, 1],
  template: ["a", "b", "{{ randAlpha 9 }}", "{{ keys .Values.map }}"],
  data: ["a", "b"],
  subchart: ["a", "b"],
  ignored: ["", "templates/extra.yaml"],
  shippedType: ["integer", "string"],
  plainType: ["integer", "string", "nonsense"],
  namedType: ["integer", "string"],
  image: ["nginx:1", "nginx:latest"],
  severity: ["warning", "error", "off"],
  version: ["1.33", "1.34"],
  namespace: ["a", "b"],
  suppressed: [false, true],
  delivery: ["rendered", "helm"],
  rule: ["a", "b"],
};

function filesFor(chosen) {
  const pool = (group) =>
    `{apiVersion: ${group}/v1, kind: Pool, metadata: {name: p}, spec: {size: {{ .Values.size }}}}`;
  const app = {
    chart: { helm: "./vendor/demo" },
    namespace: chosen.namespace,
    argocd: { delivery: chosen.delivery },
    valuesFiles: ["values.yaml"],
    ...(chosen.suppressed && { suppress: { "container-not-hardened": "a reason" } }),
  };
  const files = fleet(
    { app, plain: { chart: { manifests: "plain" } } },
    {
      clusters: { one: {}, two: { apps: { app: { values: { size: 3 } } } } },
      kubernetes: { version: chosen.version, crds: ["named.yaml"] },
      policy: { rules: { "image-unpinned": chosen.severity, schema: "warning" } },
    },
  );
  return {
    ...files,
    "config/defaults.yaml": "\n".repeat(chosen.blankLines) + files["config/defaults.yaml"],
    "values.yaml": `${chosen.key}: ${chosen.value}\n`,
    "named.yaml": crd("named.example.com", chosen.namedType),
    "plain/crd.yaml": "\n".repeat(chosen.blankLines) + crd("plain.example.com", chosen.plainType),
    "rules/said.ts": `import { word } from "../word.js";
      export default { description: "Says a word.", severity: "warning", check: ({ cluster, report }) => report(cluster, { message: word }) };`,
    "word.ts": `export const word = "${chosen.rule}";`,
    ...under(
      "vendor/demo",
      demoChart({
        ".helmignore": chosen.ignored,
        "values.yaml": "size: 0\nmap: {a: 1, b: 2}\n",
        "data.txt": chosen.data,
        "crds/pool.yaml": crd("shipped.example.com", chosen.shippedType),
        "templates/values.yaml": configMap(
          "text",
          `{a: "${chosen.template}", b: {{ .Files.Get "data.txt" }}, c: "{{ .Capabilities.KubeVersion }}"}`,
        ),
        "templates/extra.yaml": configMap("extra", "{}"),
        "templates/pools.yaml": ["shipped", "plain", "named"]
          .map((name) => pool(`${name}.example.com`))
          .join("\n---\n"),
        "templates/pod.yaml": `{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c, image: "${chosen.image}"}]}}`,
        ...under(
          "charts/sub",
          demoChart(
            { "templates/values.yaml": configMap("sub", `{a: ${chosen.subchart}}`) },
            { name: "sub" },
          ),
        ),
      }),
    ),
  };
}

const FIRST = Object.fromEntries(Object.entries(CHOICES).map(([name, [first]]) => [name, first]));

async function outcome(dir, enabled) {
  caching.enabled = enabled;
  try {
    const { files, warnings } = await compile(dir);
    return { files: [...files], problems: warnings };
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    return { problems: thrown.problems };
  }
}

const entriesIn = (dir) =>
  Object.keys(readTree(join(dir, ".fleetc")))
    .filter((path) => !path.endsWith(".gitignore"))
    .map((path) => join(dir, ".fleetc", path));

describe.skipIf(missing("helm"))("a cached run", () => {
  beforeEach(() => void vi.stubEnv("PATH", pathWith()));
  afterEach(() => {
    vi.unstubAllEnvs();
    caching.enabled = true;
  });

  test("equals one without the cache after any edit, damage or move, messages included", async () => {
    // Every choice is changed at least once, in an order and to a value that the seed picks.
    const names = Object.keys(CHOICES);
    const [[order, picks]] = fc.sample(
      fc.tuple(
        fc.shuffledSubarray(names, { minLength: names.length }),
        fc.infiniteStream(fc.noBias(fc.nat(999))),
      ),
      { seed: 18, numRuns: 1 },
    );
    const pick = (items) => items[picks.next().value % items.length];
    let [dir, chosen, compiled] = [project(filesFor(FIRST)), FIRST, 0];
    await outcome(dir, true);
    for (const name of [...order, ...order.slice(0, 8)]) {
      const next = { ...chosen, [name]: pick(CHOICES[name].filter((value) => value !== chosen[name])) };
      const accident = pick(["none", "damage", "loss", "move"]);
      if (accident === "damage") truncateSync(pick(entriesIn(dir)), 30);
      if (accident === "loss") rmSync(pick(entriesIn(dir)));
      // A process loads a rule's file once, so an edit to it gets a new folder too.
      if (accident === "move" || name === "rule") {
        const moved = folder();
        cpSync(dir, moved, { recursive: true });
        dir = moved;
      }
      for (const [path, content] of Object.entries(filesFor(next))) {
        writeTree(dir, { [path]: typeof content === "string" ? content : stringify(content) });
        // Most edits keep their file's size, and all keep its time.
        utimesSync(join(dir, path), 1, 1);
      }
      const cached = await outcome(dir, true);
      expect(cached, `${name}: ${next[name]}, ${accident}`).toEqual(await outcome(dir, false));
      // An edit that is refused is undone, so that it does not hide the later ones.
      if (cached.files) [chosen, compiled] = [next, compiled + 1];
    }
    expect(compiled).toBeGreaterThan(15);
  });

  test("ends early only while every input and dist/ are the same", async () => {
    const filesWith = (chosen) =>
      Object.fromEntries(Object.entries(filesFor(chosen)).filter(([path]) => !path.endsWith(".ts")));
    const cwd = project(filesWith(FIRST));
    const confirmed = () => confirmLastRun(new Project(cwd), join(cwd, "dist"));
    const save = (chosen) => {
      for (const [path, content] of Object.entries(filesWith(chosen)))
        writeTree(cwd, { [path]: typeof content === "string" ? content : stringify(content) });
    };
    // The command runs another build than this test does, and so has entries of its own.
    const settle = async () => {
      const compilation = await compile(cwd);
      await publish(join(cwd, "dist"), compilation.files);
      recordRun(compilation);
      expect(await confirmed()).toBeDefined();
    };
    const first = await fleetc(["synth", "--warnings=all"], { cwd });
    await settle();
    const again = await fleetc(["synth", "--warnings=all"], { cwd });
    expect(again.stderr).toBe(first.stderr.replace(/\d+ added/, "none changed"));

    for (const [name, [, value]] of Object.entries(CHOICES).filter(([name]) => name !== "rule")) {
      save({ ...FIRST, [name]: value });
      expect(await confirmed(), name).toBeUndefined();
    }
    save(FIRST);
    expect(await confirmed()).toBeDefined();

    const accidents = [
      () => writeTree(cwd, { "dist/clusters/test/us-east-1/one/app/stray.yaml": "" }),
      () => rmSync(join(cwd, "dist/values/test/us-east-1/one/app.yaml")),
      () => writeTree(cwd, { "dist/values/test/us-east-1/one/app.yaml": "size: 2\n" }),
      () => (git(cwd, "init"), writeTree(cwd, { ".gitignore": "apps/" })),
    ];
    for (const accident of accidents) {
      await settle();
      accident();
      expect(await confirmed(), String(accident)).toBeUndefined();
    }
  });

  test("still prints its warnings and finds a hand edit, and the cache keeps within its limit", async () => {
    const cwd = project(filesFor(FIRST));
    await fleetc(["synth"], { cwd });
    const cached = await fleetc(["check"], { cwd });
    expect(cached).toMatchObject({ code: 0, stderr: expect.stringContaining("image-unpinned") });
    const before = entriesIn(cwd).map((path) => [path, statSync(path).mtimeMs]);
    expect(await fleetc(["check", "--no-cache"], { cwd })).toEqual(cached);
    expect(entriesIn(cwd).map((path) => [path, statSync(path).mtimeMs])).toEqual(before);

    const plain = join(cwd, "dist/clusters/test/us-east-1/two/plain");
    const file = join(plain, readdirSync(plain)[0]);
    const { mtime } = statSync(file);
    writeFileSync(file, readFileSync(file, "utf8").replace("words", "wards"));
    utimesSync(file, mtime, mtime);
    expect(await fleetc(["check"], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("stale in 1 file"),
    });

    writeTree(cwd, { "values.yaml": "size: 9" });
    expect((await fleetc(["synth"], { cwd, env: { FLEETC_CACHE_LIMIT: "0.03" } })).code).toBe(0);
    const sizes = entriesIn(cwd).map((path) => statSync(path).size);
    expect(sizes.length).toBeGreaterThan(0);
    expect(sizes.length).toBeLessThan(before.length);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(0.03 * 2 ** 20);
  });
});
