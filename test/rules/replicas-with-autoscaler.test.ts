import { casesFor, deployment, object, retyped } from "./support.js";

const { raises, accepts } = casesFor("replicas-with-autoscaler");
const fixed = deployment({ spec: { replicas: 2 } });
const autoscaler = (target = {}, metadata = {}) =>
  object("autoscaling/v2", "HorizontalPodAutoscaler", {
    metadata,
    spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "agent", ...target } },
  });

raises(
  "a StatefulSet",
  [retyped(fixed, "apps/v1", "StatefulSet"), autoscaler({ kind: "StatefulSet" })],
  "spec.replicas",
);
raises("zero replicas", [autoscaler(), deployment({ spec: { replicas: 0 } })], "spec.replicas");
raises(
  "KEDA",
  [fixed, object("keda.sh/v1alpha1", "ScaledObject", { spec: { scaleTargetRef: { name: "agent" } } })],
  "spec.replicas",
);
accepts("null replicas", [deployment({ spec: { replicas: null } }), autoscaler()]);
accepts("another name", [fixed, autoscaler({ name: "other" })]);
accepts("another kind", [fixed, autoscaler({ kind: "StatefulSet" })]);
accepts("another namespace", [fixed, autoscaler({}, { namespace: "other" })]);
