// A real etcd and kube-apiserver on free loopback ports. Nothing runs pods.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { folder } from "./files.js";
import { eventually, freePorts, output, run, start } from "./processes.js";
import { program } from "./programs.js";

/** For `missing(...CLUSTER_PROGRAMS)`. */
export const CLUSTER_PROGRAMS = ["etcd", "kube-apiserver", "kubectl"];

export async function startEtcd({ scheme = "http", flags = [] } = {}) {
  const [clientPort, peerPort] = await freePorts(2);
  const url = `${scheme}://127.0.0.1:${clientPort}`;
  const peer = `http://127.0.0.1:${peerPort}`;
  const etcd = start("etcd", [
    `--data-dir=${join(folder(), "etcd")}`,
    `--listen-client-urls=${url}`,
    `--advertise-client-urls=${url}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
    "--unsafe-no-fsync",
    ...flags,
  ]);
  return { ...etcd, url };
}

/** Resolves once the server is ready. `kubeconfig` and `token` belong to a cluster admin. */
export async function startCluster({ flags = [] } = {}) {
  const token = randomUUID();
  const signingKey = generateKeyPairSync("ec", { namedCurve: "P-256" }).privateKey;
  const dir = folder({
    "tokens.csv": `${token},admin,admin,system:masters\n`,
    "signing.key": signingKey.export({ type: "sec1", format: "pem" }),
  });
  const etcd = await startEtcd();
  const [port] = await freePorts(1);
  const apiServer = start("kube-apiserver", [
    `--etcd-servers=${etcd.url}`,
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    `--secure-port=${port}`,
    `--cert-dir=${dir}`,
    `--token-auth-file=${join(dir, "tokens.csv")}`,
    "--authorization-mode=RBAC",
    "--service-account-issuer=https://kubernetes.default.svc",
    `--service-account-key-file=${join(dir, "signing.key")}`,
    `--service-account-signing-key-file=${join(dir, "signing.key")}`,
    "--service-cluster-ip-range=10.0.0.0/16",
    ...flags,
  ]);

  const server = `https://127.0.0.1:${port}`;
  const caFile = join(dir, "apiserver.crt");
  const kubeconfig = join(dir, "kubeconfig");
  writeFileSync(
    kubeconfig,
    JSON.stringify({
      apiVersion: "v1",
      kind: "Config",
      "current-context": "test",
      clusters: [{ name: "test", cluster: { server, "certificate-authority": caFile } }],
      users: [{ name: "admin", user: { token } }],
      contexts: [{ name: "test", context: { cluster: "test", user: "admin" } }],
    }),
  );

  const stop = () => Promise.all([apiServer.stop(), etcd.stop()]);
  const cluster = { server, caFile, token, kubeconfig, stop, ...client(kubeconfig) };
  try {
    await eventually(() => cluster.kubectl(["get", "--raw", "/readyz"]), { explain: apiServer.log });
  } catch (failure) {
    await stop();
    throw failure;
  }
  return cluster;
}

/** kubectl, bound to one kubeconfig. */
export function client(kubeconfig) {
  const bound = [`--kubeconfig=${kubeconfig}`, `--cache-dir=${folder()}`];
  const kubectl = (args, input = "") => output(program("kubectl"), [...bound, ...args], { input });
  return {
    kubectl,
    /** Resolves to `{code, stdout, stderr}`, for a call that may be refused. */
    tryKubectl: (args, input = "") => run(program("kubectl"), [...bound, ...args], { input }),
    get: async (...args) => JSON.parse(await kubectl(["get", ...args, "--output=json"])),
    apply: (objects, ...flags) =>
      kubectl(["apply", "--server-side", "--validate=strict", "--filename=-", ...flags], asList(objects)),
  };
}

export function asList(items) {
  return JSON.stringify({ apiVersion: "v1", kind: "List", items });
}

/** A CRD that accepts any content, to stand in for one that another project owns. */
export function schemalessCrd(apiVersion, kind, plural, { scope = "Namespaced", status = false } = {}) {
  const [group, name] = apiVersion.split("/");
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const version = {
    name,
    served: true,
    storage: true,
    schema,
    ...(status && { subresources: { status: {} } }),
  };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope, names: { kind, plural }, versions: [version] },
  };
}

export async function installCrds(cluster, crds) {
  await cluster.apply(crds);
  await eventually(() => cluster.kubectl(["wait", "--for=condition=Established", "crd", "--all"]));
}
