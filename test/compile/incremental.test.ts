// The cache changes how long a run takes, and nothing else.
import {
  chmodSync,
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
import { afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { caching } from "../../src/base/cache.js";
import { InputError } from "../../src/base/errors.js";
import { Project } from "../../src/base/project.js";
import { compile } from "../../src/compile/compile.js";
import { compileChanged } from "../../src/compile/changed.js";
import { withOutput } from "../../src/compile/publish/publish.js";
import { packageChart, pathWith, startHttpRepository } from "../support/chart-repository.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { fleetc } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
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
  // In the second region alone, and in what ties it to the first
  otherValue: [1, 2],
  otherName: ["other", "app.test.us-east-1.one"],
  topology: ["per-cluster", "hub"],
  thirdRegion: [false, true],
  groupRole: ["edge", "core"],
  wave: ["test", "tset"],
  spareChart: [false, true],
  // Through the doors that are no file of the project's
  variable: ["a", "b"],
  repository: ["one", "two"],
  base: ["a", "b"],
  remoteBase: ["a", "b"],
  // By hand, in dist/
  tampered: ["", "edited", "deleted", "stray"],
};

/** Two chart repositories, with different charts of one name. */
const servers = {};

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
    "config/defaults.yaml": `${"\n".repeat(chosen.blankLines)}${files["config/defaults.yaml"]}${stringify({
      argocd: { topology: chosen.topology },
      groups: { edge: { where: { role: chosen.groupRole }, vars: { a: "b" } } },
      rollout: { waves: [chosen.wave, "prod"] },
    })}`,
    "config/prod/eu.yaml": stringify({
      clusters: { three: { role: "edge" } },
      apps: {
        app: { argocd: { name: chosen.otherName }, values: { size: chosen.otherValue } },
        overlay: { chart: { kustomize: "overlay" } },
        aliased: { chart: { helm: "./aliased" } },
      },
    }),
    "config/prod/us.yaml": stringify({
      clusters: chosen.thirdRegion ? { four: { apps: { remote: { chart: { kustomize: "remote" } } } } } : {},
    }),
    "overlay/kustomization.yaml": "resources: [../base]",
    "base/kustomization.yaml": "resources: [a.yaml]",
    "base/a.yaml": configMap("base", `{a: ${chosen.base}}`),
    "remote/kustomization.yaml": `resources: ["${servers.one.url}/base.yaml"]`,
    "aliased/Chart.yaml":
      "{apiVersion: v2, name: aliased, version: 1.0.0, dependencies: [{name: demo, version: 1.0.0, repository: '@named'}]}",
    "repositories.yaml": stringify({
      repositories: [{ name: "named", url: servers[chosen.repository].url }],
    }),
    ...(chosen.spareChart && under("charts/spare", demoChart())),
    "values.yaml": `${chosen.key}: ${chosen.value}\n`,
    "named.yaml": crd("named.example.com", chosen.namedType),
    "plain/crd.yaml": "\n".repeat(chosen.blankLines) + crd("plain.example.com", chosen.plainType),
    "rules/said.ts": `import { word } from "../word.js";
      export default { description: "Says a word.", severity: "warning", check: ({ cluster, report }) => report(cluster, { message: word }) };`,
    "word.ts": `export const word = "${chosen.rule}" + process.env.WORD;`,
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

function save(dir, chosen) {
  rmSync(join(dir, "charts"), { recursive: true, force: true });
  for (const [path, content] of Object.entries(filesFor(chosen))) {
    writeTree(dir, { [path]: typeof content === "string" ? content : stringify(content) });
    // Most edits keep their file's size, and all keep its time.
    utimesSync(join(dir, path), 1, 1);
  }
  vi.stubEnv("WORD", chosen.variable);
  vi.stubEnv("HELM_REPOSITORY_CONFIG", join(dir, "repositories.yaml"));
  const body = configMap("remote", `{a: ${chosen.remoteBase}}`);
  servers.one.routes.set("/charts/base.yaml", { type: "text/yaml", body });
}

const VALUES = "dist/values/test/us-east-1/one/app.yaml";
const TAMPERINGS = {
  edited: (dir) => writeTree(dir, { [VALUES]: "size: 9\n" }),
  deleted: (dir) => rmSync(join(dir, VALUES)),
  stray: (dir) => writeTree(dir, { "dist/clusters/test/us-east-1/one/app/stray.yaml": "" }),
};

const refusal = (thrown) =>
  thrown instanceof InputError ? { problems: thrown.problems } : Promise.reject(thrown);

/** As `synth`. `compiled` gets the ids of the regions that were not reused. */
function synth(dir, compiled = []) {
  caching.enabled = true;
  const onRegion = ({ id }, isCompiled) => isCompiled && compiled.push(id);
  return withOutput(join(dir, "dist"), undefined, async (held) => {
    const { output, staging } = held;
    const result = await compileChanged(new Project(dir), { output, staging, onRegion });
    await held.publish(result, {
      allowRemoval: true,
      alongside: { root: dir, edits: result.lock.edits(true) },
    });
    return { files: readTree(output), problems: result.warnings };
  }).catch(refusal);
}

/** One region after another, with no cache. */
function fromScratch(dir) {
  caching.enabled = false;
  return compile(dir).then(
    ({ files, warnings }) => ({ files: Object.fromEntries(files), problems: warnings }),
    refusal,
  );
}

const entriesIn = (dir) =>
  Object.keys(readTree(join(dir, ".fleetc")))
    .filter((path) => !path.endsWith(".gitignore"))
    .map((path) => join(dir, ".fleetc", path));

describe.skipIf(missing("helm", "kustomize"))("a cached run", () => {
  beforeAll(async () => {
    for (const name of ["one", "two"]) {
      const chart = demoChart({ "templates/values.yaml": configMap(name, "{}") }, { version: "1.0.0" });
      servers[name] = await startHttpRepository([await packageChart(chart)]);
    }
    return () => Promise.all(Object.values(servers).map((server) => server.stop()));
  });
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
      { seed: Number(process.env.PROPERTY_SEED ?? 18), numRuns: 1 },
    );
    const pick = (items) => items[picks.next().value % items.length];
    let [dir, chosen, compiled] = [folder(), FIRST, 0];
    save(dir, FIRST);
    expect(await synth(dir)).toHaveProperty("files");
    for (const name of [...order, ...order.slice(0, 8)]) {
      const next = { ...chosen, [name]: pick(CHOICES[name].filter((value) => value !== chosen[name])) };
      const accident = pick(["none", "damage", "loss", "move"]);
      if (accident === "damage") truncateSync(pick(entriesIn(dir)), 30);
      if (accident === "loss") rmSync(pick(entriesIn(dir)));
      if (accident === "move") {
        const moved = folder();
        cpSync(dir, moved, { recursive: true });
        dir = moved;
      }
      save(dir, next);
      if (name === "tampered") TAMPERINGS[next.tampered]?.(dir);
      const cached = await synth(dir);
      expect(cached, `${name}: ${next[name]}, ${accident}`).toEqual(await fromScratch(dir));
      // An edit that is refused is undone, so that it does not hide the later ones.
      if (cached.files) [chosen, compiled] = [next, compiled + 1];
    }
    expect(compiled).toBeGreaterThan(15);
  });

  test("compiles a region again exactly when something that it read, or one of its files, has changed", async () => {
    const dir = folder();
    const [TEST, EU, US] = ["test/us-east-1", "prod/eu", "prod/us"];
    async function compiledAfter(change, accident) {
      save(dir, FIRST);
      await synth(dir);
      save(dir, { ...FIRST, ...change });
      accident?.(dir);
      const compiled = [];
      expect(await synth(dir, compiled)).toHaveProperty("files");
      return compiled.sort();
    }
    expect(await compiledAfter({})).toEqual([]);
    for (const change of [{ otherValue: 2 }, { base: "b" }, { repository: "two" }])
      expect(await compiledAfter(change), JSON.stringify(change)).toEqual([EU]);
    expect(await compiledAfter({ template: "b" })).toEqual([EU, TEST]);
    expect(await compiledAfter({ variable: "b" })).toEqual([EU, US, TEST]);
    expect(await compiledAfter({}, TAMPERINGS.edited)).toEqual([TEST]);
    expect(await compiledAfter({}, TAMPERINGS.stray)).toEqual([]);

    // Its remote base is named by no commit.
    await compiledAfter({ thirdRegion: true });
    const again = [];
    await synth(dir, again);
    expect(again).toEqual([US]);
  });

  test("in workers equals one in a single process, and equal renders are made once", async () => {
    const cwd = folder();
    save(cwd, { ...FIRST, thirdRegion: true, topology: "hub" });
    const log = join(folder(), "log");
    const helm = join(
      folder({ helm: `#!/bin/sh\necho "$1" >> ${log}\nexec ${program("helm")} "$@"\n` }),
      "helm",
    );
    chmodSync(helm, 0o755);
    async function runWith(workers) {
      for (const path of [log, ...["dist", "fleetc.lock", ".fleetc"].map((name) => join(cwd, name))])
        rmSync(path, { recursive: true, force: true });
      const result = await fleetc(["synth", "--warnings=all"], {
        cwd,
        env: { FLEETC_WORKERS: workers, FLEETC_HELM: helm },
      });
      const renders = readFileSync(log, "utf8").match(/^template$/gm).length;
      return {
        ...result,
        renders,
        files: readTree(join(cwd, "dist")),
        lock: readFileSync(join(cwd, "fleetc.lock"), "utf8"),
      };
    }
    const serial = await runWith("1");
    expect(serial.code, serial.stderr).toBe(0);
    expect(await runWith("3")).toEqual(serial);
  });

  test("still prints its warnings and finds a hand edit, and the cache keeps within its limit", async () => {
    const cwd = folder();
    save(cwd, FIRST);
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
