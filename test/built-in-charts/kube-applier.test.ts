import { describe, expect, it } from "vitest";
import { merge } from "../../src/config/merge.js";
import { renderChart } from "../../src/testing.js";
import { permissions } from "../support/parity.js";

const IMAGE = { registry: "registry.example.com", repository: "hyperfleet/kube-applier-aws", tag: "v1.4.0" };
const ACCOUNTS = { accountId: "444455556666", regionalAccountId: "012345678901" };
const DIGEST = `sha256:${"1".repeat(64)}`;

async function render(kubeApplier = {}, { region = "us-east-1", messaging = "streams", ...values } = {}) {
  const rendered = await renderChart("kube-applier", {
    cluster: `test/${region}/mc01`,
    settings: { aws: { ...ACCOUNTS, messaging } },
    values: { ...values, kubeApplier: { ...kubeApplier, image: merge(IMAGE, kubeApplier.image ?? {}) } },
  });
  const pod = rendered.get("Deployment").spec.template;
  const matchesSnapshot = (name) =>
    expect(rendered.yaml).toMatchFileSnapshot(`snapshots/kube-applier/${name}.yaml`);
  return { ...rendered, pod, container: pod.spec.containers[0], matchesSnapshot };
}

it("by default names the regional account's tables, and no queue", async () => {
  const { container, objects, matchesSnapshot } = await render();
  expect(container.args).toContain("--specs-table=arn:aws:dynamodb:us-east-1:012345678901:table/mc01-specs");
  expect(container.args).toContain(
    "--status-table=arn:aws:dynamodb:us-east-1:012345678901:table/mc01-status",
  );
  expect(container.args.join()).not.toMatch(/sqs|endpoint|resync/);
  expect(objects.map(({ kind }) => kind)).not.toContain("ServiceMonitor");
  await matchesSnapshot("default");
});

it("with sqs derives the queue in the cluster's own account", async () => {
  const monitored = { metrics: { serviceMonitor: { enabled: true } }, config: { fullResyncPeriod: "2m" } };
  const { container, get, matchesSnapshot } = await render(monitored, { messaging: "sqs" });
  expect(container.args).toContain(
    "--sqs-queue-url=https://sqs.us-east-1.amazonaws.com/444455556666/mc01-specs-notifications",
  );
  expect(get("ServiceMonitor").metadata.annotations).toEqual({
    "argocd.argoproj.io/sync-options": "SkipDryRunOnMissingResource=true",
  });
  await matchesSnapshot("sqs-and-service-monitor");
});

it.each([
  ["us-gov-west-1", "streams", /arn:aws-us-gov:dynamodb:us-gov-west-1:/],
  ["cn-north-1", "sqs", /arn:aws-cn:dynamodb:cn-north-1:.*https:\/\/sqs.cn-north-1.amazonaws.com.cn\//],
])("follows %s into its partition", async (region, messaging, flags) => {
  expect((await render({}, { region, messaging })).container.args.join()).toMatch(flags);
});

it("replaces the wildcard with scoped rules, and keeps leases and events", async () => {
  const { get, matchesSnapshot } = await render({
    rbac: { rules: [{ apiGroups: [""], resources: ["secrets"], verbs: ["get"] }] },
  });
  const granted = permissions(get("ClusterRole").rules);
  expect(granted).toEqual(
    expect.arrayContaining(["get /secrets", "create /events", "update coordination.k8s.io/leases"]),
  );
  expect(granted.join()).not.toContain("*");
  await matchesSnapshot("scoped-rbac");
});

it("moves the flag, the port and the Service together, and schedules as told", async () => {
  const { container, pod, get, matchesSnapshot } = await render(
    {
      image: { digest: DIGEST, source: { commit: "0f1e2d3", date: "2026-01-31" } },
      config: { metricsListenAddress: "0.0.0.0:9000", healthzListenAddress: "[::]:9001" },
      serviceAccount: { name: "applier" },
      deployment: {
        nodeSelector: { pool: "infra" },
        tolerations: [{ key: "infra", operator: "Exists" }],
        priorityClassName: "system-cluster-critical",
        imagePullSecrets: [{ name: "registry" }],
        podLabels: { team: "fleet", "app.kubernetes.io/name": "cannot-break-the-selector" },
        podAnnotations: { summary: "{{ $labels.pod }} down" },
        resources: { limits: { cpu: null }, requests: { cpu: "2000m" } },
      },
    },
    { fullnameOverride: "renamed" },
  );
  expect(container.ports.map((port) => port.containerPort)).toEqual([9000, 9001]);
  expect(get("Service", "renamed").spec.ports.map(({ port }) => port)).toEqual([9000, 9001]);
  expect(container.image).toBe(`registry.example.com/hyperfleet/kube-applier-aws:v1.4.0@${DIGEST}`);
  expect(container.resources).toEqual({
    limits: { memory: "256Mi" },
    requests: { cpu: "2", memory: "128Mi" },
  });
  expect(pod.metadata.annotations).toEqual({
    summary: "{{ $labels.pod }} down",
    "source.fleetc.dev/kube-applier": "0f1e2d3 2026-01-31",
  });
  expect(pod.metadata.labels).toMatchObject(get("Deployment").spec.selector.matchLabels);
  const accounts = [
    get("ServiceAccount").metadata.name,
    get("ClusterRoleBinding").subjects[0].name,
    pod.spec.serviceAccountName,
  ];
  expect(accounts).toEqual(["applier", "applier", "applier"]);
  await matchesSnapshot("customised");
});

it("keeps 0, false and every digit of a large integer", async () => {
  const quiet = await render({
    config: { logVerbosity: 0, exitOnPanic: false },
    deployment: { replicas: 0 },
  });
  expect(quiet.container.args).toEqual(
    expect.arrayContaining(["--log-verbosity=0", "--exit-on-panic=false"]),
  );
  expect(quiet.get("Deployment").spec.replicas).toBe(0);
  expect((await render({ config: { logVerbosity: 25_000_000 } })).container.args).toContain(
    "--log-verbosity=25000000",
  );
});

it("takes a digest alone, and ignores snsStatusTopicArn", async () => {
  const image = { tag: null, digest: DIGEST };
  const { container, yaml } = await render({ image, config: { snsStatusTopicArn: "arn:aws:sns:x" } });
  expect(container.image).toBe(`registry.example.com/hyperfleet/kube-applier-aws@${DIGEST}`);
  expect(yaml).toBe((await render({ image })).yaml);
});

describe("refuses", () => {
  it.each([
    [{ config: { metricsListenAddress: "0.0.0.0:8083" } }, /both use port 8083/],
    [{ config: { healthzListenAddress: "127.0.0.1:8083" } }, /loopback/],
    [{ config: { healthzListenAddress: "localhost:8083" } }, /loopback/],
    [{ config: { healthzListenAddress: "[::1]:8083" } }, /loopback/],
    [{ config: { healthzListenAddress: ":70000" } }, /must be an address such as :8081/],
    [{ config: { fullResyncPeriod: "2 minutes" } }, /a Go duration/],
    [{ config: { sqsQueueUrl: "" } }, /sqsQueueUrl is empty, but aws.messaging is sqs/],
    [{ config: { logVerbosity: null } }, /logVerbosity is required\n {2}The chart needs it/],
    [{ image: { tag: null } }, /must be an image with a tag or a digest/],
  ])("%j", async (values, message) => {
    await expect(render(values, { messaging: "sqs" })).rejects.toThrow(message);
  });
});
