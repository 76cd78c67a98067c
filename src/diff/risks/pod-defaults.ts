import { isMap, mapChildren, type Json } from "../../data/json.js";
import { textOf } from "../../kubernetes/fields.js";
import { parseImage } from "../../kubernetes/images.js";

/** What the server fills into a pod template. No name has two defaults there. */
const DEFAULTS = new Map<string | number, Json>(
  Object.entries({
    dnsPolicy: "ClusterFirst",
    schedulerName: "default-scheduler",
    terminationGracePeriodSeconds: 30,
    terminationMessagePath: "/dev/termination-log",
    terminationMessagePolicy: "File",
    protocol: "TCP",
    scheme: "HTTP",
    timeoutSeconds: 1,
    periodSeconds: 10,
    successThreshold: 1,
    failureThreshold: 3,
    defaultMode: 0o644,
    apiVersion: "v1",
    ...{ hostNetwork: false, hostPID: false, hostIPC: false, readOnly: false, stdin: false, tty: false },
  }),
);

/** A pod template without the fields that only spell out the server's defaults. */
export function withoutPodDefaults(value: Json | undefined): Json | undefined {
  if (value === undefined) return undefined;
  const defaultOf = (key: string | number) =>
    key === "imagePullPolicy" && isMap(value) ? pullPolicyFor(textOf(value.image) ?? "") : DEFAULTS.get(key);
  return mapChildren(value, (child, key) =>
    child === defaultOf(key) ? undefined : withoutPodDefaults(child),
  );
}

function pullPolicyFor(image: string): string {
  const { tag, digest } = parseImage(image);
  return tag === "latest" || (!tag && !digest) ? "Always" : "IfNotPresent";
}
