// What a cluster's own objects make its API server do with the others.
import { valueAt, type Json, type JsonMap } from "../../../base/json.js";
import { listAt } from "../../../kubernetes/client/api.js";
import { listOf, mapOf, namesOf, textOf } from "../../../kubernetes/fields.js";
import { groupOf, type Manifest } from "../../../kubernetes/manifest.js";
import { labelSelector, matches } from "../../../kubernetes/selectors.js";

const isOfType = (pattern: RegExp) => (object: JsonMap) => pattern.test(namesOf(object).type);

export const isPolicy = isOfType(/^\w+AdmissionPolicy\.admissionregistration\.k8s\.io$/);
export const isBinding = isOfType(/^\w+AdmissionPolicyBinding\.admissionregistration\.k8s\.io$/);
const isWebhookConfiguration = isOfType(/^\w+WebhookConfiguration\.admissionregistration\.k8s\.io$/);
export const isApiService = isOfType(/^APIService\.apiregistration\.k8s\.io$/);

/** An object as admission sees it. */
export interface Admitted {
  readonly object: Manifest;
  /** The kind as a URL spells it: `deployments`. */
  readonly resource: string;
  readonly namespaceLabels?: JsonMap;
}

/** Holds for every built-in kind. A CRD has its own say. */
export function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  return word === "endpoints" ? word : `${word.replace(/y$/, "ie").replace(/s$/, "se")}s`;
}

function coveredBy(rules: readonly Json[], { object, resource }: Admitted): boolean {
  const has = (list: Json | undefined, ...wanted: string[]) =>
    listOf(list).some((item) => item === "*" || wanted.some((one) => one === item));
  return rules
    .map(mapOf)
    .some(
      ({ apiGroups, resources, operations }) =>
        has(apiGroups, groupOf(object.apiVersion)) &&
        has(resources, resource, "*/*") &&
        has(operations, "CREATE", "UPDATE"),
    );
}

export class Admission {
  /** With their bindings and parameters. */
  readonly policyObjects: ReadonlySet<Manifest>;
  private readonly policies: readonly Manifest[];
  private readonly policyText: string;
  private readonly webhooks: readonly { hook: JsonMap; mutates: boolean }[];
  private readonly aggregated: ReadonlySet<Json | undefined>;

  constructor(objects: readonly Manifest[]) {
    this.policies = objects.filter(isPolicy);
    const bindings = objects.filter(isBinding);
    const parameters = bindings.flatMap((binding) => this.parametersOf(binding, objects));
    this.policyObjects = new Set([...parameters, ...this.policies, ...bindings]);
    this.policyText = JSON.stringify([...this.policyObjects]);
    this.webhooks = objects
      .filter(isWebhookConfiguration)
      .flatMap(({ kind, webhooks }) =>
        listOf(webhooks).map((hook) => ({ hook: mapOf(hook), mutates: kind.startsWith("Mutating") })),
      );
    this.aggregated = new Set(objects.filter(isApiService).map(({ spec }) => valueAt(spec, ["group"])));
  }

  private parametersOf(binding: Manifest, objects: readonly Manifest[]): Manifest[] {
    const { policyName, paramRef } = mapOf(binding.spec);
    const policy = this.policies.find(({ metadata }) => metadata.name === policyName);
    const { apiVersion, kind } = mapOf(valueAt(policy, ["spec", "paramKind"]));
    const { name, selector } = mapOf(paramRef);
    return objects.filter(
      (object) =>
        object.kind === kind &&
        object.apiVersion === apiVersion &&
        (name
          ? object.metadata.name === name
          : matches(labelSelector(selector), mapOf(object.metadata.labels))),
    );
  }

  /** Whether a policy may have a say on an object. */
  polices(admitted: Admitted): boolean {
    return this.policies.some((policy) =>
      coveredBy(listAt(policy, "spec", "matchConstraints", "resourceRules"), admitted),
    );
  }

  /** Whether the policy that a message names asks who is writing, which only the real cluster knows. */
  asksWho(message: string): boolean {
    return this.policies.some(
      (policy) =>
        message.includes(`Policy '${policy.metadata.name}'`) &&
        /\buserInfo\b|\bauthorizer\b/.test(JSON.stringify(policy.spec)),
    );
  }

  /** Those of a namespace's labels or annotations that can change a verdict. */
  relevant(entries: JsonMap): JsonMap {
    const isRead = (key: string) =>
      key.startsWith("pod-security.kubernetes.io/") ||
      this.policyText.includes("namespaceObject") ||
      (this.policies.length > 0 && this.policyText.includes(key));
    return Object.fromEntries(Object.entries(entries).filter(([key]) => isRead(key)));
  }

  /** A webhook that the real server would ask: one that may change the object, if there is one. */
  webhookFor(admitted: Admitted): { name: string; mutates: boolean } | undefined {
    const { object, namespaceLabels } = admitted;
    if (this.webhooks.length === 0 || isWebhookConfiguration(object)) return undefined;
    const asked = this.webhooks.filter(
      ({ hook }) =>
        coveredBy(listOf(hook.rules), admitted) &&
        matches(labelSelector(hook.objectSelector), mapOf(object.metadata.labels)) &&
        (namespaceLabels === undefined || matches(labelSelector(hook.namespaceSelector), namespaceLabels)),
    );
    const first = asked.find(({ mutates }) => mutates) ?? asked[0];
    return first && { name: textOf(first.hook.name) ?? "", mutates: first.mutates };
  }

  isAggregated({ apiVersion }: Manifest): boolean {
    return this.aggregated.has(groupOf(apiVersion));
  }
}
