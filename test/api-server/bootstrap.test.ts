import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from "vitest";
import { issue } from "../support/certificates.js";
import { client, schemalessCrd } from "../support/cluster.js";
import { noReference, REFERENCE } from "../support/files.js";
import { parseObjects } from "../support/helm.js";
import { HOSTED_PROGRAMS, prepareControlPlane, renderHosted } from "../support/hosted.js";
import { BIN, eventually, fleetc, freePorts } from "../support/processes.js";
import { missing } from "../support/programs.js";
import {
  BINDING_FILE,
  bootstrap,
  BOOTSTRAP_USER,
  bundle,
  commandLine,
  CONFIG_USER,
  configMap,
  CRD_FILE,
  GATE_FILE,
  startOver,
} from "./bootstrapping.js";
import { CLUSTER_VERSION_CRD, CONFIG } from "./crds.js";
import { kubeconfigFor, relay } from "./relay.js";

const TECH_PREVIEW = { featureSet: "TechPreviewNoUpgrade" };
const entry = (version, ...names) => ({ version, enabled: names.map((name) => ({ name })) });

describe.skipIf(missing(...HOSTED_PROGRAMS))("fleetc bootstrap", () => {
  let plane, early;
  const gate = () => plane.admin.get("featuregate", "cluster");
  const succeed = async (dir, through = {}) => {
    const result = await bootstrap({ ...plane, ...through }, dir);
    expect(result.error).toBeUndefined();
    return result;
  };
  const patchStatus = (name, status) =>
    plane.admin.kubectl([
      "patch",
      name,
      "--subresource=status",
      "--type=merge",
      "-p",
      JSON.stringify({ status }),
    ]);
  const exists = async (...name) => (await plane.admin.tryKubectl(["get", ...name])).code === 0;

  beforeAll(async () => {
    plane = await prepareControlPlane();
    const dir = await bundle({
      status: { featureGates: [entry("4.20.0", "A")] },
      files: { "50.yaml": configMap("early") },
    });
    const waiting = new Promise((onWait) => (early = bootstrap(plane, dir, { onWait })));
    await Promise.race([waiting, early]);
    await plane.start();
    await early;
  });
  afterEach(async () => {
    vi.restoreAllMocks();
    await startOver(plane);
  });
  afterAll(() => plane?.stop());

  it("succeeds when started before the server", async () => {
    const { waits, done, error } = await early;
    expect(error).toBeUndefined();
    expect(waits[0]).toBe("connection refused");
    expect(done).toEqual([
      "ClusterRoleBinding kas-bootstrap-container-cluster-admin: created",
      "CustomResourceDefinition featuregates.config.openshift.io: created",
      "ConfigMap kube-system/early: created",
      "ClusterRoleBinding hcco-cluster-admin: created",
      "FeatureGate cluster: created",
      "FeatureGate cluster: status updated",
    ]);
    expect((await gate()).status.featureGates).toEqual([entry("4.20.0", "A")]);
  });

  describe("under an admission policy", () => {
    const change = [
      "patch",
      "featuregate",
      "cluster",
      "--type=merge",
      "-p",
      JSON.stringify({ spec: TECH_PREVIEW }),
    ];
    const dryRun = (...flags) => plane.admin.tryKubectl([...change, "--dry-run=server", ...flags]);
    const denial = (...flags) =>
      eventually(async () =>
        expect((await dryRun(...flags)).stderr).toMatch(/ValidatingAdmissionPolicy .* denied/),
      );
    const asBootstrapUser = [`--as=${BOOTSTRAP_USER}`, "--as-group=system:masters"];

    afterEach(async () => {
      await plane.admin.kubectl([
        "delete",
        "validatingadmissionpolicies,validatingadmissionpolicybindings",
        "--all",
      ]);
      await eventually(async () => expect((await dryRun()).code).toBe(0));
    });

    it("makes the change that the admin is denied", async () => {
      const bootstrapUser = client(plane.bootstrapKubeconfig);
      await eventually(async () =>
        expect((await bootstrapUser.tryKubectl(change)).stderr).toMatch(/Forbidden/),
      );
      await succeed(await bundle());
      await plane.admin.apply((await renderHosted()).admission);
      await denial();
      expect((await plane.admin.tryKubectl(change)).code).toBe(1);
      expect((await plane.admin.tryKubectl(["delete", "featuregate", "cluster"])).stderr).toMatch(/denied/);
      await plane.admin.kubectl(["label", "featuregate", "cluster", "spec=unchanged"]);

      const dir = await bundle({ featureGate: TECH_PREVIEW });
      const adminAlone = await bootstrap({ ...plane, bootstrapKubeconfig: plane.adminKubeconfig }, dir);
      expect(adminAlone).toMatchObject({
        waits: [],
        error: expect.stringMatching(/99_feature-gate.yaml.* denied/),
      });

      await plane.admin.kubectl(["delete", "clusterrolebinding", "kas-bootstrap-container-cluster-admin"]);
      const { code, stdout, stderr } = await fleetc(commandLine(plane, dir));
      expect(code, stderr).toBe(0);
      expect(stderr).toMatch(new RegExp(`^Admin: +https://localhost:${plane.port} \\(context \\S+ of `));
      expect(stderr).toMatch(
        new RegExp(`^Bootstrap: https://localhost:${plane.port} \\(context \\S+ of `, "m"),
      );
      expect(stdout).toContain("FeatureGate cluster: updated");
      expect((await gate()).spec).toEqual(TECH_PREVIEW);
      await plane.admin.kubectl(["delete", "featuregate", "cluster", ...asBootstrapUser]);
      await succeed(await bundle());
    });

    it("impersonates the one user whom an older policy admits", async () => {
      await succeed(await bundle());
      const current = JSON.stringify((await renderHosted()).admission);
      await plane.admin.apply(JSON.parse(current.replaceAll(BOOTSTRAP_USER, CONFIG_USER)));
      await denial(...asBootstrapUser);
      const dir = await bundle({
        featureGate: { featureSet: "OKD" },
        status: { featureGates: [entry("4.18.0")] },
      });
      expect((await bootstrap(plane, dir)).error).toMatch(/denied/);

      await plane.admin.kubectl(["delete", "clusterrolebinding", "hcco-cluster-admin"]);
      const { code, stderr } = await fleetc(commandLine(plane, dir, "--impersonate"));
      expect(code, stderr).toBe(0);
      expect(stderr).toContain(`impersonating ${CONFIG_USER}`);
      expect(await gate()).toMatchObject({
        spec: { featureSet: "OKD" },
        status: { featureGates: [entry("4.18.0")] },
      });
    });
  });

  async function expectSecondRunToChangeNothing(dir) {
    const versions = async () =>
      (await plane.admin.get("crd,clusterrolebindings,featuregates")).items.map(
        ({ metadata }) => metadata.resourceVersion,
      );
    await succeed(dir);
    const before = await versions();
    // The times in managedFields count whole seconds, and would hide a write within the same one.
    await sleep(1100);
    const methods = [];
    const bootstrapKubeconfig = await relay(
      plane.bootstrapKubeconfig,
      ({ method }) => void methods.push(method),
    );
    const { done } = await succeed(dir, { bootstrapKubeconfig });
    expect(await versions()).toEqual(before);
    expect(done.filter((line) => !line.endsWith("unchanged"))).toEqual([]);
    expect(new Set(methods)).toEqual(new Set(["GET", "PATCH"]));
  }

  describe("run again", () => {
    it("changes no resourceVersion", async () => {
      const status = { featureGates: [{ ...entry("4.20.0", "A"), disabled: null }] };
      await expectSecondRunToChangeNothing(await bundle({ status }));
    });

    it("finishes what a killed run began", async () => {
      const files = { "50.yaml": configMap("before-kill"), "60.yaml": configMap("after-kill") };
      const dir = await bundle({ files, status: { featureGates: [entry("4.20.0")] } });
      const bootstrapKubeconfig = await relay(plane.bootstrapKubeconfig, ({ url }) => {
        if (url.includes("after-kill") && child.kill("SIGKILL")) return "drop";
      });
      const child = spawn(process.execPath, [BIN, ...commandLine({ ...plane, bootstrapKubeconfig }, dir)]);
      expect(await once(child, "exit")).toEqual([null, "SIGKILL"]);

      const { done } = await succeed(dir);
      expect(done.slice(2)).toEqual([
        "ConfigMap kube-system/before-kill: unchanged",
        "ConfigMap kube-system/after-kill: created",
        "ClusterRoleBinding hcco-cluster-admin: created",
        "FeatureGate cluster: created",
        "FeatureGate cluster: status updated",
      ]);
    });
  });

  describe("applying", () => {
    it("takes several documents, JSON and lists, waits for CRDs, and keeps names and text as written", async () => {
      const data = { text: "a\u0085b\u2028c\u007f\u0000 {{ x }} $(y) \u{1f600}", no: "no" };
      const widget = {
        apiVersion: "example.com/v1",
        kind: "Widget",
        metadata: { name: "w" },
        spec: { default: 1 },
      };
      const role = {
        apiVersion: "rbac.authorization.k8s.io/v1",
        kind: "ClusterRole",
        metadata: { name: "Mixed:Case?#" },
      };
      const documents = [schemalessCrd("example.com/v1", "Widget", "widgets"), widget];
      const files = {
        "50.yml": documents.map((document) => JSON.stringify(document)).join("\n---\n"),
        "60.json": { apiVersion: "v1", kind: "List", items: [configMap("text", data), role] },
      };
      await succeed(await bundle({ files }));
      expect((await plane.admin.get("widget", "w", "-n", "default")).spec).toEqual(widget.spec);
      expect((await plane.admin.get("configmap", "text", "-n", "kube-system")).data).toEqual(data);
      expect(await exists("clusterrole", "Mixed:Case?#")).toBe(true);
    });

    it("takes a field from another manager", async () => {
      await plane.admin.apply([configMap("shared", { a: "theirs", b: "theirs" })]);
      await succeed(await bundle({ files: { "50.yaml": configMap("shared", { a: "ours" }) } }));
      expect((await plane.admin.get("configmap", "shared", "-n", "kube-system")).data).toEqual({
        a: "ours",
        b: "theirs",
      });
    });

    it("takes an object exported from another server", async () => {
      const object = configMap("exported");
      Object.assign(object.metadata, { uid: "1", resourceVersion: "1", managedFields: [{ manager: "a" }] });
      const { done } = await succeed(await bundle({ files: { "50.yaml": object } }));
      expect(done).toContain("ConfigMap kube-system/exported: created");
    });

    it("outlasts 429, 5xx and a dropped connection", async () => {
      const faults = [429, 500, 503, "drop"];
      const bootstrapKubeconfig = await relay(
        plane.bootstrapKubeconfig,
        ({ method }) => method === "PATCH" && faults.shift(),
      );
      const { waits } = await succeed(await bundle(), { bootstrapKubeconfig });
      expect(waits.filter((cause) => !cause.includes("forbidden"))).toEqual([
        ...[429, 500, 503].map((code) => `the server answered with HTTP status ${code}`),
        "the connection was dropped",
      ]);
    });

    it.each([
      [
        "an unknown field",
        { ...configMap("a"), dta: {} },
        /50.yaml:9:3: .*dta: field not declared in schema/,
      ],
      ["a wrong type", configMap("a", { n: 1 }), /50.yaml:9:5: .*expected string, got 1\n/],
      ["bad base64", { ...configMap("a", { a: "!" }), kind: "Secret" }, /refused: error decoding .* base64/],
      ["a bad name", configMap("A_"), /50.yaml:5:5: .*RFC 1123/],
      ["a missing namespace", configMap("a", {}, "nowhere"), /namespaces "nowhere" not found/],
      [
        "a kind with no CRD",
        { ...configMap("a"), apiVersion: "none.example.com/v1" },
        /does not serve none.example/,
      ],
      ["a CRD whose kind is taken", schemalessCrd(CONFIG, "FeatureGate", "others"), /is already in use/],
    ])("reports %s without waiting for it to heal", async (_, object, cause) => {
      const { error } = await bootstrap(plane, await bundle({ files: { "50.yaml": object } }));
      await plane.admin.kubectl([
        "delete",
        "crd",
        "others.config.openshift.io",
        "--ignore-not-found",
        "--wait=false",
      ]);
      expect(error).toMatch(cause);
      expect(error).not.toContain("gave up");
    });
  });

  describe("the FeatureGate's status", () => {
    const withEntries = (...featureGates) => bundle({ status: { featureGates } });

    it.each([undefined, null, {}, { featureGates: null }, { featureGates: [] }])(
      "is left alone for %j",
      async (status) => {
        await succeed(await withEntries(entry("4.19.0", "A")));
        const { done } = await succeed(await bundle({ status }));
        expect(done.at(-1)).toBe(
          "FeatureGate cluster: status left alone, as the file has no status.featureGates",
        );
        expect((await gate()).status.featureGates).toEqual([entry("4.19.0", "A")]);
      },
    );

    it("keeps other versions until a ClusterVersion forgets them", async () => {
      await succeed(await bundle());
      const [v17, v18, v19, v20, v21] = ["4.17", "4.18", "4.19", "4.20", "4.21"].map((version) =>
        entry(version, "Old"),
      );
      await patchStatus("featuregate/cluster", { featureGates: [v17, v18, v19, v20, v21] });
      const current = entry("4.20", "New");
      const dir = await withEntries(current, entry("ignored"));
      await succeed(dir);
      expect((await gate()).status.featureGates).toEqual([current, v17, v18, v19, v21]);

      const files = { "10.yaml": CLUSTER_VERSION_CRD };
      await succeed(await bundle({ files, status: { featureGates: [current] } }));
      expect((await gate()).status.featureGates).toHaveLength(5);

      await plane.admin.apply([
        { apiVersion: CONFIG, kind: "ClusterVersion", metadata: { name: "version" } },
      ]);
      const history = [
        { version: "4.19", state: "Partial" },
        { version: "4.18", state: "Completed" },
        { version: "4.17", state: "Completed" },
      ];
      await patchStatus("clusterversion/version", { desired: { version: "4.21" }, history });
      await succeed(dir);
      await plane.admin.kubectl(["delete", "clusterversion", "version"]);
      expect((await gate()).status.featureGates).toEqual([current, v18, v19, v21]);
    });

    it("loses nothing that another writer adds meanwhile", async () => {
      const theirs = { featureGates: [entry("4.19.0")], conditions: [{ type: "Theirs" }] };
      let writes = 0;
      const bootstrapKubeconfig = await relay(plane.bootstrapKubeconfig, async ({ method }) => {
        if (method === "PUT" && ++writes === 1) await patchStatus("featuregate/cluster", theirs);
      });
      await succeed(await withEntries(entry("4.20.0")), { bootstrapKubeconfig });
      expect(writes).toBe(2);
      expect((await gate()).status).toEqual({ ...theirs, featureGates: [entry("4.20.0"), entry("4.19.0")] });
    });
  });

  async function expectNoWayOutOfTechPreview(files = {}) {
    await succeed(await bundle({ files }));
    const spec = JSON.stringify({ spec: TECH_PREVIEW });
    await plane.admin.kubectl(["patch", "featuregate", "cluster", "--type=merge", "-p", spec]);
    for (const featureGate of [{}, { featureSet: "DevPreviewNoUpgrade" }]) {
      const { error, waits } = await bootstrap(plane, await bundle({ featureGate, files }));
      expect(error).toMatch(
        /^bundle\/99_feature-gate.yaml:.*NoUpgrade may not be changed\n.*never leave a NoUpgrade/,
      );
      expect(waits).toEqual([]);
    }
    expect((await gate()).spec).toEqual(TECH_PREVIEW);
  }

  describe("names the cause of", () => {
    /** Each wait then takes `seconds` on the clock that deadlines use. */
    function hurry(seconds) {
      let now = 0;
      vi.spyOn(performance, "now").mockImplementation(() => now);
      return () => (now += seconds * 1000);
    }

    it("leaving a NoUpgrade set, whoever chose it", () => expectNoWayOutOfTechPreview());

    it("a missing binding file or a broken last file, and writes nothing", async () => {
      const dir = await bundle({
        files: { [BINDING_FILE]: null, "50.yaml": configMap("unwritten"), "zz.yaml": "a: [" },
      });
      const { code, stderr } = await fleetc(commandLine(plane, dir));
      expect(code).toBe(1);
      expect(stderr).toContain(`has no ${BINDING_FILE}`);
      expect(stderr).toMatch(/zz.yaml:1:\d+: invalid YAML/);
      expect(await exists("configmap", "unwritten", "-n", "kube-system")).toBe(false);
    });

    it("a wrong CA, at once", async () => {
      const cluster = { server: `https://localhost:${plane.port}`, "certificate-authority": "ca.crt" };
      const adminKubeconfig = kubeconfigFor(cluster, {}, await issue({ commonName: "other", isCA: true }));
      const { error, waits } = await bootstrap({ ...plane, adminKubeconfig }, await bundle());
      expect(error).toMatch(/^admin.yaml:1:\d+: cannot use https:.* the server's certificate is not trusted/);
      expect(waits).toEqual([]);
    });

    it("a client certificate from another signer, at once", async () => {
      const bootstrapKubeconfig = kubeconfigFor(
        { server: `https://localhost:${plane.port}`, "insecure-skip-tls-verify": true },
        { "client-certificate": "tls.crt", "client-key": "tls.key" },
        await issue({ commonName: BOOTSTRAP_USER, usages: ["client auth"] }),
      );
      const { error, waits } = await bootstrap({ ...plane, bootstrapKubeconfig }, await bundle());
      expect(error).toMatch(/^bootstrap.yaml:.* does not accept the credentials/);
      expect(waits).toEqual([]);
    });

    it("an unreachable server, after 3 minutes or --timeout", async () => {
      const server = `https://127.0.0.1:${await freePorts(1)}`;
      const nowhere = { ...plane, adminKubeconfig: kubeconfigFor({ server }) };
      const dir = await bundle();
      const { code, stderr } = await fleetc(commandLine(nowhere, dir, "--timeout", "2s"));
      expect(code).toBe(1);
      expect(stderr).toContain(`cannot reach ${server}: connection refused (--timeout ran out)`);
      const { error } = await bootstrap(nowhere, dir, { onWait: hurry(60) });
      expect(error).toContain(`cannot reach ${server}: connection refused (gave up after 180 s)`);
    });

    it("a server that never answers", async () => {
      const adminKubeconfig = await relay(plane.adminKubeconfig, () => "hang");
      const { error } = await bootstrap({ ...plane, adminKubeconfig }, await bundle(), { timeout: 500 });
      expect(error).toContain("no answer in time (--timeout ran out)");
    });

    it("a binding that grants too little, after 50 seconds", async () => {
      const [binding] = parseObjects((await renderHosted()).manifests[BINDING_FILE]);
      const files = { [BINDING_FILE]: { ...binding, roleRef: { ...binding.roleRef, name: "view" } } };
      const { error } = await bootstrap(plane, await bundle({ files }), { onWait: hurry(25) });
      expect(error).toMatch(/User "system:kas-bootstrap-container" cannot .* \(gave up after 50 s\)/);
    });
  });

  describe.skipIf(noReference())("with OpenShift's own CRD", () => {
    const read = (name) => readFileSync(join(REFERENCE, name), "utf8");
    const realCrd = () => ({ [CRD_FILE]: read("crds/featuregate-crd.yaml") });

    it("applies what the payload's renderer wrote, once", async () => {
      const rendered = read("feature-gate-rendered.json");
      await expectSecondRunToChangeNothing(await bundle({ files: { ...realCrd(), [GATE_FILE]: rendered } }));
      expect((await gate()).status).toEqual(JSON.parse(rendered).status);
    });

    it("cannot leave a NoUpgrade set", () => expectNoWayOutOfTechPreview(realCrd()));
  });
});
