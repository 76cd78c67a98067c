import {
  casesFor,
  configMap,
  CONTAINER,
  deployment,
  object,
  retyped,
  serviceMonitor,
  widget,
  widgetCrd,
} from "./support.js";

const { raises, warns, accepts } = casesFor("schema");

raises(
  "a number for a string",
  deployment({ env: [{ name: "PORT", value: 80 }] }),
  `${CONTAINER}.env[0].value`,
  { says: "Put the value in quotes" },
);
raises("a string for a number", deployment({ spec: { replicas: "2" } }), "spec.replicas", {
  says: "Remove the quotes",
});
raises("a missing field", deployment({ spec: { selector: undefined } }), "spec.selector");
raises(
  "a misspelled required field, once",
  deployment({ name: undefined, nmae: "agent" }),
  `${CONTAINER}.nmae`,
);
raises("a value outside an enum", deployment({ imagePullPolicy: "always" }), `${CONTAINER}.imagePullPolicy`, {
  says: '"Always"?',
});
raises(
  "a quantity",
  deployment({ resources: { limits: { memory: "1GB" } } }),
  `${CONTAINER}.resources.limits.memory`,
);
raises("data that is not base64", object("v1", "Secret", { data: { user: "not base64" } }), "data.user");
raises("a removed version", object("policy/v1beta1", "PodDisruptionBudget"), "apiVersion", {
  says: "policy/v1.",
});
raises("a removed group", object("extensions/v1beta1", "Ingress"), "apiVersion", {
  says: "networking.k8s.io/v1",
});
raises("a misspelled group", retyped(deployment(), "app/v1", "Deployment"), "apiVersion", {
  says: "apps/v1",
});
raises("a misspelled kind", object("v1", "Configmap"), "kind", { says: '"ConfigMap"?' });
raises("no kind", object("v1", undefined), "kind");
raises("no name", configMap({}, { name: undefined }), "metadata.name");
raises("no metadata", { apiVersion: "v1", kind: "ConfigMap" }, "metadata.name");
raises("a number for a name", configMap({}, { name: 12 }), "metadata.name");
for (const key of ["__proto__", "constructor"])
  raises(`the field ${key}`, { ...configMap(), [key]: "x" }, key);
accepts("nulls", deployment({ metadata: { creationTimestamp: null }, resources: null }));
accepts("numbers for quantities", deployment({ resources: { limits: { cpu: 0.5, memory: 1024 } } }));

const sized = widgetCrd({
  required: ["size", "mode"],
  properties: { size: { type: "integer" }, mode: { type: "string", default: "slow" } },
});
raises("a CRD later in the input", [widget({ size: "big" }), sized], "spec.size");
raises(
  "a version that the CRD lacks",
  [sized, retyped(widget({ size: 1 }), "example.com/v2", "Widget")],
  "apiVersion",
);
raises("a custom resource's metadata", [sized, widget({ size: 1 }, { lables: {} })], "metadata.lables");
accepts("a required field that the CRD defaults", [sized, widget({ size: 1 })]);
accepts("a pattern that only Go reads", [
  widgetCrd({ properties: { mode: { type: "string", pattern: "^(?i)(fast|slow)$" } } }),
  widget({ mode: "FAST" }),
]);
accepts("a kind with no schema", widget({ anything: true }));
accepts(
  "another kind of a group that we know in part",
  object("monitoring.coreos.com/v1", "PrometheusRule", { spec: {} }),
);

const issuer = (spec) => object("cert-manager.io/v1", "Issuer", { spec });
raises(
  "a misspelling in a kind that we emit",
  serviceMonitor({ endpoints: [{ intervall: "30s" }] }),
  "spec.endpoints[0].intervall",
);
raises("a wrong type there", issuer({ ca: { secretName: ["a"] } }), "spec.ca.secretName");
warns("a field that a later release may have", serviceMonitor({ somethingNew: true }), "spec.somethingNew", {
  says: "--crds",
});
accepts("a field that a later release is known to have", serviceMonitor({ scrapeClass: "default" }));
accepts("an empty map that selects a variant", issuer({ selfSigned: {} }));
