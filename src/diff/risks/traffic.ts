import { isMap, type Json, type JsonMap } from "../../base/json.js";
import { listSome } from "../../base/text.js";
import { listOf, mapOf, namesOf, textOf, typeOf } from "../../kubernetes/fields.js";
import { at } from "../../kubernetes/immutable.js";
import { podOf } from "../../kubernetes/pods.js";
import { formatSelector, isEmpty, labelSelector, matches } from "../../kubernetes/selectors.js";
import type { Document, ObjectRisk, Pair } from "../differences.js";
import { isPruned } from "./objects.js";

/** Changes that cut off what was reachable. `earlier` gives the objects that the app had. */
export function trafficRisks({ before, after }: Pair, earlier: () => readonly Document[]): ObjectRisk[] {
  const type = typeOf(mapOf(after ?? before));
  if (type === "Service") return balancerRisks(mapOf(before), after);
  if (!isMap(after)) return [];
  if (type === "NetworkPolicy.networking.k8s.io") return policyRisks(before, after, earlier);
  return type.endsWith("WebhookConfiguration.admissionregistration.k8s.io")
    ? webhookRisks(before, after)
    : [];
}

function balancerRisks(before: JsonMap, after: Json | undefined): ObjectRisk[] {
  const type = textOf(at(after, "spec.type")) ?? "ClusterIP";
  if (at(before, "spec.type") !== "LoadBalancer" || type === "LoadBalancer") return [];
  if (after === undefined && !isPruned(before)) return [];
  const what = after === undefined ? "is removed or renamed" : `changes from LoadBalancer to ${type}`;
  return [{ id: "load-balancer", message: `${what}: its load balancer is deleted, and its address is lost` }];
}

/** The directions that a policy isolates without allowing anything. */
function deniedBy(policy: Json | undefined): string[] {
  if (policy === undefined) return [];
  const types = listOf(at(policy, "spec.policyTypes"));
  return ["Ingress", "Egress"]
    .filter((type) => (types.length > 0 ? types.includes(type) : type === "Ingress"))
    .map((type) => type.toLowerCase())
    .filter((direction) => listOf(at(policy, `spec.${direction}`)).length === 0);
}

function policyRisks(
  before: Json | undefined,
  after: JsonMap,
  earlier: () => readonly Document[],
): ObjectRisk[] {
  const selectorOf = (policy: Json | undefined) => labelSelector(at(policy, "spec.podSelector"));
  const selector = selectorOf(after);
  const widens = isEmpty(selector) && !isEmpty(selectorOf(before));
  const denied = deniedBy(after).filter((direction) => widens || !deniedBy(before).includes(direction));
  if (denied.length === 0) return [];
  // A policy that comes with its own pods cuts off nothing that worked.
  const isSelected = ({ value }: Document) => {
    const pod = podOf(mapOf(value));
    return (
      pod && namesOf(mapOf(value)).namespace === namesOf(after).namespace && matches(selector, pod.labels)
    );
  };
  if (!isEmpty(selector) && !earlier().some(isSelected)) return [];
  const pods = isEmpty(selector) ? "every pod in its namespace" : `the pods with ${formatSelector(selector)}`;
  const message = `denies all ${denied.join(" and ")} of ${pods}, but for what other policies allow`;
  return [{ id: "denies-all", message }];
}

function webhookRisks(before: Json | undefined, after: JsonMap): ObjectRisk[] {
  const failingClosed = (configuration: Json | undefined) =>
    listOf(at(configuration, "webhooks"))
      .map(mapOf)
      .filter(({ failurePolicy, rules }) => failurePolicy !== "Ignore" && listOf(rules).length > 0)
      .map(({ name }) => textOf(name) ?? "");
  const added = failingClosed(after).filter((name) => !failingClosed(before).includes(name));
  const message = `now fails closed in ${listSome(added)}: while that does not answer, the server refuses what it matches`;
  return added.length > 0 ? [{ id: "webhook-fails-closed", message }] : [];
}
