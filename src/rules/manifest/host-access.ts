import { listSome } from "../../base/text.js";
import { itemsOf, itemUnder, mapOf, textOf } from "../../kubernetes/fields.js";
import { podOf, type Pod } from "../../kubernetes/pods.js";
import type { Finding } from "../../model/finding.js";
import type { ManifestRule } from "../rule.js";

const SHARED = { hostNetwork: "network", hostPID: "processes", hostIPC: "IPC" };
const SENSITIVE =
  /^(?:\/(?:boot|dev|etc|lib|proc|root|sys|usr|var|(?:var\/)?run|var\/lib\/kubelet)?\/?|.*\/(?:docker|containerd|crio|cri-dockerd)\.sock)$/;
/** Those that the baseline Pod Security Standard allows. */
const SAFE_SYSCTL =
  /^(?:kernel[./]shm_rmid_forced|net[./]ipv4[./](?:ip_local_(?:port_range|reserved_ports)|ip_unprivileged_port_start|ping_group_range|tcp_(?:syncookies|keepalive_(?:time|intvl|probes)|fin_timeout|[rw]mem)))$/;

function* reachesOf({ spec, containers }: Pod): Generator<Finding> {
  for (const [key, what] of Object.entries(SHARED)) {
    if (spec.value[key] === true) yield { path: [...spec.path, key], message: `shares the node's ${what}` };
  }
  for (const { value, path } of itemsOf(spec, "volumes")) {
    const folder = textOf(mapOf(value.hostPath).path);
    if (folder === undefined) continue;
    const mounts = containers.flatMap((container) => itemsOf(container, "volumeMounts"));
    const writes = mounts.some((mount) => mount.value.name === value.name && mount.value.readOnly !== true);
    if (writes || SENSITIVE.test(folder))
      yield {
        path: [...path, "hostPath"],
        message: `${writes ? "can write to" : "mounts"} the node's ${folder}`,
      };
  }
  for (const { value, path } of containers) {
    if (mapOf(value.securityContext).procMount === "Unmasked")
      yield { path: [...path, "securityContext", "procMount"], message: "unmasks /proc" };
  }
  for (const { value, path } of itemsOf(itemUnder(spec, "securityContext"), "sysctls")) {
    const name = textOf(value.name);
    if (name && !SAFE_SYSCTL.test(name)) yield { path, message: `sets the unsafe sysctl ${name}` };
  }
}

export const hostAccess: ManifestRule = {
  id: "host-access",
  severity: "warning",
  isStandard: true,
  summary:
    "A pod shares its node's network, processes or IPC, mounts a system folder or a runtime socket, writes to the node's disk, unmasks `/proc` or sets an unsafe sysctl.",
  reason:
    "A break-in then reaches the node and its other pods. The baseline Pod Security Standard refuses each, and the kubelet an unsafe sysctl.",
  remedy: "Remove it. For a node's agent, which needs it, suppress the finding with that reason.",

  checkObject(object) {
    const pod = podOf(object);
    const found = pod ? [...reachesOf(pod)] : [];
    const message = `its pod ${listSome(found.map((one) => one.message))}`;
    return found.slice(0, 1).map(({ path }) => ({ path, message }));
  },
};
