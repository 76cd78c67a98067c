import * as f from "fleetc";
import { certificates } from "./certificates.js";
import { admissionPolicy, bootstrapBundle } from "./hosted-objects.js";
import { localKubeconfig, secretFolder } from "./secrets.js";
import type { Values } from "./values.gen.js";

const name = "kube-apiserver";
const selector = { app: name };

// The renderer rewrites the FeatureGate where it finds it, so it gets a writable copy of the bundle.
const RENDER_SCRIPT = `set -eu
in="$(mktemp -d)"
out="$(mktemp -d)"
cp -L /bundle/* "$in"
/usr/bin/render --asset-output-dir "$out" --rendered-manifest-dir="$in" \\
  --cluster-profile=ibm-cloud-managed --payload-version="$PAYLOAD_VERSION"
cp "$out"/manifests/* /work
cp "$in"/* /work
`;

export default f.defineChart<Values>({
  description:
    "A hosted cluster's kube-apiserver, with the sidecar and the identity that apply its first objects.",

  build(chart, values) {
    const { apiServer, images, imageSources, pki } = values;
    f.standardLabels(chart, "kas-bootstrap");

    certificates(f.onlyIf(chart, f.equals(pki.mode, "cert-manager")), pki, name);
    const serverCa = secretFolder("server-ca", pki.secrets.serverCa, ["ca.crt"]);
    const clientCa = secretFolder("client-ca", pki.secrets.clientCa, ["ca.crt"]);
    const serving = secretFolder("serving", pki.secrets.serving);
    const signer = secretFolder("service-account-key", pki.secrets.serviceAccountKey);
    const etcd = secretFolder("etcd-client", values.etcd.clientSecret);
    const admin = secretFolder("admin-client", pki.secrets.admin);
    const bootstrapUser = secretFolder("bootstrap-client", pki.secrets.bootstrap);

    const local = { port: apiServer.port, ca: serverCa };
    const asAdmin = localKubeconfig(chart, "localhost-kubeconfig", { ...local, client: admin });
    const asBootstrapUser = localKubeconfig(chart, "kas-bootstrap-container-kubeconfig", {
      ...local,
      client: bootstrapUser,
    });

    const serverSecrets = [clientCa, serving, signer, etcd];
    const sidecarSecrets = [serverCa, admin, asAdmin, bootstrapUser, asBootstrapUser];

    admissionPolicy(chart);
    const files = bootstrapBundle(chart, values);
    const bundle = f.manifest(chart, {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "kas-bootstrap-bundle" },
      data: f.mapEntries(files, (object, file) => [file, f.json(object)]),
    });

    const client = f.port("client", apiServer.port);
    const https = { scheme: "HTTPS", timeoutSeconds: 10 } as const;
    const work = { name: "work", mountPath: "/work" };

    f.deployment(chart, {
      name,
      selector,
      replicas: values.replicas,
      strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } },
      pod: {
        serviceAccount: f.serviceAccount(chart, { name, automountToken: false }),
        automountServiceAccountToken: false,
        annotations: { "checksum/bundle": f.hash(files) },
        securityContext: { runAsUser: values.runAsUser, fsGroup: values.fsGroup },
        nodeSelector: values.nodeSelector,
        tolerations: values.tolerations,
        imagePullSecrets: values.imagePullSecrets,
        topologySpreadConstraints: f.spreadAcrossZones(selector),
        initContainers: [
          {
            name: "init-bootstrap-render",
            image: images.clusterConfigApi,
            imageSource: imageSources.clusterConfigApi,
            command: ["/bin/sh", "-c", RENDER_SCRIPT],
            env: [{ name: "PAYLOAD_VERSION", value: values.payloadVersion }],
            volumeMounts: [{ name: "bundle", mountPath: "/bundle", readOnly: true }, work],
            resources: values.bootstrap.resources,
          },
        ],
        containers: [
          {
            name,
            image: images.apiServer,
            imageSource: imageSources.apiServer,
            command: apiServer.command,
            args: [
              ...f.flags({
                "secure-port": client.containerPort,
                "tls-cert-file": serving.file("tls.crt"),
                "tls-private-key-file": serving.file("tls.key"),
                "client-ca-file": clientCa.file("ca.crt"),
                "authorization-mode": "RBAC",
                "etcd-servers": f.join(values.etcd.servers, ","),
                "etcd-cafile": etcd.file("ca.crt"),
                "etcd-certfile": etcd.file("tls.crt"),
                "etcd-keyfile": etcd.file("tls.key"),
                "service-account-issuer": apiServer.serviceAccountIssuer,
                "service-account-key-file": signer.file("tls.crt"),
                "service-account-signing-key-file": signer.file("tls.key"),
                "service-cluster-ip-range": apiServer.serviceCidr,
              }),
              ...apiServer.extraFlags,
            ],
            ports: [client],
            livenessProbe: f.httpProbe(client, "/livez?exclude=etcd", {
              ...https,
              initialDelaySeconds: 45,
              failureThreshold: 6,
            }),
            readinessProbe: f.httpProbe(client, "/readyz", https),
            volumeMounts: serverSecrets.map(({ mount }) => mount),
            resources: apiServer.resources,
          },
          {
            name: "bootstrap",
            image: images.controlPlaneOperator,
            imageSource: imageSources.controlPlaneOperator,
            command: ["/usr/bin/control-plane-operator", "kas-bootstrap", "--resources-path", work.mountPath],
            env: [
              { name: "KUBECONFIG", value: asBootstrapUser.file("kubeconfig") },
              { name: "KUBECONFIG_ADMIN", value: asAdmin.file("kubeconfig") },
            ],
            volumeMounts: [work, ...sidecarSecrets.map(({ mount }) => mount)],
            resources: values.bootstrap.resources,
          },
        ],
        volumes: [
          { name: "bundle", configMap: { name: bundle.name } },
          { name: "work", emptyDir: {} },
          ...[...serverSecrets, ...sidecarSecrets].map(({ volume }) => volume),
        ],
      },
    });

    f.service(chart, { name, selector, ports: [client] });
    f.disruptionBudget(f.onlyIf(chart, f.greaterThan(values.replicas, 1)), {
      name,
      selector,
      maxUnavailable: 1,
    });
  },
});
