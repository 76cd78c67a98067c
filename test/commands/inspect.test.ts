import { describe, expect, it } from "vitest";
import { writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { exampleConfig, project } from "../support/project.js";

const MC02 = "production/us-east-1/mc02";
const json = async (...args) => JSON.parse((await fleetc([...args, "--format", "json"])).stdout);

describe("explain", () => {
  it("shows the line that set each value, and what it overrode", async () => {
    const { stdout } = await fleetc([
      "explain",
      MC02,
      "kube-applier",
      "kubeApplier.deployment.resources.limits",
    ]);
    expect(stdout).toBe(`apps.kube-applier.values
  kubeApplier.deployment.resources.limits.cpu: (removed)  # config/production/us-east-1.yaml:18
      overrides "500m"  # schema default
  kubeApplier.deployment.resources.limits.memory: "1Gi"  # config/production/us-east-1.yaml:18
      overrides "256Mi"  # schema default
`);
  });

  it("covers settings, derived values and expanded text", async () => {
    const { settings, apps } = await json("explain", "production/us-east-1/regional");
    const find = (explanations, key) => explanations.find((one) => one.key === key);
    expect(find(settings, "aws.messaging")).toEqual({
      key: "aws.messaging",
      value: "sqs",
      setBy: { source: "file", file: "config/production/defaults.yaml", line: 2, column: 3, value: "sqs" },
      overrides: [{ source: "schema default", value: "streams" }],
    });
    expect(apps.map(({ name }) => name)).toEqual(["hyperfleet-operator"]);
    expect(find(apps[0].values, "awsRegion")).toMatchObject({
      value: "us-east-1",
      setBy: { source: "derived" },
    });
    expect(find(apps[0].values, "baseDomain")).toMatchObject({
      value: "us-east-1.production.example.com",
      setBy: { value: "${fleet.vars.domain}" },
    });
  });

  it("works while a neighbouring cluster is broken", async () => {
    const config = exampleConfig("production");
    const region = "config/production/us-east-1.yaml";
    const dir = project({ ...config, [region]: config[region].replace("replicas: 2", "replicas: many") });
    expect((await fleetc(["explain", "production/us-east-1/mc01", "-C", dir])).code).toBe(0);
    expect((await fleetc(["explain", MC02, "-C", dir])).code).toBe(1);
  });
});

it("images lists each image by region, with its source and the clusters that run it", async () => {
  const config = exampleConfig("production");
  const region = "config/production/us-east-1.yaml";
  const override = "            image: {tag: v2, source: {commit: 0f1e2d3, date: 2026-01-31}}\n";
  const args = [
    "images",
    "--only",
    "production/us-east-1",
    "-C",
    project({ ...config, [region]: config[region] + override }),
  ];
  expect((await json(...args)).images).toMatchObject([
    {
      environment: "production",
      region: "us-east-1",
      app: "hyperfleet-operator",
      source: null,
      clusters: ["regional"],
    },
    { image: expect.stringMatching(/:v1.4.0@sha256:1{64}$/), source: null, clusters: ["mc01"] },
    {
      image: expect.stringMatching(/:v2@/),
      source: { commit: "0f1e2d3", date: "2026-01-31" },
      clusters: ["mc02"],
    },
  ]);
  expect((await fleetc(args)).stdout).toMatch(
    /^production +us-east-1 +kube-applier +\S+:v2@sha256:1{12}… +0f1e2d3 2026-01-31 +mc02$/m,
  );
});

it.skipIf(missing("helm"))("images reads a pinned release, and says what it cannot see into", async () => {
  const config = (pin, apps) =>
    `git: {repo: "https://git.example.com/fleet.git", revision: "${pin}"}\napps: ${apps}`;
  const dir = project({
    "chart/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
    "chart/templates/a.yaml": `apiVersion: example.com/v1
kind: Server
metadata: {name: a}
spec: {image: "example.com/a:{{ .Values.tag }}"}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: nested, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster}
  source: {repoURL: "https://git.example.com/a.git", targetRevision: v1.0.0}
`,
    "config/defaults.yaml": config(
      "main",
      "{old: {chart: {helm: ./chart}, argocd: {delivery: helm}, values: {tag: v1}}}",
    ),
    "config/prod/us.yaml": "clusters: {mc01: {}}",
  });
  git(dir, "init");
  expect(await fleetc(["-C", dir, "synth"])).toMatchObject({ code: 0 });
  const pin = commit(dir);
  const apps = "{fresh: {chart: {helm: ./chart}, values: {tag: v2}}}";
  writeTree(dir, { "config/defaults.yaml": config(pin, apps) });
  expect(await json("-C", dir, "images")).toMatchObject({
    images: [
      { app: "fresh", image: "example.com/a:v2", waiting: pin },
      { app: "old", image: "example.com/a:v1", revision: pin },
    ],
    unseen: [{ app: "old", object: "Application argocd/nested", clusters: ["mc01"] }],
  });

  writeTree(dir, { "config/defaults.yaml": config("abcdef0123", apps) });
  expect((await fleetc(["-C", dir, "images"])).stdout).toMatch(
    /a:v2 .*\(waiting: pinned to abcdef0123\)\n[^]*NOT SEEN INTO[^]*which this clone lacks/,
  );
});
