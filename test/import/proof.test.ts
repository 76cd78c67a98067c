import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { configMap, demoChart, under } from "../sources/fleet.js";
import { readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { application, imported, own, REPO, repository } from "./support.js";

const withStatus = (object, status) => ({ ...object, status });
const listed = (kind, name, namespace, more = {}) => ({ version: "v1", kind, name, namespace, ...more });
const pod = (image) =>
  stringify({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name: "p" },
    spec: { containers: [{ name: "c", image }] },
  });

describe.skipIf(missing("helm", "kustomize"))("the proof", () => {
  test("fails for each way in which the status disagrees, and for none in which it may", async () => {
    const dir = repository({ "map/a.yaml": configMap("a", "{}"), "pod/p.yaml": pod("example.com/web:2") });
    const map = (name, status, spec) => withStatus(application(name, own("map"), spec), status);
    const running = (name, images) => withStatus(application(name, own("pod")), { summary: { images } });
    const leftover = (name) => [
      listed("ConfigMap", "a", name),
      listed("Service", "old", name, { requiresPruning: true }),
    ];
    const { code, stderr } = await imported(dir, {
      "prod/eu/a": [
        map("lost", { resources: [listed("ConfigMap", "a", "lost"), listed("Service", "b", "lost")] }),
        map("extra", { resources: [listed("Job", "hook", "extra", { hook: true })] }),
        map("tool", { sourceType: "Helm" }),
        map("plugin", { sourceType: "Plugin" }),
        map("commit", { sync: { revision: "1".repeat(40) } }),
        map("stale", { sync: { comparedTo: { source: own("map", { targetRevision: "old" }) } } }),
        map("leftover", { resources: leftover("leftover") }, { syncPolicy: {} }),
        running("image", ["example.com/web:1"]),
        running("sidecar", ["example.com/web:1", "example.com/web:2", "example.com/proxy:1"]),
      ],
    });
    const errors = [...stderr.matchAll(/:\d+: the Application (.*)/g)].map(([, text]) => text);
    expect([code, ...errors]).toEqual([
      1,
      "lost runs Service lost/b, which fleetc would prune",
      "extra differs in 1 object",
      "tool is not imported: its status has the sourceType Helm, but map is a source for directory",
      "plugin is not imported: fleetc does not run Argo CD's plugins",
      `commit is not imported: this clone lacks ${"1".repeat(40)}, which it runs`,
      "stale is not imported: its status is for another targetRevision than its spec has",
      "image runs example.com/web:1 where config/ gives example.com/web:2",
    ]);
    expect(stderr).toContain("warning: the Application leftover runs Service leftover/old");
    expect(stderr).toMatch(/warning: the Application sidecar runs .*proxy:1/);
  });

  test("takes Argo CD's manifests over its own render, and --check follows a hand edit and writes nothing", async () => {
    const long = "x".repeat(200);
    const dir = repository({
      "map/a.yaml": configMap("a", `{v: ${long}1}`),
      "vault/a.yaml": configMap("a", "{}"),
    });
    const printed = (namespace, data) =>
      `---\n${stringify({
        ...parse(configMap("a", data)),
        metadata: { name: "a", namespace, labels: { "app.kubernetes.io/instance": namespace } },
      })}\n---\nnull\n`;
    const files = (data) => ({
      "prod/eu/a": [
        application("web", own("map")),
        withStatus(application("named", own("map")), { resources: [listed("ConfigMap", "a", "named")] }),
        application("unseen", own("map")),
        application("vault", own("vault", { plugin: { name: "vault" } })),
      ],
      "prod/eu/a/web": printed("web", data),
      "prod/eu/a/vault": printed("vault", "{}"),
    });
    const first = await imported(dir, files(`{v: ${long}2}`));
    expect([first.code, first.counts]).toEqual([1, [0, 1, 1, 0, 1]]);
    expect(first.stdout).toMatch(/UNEXPLAINED: web: ConfigMap web\/a has data.v …x+1", not …x+2"/);

    const defaults = first.config("defaults.yaml");
    const edit = (apps) =>
      writeTree(dir, {
        "config/defaults.yaml": stringify({ ...defaults, apps: { ...defaults.apps, ...apps } }),
      });
    edit({ vault: { chart: { manifests: "./vault" } } });
    rmSync(join(dir, ".fleetc"), { recursive: true });
    const before = readTree(dir);
    const right = await imported(dir, files(`{v: ${long}1}`), "--check");
    expect([right.code, right.counts], right.said).toEqual([0, [2, 1, 1, 0, 0]]);
    expect(readTree(dir)).toEqual(before);

    edit({
      web: { chart: { manifests: "./vault" }, argocd: { name: "renamed" } },
      named: { decommission: true },
    });
    const wrong = await imported(dir, files(`{v: ${long}1}`), "--check");
    expect(wrong.code).toBe(1);
    for (const fact of [
      "web is called renamed",
      "web differs in 1",
      "named is decommissioned",
      "lacks 1 Application of the export: vault",
    ])
      expect(wrong.stderr).toContain(fact);
  });

  test("reads all of the commit that runs, and each source as Argo CD does", async () => {
    const local = (name) => ({ dependencies: [{ name, version: "1.0.0", repository: `file://../${name}` }] });
    const monitor =
      "{{ if .Capabilities.APIVersions.Has .Values.api }}\napiVersion: {{ .Values.api }}\nkind: Monitor\nmetadata: {name: a}\n{{ end }}";
    const dir = repository({
      "base/kustomization.yaml": "resources: [a.yaml]\n",
      "base/a.yaml": configMap("a", "{v: old}"),
      "overlay/kustomization.yaml": "resources: [../base]\n",
      ...under("top", demoChart({}, { name: "top", ...local("middle") })),
      ...under("middle", demoChart({}, { name: "middle", ...local("deep") })),
      ...under("deep", demoChart({}, { name: "deep" })),
      ...under("asking", demoChart({ "values.yaml": "api: example.com/v1\n", "templates/m.yaml": monitor })),
      ...under("number", demoChart({ "templates/values.yaml": configMap("id", '{id: "{{ .Values.id }}"}') })),
    });
    const old = git(dir, "rev-parse", "HEAD");
    writeTree(dir, { "base/a.yaml": configMap("a", "{v: new}") });
    commit(dir);
    const resources = [
      listed("ConfigMap", "asking-demo", "asking"),
      listed("Monitor", "a", "asking", { group: "example.com" }),
    ];
    const hydrator = { drySource: own("base"), syncSource: { targetBranch: "hydrated", path: "out" } };
    const { code, said, config } = await imported(dir, {
      "prod/eu/a": [
        withStatus(application("behind", own("overlay")), { sync: { revision: old } }),
        withStatus(application("nested", own("top")), { sync: { revision: old } }),
        withStatus(application("asking", own("asking")), { resources }),
        application(
          "number",
          own("number", { helm: { parameters: [{ name: "id", value: "550123456789" }] } }),
        ),
        application("hydrated", undefined, { sourceHydrator: hydrator }),
      ],
    });
    expect(code, said).toBe(0);
    expect(said).toContain(
      `behind runs the commit ${old.slice(0, 12)}, where overlay is not as in your checkout`,
    );
    expect(config("defaults.yaml")).toMatchObject({
      kubernetes: { apiVersions: ["example.com/v1"] },
      apps: {
        behind: { chart: { git: REPO, revision: old, path: "overlay" } },
        nested: { chart: { helm: "./top" } },
        number: { values: { id: "550123456789" } },
        hydrated: { chart: { kustomize: "./base" } },
      },
    });
  });

  test("a fault of the team's own blocks nothing, and the block that is printed can be pasted", async () => {
    const dir = repository({
      "good/a.yaml": configMap("a", "{}"),
      "bad/a.yaml": `${configMap("a", "{}")}dta: {}\n`,
    });
    const { code, stdout } = await imported(dir, {
      "prod/eu/a": [application("good", own("good")), application("bad", own("bad"))],
      "prod/eu/b": [application("good", own("good"))],
    });
    const block = stdout.slice(stdout.indexOf("\npolicy:"));
    expect([code, parse(block)]).toEqual([
      0,
      { policy: { suppress: { bad: { schema: expect.stringContaining("dta") } } } },
    ]);
    expect((await fleetc(["synth"], { cwd: dir })).code).toBe(1);
    writeTree(dir, { "config/defaults.yaml": readTree(dir)["config/defaults.yaml"] + block });
    expect((await fleetc(["synth"], { cwd: dir })).code).toBe(0);
    expect(Object.keys(readTree(join(dir, "dist/apps/prod/eu/b")))).toEqual(["good.yaml"]);
  });
});
