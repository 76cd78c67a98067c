import {
  casesFor,
  configMap,
  CONTAINER,
  container,
  deployment,
  object,
  POD,
  service,
  widget,
} from "./support.js";

const { raises, accepts } = casesFor("name-invalid");
const named = (apiVersion, kind, name) => object(apiVersion, kind, { metadata: { name } });
const port = (name) => deployment({ ports: [{ name, containerPort: 80 }] });

raises("a Service with a dot", service({}, { name: "a.b" }), "metadata.name");
raises("a CronJob of 53 characters", named("batch/v1", "CronJob", "a".repeat(53)), "metadata.name", {
  says: "at most 52",
});
raises("a custom resource", widget({}, { name: "Widget" }), "metadata.name");
raises("a namespace", configMap({}, { namespace: "Agents" }), "metadata.namespace");
raises(
  "a chart version as a label",
  configMap({}, { labels: { chart: "agent-1.0+build" } }),
  "metadata.labels.chart",
);
raises("a label key", configMap({}, { labels: { "a/b/c": "d" } }), 'metadata.labels["a/b/c"]');
raises(
  "a pod's annotation",
  deployment({ annotations: { "two words": "" } }),
  'spec.template.metadata.annotations["two words"]',
);
raises("a data key", configMap({ "conf/app.ini": "" }), 'data["conf/app.ini"]');
for (const name of ["metrics-endpoint", "8080", "a--b", "HTTP"])
  raises(`the port ${name}`, port(name), `${CONTAINER}.ports[0].name`);
raises(
  "two containers of one name",
  deployment({ pod: { initContainers: [container()] } }),
  `${POD}.containers[0].name`,
);

accepts("a colon in RBAC", named("rbac.authorization.k8s.io/v1", "ClusterRole", "system:Agent"));
accepts("a long Service port name", service({ ports: [{ name: "metrics-endpoint-https", port: 80 }] }));
accepts("an empty label", configMap({}, { labels: { flag: "" } }));
accepts("any annotation value", configMap({}, { annotations: { "Example.com/Note": "two words!" } }));
accepts("a generated name", configMap({}, { name: undefined, generateName: "agent-" }));
accepts(
  "the namespace of a cluster-scoped object",
  object("v1", "Namespace", { metadata: { namespace: "Ignored" } }),
);
accepts("a template inside a custom resource", widget({ template: { metadata: { name: "{{ .name }}" } } }));
