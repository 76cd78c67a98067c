import { isList, isMap, valueAt, type Json } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { count } from "../../base/text.js";
import { textOf } from "../../kubernetes/fields.js";
import type { Finding } from "../../model/finding.js";
import type { Fleet } from "../../model/fleet.js";
import { positionOf } from "../../model/layer.js";
import { WITHOUT_PIPES } from "../../terraform/aws.js";
import {
  created,
  describeResource,
  KINDS,
  nameOf,
  PIPE,
  QUEUE,
  ROLE,
  type Created,
} from "../../terraform/inventory.js";
import { documentOf, oneOrMany } from "../../terraform/policy.js";
import type { FleetRule, OnCluster } from "../rule.js";
import { findingIn, rolesOf } from "../shared/stacks.js";
import { pipesByTable, streamFindings } from "../shared/streams.js";

export const cloudLimit: FleetRule = {
  id: "cloud-limit",
  severity: "error",
  summary:
    "A name or a policy passes the cloud's limit, more than two pipes read one stream, an action is invalid in its policy, or the region lacks a service.",
  reason: "The apply fails halfway through, or DynamoDB throttles the stream's readers.",
  remedy: "Shorten the name, or the policy.",

  // cloud-reference offers the tables, and links the roles.
  links: (region) => ({ asks: [...pipesByTable(region).keys()] }),

  checkFleet: (fleet) => [
    ...longNames(fleet),
    ...missingServices(fleet),
    ...policyFindings(fleet),
    ...streamFindings(fleet),
  ],
};

/** One cluster's name is in many, so each app is told only of the name that is furthest over. */
function longNames(fleet: Fleet): Finding<OnCluster>[] {
  const worst = new Map<object, { excess: number; finding: Finding<OnCluster> }>();
  for (const [type, { noun, longestName }] of KINDS) {
    for (const resource of created(fleet, type)) {
      const name = nameOf(resource);
      const excess = name.length - longestName;
      const { app } = resource.scope.stack;
      if (excess <= (worst.get(app)?.excess ?? 0)) continue;
      const message = `the name of the ${noun} ${name} has ${name.length} characters, and the limit is ${longestName}`;
      const part = name.includes(app.cluster.name) ? "the cluster's name" : "it";
      worst.set(app, {
        excess,
        finding: findingIn(resource.scope, message, `Shorten ${part} by ${count(excess, "character")}.`),
      });
    }
  }
  return [...worst.values()].map(({ finding }) => finding);
}

function* missingServices(fleet: Fleet): Generator<Finding<OnCluster>> {
  for (const [scope, [pipe]] of groupBy(created(fleet, PIPE), ({ scope }) => scope)) {
    const { region, layers, chartSettings } = scope.stack.app.cluster;
    const isGovCloud = region.startsWith("us-gov-");
    if (!isGovCloud && !WITHOUT_PIPES.has(region)) continue;
    const absent = isGovCloud
      ? `EventBridge Pipes, which GovCloud (${region}) does not have`
      : `EventBridge Pipes, for which AWS lists no endpoint in ${region}`;
    // AWS may have added the service there since this list was made.
    const unsure = !isGovCloud;
    const setting = pipe?.causedBy;
    if (setting === undefined) {
      yield {
        ...findingIn(scope, `${scope.stack.name} uses ${absent}`, "Keep the app out of this region."),
        unsure,
      };
      continue;
    }
    const path = setting.split(".");
    const message = `${setting} is ${textOf(valueAt(chartSettings, path)) ?? "set"}, and that needs ${absent}`;
    const finding = findingIn(scope, message, `Choose another ${setting} for this region.`);
    yield { ...finding, at: positionOf(layers, path) ?? finding.at, unsure };
  }
}

/** A type, the argument that holds its policy, and the most that it may hold: characters, then statements. */
const LIMITS: readonly (readonly [string, string, number, number?])[] = [
  [ROLE, "assume_role_policy", 2048],
  ["aws_iam_policy", "policy", 6144],
  [QUEUE, "policy", 8192, 20],
  ["aws_sqs_queue_policy", "policy", 8192, 20],
  ["aws_dynamodb_resource_policy", "policy", 20480],
  ["aws_sns_topic_policy", "policy", 30720],
  ["aws_kms_key", "policy", 32768],
];
const INLINE_TOTAL = 10240;
const MANAGED_PER_ROLE = 10;

const SHRINK =
  "Match the resources with a wildcard and a condition, or grant access in each resource's own policy.";
function* policyFindings(fleet: Fleet): Generator<Finding<OnCluster>> {
  for (const [type, argument, longest, most = Infinity] of LIMITS) {
    for (const resource of created(fleet, type)) {
      const { scope, args } = resource;
      if (args[argument] === undefined) continue;
      const size = sizeOf([resource], argument, longest);
      const { length } = oneOrMany(documentOf(args[argument]).Statement);
      const over = (amount: string, limit: number) =>
        findingIn(
          scope,
          `the policy of ${describeResource(resource)} has ${amount}, and AWS allows ${limit}`,
          SHRINK,
        );
      if (size > longest) yield over(`${size} characters`, longest);
      if (length > most) yield over(`${length} statements`, most);
    }
  }

  for (const { resource, name, inline, attachments } of rolesOf(fleet).values()) {
    const size = sizeOf(inline, "policy", INLINE_TOTAL);
    const over = (amount: string, limit: number) =>
      findingIn(resource.scope, `the role ${name} has ${amount}, and AWS allows ${limit}`, SHRINK);
    if (size > INLINE_TOTAL) yield over(`${size} characters of inline policies`, INLINE_TOTAL);
    if (attachments.length > MANAGED_PER_ROLE)
      yield over(`${attachments.length} managed policies`, MANAGED_PER_ROLE);
  }
}

/** As `jsonencode` writes them, with no white space. Most are so far below `limit` that an estimate shows it. */
function sizeOf(resources: readonly Created[], argument: string, limit: number): number {
  const estimate = resources.reduce((sum, { args }) => sum + atMost(args[argument]), 0);
  if (estimate <= limit) return estimate;
  const exact = ({ scope, args }: Created) => scope.read(JSON.stringify(documentOf(args[argument]))).length;
  return resources.reduce((sum, resource) => sum + exact(resource), 0);
}

/** Allows for every character to be escaped, and for a reference to be the longest of ARNs. */
function atMost(value: Json | undefined): number {
  if (typeof value === "string") return 2 * value.length + (value.includes("${") ? 10 * value.length : 3);
  let size = 24;
  if (isList(value)) for (const item of value) size += atMost(item);
  else if (isMap(value)) for (const key in value) size += key.length + 4 + atMost(value[key]);
  return size;
}
