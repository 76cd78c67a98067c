import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { chmodSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { get } from "node:https";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { commandLine, CRD_FILE, GATE_FILE } from "../api-server/bootstrapping.js";
import { FEATURE_GATE_CRD } from "../api-server/crds.js";
import { client } from "../support/cluster.js";
import { readTree, writeTree } from "../support/files.js";
import { HOSTED_PROGRAMS, prepareControlPlane } from "../support/hosted.js";
import { layOutPod } from "../support/pod.js";
import { eventually, fleetc, run } from "../support/processes.js";
import { missing } from "../support/programs.js";

const HOSTILE = `'; touch a; "$(touch b)" \`touch c\` * {{ .Values }}\n$HOME`;
const VALUES = {
  featureGate: { featureSet: "CustomNoUpgrade", customNoUpgrade: { enabled: ["A"], disabled: ["B"] } },
  pki: { dnsNames: ["api.example.com"], ipAddresses: ["172.31.0.1"] },
  bootstrap: {
    extraManifests: {
      role: {
        apiVersion: "rbac.authorization.k8s.io/v1",
        kind: "ClusterRole",
        metadata: { name: "extra", annotations: { note: HOSTILE } },
      },
    },
  },
};

/** Like the payload's renderer, it writes a CRD and rewrites the FeatureGate where it finds it. */
const RENDERER = `#!${process.execPath}
const fs = require("node:fs");
const names = ["asset-output-dir", "rendered-manifest-dir", "cluster-profile", "payload-version"];
const options = Object.fromEntries(names.map((name) => [name, { type: "string" }]));
const { values } = require("node:util").parseArgs({ options });
if (values["cluster-profile"] !== "ibm-cloud-managed") process.exit(3);
const manifests = values["asset-output-dir"] + "/manifests";
fs.mkdirSync(manifests);
fs.writeFileSync(manifests + "/${CRD_FILE}", ${JSON.stringify(JSON.stringify(FEATURE_GATE_CRD))});
const file = values["rendered-manifest-dir"] + "/${GATE_FILE}";
const status = { featureGates: [{ version: values["payload-version"] }] };
fs.writeFileSync(file, JSON.stringify({ ...JSON.parse(fs.readFileSync(file)), status }));
`;

function runInit(containers, { renderer = RENDERER, env = {} } = {}) {
  const init = containers["init-bootstrap-render"];
  writeTree(init.root, { "usr/bin/render": renderer });
  chmodSync(join(init.root, "usr/bin/render"), 0o755);
  return run(init.program, init.args, { env: { ...init.env, ...env }, cwd: init.root });
}

describe.skipIf(missing(...HOSTED_PROGRAMS))("the kas-bootstrap pod", () => {
  let plane;
  beforeAll(async () => {
    plane = await prepareControlPlane(VALUES);
    await plane.start();
  });
  afterAll(() => plane?.stop());
  const workOf = ({ bootstrap: { args } }) => args[args.indexOf("--resources-path") + 1];

  it.each([
    ["adminKubeconfig", "system:admin", "system:masters"],
    ["bootstrapKubeconfig", "system:kas-bootstrap-container", "kubernetes"],
  ])("reaches its server with the %s as %s", async (kubeconfig, username, group) => {
    const review = await client(plane[kubeconfig]).kubectl(["auth", "whoami", "--output=json"]);
    expect(JSON.parse(review).status.userInfo).toMatchObject({
      username,
      groups: [group, "system:authenticated"],
    });
  });

  it.each(["startupProbe", "livenessProbe", "readinessProbe"])(
    "answers its %s, which has no credentials",
    async (probe) => {
      const [server] = plane.rendered.get("Deployment").spec.template.spec.containers;
      const { path, port, scheme } = server[probe].httpGet;
      const { containerPort } = server.ports.find(({ name }) => name === port);
      const url = `${scheme}://127.0.0.1:${containerPort}${path}`;
      const [response] = await once(get(url, { ca: plane.secrets["kas-server-ca"]["ca.crt"] }), "response");
      expect(response.resume().statusCode).toBe(200);
    },
  );

  it("serves under the extra names and addresses", () => {
    const certificate = new X509Certificate(plane.secrets["kas-server-crt"]["tls.crt"]);
    for (const host of ["kube-apiserver.clusters-demo.svc", "api.example.com"]) {
      expect(certificate.checkHost(host)).toBe(host);
    }
    expect(certificate.checkIP("172.31.0.1")).toBe("172.31.0.1");
  });

  it("accepts the ServiceAccount tokens that it signs", async () => {
    await eventually(() => plane.admin.kubectl(["create", "serviceaccount", "robot"]));
    const token = (await plane.admin.kubectl(["create", "token", "robot"])).trim();
    const review = { apiVersion: "authentication.k8s.io/v1", kind: "TokenReview", spec: { token } };
    const answer = await plane.admin.kubectl(["create", "-f", "-", "--output=json"], JSON.stringify(review));
    expect(JSON.parse(answer).status.user.username).toBe("system:serviceaccount:default:robot");
  });

  it("gives no container a CA's key, and the server neither identity of the sidecar", () => {
    const mounted = (name) => {
      const secrets = join(plane.containers[name].root, "var/secrets");
      return readdirSync(secrets).flatMap((dir) => Object.values(readTree(join(secrets, dir, "..data"))));
    };
    const keysIn = (name) =>
      Object.keys(plane.secrets).filter((secret) => mounted(name).includes(plane.secrets[secret]["tls.key"]));
    expect(keysIn("kube-apiserver").sort()).toEqual([
      "etcd-client-tls",
      "kas-aggregator-crt",
      "kas-kubelet-client-crt",
      "kas-server-crt",
      "sa-signing-key",
    ]);
    expect(keysIn("bootstrap").sort()).toEqual(["kas-bootstrap-container-client", "system-admin-client"]);
  });

  it("renders a folder for the sidecar, also when restarted, that bootstraps the server", async () => {
    const mount = join(plane.containers["init-bootstrap-render"].root, "bundle/..data");
    expect(await runInit(plane.containers)).toMatchObject({ code: 0, stderr: "" });
    expect(await runInit(plane.containers)).toMatchObject({ code: 0, stderr: "" });
    expect(readTree(mount)).toEqual(plane.rendered.get("ConfigMap").data);
    const work = workOf(plane.containers);
    expect(readdirSync(work).sort()).toEqual([CRD_FILE, ...Object.keys(plane.rendered.manifests).sort()]);

    const { code, stderr } = await fleetc(commandLine(plane, work));
    expect(code, stderr).toBe(0);
    expect(await plane.admin.get("featuregate", "cluster")).toMatchObject({
      spec: VALUES.featureGate,
      status: { featureGates: [{ version: "4.22.0" }] },
    });
    expect((await plane.admin.get("clusterrole", "extra")).metadata.annotations.note).toBe(HOSTILE);
  });

  // The schema refuses such a version, but `helm --skip-schema-validation` would let it through.
  it("passes any payload version to the renderer as text", async () => {
    const containers = layOutPod(plane.rendered.objects, plane.secrets);
    expect((await runInit(containers, { env: { PAYLOAD_VERSION: HOSTILE } })).code).toBe(0);
    const gate = JSON.parse(readFileSync(join(workOf(containers), GATE_FILE), "utf8"));
    expect(gate.status.featureGates).toEqual([{ version: HOSTILE }]);
    const { root } = containers["init-bootstrap-render"];
    expect(["a", "b", "c"].filter((name) => existsSync(join(root, name)))).toEqual([]);
  });

  it("does not start when the renderer fails", async () => {
    const containers = layOutPod(plane.rendered.objects, plane.secrets);
    expect((await runInit(containers, { renderer: "#!/bin/sh\nexit 7\n" })).code).toBe(7);
    expect(readdirSync(workOf(containers))).toEqual([]);
  });
});
