// What the local server gets in place of an object, or of what a controller would make from it.
import { isIPv4 } from "node:net";
import { mapText, valueAt, withoutField, type JsonMap } from "../../../base/json.js";
import { byIdentity } from "../../../base/memo.js";
import { listAt } from "../../../kubernetes/client/api.js";
import { mapOf, namesOf, textOf } from "../../../kubernetes/fields.js";
import { isCrd, type Manifest } from "../../../kubernetes/manifest.js";
import { podOf } from "../../../kubernetes/pods.js";
import { SERVICE_NETWORK, SETUP_USER } from "./server.js";

const withSpec = (object: Manifest, fields: JsonMap): Manifest => ({
  ...object,
  spec: { ...mapOf(object.spec), ...fields },
});

/** The pod that a controller would make. Pod Security and LimitRanges refuse only that, and not the workload. */
export const podFor = byIdentity((workload: Manifest): Manifest | undefined => {
  const pod = podOf(workload);
  const { apiVersion, kind, metadata } = workload;
  if (pod === undefined || kind === "Pod" || kind === "PodTemplate") return undefined;
  const claims = listAt(workload, "spec", "volumeClaimTemplates").map((claim) => {
    const name = textOf(valueAt(claim, ["metadata", "name"])) ?? "";
    return { name, persistentVolumeClaim: { claimName: name } };
  });
  const volumes = listAt(pod.spec.value, "volumes").filter(
    (volume) => !claims.some(({ name }) => name === mapOf(volume).name),
  );
  const owner = { apiVersion, kind, name: metadata.name, uid: "0", controller: true };
  return {
    apiVersion: "v1",
    kind: "Pod",
    metadata: {
      name: `${metadata.name.slice(0, 200).replace(/[.-]+$/, "")}-0`,
      namespace: metadata.namespace ?? "default",
      labels: pod.labels,
      annotations: pod.annotations,
      ownerReferences: [owner],
    },
    spec: { ...pod.spec.value, volumes: [...volumes, ...claims] },
  };
});

function addressesOf(service: Manifest): string[] {
  const given = [valueAt(service, ["spec", "clusterIP"]), ...listAt(service, "spec", "clusterIPs")];
  return given.flatMap((address) => textOf(address) ?? []).filter(isIPv4);
}

/** The node ports and addresses that a Service asks for. Only a real apply hands them out. */
export function allocationsOf(object: Manifest): string[] {
  if (namesOf(object).type !== "Service") return [];
  const ports = listAt(object, "spec", "ports").map((port) => mapOf(port).nodePort);
  const nodePorts = [...ports, mapOf(object.spec).healthCheckNodePort].filter(
    (port): port is number => typeof port === "number" && port !== 0,
  );
  return [...nodePorts.map(String), ...addressesOf(object)];
}

/** The cluster's own range is not known, so a Service's address moves into the local server's. */
export function inLocalNetwork(object: Manifest): Manifest {
  const addresses = namesOf(object).type === "Service" ? addressesOf(object) : [];
  if (addresses.length === 0) return object;
  const move = (text: string) =>
    addresses.includes(text) ? text.replace(/^\d+\.\d+/, SERVICE_NETWORK) : text;
  return withSpec(object, mapOf(mapText(mapOf(object.spec), move)));
}

export function hasConversionWebhook(object: Manifest): boolean {
  return isCrd(object) && valueAt(object, ["spec", "conversion", "strategy"]) === "Webhook";
}

/** A form that the server can hold and drop again, with no controller and no call to anyone. */
export function storable(object: Manifest): Manifest {
  const plain = withoutField(object, ["metadata", "finalizers"]) as Manifest;
  return hasConversionWebhook(object) ? withSpec(plain, { conversion: { strategy: "None" } }) : plain;
}

/** A policy that lets the setup user store what the cluster had before the policy, and delete it again. */
export function sparingSetup(policy: Manifest): Manifest {
  const spare = { name: SETUP_USER, expression: `request.userInfo.username != '${SETUP_USER}'` };
  return withSpec(policy, { matchConditions: [...listAt(policy, "spec", "matchConditions"), spare] });
}

/** What kubectl sends for a new object without server-side apply. The copy can be too large for an annotation. */
export function withLastApplied(object: Manifest): Manifest {
  const copy = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(object) };
  const annotations = { ...mapOf(object.metadata.annotations), ...copy };
  return { ...object, metadata: { ...object.metadata, annotations } };
}

const SENTINEL = "fleetc-sentinel";

/** Policies take effect in the order that they were stored. Once this one refuses `bait`, all before it bite too. */
export function sentinel(apiVersion: string) {
  const metadata = { name: SENTINEL };
  const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["configmaps"] };
  const matchConstraints = { resourceRules: [{ ...rule, resourceNames: [SENTINEL] }] };
  const policy = { matchConstraints, validations: [{ expression: "false" }] };
  const binding = { policyName: SENTINEL, validationActions: ["Deny"] };
  return {
    name: SENTINEL,
    objects: [
      { apiVersion, kind: "ValidatingAdmissionPolicy", metadata, spec: policy },
      { apiVersion, kind: "ValidatingAdmissionPolicyBinding", metadata, spec: binding },
    ],
    bait: { apiVersion: "v1", kind: "ConfigMap", metadata },
  };
}
