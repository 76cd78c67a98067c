// Polling through kubectl would cost more CPU than Argo CD does.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:https";
import { json } from "node:stream/consumers";

const APIS = {
  application: "apis/argoproj.io/v1alpha1",
  applicationset: "apis/argoproj.io/v1alpha1",
  clusterrolebinding: "apis/rbac.authorization.k8s.io/v1",
  clusterrole: "apis/rbac.authorization.k8s.io/v1",
  configmap: "api/v1",
  customresourcedefinition: "apis/apiextensions.k8s.io/v1",
  deployment: "apis/apps/v1",
  horizontalpodautoscaler: "apis/autoscaling/v2",
  job: "apis/batch/v1",
  namespace: "api/v1",
  persistentvolumeclaim: "api/v1",
  rolebinding: "apis/rbac.authorization.k8s.io/v1",
  secret: "api/v1",
  serviceaccount: "api/v1",
  validatingwebhookconfiguration: "apis/admissionregistration.k8s.io/v1",
  servicemonitor: "apis/monitoring.coreos.com/v1",
  widget: "apis/example.com/v1",
  cog: "apis/early.example.com/v1",
  gear: "apis/once.example.com/v1",
};

const CLUSTER_SCOPED = [
  "clusterrole",
  "validatingwebhookconfiguration",
  "clusterrolebinding",
  "customresourcedefinition",
  "namespace",
];

export function pathOf(kind, name, namespace) {
  const scope = CLUSTER_SCOPED.includes(kind) ? "" : `namespaces/${namespace}/`;
  return `/${APIS[kind]}/${scope}${kind}s/${name}`;
}

/** Reads a path, or merges `change` into it. Resolves to undefined if nothing is there. */
export async function api({ server, token, caFile }, path, change = undefined) {
  const headers = { authorization: `Bearer ${token}`, "content-type": "application/merge-patch+json" };
  const call = request(server + path, {
    method: change ? "PATCH" : "GET",
    headers,
    ca: readFileSync(caFile),
  });
  const [response] = await once(call.end(JSON.stringify(change)), "response");
  const body = await json(response);
  if (response.statusCode === 404) return undefined;
  if (response.statusCode !== 200) throw new Error(`${path}: ${body.message}`);
  return body;
}
