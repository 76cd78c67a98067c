import {
  casesFor,
  CONTAINER,
  container,
  deployment,
  HARDENED,
  object,
  POD,
  retyped,
  template,
} from "./support.js";

const { raises, accepts } = casesFor("container-not-hardened");
const CONTEXT = `${CONTAINER}.securityContext`;
const withContext = (change, pod = {}) => deployment({ securityContext: { ...HARDENED, ...change }, pod });

raises(
  "a writable root",
  withContext({ readOnlyRootFilesystem: false }),
  `${CONTEXT}.readOnlyRootFilesystem`,
);
raises(
  "escalation by default",
  withContext({ allowPrivilegeEscalation: undefined }),
  `${CONTEXT}.allowPrivilegeEscalation`,
);
raises("privileged", withContext({ privileged: true }), `${CONTEXT}.privileged`);
raises(
  "some capabilities dropped",
  withContext({ capabilities: { drop: ["NET_RAW"] } }),
  `${CONTEXT}.capabilities.drop`,
);
raises(
  "a capability added back",
  withContext({ capabilities: { drop: ["ALL"], add: ["SYS_ADMIN"] } }),
  `${CONTEXT}.capabilities.add`,
);
raises("the image's own user", withContext({ runAsNonRoot: undefined }), `${CONTEXT}.runAsNonRoot`);
raises("user 0", withContext({ runAsUser: 0 }), `${CONTEXT}.runAsUser`);
raises(
  "the pod's setting undone",
  withContext({ runAsNonRoot: false }, { securityContext: { runAsNonRoot: true } }),
  `${CONTEXT}.runAsNonRoot`,
);

const bare = { securityContext: undefined };
const FIRST = "securityContext.readOnlyRootFilesystem";
raises("every gap, in one finding", deployment(bare), `${CONTAINER}.${FIRST}`, {
  says: "keeps capabilities, may run as root",
});
raises(
  "an init container",
  deployment({ pod: { initContainers: [container({ name: "init", ...bare })] } }),
  `${POD}.initContainers[0].${FIRST}`,
);
raises("a Pod", object("v1", "Pod", { spec: template(bare).spec }), `spec.containers[0].${FIRST}`);
raises(
  "a CronJob",
  object("batch/v1", "CronJob", { spec: { jobTemplate: { spec: { template: template(bare) } } } }),
  `spec.jobTemplate.${CONTAINER}.${FIRST}`,
);
for (const [apiVersion, kind] of [
  ["apps/v1", "StatefulSet"],
  ["apps/v1", "DaemonSet"],
  ["apps/v1", "ReplicaSet"],
  ["batch/v1", "Job"],
  ["v1", "ReplicationController"],
  ["argoproj.io/v1alpha1", "Rollout"],
]) {
  raises(`a ${kind}`, retyped(deployment(bare), apiVersion, kind), `${CONTAINER}.${FIRST}`);
}

accepts(
  "non-root set on the pod",
  withContext({ runAsNonRoot: undefined }, { securityContext: { runAsNonRoot: true } }),
);
accepts("a user other than 0", withContext({ runAsNonRoot: undefined, runAsUser: 65532 }));
accepts("NET_BIND_SERVICE", withContext({ capabilities: { drop: ["all"], add: ["NET_BIND_SERVICE"] } }));
accepts(
  "a Windows pod",
  deployment({ securityContext: { runAsNonRoot: true }, pod: { os: { name: "windows" } } }),
);
accepts("a template that an operator completes", retyped(deployment(bare), "example.com/v1", "Database"));
