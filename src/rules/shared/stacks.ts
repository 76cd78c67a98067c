// What the rules on stacks share: the roles, the pods that get them, and where a finding goes.
import { isMap, type Json } from "../../base/json.js";
import { byIdentity, groupBy } from "../../base/memo.js";
import { mapOf } from "../../kubernetes/fields.js";
import { chartLine } from "../../model/app.js";
import type { Finding } from "../../model/finding.js";
import { appsByCluster, type Fleet } from "../../model/fleet.js";
import type { Links } from "../../model/links.js";
import {
  arnOf,
  ASSOCIATION,
  created,
  describeResource,
  everythingCreated,
  nameOf,
  ROLE,
  type Created,
  type StackReader,
} from "../../terraform/inventory.js";
import { oneOrMany, policyOf, withoutPath, type IamPolicy } from "../../terraform/policy.js";
import { workloadsOf, type Workload } from "../../terraform/rendered.js";
import type { OnCluster } from "../rule.js";

/** A finding about a stack, at the line that its names follow from. */
export function findingIn({ stack }: StackReader, message: string, remedy?: string): Finding<OnCluster> {
  return { message, remedy, at: stack.locate(), cluster: stack.app.cluster.id, app: stack.app.name };
}

/** A finding about how a chart wrote a resource. It is shown once, where the chart is asked for. */
export function findingAbout(resource: Created, message: string, remedy?: string): Finding<OnCluster> {
  const { app } = resource.scope.stack;
  return {
    message: `${app.name}: ${describeResource(resource)} ${message}`,
    remedy,
    at: chartLine(app),
    cluster: app.cluster.id,
    app: app.name,
  };
}

const isPolicy = (value: Json | undefined) =>
  typeof value === "string" ? value.includes('"Statement"') : isMap(value) && value.Statement !== undefined;

/** Every IAM policy in the stacks, with the resource that holds it in an argument or in an `inline_policy` block. */
export const policiesOf = byIdentity((fleet: Fleet) => {
  const found: { resource: Created; policy: IamPolicy }[] = [];
  for (const resource of everythingCreated(fleet)) {
    const { scope, args } = resource;
    const add = (value: Json | undefined) => {
      if (isPolicy(value)) found.push({ resource, policy: policyOf(scope, value) });
    };
    for (const key in args) add(args[key]);
    for (const block of oneOrMany(args.inline_policy)) add(mapOf(block).policy);
  }
  return found;
});

export interface StackRole {
  readonly resource: Created;
  readonly name: string;
  readonly arn: string;
  readonly inline: readonly Created[];
  readonly attachments: readonly Created[];
  /** Undefined when it has a managed policy that no stack creates. */
  readonly policies: readonly IamPolicy[] | undefined;
}

const INLINE_POLICY = "aws_iam_role_policy";
const MANAGED_POLICY = "aws_iam_policy";
const ATTACHMENT = "aws_iam_role_policy_attachment";

/** The role that an inline policy or an attachment is for. */
const roleArnOf = ({ scope, args }: Created) => scope.arn("iam", `role/${scope.read(args.role)}`);

/** What `rolesOf` and `associationsOf` look up, and can find. IAM is the same in every region. */
export function roleLinks(region: Fleet): Pick<Links, "offers" | "asks"> {
  const all = (...types: string[]) => types.flatMap((type) => created(region, type));
  return {
    offers: all(ROLE, MANAGED_POLICY).map(arnOf),
    asks: [
      ...all(INLINE_POLICY, ATTACHMENT).map(roleArnOf),
      ...all(ATTACHMENT, ASSOCIATION).map(({ scope, args }) =>
        withoutPath(scope.read(args.policy_arn ?? args.role_arn)),
      ),
    ],
  };
}

/** The roles that the stacks create, by ARN. One that is created twice is left to cloud-name-collision. */
export const rolesOf = byIdentity((fleet: Fleet): ReadonlyMap<string, StackRole> => {
  const inlineOf = groupBy(created(fleet, INLINE_POLICY), roleArnOf);
  const attachmentsOf = groupBy(created(fleet, ATTACHMENT), roleArnOf);
  const managed = new Map(created(fleet, MANAGED_POLICY).map((policy) => [arnOf(policy), policy]));

  const unique = [...groupBy(created(fleet, ROLE), arnOf).values()].filter(({ length }) => length === 1);

  return new Map(
    unique.flat().map((resource) => {
      const arn = arnOf(resource);
      const [inline, attachments] = [inlineOf.get(arn) ?? [], attachmentsOf.get(arn) ?? []];
      const attached = attachments.flatMap(
        ({ scope, args }) => managed.get(withoutPath(scope.read(args.policy_arn))) ?? [],
      );
      const policies =
        attached.length === attachments.length
          ? [...inline, ...attached].map(({ scope, args }) => policyOf(scope, args.policy))
          : undefined;
      return [arn, { resource, name: nameOf(resource), arn, inline, attachments, policies }];
    }),
  );
});

export interface Association {
  readonly resource: Created;
  readonly eksCluster: string;
  readonly namespace: string;
  readonly serviceAccount: string;
  /** Undefined when it is created elsewhere. */
  readonly role: StackRole | undefined;
  /** The pods that get the role, from any app on the cluster. */
  readonly workloads: readonly Workload[];
}

export const associationsOf = byIdentity((fleet: Fleet): Association[] =>
  created(fleet, ASSOCIATION).map((resource) => {
    const { scope, args } = resource;
    const [namespace, serviceAccount] = [scope.read(args.namespace), scope.read(args.service_account)];
    const apps = appsByCluster(fleet).get(scope.stack.app.cluster) ?? [];
    return {
      resource,
      eksCluster: scope.read(args.cluster_name),
      namespace,
      serviceAccount,
      role: rolesOf(fleet).get(withoutPath(scope.read(args.role_arn))),
      workloads: apps
        .flatMap(workloadsOf)
        .filter(({ runsAs }) => runsAs.name === serviceAccount && runsAs.namespace === namespace),
    };
  }),
);
