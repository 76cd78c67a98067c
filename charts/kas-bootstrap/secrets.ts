import type { Construct } from "constructs";
import * as f from "fleetc";

export type SecretFolder = ReturnType<typeof secretFolder>;

/** A Secret as a read-only folder under /var/secrets, with all of its keys or only those given. */
export function secretFolder(name: string, secretName: f.Input<string>, keys?: readonly string[]) {
  const mountPath = `/var/secrets/${name}`;
  return {
    volume: {
      name,
      secret: { secretName, defaultMode: 0o640, items: keys?.map((key) => ({ key, path: key })) },
    },
    mount: { name, mountPath, readOnly: true },
    file: (key: string) => `${mountPath}/${key}`,
  };
}

interface KubeconfigProps {
  readonly port: f.Input<number>;
  readonly ca: SecretFolder;
  readonly client: SecretFolder;
}

/** A Secret with a kubeconfig for the server in the same pod. It is committed, so it names files and holds no key. */
export function localKubeconfig(
  scope: Construct,
  name: string,
  { port, ca, client }: KubeconfigProps,
): SecretFolder {
  const server = f.text`https://localhost:${port}`;
  const user = { "client-certificate": client.file("tls.crt"), "client-key": client.file("tls.key") };
  const kubeconfig = {
    apiVersion: "v1",
    kind: "Config",
    "current-context": "localhost",
    clusters: [{ name: "localhost", cluster: { server, "certificate-authority": ca.file("ca.crt") } }],
    users: [{ name: "client", user }],
    contexts: [{ name: "localhost", context: { cluster: "localhost", user: "client" } }],
  };
  f.manifest(scope, {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name, labels: { "hypershift.openshift.io/kubeconfig": "local" } },
    stringData: { kubeconfig: f.json(kubeconfig) },
  });
  return secretFolder(name, name);
}
