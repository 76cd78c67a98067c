import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse, stringify } from "yaml";
import { configMap, demoChart, under } from "../sources/fleet.js";
import { packageChart, startHttpRepository, startOciRegistry } from "../support/chart-repository.js";
import { readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { application, imported, own, POLICY, REPO, repository } from "./support.js";

describe.skipIf(missing("helm", "kustomize"))("import", () => {
  test("expresses every kind of source, and the result deploys the same objects under the same names", async () => {
    const chart = await packageChart(demoChart({ "big.yaml": "size: big\n" }));
    const [http, oci] = await Promise.all([startHttpRepository([chart]), startOciRegistry([chart])]);
    onTestFinished(() => Promise.all([http.stop(), oci.stop()]));
    const upstream = repository(under("chart", demoChart()));
    const dir = repository({
      ...under("charts/demo", demoChart({ "prod.yaml": "\ufefflist: [{a: 1}]\r\ngreeting: null\r\n" })),
      ...under(
        "charts/random",
        demoChart({ "templates/r.yaml": configMap("r", "{r: x{{ randAlpha 20 }}}") }),
      ),
      "values/remote.yaml": "from: git\n",
      "base/kustomization.yaml": "resources: [a.yaml]\n",
      "base/a.yaml": configMap("a", "{a: b}"),
      "plain/a.yaml": configMap("plain", "{a: b}"),
      "plain/notes.yaml": "not: an object\n",
      "plain/old/b.yaml": configMap("old", "{}"),
      "config/theirs.yaml": "mine: true\n",
    });
    const parameters = [
      { name: "list[0].b", value: "x,y" },
      { name: "labels.a\\.b/c", value: "$ARGOCD_APP_NAME" },
      { name: "count", value: "12" },
      { name: "text", value: "012" },
      { name: "forced", value: "true", forceString: true },
      { name: "items", value: "{1,b}" },
    ];
    const remote = { repoURL: http.url, chart: "demo", targetRevision: "1.x" };
    const manual = {
      project: "team",
      syncPolicy: { syncOptions: ["Prune=confirm"] },
      ignoreDifferences: [{ kind: "ConfigMap", jsonPointers: ["/data"] }],
    };
    const { code, stdout, stderr, config, counts } = await imported(
      dir,
      {
        "prod/eu/one": [
          application(
            "local",
            own("charts/demo", {
              helm: {
                releaseName: "legacy",
                valueFiles: ["values.yaml", "prod.yaml"],
                values: "on: 'no'",
                parameters,
              },
            }),
            manual,
          ),
          application("several", [
            {
              ...remote,
              helm: { valueFiles: ["big.yaml", "$v/values/remote.yaml"], valuesObject: { size: "huge" } },
            },
            { repoURL: REPO, targetRevision: "HEAD", ref: "v" },
            own("plain"),
          ]),
          application("registry", {
            repoURL: oci.url.replace("oci://", ""),
            chart: "demo",
            targetRevision: "1.0.0",
          }),
          application("elsewhere", {
            repoURL: pathToFileURL(upstream).href,
            targetRevision: "main",
            path: "chart",
          }),
          application("random", own("charts/random")),
          application(
            "edited.v2",
            own("base", { kustomize: { namePrefix: "eu-", commonAnnotations: { team: "a" } } }),
            { destination: { name: "in-cluster", namespace: "tools" } },
          ),
        ],
      },
      "-C",
      "fleet",
    );
    expect(code, stdout + stderr).toBe(0);
    expect(counts).toEqual([0, 0, 7, 1, 0]);
    expect(stdout).toMatch(/rendered with Helm v\d.*Argo CD's Helm may be another/);
    const { apps, git: settings } = config("defaults.yaml");
    expect(settings).toEqual({ repo: REPO, revision: "main", bootstrapRevision: "main", path: "fleet" });
    expect(apps.local.valuesFiles).toEqual(["../charts/demo/prod.yaml"]);
    expect(apps.local.values).toEqual({
      ...{ list: [{ a: 1, b: "x,y" }], true: "no", labels: { "a.b/c": "local" } },
      ...{ count: 12, text: "012", forced: "true", items: [1, "b"] },
    });
    expect(apps.several).toEqual({
      chart: { helm: "demo", repo: http.url, version: "1.0.0" },
      valuesFiles: [expect.stringMatching(/^.\/values\/several-/), "../values/remote.yaml"],
      values: { size: "huge" },
    });
    expect(apps["several-2"]).toEqual({
      chart: { manifests: "../plain", recurse: false, exclude: "notes.yaml" },
      namespace: "several",
      partOf: "several",
    });
    expect(apps.elsewhere.chart.revision).toBe(git(upstream, "rev-parse", "HEAD"));

    expect((await fleetc(["-C", "fleet", "synth"], { cwd: dir })).code).toBe(0);
    const dist = readTree(join(dir, "fleet/dist"));
    const appFile = (name) => parse(dist[`apps/prod/eu/one/${name}.yaml`]).app;
    expect(appFile("local")).toMatchObject({ project: "team", ignoreDifferences: manual.ignoreDifferences });
    expect(appFile("local").syncPolicy).toMatchObject({
      syncOptions: ["Prune=confirm", "ServerSideApply=false", "CreateNamespace=false"],
      retry: { limit: 0 },
    });
    expect(appFile("local").syncPolicy.automated).toBeUndefined();
    expect(appFile("several").syncPolicy).toEqual(POLICY);
    expect(appFile("edited-v2")).toMatchObject({ application: "edited.v2", namespace: "tools" });
    expect(appFile("random").helm).toBeDefined();
    expect(Object.keys(dist).filter((path) => /^clusters.*(?:local|several).*yaml$/.test(path))).toEqual([
      "clusters/prod/eu/one/local/30_configmap_legacy-demo.yaml",
      "clusters/prod/eu/one/several/30_configmap_plain.yaml",
      "clusters/prod/eu/one/several/30_configmap_several-demo.yaml",
    ]);
  });

  test("finds the layers, and copies nothing of a Secret's data", async () => {
    const dir = repository({ ...under("charts/demo", demoChart()), "edge/a.yaml": configMap("a", "{}") });
    const ids = ["dev/eu", "prod/eu", "prod/us"].flatMap((region) =>
      ["core", "edge1", "edge2"].map((name) => `${region}/${name}`),
    );
    const clusters = ids.map((id, index) => {
      const [environment, region, name] = id.split("/");
      const [kind, account] = [name.replace(/\d/, ""), `00000000000${index}`];
      const valuesObject = {
        host: `${name}.${region}.example.com`,
        mirror: "eu.example.com",
        replicas: environment === "prod" ? 3 : 1,
        size: kind,
        cache: kind === "edge",
        role: `arn:aws:iam::${account}:role/web`,
        ...(id === "prod/us/edge2" && { debug: true }),
      };
      const labels = {
        "argocd.argoproj.io/secret-type": "cluster",
        environment,
        region_deployment: region,
        cluster_name: name,
        cluster_type: kind,
      };
      const annotations = {
        account,
        unused: "nothing",
        "kubectl.kubernetes.io/last-applied-configuration": "sesame",
      };
      return [
        id,
        [
          application("web", own("charts/demo", { helm: { valuesObject } })),
          ...(kind === "edge" ? [application("agent", own("edge"))] : []),
          {
            apiVersion: "v1",
            kind: "Secret",
            metadata: { name, labels, annotations },
            stringData: { config: "sesame" },
          },
        ],
      ];
    });
    const { code, stderr, config } = await imported(dir, Object.fromEntries(clusters));
    expect(code, stderr).toBe(0);
    expect(config("defaults.yaml").apps).toEqual({
      agent: { where: { role: "edge" }, chart: { manifests: "./edge" } },
      web: {
        chart: { helm: "./charts/demo" },
        values: {
          host: "${fleet.cluster}.${fleet.region}.example.com",
          mirror: "eu.example.com",
          size: "${fleet.role}",
          cache: true,
          role: "arn:aws:iam::${fleet.vars.account}:role/web",
        },
      },
    });
    expect(config("defaults.yaml").groups).toEqual({
      core: { where: { role: "core" }, apps: { web: { values: { cache: false } } } },
    });
    expect(config("prod/defaults.yaml")).toEqual({ apps: { web: { values: { replicas: 3 } } } });
    expect(config("prod/us.yaml").clusters).toEqual({
      core: { role: "core", vars: { account: "000000000006" } },
      edge1: { role: "edge", vars: { account: "000000000007" } },
      edge2: { role: "edge", vars: { account: "000000000008" }, apps: { web: { values: { debug: true } } } },
    });
    expect(JSON.stringify(readTree(join(dir, "config")))).not.toMatch(/sesame|nothing/);
  });

  test("keeps a hub's names and an older commit, and leaves a root out", async () => {
    const child = (name, more) =>
      application(`${name}-web`, own("plain", more), { destination: { name, namespace: "web" } });
    const dir = repository({
      "plain/a.yaml": configMap("a", "{v: old}"),
      "root/a.yaml": stringify(child("a")),
    });
    const old = git(dir, "rev-parse", "HEAD");
    writeTree(dir, { "plain/a.yaml": configMap("a", "{v: new}") });
    commit(dir);
    const root = application("root", own("root"), { destination: { name: "a", namespace: "argocd" } });
    const { code, stderr, config } = await imported(dir, {
      "prod/eu/a": [child("a"), root],
      "prod/eu/b": [child("b", { targetRevision: old })],
    });
    expect(code, stderr).toBe(0);
    expect(stderr).toContain("the Application root gets no entry");
    expect(config("defaults.yaml")).toMatchObject({
      argocd: { topology: "hub" },
      apps: { web: { argocd: { name: "${fleet.cluster}-web" } } },
    });
    expect(config("prod/eu.yaml").clusters.b.apps.web.chart).toEqual({
      git: REPO,
      revision: old,
      path: "plain",
    });
  });

  test("fails by name for what it cannot express or what differs, and imports the rest", async () => {
    const dir = repository({ "plain/a.yaml": configMap("a", "{}"), ...under("chart", demoChart()) });
    const { code, stdout, stderr, config } = await imported(dir, {
      "prod/eu/a": [
        application("fine", own("plain")),
        application("vault", own("plain", { plugin: { name: "vault" } })),
        application("odd", own("chart", { helm: { valuesObject: { text: "${fleet.region}" } } })),
      ],
    });
    expect(code).toBe(1);
    expect(stderr).toMatch(/a.yaml:\d+:\d+: the Application vault is not imported: .*plugins/);
    expect(stderr).toMatch(/the Application odd differs in 1 object/);
    expect(stdout).toMatch(/UNEXPLAINED: odd: ConfigMap odd\/odd-demo has data.values/);
    expect(Object.keys(config("defaults.yaml").apps)).toEqual(["fine", "odd"]);
  });

  test("refuses by name what Argo CD could not render, and flags what is secret", async () => {
    const dir = repository({
      "broken/a.yaml": configMap("a", "{}"),
      "broken/b.yaml": configMap("b", "{"),
      ...under("chart", demoChart({ "templates/f.yaml": "{{ with .Values.token }}{{ fail . }}{{ end }}" })),
    });
    const helm = (name, settings) => application(name, own("chart", { helm: settings }));
    const fine = helm("fine", { valuesObject: { password: "sesame-one" } });
    fine.metadata.annotations = { "example.com/owner": "a", "argocd.argoproj.io/tracking-id": "b" };
    const { code, stderr, config } = await imported(dir, {
      "prod/eu/a": [
        fine,
        application("broken", own("broken")),
        application("all", own(".", { directory: { recurse: true, exclude: "{broken,chart}/*" } })),
        helm("folder", { valueFiles: ["templates"] }),
        helm("index", { parameters: [{ name: "a[99999999999]", value: "x" }] }),
        helm("inline", { values: "a: [" }),
        helm("quoted", { valuesObject: { token: "sesame-two" } }),
      ],
    });
    expect(code).toBe(1);
    expect(Object.keys(config("defaults.yaml").apps)).toEqual(["fine"]);
    expect(stderr).toMatch(/broken\/b.yaml:\d+:\d+: the Application broken is not imported/);
    for (const reason of [
      "all .*project's own files",
      "folder .*templates",
      "index .*parameter",
      "inline .*line 1",
    ])
      expect(stderr).toMatch(new RegExp(`a.yaml:\\d+:\\d+: the Application ${reason}`));
    expect(config("defaults.yaml").apps.fine.argocd).toEqual({ annotations: { "example.com/owner": "a" } });
    expect(stderr).toMatch(
      /defaults.yaml:\d+:\d+: warning: apps.fine.values.password looks like a credential/,
    );
    expect(stderr).not.toContain("sesame");
  });

  test("calls a role after what its clusters run, and says a policy once, without what has no effect", async () => {
    const dir = repository({ "plain/a.yaml": configMap("a", "{}") });
    const manual = (name) => [
      application(name, own("plain"), { syncPolicy: { syncOptions: POLICY.syncOptions } }),
    ];
    const clusters = {
      "prod/eu/oak": manual("web"),
      "prod/eu/elm": manual("web"),
      "prod/eu/ci": manual("jobs"),
    };
    const { config } = await imported(dir, clusters);
    expect(config("defaults.yaml").argocd).toEqual({
      syncPolicy: { automated: { enabled: false }, retry: { limit: 0 } },
    });
    expect(config("defaults.yaml").apps.web).toEqual({
      where: { role: "web" },
      chart: { manifests: "./plain" },
    });
  });

  test("writes nothing for bad input, or over a config", async () => {
    const dir = repository({ "plain/a.yaml": configMap("a", "{}") });
    const bad = await imported(dir, {
      "prod/eu/a": "items:\n  - a: [\n",
      "prod/b": [application("a", own("plain"))],
      "prod/default/c": [application("a", own("plain"))],
    });
    expect(bad).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(
        /prod\/b.yaml:1:1: this file is not in a place[^]*mistaken for defaults.yaml[^]*prod\/eu\/a.yaml:\d+:\d+: /,
      ),
    });
    expect(existsSync(join(dir, "config"))).toBe(false);

    writeTree(dir, { "config/defaults.yaml": "mine" });
    const again = await imported(dir, { "prod/eu/a": [application("a", own("plain"))] });
    expect(again).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("already has config/defaults.yaml"),
    });
    expect(readTree(join(dir, "config"))).toEqual({ "defaults.yaml": "mine" });
  });
});

test("init works beside a repository's other files, and replaces none", async () => {
  const theirs = { "tsconfig.json": "{}", "config/notes.txt": "mine", ...under("charts/web", demoChart()) };
  const dir = repository({ ...theirs, "package.json": '{"name": "mine"}', ".gitignore": "dist\n" });
  const { code, stderr } = await fleetc(["init", "."], { cwd: dir });
  expect([code, stderr]).toEqual([0, expect.stringContaining("Kept your tsconfig.json")]);
  expect(readTree(dir)).toMatchObject(theirs);
  expect(JSON.parse(readTree(dir)["package.json"]).type).toBeUndefined();
  expect((await fleetc(["synth"], { cwd: dir })).code).toBe(0);
  expect(git(dir, "status", "--porcelain")).toContain("?? dist/");
});
