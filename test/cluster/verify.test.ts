import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { readKubeconfig } from "../../src/cluster/kubeconfig.js";
import { readSources } from "../../src/cluster/sources.js";
import { dryRun } from "../../src/cluster/verify.js";
import { formatProblem } from "../../src/problems/format.js";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.js";
import { folder } from "../support/files.js";
import { eventually, freePorts } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { configMap } from "./bootstrapping.js";
import { kubeconfigFor, relay } from "./relay.js";

const deployment = (extra = "", namespace = "default") => `apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: ${namespace}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: first, image: first}
        - name: web
          image: web
          ${extra}
`;
const object = (apiVersion, kind, more = {}) => ({ apiVersion, kind, metadata: { name: "a" }, ...more });

describe.skipIf(missing(...CLUSTER_PROGRAMS))("fleetc verify", () => {
  let cluster;
  beforeAll(async () => {
    cluster = await startCluster();
    await eventually(() => cluster.get("namespace", "default", "kube-system"));
  });
  afterAll(() => cluster?.stop());

  /** The verdict on one object, as text. */
  async function judge(content, kubeconfig = cluster.kubeconfig) {
    const dir = folder({ "a.yaml": typeof content === "string" ? content : JSON.stringify(content) });
    const sources = readSources(join(dir, "a.yaml"), "a.yaml", []);
    const { value } = await dryRun(sources, readKubeconfig(kubeconfig, "kubeconfig"), 60_000).next();
    const problems = value.problem ? [value.problem] : (value.warnings ?? []);
    return [value.outcome, value.reason ?? [], problems.map((problem) => formatProblem(problem))]
      .flat()
      .join(": ");
  }

  it("creates nothing and changes nothing", async () => {
    await cluster.apply([configMap("live", { a: "before" })]);
    const before = await cluster.get("configmap", "live", "-n", "kube-system");
    expect(await judge(configMap("live", { a: "after" }))).toBe("accepted");
    expect(await judge(deployment())).toBe("accepted");
    expect(await cluster.get("configmap", "live", "-n", "kube-system")).toEqual(before);
    expect((await cluster.get("deployments", "-A")).items).toEqual([]);
  });

  it.each([
    [
      deployment("imagePulPolicy: Always"),
      /a.yaml:13:11: Deployment default\/web .*imagePulPolicy: field not declared/,
    ],
    [deployment("ports: [{containerPort: 70000}]"), /a.yaml:13:20: .*must be between 1 and 65535/],
    [deployment("resources: {limits: {cpu: lots}}"), /a.yaml:\d+:\d+: .*quantities must match/],
    [object("policy/v1beta1", "PodDisruptionBudget"), /does not serve policy\/v1beta1/],
    [object("networking.k8s.io/v1", "Ingres"), /does not serve networking.k8s.io\/v1 Ingres/],
  ])("refuses, case %#", async (content, cause) => {
    const verdict = await judge(content);
    expect(verdict).toMatch(/^refused: /);
    expect(verdict).toMatch(cause);
  });

  it("refuses a change to an immutable field", async () => {
    await cluster.apply([{ ...configMap("frozen", { a: "1" }), immutable: true }]);
    expect(await judge(configMap("frozen", { a: "2" }))).toMatch(/^refused: .*immutable/);
  });

  it.each([
    [deployment("", "later"), "the namespace later is not there yet"],
    [object("example.com/v1", "Widget"), "the CRD for example.com/v1 Widget is not there yet"],
    [
      object("v1", "Pod", { spec: { serviceAccountName: "later", containers: [{ name: "a", image: "a" }] } }),
      'serviceaccount "later" not found',
    ],
  ])("does not check what needs an absent object, case %#", async (content, reason) => {
    const verdict = await judge(content);
    expect(verdict).toMatch(/^not checked: /);
    expect(verdict).toContain(reason);
  });

  it("passes on the server's warnings", async () => {
    const labels = { "pod-security.kubernetes.io/warn": "restricted" };
    await cluster.apply([{ apiVersion: "v1", kind: "Namespace", metadata: { name: "strict", labels } }]);
    expect(await judge(deployment("", "strict"))).toMatch(
      /^accepted: a.yaml:1:1: warning: .*PodSecurity "restricted/,
    );
  });

  it("says which permission the user lacks", async () => {
    const server = { server: cluster.server, "certificate-authority": cluster.caFile };
    const kubeconfig = kubeconfigFor(server, { token: cluster.token, as: "reader" });
    expect(await judge(deployment(), kubeconfig)).toMatch(/^refused: .*User "reader" cannot patch/);
  });

  it("tries a busy server again, and never passes what it would not answer", async () => {
    const faults = [429, "drop"];
    expect(await judge(deployment(), await relay(cluster.kubeconfig, () => faults.shift()))).toBe("accepted");
    expect(await judge(deployment(), await relay(cluster.kubeconfig, () => 503))).toMatch(/^refused: .*503/);
  });

  it("stops at a server that it cannot reach", async () => {
    const kubeconfig = kubeconfigFor({ server: `https://127.0.0.1:${await freePorts(1)}` });
    await expect(judge(deployment(), kubeconfig)).rejects.toThrow(/^kubeconfig:.*cannot reach .* refused/);
  });
});
