import { casesFor, deployment, object, POD } from "./support.js";

const { raises, warns, accepts } = casesFor("service-account-mismatch");
const account = (name, namespace = "agents") =>
  object("v1", "ServiceAccount", { metadata: { name, namespace } });
const using = (serviceAccountName, metadata = {}) => deployment({ metadata, pod: { serviceAccountName } });
const binding = (...subjects) =>
  object("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", {
    subjects: subjects.map((subject) => ({ kind: "ServiceAccount", namespace: "agents", ...subject })),
  });
const NAME = `${POD}.serviceAccountName`;

raises("an account that no pod uses", [account("agent-aws"), using("agent")], NAME, {
  says: "agents/agent-aws",
});
raises(
  "the older field",
  [account("agent-aws"), deployment({ pod: { serviceAccount: "agent" } })],
  `${POD}.serviceAccount`,
);
warns(
  "the other account has its own pod",
  [account("other"), using("other", { name: "other" }), using("agent")],
  NAME,
);
warns("a binding", [account("agent-aws"), binding({ name: "agent" })], "subjects[0].name");
warns(
  "a binding to the wrong namespace",
  [account("agent"), binding({ name: "agent", namespace: "default" })],
  "subjects[0].name",
);

accepts("no account in sight", [using("agent"), binding({ name: "agent" })]);
accepts("an account in another namespace", [account("other", "other"), using("agent")]);
accepts("the default account", [account("agent"), using("default"), binding({ name: "default" })]);
accepts("an account whose namespace is left open", [
  account("agent", null),
  using("agent"),
  binding({ name: "agent" }),
]);
accepts("a binding for someone else's account too", [
  account("agent"),
  binding({ name: "agent" }, { name: "prometheus" }),
]);
accepts("a binding for an account in another namespace", [
  account("agent", null),
  binding({ name: "prometheus", namespace: "monitoring" }),
]);
accepts("a user", [account("agent"), binding({ kind: "User", name: "someone" })]);
