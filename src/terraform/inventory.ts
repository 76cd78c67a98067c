// What the stacks create, with references followed, and with the stand-ins that rendered objects also hold.
import type { Json } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { isLateBound } from "../config/placeholders.js";
import { withStandIns } from "../config/stand-ins.js";
import type { Fleet } from "../model/fleet.js";
import { REFERENCE, type Resource, type Stack } from "../model/stack.js";
import { arnsIn } from "./aws.js";

/** A type of resource whose name must be unique. */
export interface Kind {
  readonly noun: string;
  readonly longestName: number;
  /** The service in its ARN, and what comes before the name. */
  readonly arn?: readonly [string, string];
}

export const ROLE = "aws_iam_role";
export const TABLE = "aws_dynamodb_table";
export const QUEUE = "aws_sqs_queue";
export const PIPE = "aws_pipes_pipe";
export const ASSOCIATION = "aws_eks_pod_identity_association";

export const KINDS = new Map<string, Kind>([
  [ROLE, { noun: "IAM role", longestName: 64, arn: ["iam", "role/"] }],
  ["aws_iam_policy", { noun: "IAM policy", longestName: 128, arn: ["iam", "policy/"] }],
  [TABLE, { noun: "table", longestName: 255, arn: ["dynamodb", "table/"] }],
  [QUEUE, { noun: "queue", longestName: 80, arn: ["sqs", ""] }],
  ["aws_sns_topic", { noun: "topic", longestName: 256, arn: ["sns", ""] }],
  [PIPE, { noun: "pipe", longestName: 64, arn: ["pipes", "pipe/"] }],
  ["aws_kms_alias", { noun: "key alias", longestName: 256, arn: ["kms", ""] }],
  [ASSOCIATION, { noun: "Pod Identity association", longestName: Infinity }],
]);

/** A stack, and how to read its strings. */
export interface StackReader {
  readonly stack: Stack;
  readonly account: string;
  readonly arn: (service: string, resource: string) => string;
  /** A string as the provider will see it. Anything else reads as empty. */
  readonly read: (value: Json | undefined) => string;
}

export interface Created extends Resource {
  readonly scope: StackReader;
}

/** A real label is the time at which the stream was enabled. */
const STREAM = "/stream/0000-00-00T00:00:00.000";

const inventoryOf = byIdentity((stacks: readonly Stack[]) => {
  const byType = new Map<string, Created[]>();
  for (const stack of stacks) {
    const scope = scopeOf(stack);
    for (const { type, label, args, causedBy } of stack.resources.values())
      entry(byType, type, (): Created[] => []).push({ type, label, args, causedBy, scope });
  }
  return byType;
});

/** Every resource of a type, in the order of the config. */
export function created({ stacks }: Fleet, type: string): readonly Created[] {
  return inventoryOf(stacks).get(type) ?? [];
}

/** Every resource, grouped by type. */
export function* everythingCreated({ stacks }: Fleet): Generator<Created> {
  for (const resources of inventoryOf(stacks).values()) yield* resources;
}

function scopeOf(stack: Stack): StackReader {
  const { cluster } = stack.app;
  const known = new Map<string, string>();
  const follow = (whole: string, address: string, attribute: string) => {
    const target = stack.resources.get(address);
    return target ? attributeOf(scope, target, attribute) : whole;
  };
  const read = (value: Json | undefined) => {
    if (typeof value !== "string") return "";
    if (!value.includes("${")) return value;
    let text = known.get(value);
    if (text === undefined) {
      // Stops a resource that is named after itself.
      known.set(value, value);
      text = value.replace(REFERENCE, follow);
      if (isLateBound(value)) text = withStandIns(text, cluster);
      known.set(value, text);
    }
    return text;
  };
  const account = read(stack.account);
  const scope: StackReader = { stack, account, arn: arnsIn(cluster.region, account), read };
  return scope;
}

/** Queues are told apart by ARN, so that is what a reference to a queue's URL gives too. */
function attributeOf(scope: StackReader, { type, label, args }: Resource, attribute: string): string {
  if (attribute === "name" || (attribute === "id" && type === ROLE)) return scope.read(args.name);
  if (attribute.startsWith("target_key_")) return scope.read(args.target_key_id);
  const arn = arnOf({ type, label, args, scope });
  return attribute === "stream_arn" ? arn + STREAM : arn;
}

export function nameOf({ scope, args }: Created): string {
  return scope.read(args.name);
}

/** For a type whose ARN the cloud makes up, such as a key, this is only unique and about as long. */
export function arnOf(resource: Created): string {
  const { scope, type, label } = resource;
  const form = KINDS.get(type)?.arn;
  const name = nameOf(resource);
  return form && name ? scope.arn(form[0], form[1] + name) : scope.arn(type, `${scope.stack.id}/${label}`);
}

/** `aws_sqs_queue.jobs in 50-worker` */
export function describeResource({ type, label, scope }: Created): string {
  return `${type}.${label} in ${scope.stack.name}`;
}
