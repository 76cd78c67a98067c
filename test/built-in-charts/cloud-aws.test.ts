// What the pods are told, against what the stacks create and allow.
import { beforeAll, describe, expect, it } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { compiled, project } from "../support/project.js";
import {
  applierValues,
  awsFleet,
  cluster,
  CLUSTERS,
  like,
  mayDo,
  MC1,
  modulesIn,
  ofType,
  operatorValues,
  podOf,
  RC,
  resourcesIn,
  SQS,
  STREAM,
} from "../terraform/stacks.js";

const dynamodb = (...actions) => actions.map((action) => `dynamodb:${action}`);
const READ_STREAM = dynamodb("DescribeStream", "GetRecords", "GetShardIterator");
const EVERYTHING = dynamodb(
  "DescribeTable",
  "GetItem",
  "Scan",
  "Query",
  "PutItem",
  "UpdateItem",
  "DeleteItem",
);
const RECEIVE = ["sqs:ReceiveMessage", "sqs:DeleteMessage"];
const MCS = ["mc1", "mc1-specs-b"];

const queueArn = (url) => url.replace(/^https:\/\/sqs\.(.+)\.amazonaws\.com\/(\d+)\//, "arn:aws:sqs:$1:$2:");

/** A compiled region, seen from its pods. */
async function region(settings) {
  const dist = await compiled(awsFleet(settings));
  const resources = resourcesIn(dist);
  const theOne = (arn) => {
    const found = resources.filter((one) => one.arn === arn && one.name);
    expect(found, arn).toHaveLength(1);
    return found[0];
  };
  const workload = (name, app, kind) => {
    const pod = podOf(dist, `test/us-east-1/${name}/${app}`, kind);
    const association = ofType(resources, "aws_eks_pod_identity_association").find(
      (one) =>
        one.cluster_name === name &&
        one.namespace === pod.namespace &&
        one.service_account === pod.serviceAccountName,
    );
    const role = theOne(association.role_arn);
    const allowed = (actions, target) => actions.filter((action) => mayDo(resources, role, action, target));
    return { ...pod, role, allowed };
  };
  const applier = (name) => {
    const pod = workload(name, "kube-applier", "deployment");
    const tables = (side) =>
      ["-applydesires", "-readdesires"].map((suffix) => theOne(pod.flags[`${side}-table`] + suffix).arn);
    return { ...pod, specs: tables("specs"), status: tables("status") };
  };
  const operator = workload("regional", "hyperfleet-operator", "statefulset");
  return { dist, resources, theOne, applier, operator };
}

describe.each([
  ["streams", {}],
  ["sqs", SQS],
  ["poll", { aws: { messaging: "poll" } }],
])("with %s", (messaging, settings) => {
  let fleet;
  beforeAll(async () => (fleet = await region(settings)));
  const ifStreams = messaging === "streams" ? READ_STREAM : [];

  it.each(MCS)("%s may do to its tables what it needs and no more, from another account", (name) => {
    const { specs, status, allowed, role } = fleet.applier(name);
    for (const table of specs) {
      expect(fleet.theOne(table).account).not.toBe(role.account);
      expect(allowed(EVERYTHING, table)).toEqual(dynamodb("DescribeTable", "GetItem", "Scan", "Query"));
      expect(allowed(READ_STREAM, table + STREAM)).toEqual(ifStreams);
    }
    for (const table of status) {
      expect(allowed(EVERYTHING, table)).toEqual(
        dynamodb("GetItem", "Scan", "Query", "PutItem", "DeleteItem"),
      );
      expect(allowed(READ_STREAM, table + STREAM)).toEqual([]);
    }
  });

  it.each(MCS)("the operator writes the specs of %s, and reads its status", (name) => {
    const { specs, status } = fleet.applier(name);
    const { allowed } = fleet.operator;
    for (const table of specs) expect(allowed(EVERYTHING, table)).toEqual(EVERYTHING.slice(1));
    for (const table of status) {
      expect(allowed(EVERYTHING, table)).toEqual(EVERYTHING.slice(0, 4));
      expect(allowed(READ_STREAM, table + STREAM)).toEqual(ifStreams);
    }
  });

  it("each may poll the tables only with poll, and then there is nothing else to hear of changes by", () => {
    const isPolled = messaging === "poll";
    const applier = fleet.applier("mc1");
    for (const table of [...applier.specs, ...applier.status]) {
      const { global_secondary_index: indexes, attribute, stream_enabled } = fleet.theOne(table);
      const index = {
        name: "updateTime-index",
        hash_key: "shard",
        range_key: "updateTime",
        projection_type: "ALL",
      };
      expect([indexes, attribute.length, stream_enabled]).toEqual(
        isPolled ? [[index], 3, false] : [undefined, 1, true],
      );
      for (const { allowed } of [applier, fleet.operator]) {
        const polls = [
          ...allowed(dynamodb("BatchGetItem"), table),
          ...allowed(EVERYTHING, `${table}/index/${index.name}`),
        ];
        expect(polls).toEqual(isPolled ? dynamodb("BatchGetItem", "Query") : []);
      }
    }
    expect(fleet.resources.some(({ type }) => /pipes|sns|sqs|kms/.test(type))).toBe(messaging === "sqs");
  });

  it("neither side of any policy lets one cluster near another's tables", () => {
    const { resources, applier } = fleet;
    for (const [own, other] of [MCS, MCS.toReversed()].map((pair) => pair.map(applier))) {
      const theirs = [...other.specs, ...other.status].flatMap((arn) => [arn, arn + STREAM]);
      const patterns = ofType(resources, "aws_iam_role_policy")
        .filter(({ role }) => role === own.role.name)
        .flatMap(({ policy }) => policy.Statement.flatMap(({ Resource }) => Resource));
      expect(patterns).not.toEqual([]);
      expect(theirs.filter((arn) => patterns.some((pattern) => like(pattern, arn)))).toEqual([]);
      const principals = resources
        .filter(({ resource_arn }) => theirs.includes(resource_arn))
        .flatMap(({ policy }) => policy.Statement.map(({ Principal }) => Principal.AWS));
      expect(new Set(principals)).toEqual(new Set([other.role.arn, fleet.operator.role.arn]));
    }
  });

  it("a pod's role trusts one ServiceAccount of one cluster", () => {
    expect(fleet.applier("mc1").role.assume_role_policy.Statement).toEqual([
      {
        Effect: "Allow",
        Principal: { Service: "pods.eks.amazonaws.com" },
        Action: ["sts:AssumeRole", "sts:TagSession"],
        Condition: {
          StringEquals: {
            "aws:RequestTag/eks-cluster-arn": `arn:aws:eks:us-east-1:${MC1}:cluster/mc1`,
            "aws:RequestTag/kubernetes-namespace": "kube-applier",
            "aws:RequestTag/kubernetes-service-account": "kube-applier",
          },
        },
      },
    ]);
  });

  it("the stacks' names sort so that each comes after those whose resources it needs", () => {
    const step = ({ stack }) => stack.split("/").at(-1);
    const needs = fleet.resources.flatMap((resource) => {
      const principals = resource.resource_arn
        ? resource.policy.Statement.map((one) => one.Principal.AWS)
        : [];
      const arns = [...principals, resource.topic_arn, resource.endpoint].filter(Boolean);
      return arns.map((arn) => [fleet.theOne(arn), resource]).filter(([a, b]) => a.stack !== b.stack);
    });
    expect(needs).not.toEqual([]);
    expect(needs.map((pair) => pair.map(step)).filter(([first, second]) => first >= second)).toEqual([]);
  });
});

describe("a change to a table, with sqs", () => {
  let fleet;
  beforeAll(async () => (fleet = await region({ ...SQS, ...operatorValues({ replicaCount: 3 }) })));

  /** Follows the stream through its pipe and topic, and checks the permission for each step. */
  function queuesReachedFrom(table) {
    const { resources, theOne } = fleet;
    const [pipe, ...others] = resources.filter(({ source }) => source === table + STREAM);
    expect(others).toEqual([]);
    const desire = table.slice(table.lastIndexOf("-"));
    expect(pipe.target_parameters.input_template).toBe(
      `{"documentID": <$.dynamodb.Keys.documentID.S>, "tableSuffix": "${desire}"}`,
    );
    const topic = theOne(pipe.target);
    const steps = [
      ...READ_STREAM.map((action) => [action, pipe.source]),
      ["sns:Publish", topic.arn],
      ["kms:Decrypt", topic.kms_master_key_id],
    ];
    expect(steps.filter((step) => !mayDo(resources, theOne(pipe.role_arn), ...step))).toEqual([]);

    const subscriptions = resources.filter(({ topic_arn }) => topic_arn === topic.arn);
    for (const { endpoint, raw_message_delivery, account } of subscriptions) {
      expect([raw_message_delivery, account]).toEqual([true, theOne(endpoint).account]);
      const [{ Condition }] = resources.find(({ queue_url }) => queue_url === endpoint).policy.Statement;
      expect(Condition.ArnLike["aws:SourceArn"].some((pattern) => like(pattern, topic.arn))).toBe(true);
      expect(Condition.StringEquals).toEqual({ "aws:SourceAccount": RC });
    }
    return subscriptions.map(({ endpoint }) => endpoint);
  }

  it.each(MCS)("of specs reaches the queue that %s reads, and no other", (name) => {
    const { specs, flags, allowed } = fleet.applier(name);
    const queue = queueArn(flags["sqs-queue-url"]);
    for (const table of specs) expect(queuesReachedFrom(table)).toEqual([queue]);
    expect(allowed(RECEIVE, queue)).toEqual(RECEIVE);
  });

  it.each(MCS)("of status on %s reaches the queue of every replica", (name) => {
    const { flags, replicas, allowed } = fleet.operator;
    expect(replicas).toBe(3);
    const queues = [0, 1, 2].map((ordinal) => queueArn(flags["sqs-status-queue-url-prefix"] + ordinal));
    expect(ofType(fleet.resources, "aws_sqs_queue").filter(({ account }) => account === RC)).toHaveLength(3);
    for (const table of fleet.applier(name).status) expect(queuesReachedFrom(table)).toEqual(queues);
    for (const queue of queues) expect(allowed(RECEIVE, queue)).toEqual(RECEIVE);
  });
});

describe("the subscription across accounts", () => {
  const topicPolicy = ({ resources }) =>
    ofType(resources, "aws_sns_topic_policy").find(({ stack }) => stack.includes("/mc1/")).policy.Statement;

  it.each([
    [undefined, `arn:aws:iam::${MC1}:root`],
    ["deployer", `arn:aws:iam::${MC1}:role/deployer`],
  ])("with subscriberRole %s is allowed to %s, for one queue", async (subscriberRole, principal) => {
    const endpoint = `arn:aws:sqs:us-east-1:${MC1}:mc1-specs-notifications`;
    expect(topicPolicy(await region({ aws: { ...SQS.aws, subscriberRole } }))).toMatchObject([
      {
        Principal: { AWS: principal },
        Action: "sns:Subscribe",
        Condition: { StringEquals: { "sns:Protocol": "sqs", "sns:Endpoint": endpoint } },
      },
    ]);
  });

  it("can be left to another tool, which gets both ARNs", async () => {
    const { dist } = await region({ aws: { ...SQS.aws, manageSubscription: false } });
    const { resource, output } = modulesIn(dist)["test/us-east-1/mc1/40-kube-applier-subscription"];
    expect(resource.aws_sns_topic_subscription).toBeUndefined();
    expect(output).toEqual({
      topic_arn: { value: `arn:aws:sns:us-east-1:${RC}:mc1-specs-notifications` },
      queue_arn: { value: "${aws_sqs_queue.specs.arn}" },
    });
  });
});

it("a renamed ServiceAccount takes its association and its role's trust along", async () => {
  const { role, serviceAccountName } = (
    await region(applierValues({ serviceAccount: { name: "renamed" } }))
  ).applier("mc1");
  expect(serviceAccountName).toBe("renamed");
  expect(role.assume_role_policy.Statement[0].Condition.StringEquals).toMatchObject({
    "aws:RequestTag/kubernetes-service-account": "renamed",
  });
});

it.each([
  ["streams", {}],
  ["sqs", { ...SQS, ...operatorValues({ replicaCount: 10 }) }],
])("fifty management clusters with %s share no name and pass no limit", async (_, settings) => {
  const many = Array.from({ length: 50 }, (_, index) => [
    `management-cluster-${index}`,
    cluster("management", `0222000000${10 + index}`),
  ]);
  const clusters = { regional: CLUSTERS.regional, ...Object.fromEntries(many) };
  const { files, warnings } = await compile(project(awsFleet({ ...settings, clusters })));
  expect(warnings).toEqual([]);
  const resources = resourcesIn(Object.fromEntries(files));
  expect(ofType(resources, "aws_dynamodb_table")).toHaveLength(200);

  const names = resources.filter(({ name }) => name).map((one) => [one.type, one.account, one.name].join());
  expect(new Set(names.map((name) => name.toLowerCase())).size).toBe(names.length);
  const largest = (type, size) => Math.max(0, ...ofType(resources, type).map(size));
  const nameLength = ({ name }) => name.length;
  const policyLength = ({ policy }) => JSON.stringify(policy).length;
  expect(largest("aws_iam_role", nameLength)).toBeLessThanOrEqual(64);
  expect(largest("aws_pipes_pipe", nameLength)).toBeLessThanOrEqual(64);
  expect(largest("aws_sqs_queue", nameLength)).toBeLessThanOrEqual(80);
  expect(largest("aws_iam_role_policy", policyLength)).toBeLessThanOrEqual(10_240);
  expect(largest("aws_sqs_queue_policy", policyLength)).toBeLessThanOrEqual(8192);
  expect(largest("aws_sqs_queue_policy", ({ policy }) => policy.Statement.length)).toBeLessThanOrEqual(20);
});
