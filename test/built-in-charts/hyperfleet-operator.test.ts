import { expect, it } from "vitest";
import { renderChart } from "../../src/testing.js";

async function render(values = {}, messaging = "streams") {
  const image = { repository: "registry.example.com/hyperfleet/hyperfleet-operator", tag: "v0.9.2" };
  const rendered = await renderChart("hyperfleet-operator", {
    namespace: "hyperfleet",
    cluster: "test/us-east-1/regional",
    settings: { role: "regional", aws: { accountId: "012345678901", messaging } },
    values: { image, baseDomain: "example.com", ...values },
  });
  const matchesSnapshot = (name) =>
    expect(rendered.yaml).toMatchFileSnapshot(`snapshots/hyperfleet-operator/${name}.yaml`);
  return {
    ...rendered,
    manager: rendered.get("StatefulSet").spec.template.spec.containers[0],
    matchesSnapshot,
  };
}

it("by default has a Service that selects the operator's pods and not the compactor's", async () => {
  const { get, manager, matchesSnapshot } = await render();
  const { selector } = get("Service").spec;
  expect(get("StatefulSet").spec.template.metadata.labels).toMatchObject(selector);
  expect(get("Deployment").spec.template.metadata.labels).not.toMatchObject(selector);
  expect(manager.args.join()).not.toContain("sqs");
  await matchesSnapshot("default");
});

it("with sqs derives the queue prefix, and tells each pod the number of shards", async () => {
  const { get, manager, matchesSnapshot } = await render({ replicaCount: 10 }, "sqs");
  expect(manager.args).toContain(
    "--sqs-status-queue-url-prefix=https://sqs.us-east-1.amazonaws.com/012345678901/regional-hyperfleet-operator-",
  );
  expect(manager.env).toContainEqual({ name: "REPLICA_COUNT", value: "10" });
  expect(get("StatefulSet").spec.replicas).toBe(10);
  await matchesSnapshot("sqs");
});

it("can do without the compactor, and use a ServiceAccount from elsewhere", async () => {
  const { objects, get, matchesSnapshot } = await render({
    compactor: { enabled: false },
    serviceAccount: { create: false, name: "theirs" },
  });
  expect(objects.map(({ kind }) => kind)).toEqual([
    "ClusterRole",
    "ClusterRoleBinding",
    "Service",
    "StatefulSet",
  ]);
  expect(get("ClusterRoleBinding").subjects).toEqual([
    { kind: "ServiceAccount", name: "theirs", namespace: "hyperfleet" },
  ]);
  expect(get("StatefulSet").spec.template.spec.serviceAccountName).toBe("theirs");
  await matchesSnapshot("minimal");
});

it.each(["StatefulSet", "Deployment"])("gives the %s a writable /tmp on a read-only root", async (kind) => {
  const { containers, volumes } = (await render()).get(kind).spec.template.spec;
  expect(containers).toMatchObject([
    { securityContext: { readOnlyRootFilesystem: true }, volumeMounts: [{ name: "tmp", mountPath: "/tmp" }] },
  ]);
  expect(volumes).toEqual([{ name: "tmp", emptyDir: {} }]);
});

it.each([
  [{ replicaCount: 0 }, /at least 1, not 0/],
  [{ replicaCount: 11 }, /at most 10, not 11/],
  [{ replicaCount: 1.5 }, /a whole number/],
  [{ baseDomain: null }, /baseDomain is required/],
  [{ sqsQueueUrlPrefix: "" }, /is empty, but aws.messaging is sqs/],
])("refuses %j", async (values, message) => {
  await expect(render(values, "sqs")).rejects.toThrow(message);
});
