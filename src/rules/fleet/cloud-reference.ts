import { valueAt } from "../../base/json.js";
import { groupBy } from "../../base/memo.js";
import { count } from "../../base/text.js";
import { itemsOf, textOf } from "../../kubernetes/fields.js";
import { flagsOf, type Flag } from "../../kubernetes/flags.js";
import type { Container } from "../../kubernetes/pods.js";
import type { Finding } from "../../model/finding.js";
import type { Fleet } from "../../model/fleet.js";
import { ANY_DOMAIN, arnsIn } from "../../terraform/aws.js";
import { arnOf, created, nameOf, QUEUE, TABLE, type Created } from "../../terraform/inventory.js";
import { evaluate, matchesPattern, policyOf, textsIn, type IamPolicy } from "../../terraform/policy.js";
import { withoutStandIns, type Workload } from "../../terraform/rendered.js";
import type { FleetRule, OnCluster } from "../rule.js";
import { associationsOf, roleLinks, type StackRole } from "../shared/stacks.js";

export const cloudReference: FleetRule = {
  id: "cloud-reference",
  severity: "error",
  summary:
    "A flag or a variable names a table or a queue that no stack creates or that the pod's role cannot use, or a StatefulSet's queues and replicas differ in number.",
  reason: "The pod starts and looks healthy, and then its calls are refused or it hears of no change.",
  remedy:
    "Remove the override, and the name follows the fleet. Or change the setting that it is derived from.",

  checkFleet: brokenReferences,

  links(region) {
    const arns = [...created(region, TABLE), ...created(region, QUEUE)].map(arnOf);
    const mentions = associationsOf(region).flatMap(({ workloads }) => workloads.flatMap(awsMentions));
    const roles = roleLinks(region);
    return {
      offers: [...arns, ...arns.map(prefixOf), ...roles.offers],
      asks: [...mentions.map(({ arn }) => arn), ...policiesByTarget(region).keys(), ...roles.asks],
    };
  },
};

/** A flag does not say what the pod does with a resource, so any one of these will do. */
const USES = {
  [TABLE]: [
    "GetItem",
    "Query",
    "Scan",
    "PutItem",
    "UpdateItem",
    "DeleteItem",
    "BatchGetItem",
    "BatchWriteItem",
  ].map((action) => `dynamodb:${action}`),
  [QUEUE]: ["sqs:ReceiveMessage", "sqs:SendMessage"],
};

/** A flag may hold a prefix, to which the pod adds an ordinal for a queue, or `-word` for a table. */
const prefixOf = (arn: string) => arn.replace(arn.includes(":table/") ? /-[^-/]*$/ : /[0-9]+$/, "");

/** Only pods that get their role from a stack are checked. Any other has its resources and credentials elsewhere. */
function* brokenReferences(fleet: Fleet): Generator<Finding<OnCluster>> {
  const resources = [...created(fleet, TABLE), ...created(fleet, QUEUE)].map((one) => ({
    one,
    arn: arnOf(one),
  }));
  const [exact, prefixed] = [
    groupBy(resources, ({ arn }) => arn),
    groupBy(resources, ({ arn }) => prefixOf(arn)),
  ];
  const attached = attachedPolicies(fleet);

  function findingOf(workload: Workload, role: StackRole, mention: AwsMention): Finding | undefined {
    const targets = exact.get(mention.arn) ?? prefixed.get(mention.arn);
    if (targets === undefined) return notCreated(role, mention);
    const byOrdinal =
      mention.type === QUEUE && !exact.has(mention.arn) && workload.object.kind === "StatefulSet";
    const miscount =
      byOrdinal && ordinalFinding(workload, mention.arn, new Set(targets.map(({ arn }) => arn)));
    if (miscount) return miscount;

    for (const { one, arn } of targets) {
      const policies = attached(one, arn);
      const verdictOn = (action: string) =>
        evaluate({ principal: role.arn, action, resource: arn }, role.policies, policies);
      if (USES[mention.type].some((action) => verdictOn(action) === "allowed")) continue;
      const verdicts = USES[mention.type].map(verdictOn);
      const why =
        verdicts.find((verdict) => verdict !== "not in the role's policy") ?? "not in the role's policy";
      return {
        message: `names ${describe(mention)}, but the pod's role ${role.name} cannot use ${nameOf(one)}: that is ${why}`,
      };
    }
    return undefined;
  }

  for (const { role, workloads } of associationsOf(fleet)) {
    if (role === undefined) continue;
    for (const workload of workloads) {
      const { app, object } = workload;
      for (const mention of awsMentions(workload)) {
        const finding = findingOf(workload, role, mention);
        if (finding === undefined) continue;
        const message = `${app.name}: ${mention.flag.name} ${withoutStandIns(finding.message, app)}`;
        const at = app.blame(object, mention.flag.path) ?? app.cluster.at;
        yield { ...finding, message, at, cluster: app.cluster.id, app: app.name };
      }
    }
  }
}

function describe({ type, arn }: AwsMention): string {
  const [, , , region = "", account = "", name = ""] = arn.split(":");
  return `the ${type === TABLE ? "table" : "queue"} ${name.replace("table/", "")} of account ${account} in ${region}`;
}

/** If the role was given it on purpose, it may well exist. */
function notCreated({ name, policies }: StackRole, mention: AwsMention): Finding {
  const granted = (policy: IamPolicy) =>
    policy.statements
      .flatMap(({ Resource }) => textsIn(policy, Resource))
      .some((pattern) => matchesPattern(pattern, mention.arn) || prefixOf(pattern) === mention.arn);
  const message = `names ${describe(mention)}, which no stack creates`;
  return (policies?.some(granted) ?? true)
    ? { message, unsure: true, remedy: "If it is created elsewhere, suppress this rule for the app." }
    : { message: `${message} and the pod's role ${name} cannot use` };
}

function ordinalFinding(
  { object }: Workload,
  prefix: string,
  queues: ReadonlySet<string>,
): Finding | undefined {
  const replicas = Number(valueAt(object, ["spec", "replicas"]) ?? 1);
  const first = Number(valueAt(object, ["spec", "ordinals", "start"]) ?? 0);
  const remedy = "Create one queue for each pod's ordinal, from the value that sets the replicas.";
  if (queues.size !== replicas)
    return { message: `names ${count(queues.size, "queue")} for ${count(replicas, "replica")}`, remedy };
  const missing = [...queues]
    .map((_, index) => first + index)
    .find((ordinal) => !queues.has(`${prefix}${ordinal}`));
  return missing === undefined ? undefined : { message: `names no queue for replica ${missing}`, remedy };
}

/** The resources that give a table or a queue a policy, by its ARN. */
function policiesByTarget(fleet: Fleet): Map<string, Created[]> {
  const policies = [
    ...created(fleet, "aws_dynamodb_resource_policy"),
    ...created(fleet, "aws_sqs_queue_policy"),
  ];
  return groupBy(policies, ({ scope, args }) => {
    const target = scope.read(args.resource_arn ?? args.queue_url);
    return queuesIn(target)[0] ?? target;
  });
}

/** A table's or a queue's own policies, which are other resources or one of its arguments. */
function attachedPolicies(fleet: Fleet): (resource: Created, arn: string) => IamPolicy[] {
  const byTarget = policiesByTarget(fleet);
  return (resource, arn) =>
    [resource, ...(byTarget.get(arn) ?? [])].map(({ scope, args }) => policyOf(scope, args.policy));
}

/** A table or a queue that a pod's flag or variable names. */
interface AwsMention {
  readonly flag: Flag;
  readonly type: typeof TABLE | typeof QUEUE;
  readonly arn: string;
}

// A name that runs on into a wildcard, `$(VARIABLE)`, an index or a stream is not one that can be looked up.
const NAME = String.raw`([\w.-]+)(?=$|[\s,;"'])`;
const ARN = new RegExp(
  String.raw`arn:aws[a-z-]*:(?:(dynamodb):[\w-]+:\d{12}:table/|sqs:[\w-]+:\d{12}:)${NAME}`,
  "g",
);
const QUEUE_URL = new RegExp(
  String.raw`https://sqs(?:-fips)?\.([\w-]+)\.(?:${ANY_DOMAIN}|api\.aws)/(\d{12})/([\w.-]+)/?(?=$|[\s,;"'])`,
  "g",
);

/** Flags and variables alike. */
function settingsOf(container: Container): Flag[] {
  const variables = itemsOf(container, "env").map(({ value, path }) => ({
    name: textOf(value.name) ?? "",
    value: textOf(value.value) ?? "",
    path: [...path, "value"],
  }));
  return [...flagsOf(container), ...variables];
}

/** The ARN of each queue whose URL is in a text. */
function queuesIn(text: string): string[] {
  if (!text.includes("//sqs")) return [];
  return [...text.matchAll(QUEUE_URL)].map(([, region = "", account = "", name = ""]) =>
    arnsIn(region, account)("sqs", name),
  );
}

function awsMentions({ pod }: Workload): AwsMention[] {
  const found: AwsMention[] = [];
  for (const flag of pod.containers.flatMap(settingsOf)) {
    for (const arn of queuesIn(flag.value)) found.push({ flag, type: QUEUE, arn });
    if (!flag.value.includes("arn:")) continue;
    for (const [arn, table] of flag.value.matchAll(ARN))
      found.push({ flag, type: table ? TABLE : QUEUE, arn });
  }
  return found;
}
