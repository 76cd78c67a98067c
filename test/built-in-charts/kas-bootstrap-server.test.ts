// A real kube-apiserver, started with the rendered flags. The kubelet and the aggregated API are stand-ins on loopback.
import { createPublicKey } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, get } from "node:https";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { bootstrap, bundle } from "../api-server/bootstrapping.js";
import { issue } from "../support/certificates.js";
import { client } from "../support/cluster.js";
import { folder } from "../support/files.js";
import { parseObjects } from "../support/helm.js";
import { HOSTED_PROGRAMS, HYPERSHIFT_PKI, prepareControlPlane } from "../support/hosted.js";
import { eventually } from "../support/processes.js";
import { missing } from "../support/programs.js";

const object = (kind, name, rest = {}) => ({ apiVersion: "v1", kind, metadata: { name }, ...rest });
const pod = (name, spec = {}, container = {}) =>
  object("Pod", name, { spec: { containers: [{ name: "main", image: "pause", ...container }], ...spec } });

/** HyperShift's names and keys: two CAs are in ConfigMaps, and ServiceAccount tokens have a bare public key. */
function asHyperShiftWrites(issued) {
  const { "etcd-client-tls": etcd, "sa-signing-key": signer } = issued;
  const leaf = (name) => ({
    [name]: { "tls.crt": issued[name]["tls.crt"], "tls.key": issued[name]["tls.key"] },
  });
  const ca = (name) => ({ "ca.crt": issued[name]["tls.crt"], "ca.key": issued[name]["tls.key"] });
  const leaves = [
    "kas-server-crt",
    "system-admin-client",
    "kas-bootstrap-container-client",
    "kas-kubelet-client-crt",
    "kas-aggregator-crt",
  ];
  return {
    ...Object.assign({}, ...leaves.map(leaf)),
    "root-ca": ca("kas-server-ca"),
    "kas-aggregator-client-signer": ca("kas-aggregator-ca"),
    "client-ca": { "ca.crt": issued["kas-client-ca"]["ca.crt"] },
    "etcd-ca": { "ca.crt": etcd["ca.crt"] },
    "etcd-client-tls": { "etcd-client.crt": etcd["tls.crt"], "etcd-client.key": etcd["tls.key"] },
    "sa-signing-key": {
      "service-account.key": signer["tls.key"],
      "service-account.pub": createPublicKey(signer["tls.key"]).export({ type: "spki", format: "pem" }),
    },
  };
}

describe.skipIf(missing(...HOSTED_PROGRAMS)).each([
  ["cert-manager's Secrets", {}, undefined],
  ["HyperShift's Secrets", HYPERSHIFT_PKI, asHyperShiftWrites],
])("the server of kas-bootstrap, with %s", (_, values, provide = (issued) => issued) => {
  let plane, server, issued;
  beforeAll(async () => {
    // No endpoint may be on loopback, so the aggregated API is reached through its Service.
    const extraFlags = ["--enable-aggregator-routing=false"];
    const apiServer = {
      extraFlags,
      featureGates: { ImageVolume: true, WatchList: false },
      shutdownDelaySeconds: 3,
    };
    plane = await prepareControlPlane({ ...values, apiServer }, (secrets) => provide((issued = secrets)));
    server = await plane.start();
    await plane.admin.apply(
      Object.values(plane.rendered.manifests)
        .flatMap(parseObjects)
        .filter(({ kind }) => kind === "ClusterRoleBinding"),
    );
    await eventually(() => plane.admin.apply([object("ServiceAccount", "default")]));
  });
  afterAll(() => plane?.stop());

  /** Serves HTTPS on loopback, to clients whose certificate `ca` signed. Resolves to the port. */
  async function listen(ca, answer) {
    const { "tls.crt": cert, "tls.key": key } = issued["kas-server-crt"];
    const peer = createServer({ cert, key, ca, requestCert: true }, (request, response) =>
      response.end(answer(request, request.socket.getPeerCertificate().subject.CN)),
    );
    await once(peer.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void peer.close().closeAllConnections());
    return peer.address().port;
  }

  async function asNode(name) {
    const identity = {
      commonName: `system:node:${name}`,
      subject: { organizations: ["system:nodes"] },
      usages: ["client auth"],
    };
    const files = folder(await issue(identity, issued["kas-client-ca"]));
    const config = JSON.parse(readFileSync(plane.adminKubeconfig, "utf8"));
    config.users[0].user = {
      "client-certificate": join(files, "tls.crt"),
      "client-key": join(files, "tls.key"),
    };
    return client(join(folder({ config: JSON.stringify(config) }), "config"));
  }

  it("admits a privileged pod", async () => {
    await plane.admin.apply([pod("network", {}, { securityContext: { privileged: true } })]);
    expect((await plane.admin.get("pod", "network")).spec.containers[0].securityContext.privileged).toBe(
      true,
    );
  });

  it("lets a node register itself and read its pods' Secrets, and no others", async () => {
    const node = await asNode("one");
    const create = (name) =>
      node.tryKubectl(["create", "--filename=-"], JSON.stringify(object("Node", name)));
    expect(await create("one")).toMatchObject({ code: 0 });
    expect((await create("other")).stderr).toContain('node "one" is not allowed to modify node "other"');

    const volumes = [{ name: "mine", secret: { secretName: "mine" } }];
    await plane.admin.apply([
      object("Secret", "mine"),
      object("Secret", "theirs"),
      pod("reader", { nodeName: "one", volumes }),
    ]);
    await eventually(() => node.get("secret", "mine"));
    expect((await node.tryKubectl(["get", "secret", "theirs"])).stderr).toContain("Forbidden");
  });

  it("fetches logs from a kubelet, as a user whom the bundle allows that", async () => {
    const Port = await listen(issued["kas-client-ca"]["ca.crt"], (_, user) => user);
    const addresses = [
      { type: "Hostname", address: "two.invalid" },
      { type: "InternalIP", address: "127.0.0.1" },
    ];
    const status = { addresses, daemonEndpoints: { kubeletEndpoint: { Port } } };
    await plane.admin.kubectl(["create", "--filename=-"], JSON.stringify(object("Node", "two", { status })));
    await plane.admin.apply([pod("logger", { nodeName: "two" })]);
    const user = await plane.admin.kubectl(["logs", "logger"]);
    expect(user).toBe("system:kube-apiserver");
    expect(
      await plane.admin.kubectl(["auth", "can-i", "create", "nodes", "--subresource=proxy", `--as=${user}`]),
    ).toBe("yes\n");
  });

  it("tells an aggregated API whom to trust, and who the caller is", async () => {
    const { data } = await eventually(() =>
      plane.admin.get("configmap", "extension-apiserver-authentication", "--namespace=kube-system"),
    );
    const [allowed, userHeaders, groupHeaders] = ["allowed-names", "username-headers", "group-headers"].map(
      (key) => JSON.parse(data[`requestheader-${key}`]),
    );
    const port = await listen(data["requestheader-client-ca-file"], ({ headers }, proxy) =>
      JSON.stringify({
        proxy,
        user: headers[userHeaders[0].toLowerCase()],
        groups: headers[groupHeaders[0].toLowerCase()],
      }),
    );
    const apiService = {
      apiVersion: "apiregistration.k8s.io/v1",
      kind: "APIService",
      metadata: { name: "v1.demo.example.com" },
      spec: {
        ...{ group: "demo.example.com", version: "v1", groupPriorityMinimum: 100, versionPriority: 100 },
        service: { namespace: "default", name: "demo", port },
        insecureSkipTLSVerify: true,
      },
    };
    await plane.admin.apply([
      object("Service", "demo", { spec: { type: "ExternalName", externalName: "127.0.0.1" } }),
      apiService,
    ]);
    const answer = await eventually(() =>
      plane.admin.kubectl(["get", "--raw", "/apis/demo.example.com/v1/whoami"]),
    );
    await plane.admin.kubectl(["delete", "apiservice", apiService.metadata.name]);
    expect(JSON.parse(answer)).toEqual({
      proxy: allowed[0],
      user: "system:admin",
      groups: "system:masters, system:authenticated",
    });
  });

  it("turns feature gates on and off", async () => {
    const metrics = await plane.admin.kubectl(["get", "--raw", "/metrics"]);
    expect(metrics).toMatch(/kubernetes_feature_enabled{name="ImageVolume",.*} 1/);
    expect(metrics).toMatch(/kubernetes_feature_enabled{name="WatchList",.*} 0/);
  });

  it("goes on serving, but not ready, after it is told to stop", async () => {
    const statusOf = async (path) => {
      const options = { ca: issued["kas-server-ca"]["ca.crt"], agent: false };
      const [response] = await once(get(`https://127.0.0.1:${plane.port}${path}`, options), "response");
      return response.resume().statusCode;
    };
    const ended = server.terminate();
    await eventually(async () => expect(await statusOf("/readyz")).toBe(500), { interval: 20 });
    expect(await statusOf("/version")).toBe(200);
    expect(await ended).toBe(0);
  });
});

describe.skipIf(missing(...HOSTED_PROGRAMS))(
  "a 4.20 control plane with the external PKI and flags of release 0.1",
  () => {
    let plane;
    beforeAll(async () => {
      const values = {
        payloadVersion: "4.20.0",
        pki: { mode: "external" },
        apiServer: { extraFlags: ["--authorization-mode=Node"] },
      };
      const isNew = ([name]) => /kubelet|aggregator/.test(name);
      plane = await prepareControlPlane(values, (issued) =>
        Object.fromEntries(Object.entries(issued).filter((secret) => !isNew(secret))),
      );
      await plane.start();
    });
    afterAll(() => plane?.stop());

    // Its sidecar does everything with KUBECONFIG.
    const asSidecar = async (featureGate) => {
      const { KUBECONFIG } = plane.containers.bootstrap.env;
      return bootstrap(
        { adminKubeconfig: KUBECONFIG, bootstrapKubeconfig: KUBECONFIG },
        await bundle({ featureGate }),
      );
    };

    it("bootstraps, also again under the admission policy, which denies it only another feature set", async () => {
      expect((await asSidecar({})).error).toBeUndefined();
      await plane.admin.apply(plane.rendered.admission);
      const change = [
        "patch",
        "featuregate",
        "cluster",
        "--type=merge",
        "--dry-run=server",
        "-p",
        '{"spec":{"featureSet":"OKD"}}',
      ];
      await eventually(async () => expect((await plane.admin.tryKubectl(change)).stderr).toContain("denied"));
      expect((await asSidecar({})).error).toBeUndefined();
      expect((await asSidecar({ featureSet: "OKD" })).error).toContain("denied");
    });
  },
);
