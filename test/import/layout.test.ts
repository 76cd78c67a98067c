import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { parse, stringify } from "yaml";
import { resolveFleet } from "../../src/compile/resolve.js";
import { findLayers } from "../../src/import/layers.js";
import { leavesIn } from "../../src/import/leaves.js";
import { printConfig } from "../../src/import/write.js";
import { configMap, demoChart, under } from "../sources/fleet.js";
import { SEED } from "../support/arbitraries.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { fleetc } from "../support/processes.js";
import { missing, PATH } from "../support/programs.js";
import { application, imported, own, REPO, repository, secret } from "./support.js";

describe.skipIf(missing("helm"))("the config that import writes", () => {
  test("gives each cluster its own apps and values, and a new cluster only what most have", async () => {
    vi.stubEnv("PATH", PATH);
    onTestFinished(() => void vi.unstubAllEnvs());
    const IDS = ["dev/eu/a1", "dev/eu/b1", "dev/us/a2", "prod/eu/a3", "prod/eu/b2", "prod/us/c"];
    const text = fc.constantFrom("one", "two", "at-CLUSTER", "at-a1", "in-eu");
    const values = fc.record({ a: text, b: text }, { requiredKeys: [], noNullPrototype: true });
    const app = fc.record({ values, file: fc.constantFrom(undefined, "all", "CLUSTER") });
    const apps = fc.record({ w: app, x: fc.option(app, { freq: 2 }), y: fc.option(app, { freq: 2 }) });
    const files = Object.fromEntries(
      ["all", ...IDS.map((id) => id.split("/")[2])].map((name) => [`${name}.yaml`, `a: ${name}\n`]),
    );

    for (const fleet of fc.sample(fc.tuple(...IDS.map(() => apps)), { seed: SEED, numRuns: 20 })) {
      const wanted = {};
      const members = IDS.map((id, index) => {
        const [environment, region, name] = id.split("/");
        const own = JSON.parse(JSON.stringify(fleet[index]).replaceAll("CLUSTER", name));
        const entries = Object.entries(own).filter(([, one]) => one !== null);
        const leaves = entries.flatMap(([key, { values, file }]) => {
          wanted[`${id}/${key}`] = { ...(file && { a: file }), ...values };
          const entry = { chart: { helm: "./chart" }, ...(file && { valuesFiles: [`${file}.yaml`] }) };
          const inline = [...leavesIn(values, ["apps", key, "values"])].map((leaf) => ({
            ...leaf,
            isOverFile: file !== undefined && leaf.path.at(-1) === "a",
          }));
          return [...leavesIn(entry, ["apps", key]), ...inline];
        });
        return {
          cluster: { id, environment, region, name },
          apps: new Set(entries.map(([key]) => key)),
          leaves,
        };
      });
      const layers = findLayers(members, { repo: REPO });
      const config = Object.fromEntries([...layers].map(([path, data]) => [path, printConfig(data)]));
      const problems = [];
      const resolved = await resolveFleet(
        folder({ ...config, ...files, ...under("chart", demoChart()) }),
        {},
        problems,
      );
      const given = resolved.apps.map(({ cluster, name, values }) => [`${cluster.id}/${name}`, values]);
      expect([problems, Object.fromEntries(given)], Object.values(config).join("\n---\n")).toEqual([
        [],
        wanted,
      ]);

      for (const [name, { where, enabled = true, values = {} }] of Object.entries(
        layers.get("config/defaults.yaml").apps ?? {},
      )) {
        if (where) continue;
        const running = IDS.flatMap((id) => wanted[`${id}/${name}`] ?? []);
        expect(enabled).toBe(running.length > 3);
        for (const [key, value] of Object.entries(values).filter(([, one]) => !one.includes("${")))
          expect(running.filter((one) => one[key] === value).length).toBeGreaterThan(3);
      }
    }
  });

  test("lists value files, shares what apps share, and spells a name only where two clusters show it", async () => {
    const template = (...keys) =>
      configMap(
        '"{{ .Release.Name }}"',
        `{${keys.map((key, index) => `k${index}: {{ toJson .Values.${key} | quote }}`).join(", ")} }`,
      );
    const files = { "values-oak.yaml": "# Ours\nconf: {port: 1}\n", "values-elm.yaml": "conf: {port: 2}\n" };
    const chart = (defaults) =>
      demoChart({
        ...files,
        "values.yaml": defaults,
        "templates/values.yaml": template("conf", "mirror", "global.host"),
      });
    const dir = repository({
      ...under("plain", chart("conf: {port: 0}\n")),
      ...under("nulls", chart("conf: {proxy: null}\nglobal: {host: null}\n")),
    });
    const apps = (cluster, domain) =>
      ["plain", "plain", "nulls"].map((path, index) => {
        const parameters = [
          { name: "global.host", value: domain },
          { name: "mirror", value: `mirror.${domain}` },
          ...(index === 0 ? [{ name: "conf.site", value: "eu.prod" }] : []),
        ];
        return application(
          `app${index}`,
          own(path, { helm: { valueFiles: ["values.yaml", `values-${cluster}.yaml`], parameters } }),
        );
      });
    const clusters = { "prod/eu/oak": apps("oak", "example.com"), "prod/eu/elm": apps("elm", "example.org") };
    const { code, said, config } = await imported(dir, clusters, "-C", "fleet");
    expect(code, said).toBe(0);
    expect(config("defaults.yaml").apps.app0).toEqual({
      chart: { helm: "../plain" },
      valuesFiles: ["../plain/values-${fleet.cluster}.yaml"],
      values: { mirror: "${fleet.vars.mirror}", conf: { site: "eu.prod" } },
    });
    expect(config("prod/eu.yaml").clusters.oak.vars.mirror).toBe("mirror.example.com");
    expect(said).not.toContain("copy");

    const inline = await imported(dir, clusters, "-C", "copied", "--inline-values");
    expect(inline.code, inline.said).toBe(0);
    expect(inline.config("prod/eu.yaml").clusters.elm).toMatchObject({
      apps: { app1: { values: { conf: { port: 2 } } } },
    });
    expect(JSON.stringify(readTree(join(dir, "copied/config")))).not.toContain("valuesFiles");
  });

  test("compiles for a hub in another namespace, whose root holds a Namespace and whose Secrets look alike", async () => {
    const inGitOps = (one, more) => ({ ...one, metadata: { ...one.metadata, namespace: "gitops", ...more } });
    const child = (name) =>
      inGitOps(application(`web-${name}`, own("web"), { destination: { name, namespace: "web" } }), {
        labels: { team: "a" },
      });
    const dir = repository({
      "web/a.yaml": configMap("a", "{}"),
      "root/apps.yaml": ["a", "b"].map((name) => stringify(child(name))).join("---\n"),
      "root/ns.yaml": "apiVersion: v1\nkind: Namespace\nmetadata: {name: web}\n",
    });
    const { code, said } = await imported(dir, {
      "prod/eu/a": [child("a"), secret("a", { tier: "member" })],
      "prod/eu/b": [child("b"), secret("b", { tier: "member" })],
      "prod/eu/hub": [inGitOps(application("root", own("root")))],
    });
    expect(code, said).toBe(0);
    expect(said).toContain(
      "kubectl -n gitops label --overwrite secret b environment=prod region_deployment=eu cluster_name=b",
    );
    expect((await fleetc(["synth"], { cwd: dir })).code).toBe(0);
    const dist = readTree(join(dir, "dist"));
    expect(Object.keys(dist).filter((path) => /^clusters.prod.eu.hub.*yaml$/.test(path))).toEqual([
      "clusters/prod/eu/hub/root-resources/00_namespace_web.yaml",
    ]);
    expect(parse(dist["apps/prod/eu/b/web.yaml"]).app).toMatchObject({
      application: "web-b",
      labels: { team: "a" },
    });
    expect(parse(dist["argocd/prod/eu.root.yaml"]).metadata.namespace).toBe("gitops");
  });

  test("gains the Applications that --app names, and keeps every line", async () => {
    const before = {
      "config/defaults.yaml": `# Ours\r\ngit:\r\n    repo: ${REPO}   # here\r\nargocd:\r\n    labels: {team: a}\r\n    syncPolicy: {automated: null}\r\n`,
      "config/prod/eu.yml":
        "clusters:\n  a:   # first\n  b:\n    apps:\n      job: {enabled: false}\n\n# The end\n",
    };
    const dir = repository({ ...before, ...under("chart", demoChart()) });
    const app = (name, size) =>
      application(name, own("chart", { helm: { valuesObject: { size, text: "a\n\nb\n" } } }));
    const clusters = {
      "prod/eu/a": [app("web", 1), application("other", own("gone"))],
      "prod/eu/b": [app("web", 2), app("job", 3)],
      "prod/us/c": [app("job", 4)],
    };
    const { code, said, counts } = await imported(dir, clusters, "--app=web", "--app=job");
    expect([code, counts], said).toEqual([0, [0, 0, 4, 0, 0]]);
    expect(said).not.toMatch(/Application other|inherits|differ in/);
    const after = readTree(dir);
    for (const [path, text] of Object.entries(before)) {
      const lines = after[path].split("\n");
      expect(
        text.split("\n").every((line) => lines.splice(0, lines.indexOf(line) + 1).length > 0),
        after[path],
      ).toBe(true);
    }
    expect((await fleetc(["synth"], { cwd: dir })).code).toBe(0);
    const { app: file } = parse(readTree(join(dir, "dist"))["apps/prod/eu/a/web.yaml"]);
    expect([file.labels, file.syncPolicy.automated]).toEqual([undefined, { prune: true, selfHeal: true }]);

    expect((await imported(dir, clusters, "--app=web")).stderr).toContain("has the Application web already");
    expect(await imported(dir, clusters, "--app=wep")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"web"'),
    });
    writeTree(dir, { "config/prod/eu.yml": "clusters:\n  a: {} # first\n  b: {role: edge}\n" });
    expect((await imported(dir, clusters, "--app=web")).code).toBe(0);
    expect(readTree(dir)["config/prod/eu.yml"]).toContain("  a: # first\n    apps:\n");
  });
});
