import { casesFor, configMap, object, service, widgetCrd } from "./support.js";

const { raises, accepts } = casesFor("duplicate-object");
const role = (namespace) =>
  object("rbac.authorization.k8s.io/v1", "ClusterRole", { metadata: { namespace } });
const autoscaler = (version) => object(`autoscaling/${version}`, "HorizontalPodAutoscaler");
const job = object("batch/v1", "Job", { metadata: { name: undefined, generateName: "migrate-" } });
const relabelled = (crd) => ({ ...crd, metadata: { ...crd.metadata, labels: { app: "other" } } });

raises("with other content", [configMap({ a: "1" }), configMap({ a: "2" })], "metadata.name");
raises("in two versions", [autoscaler("v1"), autoscaler("v2")], "metadata.name");
raises("cluster-scoped, whatever the namespace says", [role("a"), role("b")], "metadata.name");
raises("CRDs that differ", [widgetCrd(), widgetCrd({ required: ["size"] })], "metadata.name", {
  says: "differently",
});
accepts("one CRD under two apps' labels", [widgetCrd(), relabelled(widgetCrd())]);
accepts("two namespaces", [configMap(), configMap({}, { namespace: "other" })]);
accepts("one kind name in two groups", [service(), object("serving.knative.dev/v1", "Service")]);
accepts("generated names", [job, job]);
accepts("a copy that is a hook", [
  configMap(),
  configMap({}, { annotations: { "helm.sh/hook": "pre-install" } }),
]);
raises("and says where the first is", [configMap(), configMap()], "metadata.name", { says: "<stdin>:4:3" });
