// What the hosted cluster gets. It grants cluster-admin, so none of it may reach the management cluster's API.
import type { Construct } from "constructs";
import * as f from "fleetc";
import type { Values } from "./values.js";

export const BOOTSTRAP_USER = "system:kas-bootstrap-container";
export const KUBELET_CLIENT_USER = "system:kube-apiserver";
export const AGGREGATOR_USER = "system:openshift-aggregator";
const CONFIG_OPERATOR_USER = "system:hosted-cluster-config";

/** The first objects of a hosted cluster, by file name. The sidecar looks for the first and the last by name. */
export function bootstrapBundle(
  chart: Construct,
  { featureGate = {}, bootstrap }: Values,
  kubeletClient: string,
) {
  const identity = {
    name: "kas-bootstrap-container-rolebinding",
    object: binding("kas-bootstrap-container-cluster-admin", "cluster-admin", BOOTSTRAP_USER),
  };
  const configOperator = {
    name: "hcco-rolebinding",
    object: binding("hcco-cluster-admin", "cluster-admin", CONFIG_OPERATOR_USER),
    after: [identity],
  };
  // A kubelet asks the server whether its caller may read logs or run a command, the server included.
  const kubeletAccess = {
    name: "kubelet-api-rolebinding",
    object: kubeletClient
      ? binding("kas-kubelet-api-admin", "system:kubelet-api-admin", KUBELET_CLIENT_USER)
      : undefined,
    after: [identity],
  };

  // Applied later, a namesake would replace the binding and lock its user out.
  const taken = [identity, configOperator].map(({ object }) => object.metadata?.name ?? "");
  const manifests = Object.entries(bootstrap?.extraManifests ?? {});
  const namesakes = manifests
    .filter(([, { kind, metadata }]) => kind === "ClusterRoleBinding" && taken.includes(metadata.name))
    .map(([key]) => key);
  f.failIf(
    chart,
    namesakes.length > 0,
    `bootstrap.extraManifests redefines one of the chart's own bindings: ${namesakes.join(", ")}`,
    "Give the ClusterRoleBinding another name.",
  );

  const extra = (wantConfig: boolean) =>
    Object.fromEntries(
      manifests.filter(([, { apiVersion }]) => apiVersion.startsWith("config.openshift.io/") === wantConfig),
    );
  const rbacAndCrds = { name: "extra", objects: extra(false), after: [identity] };
  const prerequisites = [configOperator, kubeletAccess, rbacAndCrds];

  return f.bundle(chart, "manifests", [
    { name: "extra", objects: extra(true), after: prerequisites },
    { name: "feature-gate", object: featureGateObject(chart, featureGate), after: prerequisites },
  ]);
}

function binding(name: string, role: string, user: string): f.k8s.ClusterRoleBinding {
  const apiGroup = "rbac.authorization.k8s.io";
  return {
    apiVersion: `${apiGroup}/v1`,
    kind: "ClusterRoleBinding",
    metadata: { name },
    roleRef: { apiGroup, kind: "ClusterRole", name: role },
    subjects: [{ apiGroup, kind: "User", name: user }],
  };
}

function featureGateObject(
  chart: Construct,
  { featureSet, customNoUpgrade }: NonNullable<Values["featureGate"]>,
) {
  const { enabled = [], disabled = [] } = customNoUpgrade ?? {};
  const isCustom = featureSet === "CustomNoUpgrade";
  const inBoth = enabled.filter((gate) => disabled.includes(gate));
  f.failIf(
    chart,
    (enabled.length > 0 || disabled.length > 0) && !isCustom,
    "featureGate.customNoUpgrade lists gates, but the feature set is not CustomNoUpgrade",
    "Set featureGate.featureSet to CustomNoUpgrade, or remove the lists.",
  );
  f.failIf(
    chart,
    inBoth.length > 0,
    `gates are both enabled and disabled: ${inBoth.join(", ")}`,
    "Keep each in one list.",
  );

  return {
    apiVersion: "config.openshift.io/v1",
    kind: "FeatureGate",
    metadata: { name: "cluster" },
    spec: featureSet ? { featureSet, customNoUpgrade: isCustom ? customNoUpgrade : undefined } : {},
  };
}

/** Keeps everyone but the two bootstrap users, cluster admins included, from changing a FeatureGate's spec. */
export function admissionPolicy(chart: Construct): void {
  const apiVersion = "admissionregistration.k8s.io/v1";
  const metadata = { name: "feature-gates" };
  const users = JSON.stringify([CONFIG_OPERATOR_USER, BOOTSTRAP_USER]);
  const policy: f.k8s.ValidatingAdmissionPolicy = {
    apiVersion,
    kind: "ValidatingAdmissionPolicy",
    metadata,
    spec: {
      failurePolicy: "Fail",
      matchConstraints: {
        resourceRules: [
          {
            apiGroups: ["config.openshift.io"],
            apiVersions: ["v1"],
            resources: ["featuregates"],
            operations: ["UPDATE", "DELETE"],
          },
        ],
      },
      validations: [
        {
          // On a delete, `object` is null.
          expression: `request.userInfo.username in ${users} || (object != null && object.spec == oldObject.spec)`,
          message: "The FeatureGate is set by the control plane's configuration, and cannot be changed here.",
        },
      ],
    },
  };
  const policyBinding: f.k8s.ValidatingAdmissionPolicyBinding = {
    apiVersion,
    kind: "ValidatingAdmissionPolicyBinding",
    metadata,
    spec: { policyName: metadata.name, validationActions: ["Deny"] },
  };
  f.bundle(chart, "admission", [
    {
      name: "feature-gates-binding",
      object: policyBinding,
      after: [{ name: "feature-gates-policy", object: policy }],
    },
  ]);
}
