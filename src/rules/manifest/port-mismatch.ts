// Disagreements inside one container: its flags, its ports and its probes.
import { valueAt, type Json, type JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { suggest } from "../../base/text.js";
import { itemsOf, listOf, mapOf, specOf, textOf, type Item } from "../../kubernetes/fields.js";
import { containersOf, podOf, type Container, type Pod } from "../../kubernetes/pods.js";
import {
  listenersOf,
  mentions,
  portsOf,
  probesOf,
  topicOf,
  type ContainerPort,
  type Listener,
} from "../../kubernetes/ports.js";
import type { Finding } from "../../model/finding.js";
import { describeSubject, type ClusterObjects, type Subject } from "../objects.js";
import type { ManifestRule, OnObject } from "../rule.js";
import { lookups, MOST_SELECTED, POD_MONITOR, selectionsOf, SERVICE_MONITOR } from "../shared/selections.js";

export const portMismatch: ManifestRule = {
  id: "port-mismatch",
  severity: "error",
  summary:
    "A listen flag, a probe and a Service disagree on a port; or a probe, Service, monitor or Ingress names a port that is not there.",
  reason: "The pod never becomes ready, or traffic and scrapes go to a port where nothing listens.",
  remedy:
    "Use one number in the flag and the container's port, and refer to the port by name everywhere else.",

  *checkObject(object) {
    const pod = podOf(object);
    if (pod) for (const container of pod.containers) yield* containerFindings(container, pod);
  },

  checkCluster: (cluster) => [...selectionFindings(cluster), ...ingressFindings(cluster)],
};

const MAIN_PORT = /^(?:|web|https?|secure|server)$/;

export function containerFindings(container: Container, pod: Pod): Finding[] {
  const findings: Finding[] = [];
  for (const probe of probesOf(container)) {
    if (probe.port !== undefined) continue;
    findings.push(...unknownName(probe, "port", portsOf(container), `container "${container.name}"`));
  }
  for (const listener of listenersOf(container)) {
    const objection = objectionTo(listener, container, pod);
    if (objection === undefined) continue;
    const { name, value, path } = listener.flag;
    findings.push({ ...objection, path, message: `${name} listens on ${value}, but ${objection.message}` });
  }
  return findings;
}

function objectionTo(
  { port, topic, loopback }: Listener,
  container: Container,
  pod: Pod,
): Finding | undefined {
  const probes = probesOf(container);
  const ports = portsOf(container);
  const probed = probes.find((probe) => probe.port === port);
  const declared = ports.some(({ number }) => number === port);
  const strayProbe = () => {
    const probe = probed ? undefined : probes.find((each) => !mentions(pod, each.port));
    return probe && { message: `the ${probe.name} goes to port ${JSON.stringify(probe.port)}` };
  };

  if (probed && loopback && !probed.value.host && pod.spec.value.hostNetwork !== true) {
    return {
      message: `the ${probed.name} comes from outside the pod`,
      remedy: `Listen on every address, as in :${port}.`,
    };
  }
  const unanswered = topic === "health" ? strayProbe() : undefined;
  if (unanswered || declared) return unanswered;

  const namesake = ports.find((each) => each.topic === topic && !mentions(pod, each.number));
  if (namesake) return { message: `the port "${namesake.name ?? ""}" is ${JSON.stringify(namesake.number)}` };

  // The program may serve its health checks on a second port, by default.
  const isOnlyListener = !loopback && listenersOf(container).length === 1 && MAIN_PORT.test(topic);
  const stray = isOnlyListener ? strayProbe() : undefined;
  return stray && { ...stray, unsure: true };
}

// Disagreements between objects: a Service and its pods, a monitor or an Ingress and its Service.

/** Where controller-runtime serves webhooks without being told to. */
const WEBHOOK_PORT = 9443;

const servicePorts = byIdentity((service: JsonMap) => listOf(mapOf(service.spec).ports).map(mapOf));

function podPorts(workloads: readonly Subject[]): ContainerPort[] {
  const ports: ContainerPort[] = [];
  for (const { object } of workloads)
    for (const container of containersOf(object)) ports.push(...portsOf(container));
  return ports;
}

/** A pod may listen on a port that it does not list, so a number is wrong only on other evidence. */
function wrongNumber({ value, path }: Item, workloads: readonly Subject[], owner: string): Finding[] {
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

function portFindings(type: string, port: Item, selected: readonly Subject[], owner: string): Finding[] {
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

function selectionFindings(cluster: ClusterObjects): Finding<OnObject>[] {
  const findings: Finding<OnObject>[] = [];
  for (const { subject, selected } of selectionsOf(cluster)) {
    const list = LISTS.get(subject.type);
    if (list === undefined || selected[0] === undefined || selected.length >= MOST_SELECTED) continue;
    const owner = describeSubject(selected[0].object);
    for (const port of itemsOf(specOf(subject.object), list)) {
      for (const finding of portFindings(subject.type, port, selected, owner)) {
        // An operator's pods or Services may be selected too, and have the port.
        const operated = lookups(cluster).operated.first(subject.namespace) !== undefined;
        findings.push({ ...finding, subject, unsure: operated || finding.unsure });
      }
    }
  }
  return findings;
}

function* ingressFindings(cluster: ClusterObjects): Generator<Finding<OnObject>> {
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
      const message = `${describeSubject(service)} has no port ${JSON.stringify(wanted)}`;
      yield {
        subject,
        path: [...backend, "service", "port"],
        message,
        remedy: "Use one of the Service's ports.",
      };
    }
  }
}

/** A finding if `key` holds a name that none of `owner`'s ports has. */
function unknownName(
  { value, path }: Item,
  key: string,
  ports: readonly { readonly name?: Json }[],
  owner: string,
): Finding[] {
  const name = textOf(value[key]);
  if (!name || ports.some((port) => port.name === name)) return [];
  const choices = [...new Set(ports.flatMap((port) => textOf(port.name) ?? []))];
  const remedy = choices.length > 0 ? suggest(name, choices) : "Give the port that name, or use its number.";
  return [{ path: [...path, key], message: `${owner} has no port named "${name}"`, remedy }];
}
