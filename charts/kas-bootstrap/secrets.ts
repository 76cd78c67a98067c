// The files that the pod's programs read: certificates, keys and kubeconfigs.
import type { Construct } from "constructs";
import * as f from "fleetc";
import type { Values } from "./values.js";

/** A read-only folder under /var/secrets. It is left out, with its files, unless `present` is set. */
function folder(name: string, source: Omit<f.k8s.Volume, "name">, present = name) {
  const mountPath = `/var/secrets/${name}`;
  return {
    volume: present ? { name, ...source } : undefined,
    mount: present ? { name, mountPath, readOnly: true } : undefined,
    file: (key: string) => (present ? `${mountPath}/${key}` : undefined),
  };
}

type Folder = ReturnType<typeof folder>;

/** With a key, only that one: a CA's Secret also holds its private key. */
const secret = (secretName: string, key?: string) => ({
  secretName,
  defaultMode: 0o640,
  items: key === undefined ? undefined : [{ key, path: key }],
});

/**
 * The Secrets that the server needs for nodes and aggregated APIs. cert-manager issues them unasked. With external
 * PKI, each is mounted only once it is named, since a pod never starts with a Secret that does not exist.
 */
export function optionalSecrets({ mode, secrets }: Values["pki"]) {
  const issued = (name: string) => (mode === "cert-manager" ? name : "");
  return {
    kubeletClient: secrets.kubeletClient || issued("kas-kubelet-client-crt"),
    aggregatorCa: secrets.aggregatorCa || issued("kas-aggregator-ca"),
    aggregatorClient: secrets.aggregatorClient || issued("kas-aggregator-crt"),
  };
}

export type OptionalSecrets = ReturnType<typeof optionalSecrets>;

/** What the API server mounts. */
export function serverFolders({ pki, etcd }: Values, optional: OptionalSecrets) {
  const { secrets, keys, clientCaConfigMap } = pki;
  const { kubeletClient, aggregatorCa, aggregatorClient } = optional;
  return {
    clientCa: folder(
      "client-ca",
      clientCaConfigMap
        ? { configMap: { name: clientCaConfigMap } }
        : { secret: secret(secrets.clientCa, keys.ca) },
    ),
    serving: folder("serving", { secret: secret(secrets.serving) }),
    signer: folder("service-account-key", { secret: secret(secrets.serviceAccountKey) }),
    etcdClient: folder("etcd-client", { secret: secret(etcd.clientSecret) }),
    etcdCa: folder("etcd-ca", { configMap: { name: etcd.caConfigMap } }, etcd.caConfigMap ?? ""),
    kubeletClient: folder("kubelet-client", { secret: secret(kubeletClient) }, kubeletClient),
    aggregatorCa: folder("aggregator-ca", { secret: secret(aggregatorCa, keys.ca) }, aggregatorCa),
    aggregatorClient: folder("aggregator-client", { secret: secret(aggregatorClient) }, aggregatorClient),
  };
}

/** What the sidecar mounts. Adds its two kubeconfigs, which are committed and so name files and hold no key. */
export function sidecarFolders(scope: Construct, { pki: { secrets, keys }, apiServer }: Values) {
  const serverCa = folder("server-ca", { secret: secret(secrets.serverCa, keys.ca) });
  const admin = folder("admin-client", { secret: secret(secrets.admin) });
  const bootstrapUser = folder("bootstrap-client", { secret: secret(secrets.bootstrap) });

  const localKubeconfig = (name: string, client: Folder) => {
    const cluster = {
      server: `https://localhost:${apiServer.port}`,
      "certificate-authority": serverCa.file(keys.ca),
    };
    const user = { "client-certificate": client.file(keys.cert), "client-key": client.file(keys.key) };
    const kubeconfig = {
      apiVersion: "v1",
      kind: "Config",
      "current-context": "localhost",
      clusters: [{ name: "localhost", cluster }],
      users: [{ name: "client", user }],
      contexts: [{ name: "localhost", context: { cluster: "localhost", user: "client" } }],
    };
    f.manifest(scope, {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name, labels: { "hypershift.openshift.io/kubeconfig": "local" } },
      stringData: { kubeconfig: f.json(kubeconfig) },
    });
    return folder(name, { secret: secret(name) });
  };
  return {
    serverCa,
    admin,
    adminKubeconfig: localKubeconfig("localhost-kubeconfig", admin),
    bootstrapUser,
    bootstrapKubeconfig: localKubeconfig("kas-bootstrap-container-kubeconfig", bootstrapUser),
  };
}

/** Refuses names and keys under which the server would find no file. */
export function checkPki(scope: Construct, pki: Values["pki"]): void {
  const { keys, secrets } = pki;
  const isIssued = pki.mode === "cert-manager";
  const hasIssuedKeys =
    keys.ca === "ca.crt" &&
    [keys.cert, keys.serviceAccountPublic].every((key) => key === "tls.crt") &&
    [keys.key, keys.serviceAccountPrivate].every((key) => key === "tls.key");
  f.failIf(
    scope,
    isIssued && (!hasIssuedKeys || pki.clientCaConfigMap),
    "pki.keys or pki.clientCaConfigMap names something that cert-manager does not write",
    "Set pki.mode: external, or leave both out.",
  );
  f.failIf(
    scope,
    !isIssued && !secrets.aggregatorCa !== !secrets.aggregatorClient,
    "only one of pki.secrets.aggregatorCa and pki.secrets.aggregatorClient is set",
    "Aggregated APIs need both. Set both, or neither.",
  );
}
