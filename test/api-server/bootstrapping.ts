// What the bootstrap suites share: bundles as the payload's renderer leaves them, and a way to start over.
import { applyBundle } from "../../src/api-server/bootstrap/apply.js";
import { readBundle } from "../../src/api-server/bootstrap/bundle.js";
import { readKubeconfig } from "../../src/kubernetes/client/kubeconfig.js";
import { folder } from "../support/files.js";
import { parseObjects } from "../support/helm.js";
import { renderHosted } from "../support/hosted.js";
import { FEATURE_GATE_CRD } from "./crds.js";

export const BINDING_FILE = "00_kas-bootstrap-container-rolebinding.yaml";
export const GATE_FILE = "99_feature-gate.yaml";
export const CRD_FILE = "0000_10_featuregates.crd.yaml";
export const CONFIG_USER = "system:hosted-cluster-config";
export const BOOTSTRAP_USER = "system:kas-bootstrap-container";

export const configMap = (name, data = {}, namespace = "kube-system") => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace },
  data,
});

/** The chart's smallest bundle with the FeatureGate's CRD, in a folder. `files` adds to it, or removes with null. */
export async function bundle({ featureGate = {}, status = undefined, files = {} } = {}) {
  const { manifests } = await renderHosted({ featureGate, pki: { mode: "external" } });
  const [gate] = parseObjects(manifests[GATE_FILE]);
  const all = {
    ...manifests,
    [CRD_FILE]: FEATURE_GATE_CRD,
    ...(status !== undefined && { [GATE_FILE]: { ...gate, status } }),
    ...files,
  };
  const text = (content) => (typeof content === "string" ? content : JSON.stringify(content, null, 2));
  const kept = Object.entries(all).filter(([, content]) => content !== null);
  return folder(Object.fromEntries(kept.map(([name, content]) => [name, text(content)])));
}

export function commandLine(plane, dir, ...flags) {
  const identity = flags.includes("--impersonate") ? [] : ["--kubeconfig", plane.bootstrapKubeconfig];
  return ["bootstrap", dir, "--admin-kubeconfig", plane.adminKubeconfig, ...identity, ...flags];
}

/** Runs the command's engine in this process. Resolves to what it did, what it waited for and its error. */
export async function bootstrap(
  { adminKubeconfig, bootstrapKubeconfig },
  dir,
  { onWait = () => {}, ...options } = {},
) {
  const result = { done: [], waits: [], warnings: [], error: undefined };
  await applyBundle(readBundle(dir, "bundle"), {
    admin: readKubeconfig(adminKubeconfig, "admin.yaml"),
    identity: readKubeconfig(bootstrapKubeconfig, "bootstrap.yaml"),
    onDone: (line) => result.done.push(line),
    onWait: (cause) => onWait(result.waits.push(cause)),
    onWarning: ({ message }) => result.warnings.push(message),
    ...options,
  }).catch((thrown) => {
    if (thrown.name !== "InputError") throw thrown;
    result.error = thrown.message;
  });
  return result;
}

/** Removes the FeatureGate and both bindings, as a user whom any of the policies admits. */
export async function startOver({ admin }) {
  const bindings = ["kas-bootstrap-container-cluster-admin", "hcco-cluster-admin"];
  const objects = ["featuregate/cluster", ...bindings.map((name) => `clusterrolebinding/${name}`)];
  await admin.kubectl([
    "delete",
    "--ignore-not-found",
    ...objects,
    `--as=${CONFIG_USER}`,
    "--as-group=system:masters",
  ]);
}
