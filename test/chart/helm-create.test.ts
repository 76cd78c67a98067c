// Proof of reach: a chart of ours with the features and values of the one that `helm create` makes.
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { renderChart } from "../../src/testing.js";
import { folder, readTree } from "../support/files.js";
import { byIdentity, emitChart, helmTemplate } from "../support/helm.js";
import { output } from "../support/processes.js";
import { missing, program } from "../support/programs.js";

const project = join(import.meta.dirname, "fixtures");
const paths = [
  { path: "/", pathType: "Prefix" },
  { path: "/api", pathType: "Exact" },
];
const term = { matchExpressions: [{ key: "zone", operator: "In", values: ["a"] }] };

const CASES = [
  ["the defaults", "site", {}],
  ["names", "my-web", { image: { tag: "1.10" }, replicaCount: 0, serviceAccount: { create: false } }],
  [
    "long names",
    "a".repeat(50),
    {
      nameOverride: "twelve-chars-and-more",
      serviceAccount: { name: "own", automount: false, annotations: { a: "b" } },
    },
  ],
  [
    "an autoscaler",
    "site",
    {
      fullnameOverride: "whole",
      autoscaling: { enabled: true, maxReplicas: 5, targetMemoryUtilizationPercentage: 70 },
    },
  ],
  ["an Ingress", "site", { ingress: { enabled: true }, service: { type: "NodePort", port: 8080 } }],
  [
    "an Ingress with TLS",
    "site",
    {
      ingress: {
        enabled: true,
        className: "nginx",
        annotations: { a: "no" },
        hosts: [
          { host: "a.example.com", paths },
          { host: "b.example.com", paths },
        ],
        tls: [{ secretName: "tls", hosts: ["a.example.com"] }],
      },
    },
  ],
  [
    "an HTTPRoute",
    "site",
    { httpRoute: { enabled: true, hostnames: [], annotations: { a: "b" } }, livenessProbe: null },
  ],
  [
    "the pod's settings",
    "site",
    {
      ...{
        podAnnotations: { a: "1" },
        podLabels: { team: "a" },
        imagePullSecrets: [{ name: "pull" }],
        nodeSelector: { disk: "ssd" },
      },
      ...{
        podSecurityContext: { fsGroup: 2000 },
        securityContext: { runAsNonRoot: true },
        resources: { limits: { cpu: "100m" } },
      },
      ...{
        volumes: [{ name: "v", emptyDir: {} }],
        volumeMounts: [{ name: "v", mountPath: "/v" }],
        tolerations: [{ operator: "Exists" }],
      },
      affinity: {
        nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term] } },
      },
    },
  ],
];

describe.skipIf(missing("helm"))("the chart of `helm create`, written here", () => {
  let theirs, ours;
  beforeAll(async () => {
    theirs = join(folder(), "web");
    await output(program("helm"), ["create", theirs]);
    ours = await emitChart("web", project);
  });

  it.each(CASES)("gives the same objects for %s", async (_, name, values) => {
    const inHelm = (chart) => helmTemplate(chart, JSON.stringify(values), { name, namespace: "team" });
    // Their objects leave the namespace to Helm.
    const expected = byIdentity(
      (await inHelm(theirs)).map((one) => ({ ...one, metadata: { ...one.metadata, namespace: "team" } })),
    );
    expect(byIdentity(await inHelm(ours))).toEqual(expected);
    expect(
      byIdentity((await renderChart("web", { project, name, namespace: "team", values })).objects),
    ).toEqual(expected);
  });

  it("is shorter, even with its schema", () => {
    const lines = (files) => Object.values(files).join("").split("\n").length;
    const { "chart.ts": code, "values.schema.json": schema } = readTree(join(project, "charts/web"));
    expect(lines([code, schema])).toBeLessThan(lines(readTree(join(theirs, "templates"))));
  });

  it("is one to publish", async () => {
    const files = readTree(ours);
    expect(files["Chart.yaml"]).toContain('appVersion: "1.16.0"');
    expect(files["README.md"]).toContain("| `service.port` | integer | `80` |");
    expect(
      Math.max(
        ...Object.values(readTree(join(ours, "templates"))).flatMap((text) =>
          text.split("\n").map((line) => line.length),
        ),
      ),
    ).toBeLessThan(160);
    expect(await output(program("helm"), ["lint", "--strict", ours])).toContain("0 chart(s) failed");
    const install = ["install", "site", ours, "--dry-run=client", "--set=ingress.enabled=true"];
    expect(await output(program("helm"), install, { env: { KUBECONFIG: "/dev/null" } })).toMatch(
      /NOTES:\nhttp:\/\/chart-example.local\/\n/,
    );
  });
});
