import { ServiceAccount } from "cdk8s-plus-28";
import type { Construct } from "constructs";
import type * as k8s from "../../../imports/kubernetes.js";
import { UNSET } from "../marker.js";
import { create, patch } from "../plus.js";
import { field, ifGiven, joined, pick } from "../props.js";
import { isTraced } from "../session.js";
import { marked } from "../symbolic.js";
import { unlessEmpty } from "../trace/cdk8s.js";
import { release } from "../context.js";
import type { Written } from "../types.js";
import { manifest } from "./manifest.js";

export interface ServiceAccountProps {
  readonly name: string;
  readonly annotations?: Written<Record<string, string> | undefined>;
  /** @default - unset, so pods get the token */
  readonly automountToken?: boolean;
}

/** Adds a ServiceAccount. Pods and roles take the result rather than a name, so the two cannot disagree. */
export function serviceAccount(scope: Construct, props: ServiceAccountProps): ServiceAccount {
  const { name, annotations, automountToken: token } = pick(props, "name", "annotations", "automountToken");
  const automountToken = (marked(token) as unknown) ?? UNSET;
  // This copy of cdk8s-plus is never traced, so it gets markers, and what they cannot stand for is added later.
  const metadata = { name: marked(name), annotations: isTraced() ? undefined : annotations };
  const account = create(scope, ServiceAccount, { metadata, automountToken: automountToken as boolean });
  if (isTraced()) patch(account, "/metadata/annotations", unlessEmpty(annotations));
  return account;
}

/** A ServiceAccount in the release's namespace. */
export interface Account {
  readonly name: string;
}

export const READ: readonly string[] = Object.freeze(["get", "list", "watch"]);
export const MANAGE: readonly string[] = Object.freeze([...READ, "create", "update", "patch", "delete"]);

/** An RBAC rule. The core group is "". */
export function allow(verbs: readonly string[], apiGroup: string, ...resources: string[]): k8s.PolicyRule {
  return { apiGroups: [apiGroup], resources, verbs: joined(verbs) };
}

export interface RoleProps {
  readonly name: string;
  readonly boundTo: Account;
  /** @default - the role's name */
  readonly bindingName?: string;
  readonly rules: Written<k8s.PolicyRule[]>;
}

const apiVersion = "rbac.authorization.k8s.io/v1";

/** Adds a ClusterRole and its binding. */
export function clusterRole(scope: Construct, props: RoleProps): void {
  addRole(scope, "ClusterRole", props);
}

/** Adds a Role in the release's namespace, and its binding. */
export function role(scope: Construct, props: RoleProps): void {
  addRole(scope, "Role", props);
}

function addRole(scope: Construct, kind: string, props: RoleProps): void {
  const { name, boundTo, bindingName, rules } = pick(props, "name", "boundTo", "bindingName", "rules");
  manifest(scope, { apiVersion, kind, metadata: { name }, rules });
  manifest(scope, {
    apiVersion,
    kind: `${kind}Binding`,
    metadata: { name: ifGiven(bindingName, (given) => given, name) },
    roleRef: { apiGroup: "rbac.authorization.k8s.io", kind, name },
    subjects: [{ kind: "ServiceAccount", name: field(boundTo, "name"), namespace: release.namespace }],
  });
}
