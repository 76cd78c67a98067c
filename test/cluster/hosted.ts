import { join } from "node:path";
import { issue } from "../support/certificates.js";
import { client, startEtcd } from "../support/cluster.js";
import { folder } from "../support/files.js";
import { eventually, freePorts, start } from "../support/processes.js";
import { CONFIG } from "./crds.js";
import { kubeconfigFor } from "./relay.js";

export const HOSTED_PROGRAMS = ["etcd", "kube-apiserver", "kubectl", "openssl"];

const binding = (name, user) =>
  JSON.stringify({
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRoleBinding",
    metadata: { name },
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "cluster-admin" },
    subjects: [{ apiGroup: "rbac.authorization.k8s.io", kind: "User", name: user }],
  });

/** A hosted cluster's bundle, as files, and its admission policy, as objects. */
export async function renderHosted({ featureGate = {} } = {}) {
  const name = "feature-gates";
  const admission = (kind, spec) => ({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind,
    metadata: { name },
    spec,
  });
  const users = "['system:hosted-cluster-config', 'system:kas-bootstrap-container']";
  const rule = {
    apiGroups: ["config.openshift.io"],
    apiVersions: ["*"],
    resources: ["featuregates"],
    operations: ["UPDATE", "DELETE"],
  };
  return {
    manifests: {
      "00_kas-bootstrap-container-rolebinding.yaml": binding(
        "kas-bootstrap-container-cluster-admin",
        "system:kas-bootstrap-container",
      ),
      "98_hcco-rolebinding.yaml": binding("hcco-cluster-admin", "system:hosted-cluster-config"),
      "99_feature-gate.yaml": JSON.stringify({
        apiVersion: CONFIG,
        kind: "FeatureGate",
        metadata: { name: "cluster" },
        spec: featureGate,
      }),
    },
    admission: [
      admission("ValidatingAdmissionPolicy", {
        matchConstraints: { resourceRules: [rule] },
        validations: [
          {
            expression: `request.userInfo.username in ${users} || (object != null && object.spec == oldObject.spec)`,
          },
        ],
      }),
      admission("ValidatingAdmissionPolicyBinding", { policyName: name, validationActions: ["Deny"] }),
    ],
  };
}

/** A control plane with client certificates for both identities. Nothing listens until `start`. */
export async function prepareControlPlane() {
  const ca = await issue({ commonName: "ca", isCA: true });
  const serving = await issue({ commonName: "kas", dnsNames: ["localhost"], usages: ["server auth"] }, ca);
  const cwd = folder(serving);
  const [port] = await freePorts(1);
  const kubeconfig = async (commonName, organization) =>
    kubeconfigFor(
      { server: `https://localhost:${port}`, "certificate-authority": join(cwd, "ca.crt") },
      { "client-certificate": "tls.crt", "client-key": "tls.key" },
      await issue({ commonName, subject: { organizations: [organization] }, usages: ["client auth"] }, ca),
    );
  const adminKubeconfig = await kubeconfig("system:admin", "system:masters");
  const admin = client(adminKubeconfig);
  const running = [];
  return {
    port,
    admin,
    adminKubeconfig,
    bootstrapKubeconfig: await kubeconfig("system:kas-bootstrap-container", "kubernetes"),
    stop: () => Promise.all(running.map((server) => server.stop())),
    async start() {
      const etcd = await startEtcd();
      const flags = `--etcd-servers=${etcd.url} --bind-address=127.0.0.1 --advertise-address=127.0.0.1
        --endpoint-reconciler-type=none --secure-port=${port} --tls-cert-file=tls.crt --tls-private-key-file=tls.key
        --client-ca-file=ca.crt --authorization-mode=RBAC --service-account-issuer=https://kubernetes.default.svc
        --service-account-key-file=tls.key --service-account-signing-key-file=tls.key`;
      const apiServer = start("kube-apiserver", flags.split(/\s+/), { cwd });
      running.push(etcd, apiServer);
      await eventually(() => admin.kubectl(["get", "--raw", "/readyz"]), { explain: apiServer.log });
    },
  };
}
