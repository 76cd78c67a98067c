import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { formatProblem } from "../../src/base/problem.js";
import { dryRun } from "../../src/api-server/verify/dry-run.js";
import { readKubeconfig } from "../../src/kubernetes/client/kubeconfig.js";
import { readManifestFile } from "../../src/kubernetes/client/manifest-files.js";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.js";
import { folder, writeTree } from "../support/files.js";
import { eventually, fleetc, freePorts } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { compiled, exampleConfig, project } from "../support/project.js";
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
    const sources = readManifestFile(join(dir, "a.yaml"), "a.yaml", []);
    const { value } = await dryRun(sources, readKubeconfig(kubeconfig, "kubeconfig")).next();
    const problems = value.problems.map((problem) => formatProblem(problem));
    return [value.outcome, value.reason ?? [], problems].flat().join(": ");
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

  describe("on a project", () => {
    const ID = "production/us-east-1/mc01";
    const APP = `dist/clusters/${ID}/kube-applier`;
    async function synthesized(defaults = "") {
      const config = exampleConfig("production");
      config["config/defaults.yaml"] += defaults;
      const dist = Object.entries(await compiled(config)).map(([path, text]) => [`dist/${path}`, text]);
      return project({ ...config, ...Object.fromEntries(dist) });
    }
    const verify = (cwd, id = ID) => fleetc(["verify", id, "--kubeconfig", cluster.kubeconfig], { cwd });

    it("tells accepted from not checked, and reports each refusal by file", async () => {
      const dir = await synthesized();
      const fresh = await verify(dir);
      expect(fresh.stderr).toBe(
        `Verifying ${ID} on ${cluster.server} (context test of ${cluster.kubeconfig})\n`,
      );
      expect(fresh.code).toBe(0);
      expect(fresh.stdout).toContain(`accepted     ${APP}/00_namespace_kube-applier.yaml\n`);
      expect(fresh.stdout).toContain(
        `not checked  ${APP}/40_deployment_kube-applier.yaml: the namespace kube-applier is not there yet\n`,
      );
      expect(fresh.stdout).toMatch(/^not checked .*servicemonitor.*: the CRD for .* is not there yet$/m);
      expect(fresh.stdout).toMatch(/^\d+ objects: [1-9]\d* accepted, 0 refused, [1-9]\d* not checked\.$/m);

      await cluster.kubectl(["create", "namespace", "kube-applier"]);
      writeTree(join(dir, APP), {
        "30_service_kube-applier.yaml": JSON.stringify(object("v1", "Service", { spek: {} })),
        "40_deployment_kube-applier.yaml": deployment("imagePulPolicy: Always"),
        "41.yaml": JSON.stringify(object("v1", "ConfigMap")),
      });
      const { code, stdout, stderr } = await verify(dir);
      expect(code).toBe(1);
      expect(stderr).toContain(`warning: dist/ is stale for ${ID}`);
      expect(stderr).toMatch(new RegExp(`^${APP}/30_service_kube-applier.yaml:1:\\d+: .*spek`, "m"));
      expect(stderr).toMatch(
        new RegExp(`^${APP}/40_deployment_kube-applier.yaml:13:11: .*imagePulPolicy`, "m"),
      );
      expect(stdout).toContain(`accepted     ${APP}/41.yaml\n`);
      expect(stdout).toContain("2 refused");
    });

    it("does not check an app with Helm delivery", async () => {
      const { code, stdout } = await verify(await synthesized("argocd: {delivery: helm}\n"));
      expect(code).toBe(0);
      expect(stdout).toContain(`not checked  ${APP}/: it has Helm delivery`);
      expect(stdout).toMatch(/^0 objects: 0 accepted, .* apps? not checked\.$/m);
    });

    it("lists the clusters when given another, and asks for dist/ when there is none", async () => {
      const dir = project(exampleConfig("production"));
      expect(await verify(dir, "mc01")).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(`${ID}, `),
      });
      expect(await verify(dir)).toMatchObject({ code: 1, stderr: expect.stringContaining("fleetc synth") });
    });
  });
});
