// Reads emitted stacks as a provider would, sharing no code with the rules that check them.
import { parse } from "yaml";
import { exampleConfig } from "../support/project.js";

export const [RC, MC1, MC2] = ["011100000000", "011100000001", "011100000002"];
export const REGION_FILE = "config/test/us-east-1.yaml";

export const cluster = (role, accountId, more = {}) => ({
  role,
  ...more,
  aws: { accountId, ...more.aws },
});

export const CLUSTERS = {
  regional: cluster("regional", RC),
  mc1: cluster("management", MC1),
  "mc1-specs-b": cluster("management", MC2),
};

/** The example fleet's apps in one region. */
export function awsFleet(settings = {}, region = "us-east-1") {
  return { ...exampleConfig(), [`config/test/${region}.yaml`]: { clusters: CLUSTERS, ...settings } };
}

export const SQS = { aws: { messaging: "sqs" } };
export const operatorValues = (values) => ({ apps: { "hyperfleet-operator": { values } } });
export const applierValues = (kubeApplier) => ({ apps: { "kube-applier": { values: { kubeApplier } } } });

export const AZURE_FILE = "config/azure/westus3.yaml";

/** The example's Azure region, with a copy of its cluster for each stamp. */
export function azureFleet(stamps = [1], change = (region) => region) {
  const files = exampleConfig("azure");
  const region = parse(files[AZURE_FILE]);
  const clusters = stamps.map((stamp, index) => {
    const copy = structuredClone(region.clusters["mgmt-1"]);
    copy.azure.stamp = stamp;
    copy.azure.kubeApplierIdentity.principalId = `44444444-4444-4444-8444-44444444444${index}`;
    return [`mgmt-${index + 1}`, copy];
  });
  return { ...files, [AZURE_FILE]: change({ ...region, clusters: Object.fromEntries(clusters) }) };
}

/** Each stack's JSON, by its folder below dist/cloud. */
export function modulesIn(dist) {
  const stacks = Object.entries(dist).filter(([path]) => path.endsWith("/main.tf.json"));
  return Object.fromEntries(
    stacks.map(([path, text]) => [path.replace(/^cloud\/|\/main\.tf\.json$/g, ""), JSON.parse(text)]),
  );
}

const ARN_FORMS = {
  aws_iam_role: "iam::ACCOUNT:role/",
  aws_dynamodb_table: "dynamodb:REGION:ACCOUNT:table/",
  aws_sqs_queue: "sqs:REGION:ACCOUNT:",
  aws_sns_topic: "sns:REGION:ACCOUNT:",
  aws_kms_key: "kms:REGION:ACCOUNT:key/",
};

/** Every resource, with its `type`, `stack` and `arn`, and with references and policies filled in. */
export function resourcesIn(dist) {
  return Object.entries(modulesIn(dist)).flatMap(([stack, { provider, resource = {}, locals }]) => {
    const { region, allowed_account_ids: [account] = [] } = provider.aws ?? {};
    const arnOf = (type, label) =>
      ARN_FORMS[type] &&
      `arn:aws:${ARN_FORMS[type].replace("REGION", region).replace("ACCOUNT", account)}${resource[type][label].name ?? stack}`;
    const attribute = (_, type, label, name) =>
      name === "name"
        ? resource[type][label].name
        : arnOf(type, label) + (name === "stream_arn" ? STREAM : "");
    const fill = (data) =>
      JSON.parse(JSON.stringify(data), (_, value) => {
        if (typeof value !== "string") return value;
        const [, local] = /^\$\{jsonencode\(local\.(.+)\)\}$/.exec(value) ?? [];
        return local ? fill(locals[local]) : value.replace(/\$\{(\w+)\.(\w+)\.(\w+)\}/g, attribute);
      });
    return Object.entries(resource).flatMap(([type, blocks]) =>
      Object.entries(blocks).map(([label, args]) => ({
        ...fill(args),
        ...{ type, label, stack, account, arn: fill(args).arn ?? arnOf(type, label) },
      })),
    );
  });
}

export const STREAM = "/stream/2026-01-01T00:00:00.000";

export const ofType = (resources, type) => resources.filter((one) => one.type === type);

export const like = (pattern, text) => new RegExp(`^${pattern.replaceAll("*", ".*")}$`).test(text);

/** IAM's answer: within an account either policy is enough, and across accounts it takes both. */
export function mayDo(resources, role, action, target) {
  const grants = ({ policy }, isPrincipal) =>
    policy.Statement.some(
      ({ Effect, Principal, Action, Resource }) =>
        Effect === "Allow" &&
        isPrincipal(Principal) &&
        [Action].flat().includes(action) &&
        [Resource].flat().some((pattern) => like(pattern, target)),
    );
  const byRole = ofType(resources, "aws_iam_role_policy")
    .filter((one) => one.role === role.name && one.account === role.account)
    .some((one) => grants(one, () => true));
  const byResource = resources
    .filter((one) => (one.resource_arn ?? one.queue_url) === target.replace(/\/index\/.*/, ""))
    .some((one) => grants(one, (principal) => principal.AWS === role.arn));
  return target.split(":")[4] === role.account ? byRole || byResource : byRole && byResource;
}

/** A rendered workload's flags, replicas and ServiceAccount. */
export function podOf(dist, app, kind) {
  const [, text] = Object.entries(dist).find(
    ([path]) => path.startsWith(`clusters/${app}/`) && path.includes(`_${kind}_`),
  );
  const { metadata, spec } = parse(text);
  const { containers, serviceAccountName } = spec.template.spec;
  const flags = Object.fromEntries(containers[0].args.map((arg) => /^--([^=]+)=(.*)$/.exec(arg).slice(1)));
  return { flags, replicas: spec.replicas, namespace: metadata.namespace, serviceAccountName };
}
