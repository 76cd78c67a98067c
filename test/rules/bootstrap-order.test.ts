import { casesFor, object } from "./support.js";

const { raises, accepts } = casesFor("bootstrap-order");
const gate = object("config.openshift.io/v1", "FeatureGate", { spec: {} });
const binding = (name, kind = "ClusterRoleBinding") =>
  object("rbac.authorization.k8s.io/v1", kind, { metadata: { name } });

raises("between two bindings", [binding("a"), gate, binding("b")], "kind", { says: "ClusterRoleBinding b" });
raises("in a List", { apiVersion: "v1", kind: "List", items: [gate, binding("a")] }, "kind");
accepts("after the bindings", [binding("a"), binding("b"), gate]);
accepts("alone", gate);
accepts("before a RoleBinding", [gate, binding("a", "RoleBinding")]);
