import { valueAt } from "../../data/json.js";
import { suggest } from "../../data/text.js";
import type { Cluster } from "../cluster.js";
import { itemsOf, listOf, mapOf, specOf, textOf, type Item } from "../objects/fields.js";
import { podOf, type Container, type Pod } from "../objects/pods.js";
import { listenersOf, mentions, portsOf, probesOf, topicOf } from "../objects/ports.js";
import { lookups, MOST_SELECTED, POD_MONITOR, selectionsOf, SERVICE_MONITOR } from "../objects/selections.js";
import type { FieldFlaw, ManifestRule, SubjectFlaw } from "../rule.js";
import { describe, type Subject } from "../subject.js";

const servicePorts = ({ object }: Subject) => listOf(mapOf(object.spec).ports).map(mapOf);
const containersIn = (pods: readonly Pod[]) => pods.flatMap((pod) => pod.containers);
const namesOfPorts = (containers: readonly Container[]) =>
  containers.flatMap(portsOf).map(({ name }) => name);

function unknownName(
  { value, path }: Item,
  key: string,
  names: (string | undefined)[],
  owner: string,
): FieldFlaw[] {
  const name = textOf(value[key]);
  if (!name || names.includes(name)) return [];
  const choices = [...new Set(names)].filter((each) => each !== undefined);
  const remedy = choices.length > 0 ? suggest(name, choices) : "Give the port that name, or use its number.";
  return [{ path: [...path, key], message: `${owner} has no port named "${name}"`, remedy }];
}

function* containerFlaws(container: Container, pod: Pod): Generator<FieldFlaw> {
  const probes = probesOf(container);
  for (const probe of probes) {
    if (probe.port === undefined)
      yield* unknownName(probe, "port", namesOfPorts([container]), `container "${container.name}"`);
  }
  const listeners = listenersOf(container);
  const ports = portsOf(container);
  for (const { flag, port, topic, loopback } of listeners) {
    const flaw = (but: string, unsure = false) => ({
      path: flag.path,
      message: `${flag.name} listens on ${flag.value}, but ${but}`,
      unsure,
    });
    const probed = probes.find((probe) => probe.port === port);
    const stray = probed ? undefined : probes.find((probe) => !mentions(pod, probe.port));
    const namesakes = ports.filter(({ name }) => name !== undefined && topicOf(name) === topic);
    const declared = ports.some(({ number }) => number === port);
    const misnumbered = declared ? undefined : namesakes.find(({ number }) => !mentions(pod, number));

    if (stray && topic === "health")
      yield flaw(`the ${stray.name} goes to port ${JSON.stringify(stray.port)}`);
    else if (misnumbered)
      yield flaw(`the port "${misnumbered.name ?? ""}" is ${JSON.stringify(misnumbered.number)}`);
    else if (probed && loopback && !probed.value.host && pod.spec.value.hostNetwork !== true) {
      yield {
        ...flaw(`the ${probed.name} comes from outside the pod`),
        remedy: `Listen on every address, as in :${port}.`,
      };
    } else if (
      stray &&
      !declared &&
      !loopback &&
      listeners.length === 1 &&
      /^(?:|web|https?|secure|server)$/.test(topic)
    ) {
      // The program may serve its health checks on a second port, by default.
      yield flaw(`the ${stray.name} goes to port ${JSON.stringify(stray.port)}`, true);
    }
  }
}

function targetFlaws(port: Item, pods: readonly Pod[], owner: string): FieldFlaw[] {
  const containers = containersIn(pods);
  const { name, targetPort } = port.value;
  if (targetPort && typeof targetPort === "string")
    return unknownName(port, "targetPort", namesOfPorts(containers), owner);

  // A pod may listen on a port that it does not list, so a number is wrong only on other evidence.
  const target = targetPort ? targetPort : port.value.port;
  const ports = containers.flatMap(portsOf);
  const served =
    ports.some(({ number }) => number === target) ||
    containers.flatMap(probesOf).some((probe) => probe.port === target);
  if (served || pods.some((pod) => mentions(pod, target))) return [];
  const topic = topicOf(textOf(name) ?? "-");
  const listeners = containers.flatMap(listenersOf);
  const listener = listeners.find((each) => each.topic === topic);
  const allByFlag =
    ports.length > 0 && ports.every(({ number }) => listeners.some((each) => each.port === number));
  const likely =
    listener?.port ??
    ports.find((each) => topicOf(each.name ?? "") === topic)?.number ??
    (allByFlag ? ports[0]?.number : undefined);
  if (likely === undefined) return [];
  const message = `it sends traffic to port ${JSON.stringify(target)}, but ${owner} listens on ${JSON.stringify(likely)}`;
  return [
    { path: [...port.path, targetPort ? "targetPort" : "port"], message, unsure: listener === undefined },
  ];
}

function* selectionFlaws(cluster: Cluster): Generator<SubjectFlaw> {
  for (const { subject, selected } of selectionsOf(cluster)) {
    if (selected[0] === undefined || selected.length >= MOST_SELECTED) continue;
    const owner = describe(selected[0].object);
    const pods = selected.flatMap(({ object }) => podOf(object) ?? []);
    const each = (key: string, check: (item: Item) => FieldFlaw[]) =>
      itemsOf(specOf(subject.object), key)
        .flatMap(check)
        .map((flaw) => ({ ...flaw, subject }));

    if (subject.type === "Service") yield* each("ports", (port) => targetFlaws(port, pods, owner));
    if (subject.type === POD_MONITOR) {
      yield* each("podMetricsEndpoints", (endpoint) =>
        unknownName(endpoint, "port", namesOfPorts(containersIn(pods)), owner),
      );
    }
    if (subject.type === SERVICE_MONITOR) {
      const names = selected.flatMap(servicePorts).map(({ name }) => textOf(name));
      yield* each("endpoints", (endpoint) => unknownName(endpoint, "port", names, owner));
    }
  }
}

function* ingressFlaws(cluster: Cluster): Generator<SubjectFlaw> {
  for (const subject of cluster.ofType("Ingress.networking.k8s.io")) {
    const routes = itemsOf(specOf(subject.object), "rules").flatMap(({ value, path }) =>
      itemsOf({ value: mapOf(value.http), path: [...path, "http"] }, "paths"),
    );
    for (const backend of [["spec", "defaultBackend"], ...routes.map(({ path }) => [...path, "backend"])]) {
      const { name, port } = mapOf(valueAt(subject.object, [...backend, "service"]));
      const service = lookups(cluster).services.named(subject.namespace, textOf(name) ?? "");
      const wanted = mapOf(port).name ?? mapOf(port).number;
      // The AWS load balancer controller reads "use-annotation" as a pointer to an annotation.
      if (
        !service ||
        !wanted ||
        wanted === "use-annotation" ||
        mapOf(service.object.spec).type === "ExternalName"
      )
        continue;
      if (servicePorts(service).some((each) => each.name === wanted || each.port === wanted)) continue;
      const message = `${describe(service.object)} has no port ${JSON.stringify(wanted)}`;
      yield {
        subject,
        path: [...backend, "service", "port"],
        message,
        remedy: "Use one of the Service's ports.",
      };
    }
  }
}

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
    if (pod) for (const container of pod.containers) yield* containerFlaws(container, pod);
  },

  checkCluster: (cluster) => [...selectionFlaws(cluster), ...ingressFlaws(cluster)],
};
