import * as f from "fleetc";
import { certificates } from "./certificates.js";
import { admissionPolicy, bootstrapBundle } from "./hosted-objects.js";
import { checkPki, optionalSecrets, serverFolders, sidecarFolders } from "./secrets.js";
import { serverFlags } from "./server-flags.js";
import { values } from "./values.js";

const name = "kube-apiserver";
const selector = { app: name };

// A restart does not bring etcd back.
const LIVE = "/livez?exclude=etcd";

// Such a sidecar ignores KUBECONFIG_ADMIN. As the bootstrap user, it could never create that user's binding.
const BELOW_4_22 = /^([0-3]|4\.(1?[0-9]|2[01]))\./;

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

export default f.chart({
  description:
    "A hosted cluster's kube-apiserver, with the sidecar and the identity that apply its first objects.",
  version: "0.4.0",
  values,

  build(chart, values) {
    const { apiServer, images, imageSources = {}, pki } = values;
    f.standardLabels(chart, "kas-bootstrap");

    checkPki(chart, pki);
    const optional = optionalSecrets(pki);
    if (pki.mode === "cert-manager") certificates(chart, pki, optional, name);
    const ofServer = serverFolders(values, optional);
    const ofSidecar = sidecarFolders(chart, values);
    const asAdmin = ofSidecar.adminKubeconfig.file("kubeconfig");
    const asBootstrapUser = ofSidecar.bootstrapKubeconfig.file("kubeconfig");

    f.failIf(
      chart,
      values.terminationGracePeriodSeconds <= apiServer.shutdownDelaySeconds,
      "terminationGracePeriodSeconds is not above apiServer.shutdownDelaySeconds, so the server would be killed before it stops",
      "Allow for the delay, and for 60 seconds more.",
    );

    admissionPolicy(chart);
    const files = bootstrapBundle(chart, values, optional.kubeletClient);
    const bundle = f.manifest(chart, {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { name: "kas-bootstrap-bundle" },
      data: Object.fromEntries(Object.entries(files).map(([file, object]) => [file, f.json(object)])),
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
        terminationGracePeriodSeconds: values.terminationGracePeriodSeconds,
        topologySpreadConstraints: f.spreadAcrossZones(selector),
        initContainers: [
          {
            name: "init-bootstrap-render",
            image: images.clusterConfigApi,
            imageSource: imageSources.clusterConfigApi,
            command: ["/bin/sh", "-c", RENDER_SCRIPT],
            env: [{ name: "PAYLOAD_VERSION", value: values.payloadVersion }],
            volumeMounts: [{ name: "bundle", mountPath: "/bundle", readOnly: true }, work],
            resources: values.bootstrap?.resources,
          },
        ],
        containers: [
          {
            name,
            image: images.apiServer,
            imageSource: imageSources.apiServer,
            command: apiServer.command,
            args: serverFlags(values, ofServer),
            env: apiServer.extraEnv,
            ports: [client],
            startupProbe: f.httpProbe(client, LIVE, { ...https, periodSeconds: 10, failureThreshold: 36 }),
            livenessProbe: f.httpProbe(client, LIVE, { ...https, failureThreshold: 6 }),
            readinessProbe: f.httpProbe(client, "/readyz", https),
            volumeMounts: Object.values(ofServer).map(({ mount }) => mount),
            resources: apiServer.resources,
          },
          {
            name: "bootstrap",
            image: images.controlPlaneOperator,
            imageSource: imageSources.controlPlaneOperator,
            command: ["/usr/bin/control-plane-operator", "kas-bootstrap", "--resources-path", work.mountPath],
            env: [
              {
                name: "KUBECONFIG",
                value: BELOW_4_22.test(values.payloadVersion) ? asAdmin : asBootstrapUser,
              },
              { name: "KUBECONFIG_ADMIN", value: asAdmin },
            ],
            volumeMounts: [work, ...Object.values(ofSidecar).map(({ mount }) => mount)],
            resources: values.bootstrap?.resources,
          },
        ],
        volumes: [
          { name: "bundle", configMap: { name: bundle.name } },
          { name: "work", emptyDir: {} },
          ...Object.values({ ...ofServer, ...ofSidecar }).map(({ volume }) => volume),
        ],
      },
    });

    f.service(chart, { name, selector, ports: [client] });
    if (values.replicas > 1) f.disruptionBudget(chart, { name, selector, maxUnavailable: 1 });
  },
});
