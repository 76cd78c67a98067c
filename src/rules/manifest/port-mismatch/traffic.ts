// Disagreements between objects: a Service and its pods, a monitor or an Ingress and its Service.
import { valueAt, type JsonMap } from "../../../data/json.js";
import { byIdentity } from "../../../data/memo.js";
import { itemsOf, listOf, mapOf, specOf, textOf, type Item } from "../../../kubernetes/fields.js";
import { containersOf, podOf } from "../../../kubernetes/pods.js";
import type { Cluster } from "../../cluster.js";
import { listenersOf, mentions, portsOf, probesOf, topicOf, type Port } from "../../objects/ports.js";
import {
  lookups,
  MOST_SELECTED,
  POD_MONITOR,
  selectionsOf,
  SERVICE_MONITOR,
} from "../../objects/selections.js";
import type { FieldFlaw, SubjectFlaw } from "../../rule.js";
import { describe, type Subject } from "../../subject.js";
import { unknownName } from "./unknown-name.js";

/** Where controller-runtime serves webhooks without being told to. */
const WEBHOOK_PORT = 9443;

const servicePorts = byIdentity((service: JsonMap) => listOf(mapOf(service.spec).ports).map(mapOf));

function podPorts(workloads: readonly Subject[]): Port[] {
  const ports: Port[] = [];
  for (const { object } of workloads)
    for (const container of containersOf(object)) ports.push(...portsOf(container));
  return ports;
}

/** A pod may listen on a port that it does not list, so a number is wrong only on other evidence. */
function wrongNumber({ value, path }: Item, workloads: readonly Subject[], owner: string): FieldFlaw[] {
  const key = value.targetPort ? "targetPort" : "port";
  const target = value[key];
  const ports = podPorts(workloads);
  if (ports.some(({ number }) => number === target)) return [];
  const pods = workloads.flatMap(({ object }) => podOf(object) ?? []);
  const containers = pods.flatMap((pod) => pod.containers);
  if (containers.flatMap(probesOf).some(({ port }) => port === target)) return [];
  if (pods.some((pod) => mentions(pod, target))) return [];

  const topic = topicOf(textOf(value.name) ?? "-");
  const listeners = containers.flatMap(listenersOf);
  const listener = listeners.find((each) => each.topic === topic);
  const allByFlag =
    target !== WEBHOOK_PORT && ports.every(({ number }) => listeners.some(({ port }) => port === number));
  const likely =
    listener?.port ??
    (ports.find((each) => each.topic === topic) ?? (allByFlag ? ports[0] : undefined))?.number;
  if (likely === undefined) return [];
  const message = `it sends traffic to port ${JSON.stringify(target)}, but ${owner} listens on ${JSON.stringify(likely)}`;
  return [{ path: [...path, key], message, unsure: listener === undefined }];
}

const LISTS = new Map([
  ["Service", "ports"],
  [SERVICE_MONITOR, "endpoints"],
  [POD_MONITOR, "podMetricsEndpoints"],
]);

function portFlaws(type: string, port: Item, selected: readonly Subject[], owner: string): FieldFlaw[] {
  if (type === SERVICE_MONITOR)
    return unknownName(
      port,
      "port",
      selected.flatMap(({ object }) => servicePorts(object)),
      owner,
    );
  if (type === POD_MONITOR) return unknownName(port, "port", podPorts(selected), owner);
  return textOf(port.value.targetPort)
    ? unknownName(port, "targetPort", podPorts(selected), owner)
    : wrongNumber(port, selected, owner);
}

export function selectionFlaws(cluster: Cluster): SubjectFlaw[] {
  const flaws: SubjectFlaw[] = [];
  for (const { subject, selected } of selectionsOf(cluster)) {
    const list = LISTS.get(subject.type);
    if (list === undefined || selected[0] === undefined || selected.length >= MOST_SELECTED) continue;
    const owner = describe(selected[0].object);
    for (const port of itemsOf(specOf(subject.object), list)) {
      for (const flaw of portFlaws(subject.type, port, selected, owner)) {
        // An operator's pods or Services may be selected too, and have the port.
        const operated = lookups(cluster).operated.first(subject.namespace) !== undefined;
        flaws.push({ ...flaw, subject, unsure: operated || flaw.unsure });
      }
    }
  }
  return flaws;
}

export function* ingressFlaws(cluster: Cluster): Generator<SubjectFlaw> {
  for (const subject of cluster.ofType("Ingress.networking.k8s.io")) {
    const routes = itemsOf(specOf(subject.object), "rules").flatMap(({ value, path }) =>
      itemsOf({ value: mapOf(value.http), path: [...path, "http"] }, "paths"),
    );
    for (const backend of [["spec", "defaultBackend"], ...routes.map(({ path }) => [...path, "backend"])]) {
      const { name, port } = mapOf(valueAt(subject.object, [...backend, "service"]));
      const service = lookups(cluster).services.named(subject.namespace, textOf(name) ?? "")?.object;
      if (service === undefined || mapOf(service.spec).type === "ExternalName") continue;
      const wanted = mapOf(port).name ?? mapOf(port).number;
      // The AWS load balancer controller reads "use-annotation" as a pointer to an annotation.
      if (!wanted || wanted === "use-annotation") continue;
      if (servicePorts(service).some((each) => each.name === wanted || each.port === wanted)) continue;
      const message = `${describe(service)} has no port ${JSON.stringify(wanted)}`;
      yield {
        subject,
        path: [...backend, "service", "port"],
        message,
        remedy: "Use one of the Service's ports.",
      };
    }
  }
}
