// Disagreements inside one container: its flags, its ports and its probes.
import type { Container, Pod } from "../../../kubernetes/pods.js";
import { listenersOf, mentions, portsOf, probesOf, type Listener } from "../../objects/ports.js";
import type { FieldFlaw, Flaw } from "../../rule.js";
import { unknownName } from "./unknown-name.js";

const MAIN_PORT = /^(?:|web|https?|secure|server)$/;

export function containerFlaws(container: Container, pod: Pod): FieldFlaw[] {
  const flaws: FieldFlaw[] = [];
  for (const probe of probesOf(container)) {
    if (probe.port !== undefined) continue;
    flaws.push(...unknownName(probe, "port", portsOf(container), `container "${container.name}"`));
  }
  for (const listener of listenersOf(container)) {
    const objection = objectionTo(listener, container, pod);
    if (objection === undefined) continue;
    const { name, value, path } = listener.flag;
    flaws.push({ ...objection, path, message: `${name} listens on ${value}, but ${objection.message}` });
  }
  return flaws;
}

function objectionTo({ port, topic, loopback }: Listener, container: Container, pod: Pod): Flaw | undefined {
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
