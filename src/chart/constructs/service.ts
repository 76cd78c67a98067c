import type { ApiObject } from "cdk8s";
import type { Construct } from "constructs";
import type * as k8s from "../../../imports/kubernetes.js";
import { field, ifGiven, mapped, merged, pick, take } from "../props.js";
import { release } from "../context.js";
import type { WrittenObject } from "../types.js";
import type { Port } from "./container.js";
import { manifest, SKIP_DRY_RUN, type Labels } from "./manifest.js";

export type ServiceProps = WrittenObject<Omit<k8s.ServiceSpec, "ports" | "selector">> & {
  readonly name: string;
  readonly labels?: Labels;
  readonly annotations?: Labels;
  readonly selector: Labels;
  /** Each is served under its own name and number. `targetPort` defaults to the name. */
  readonly ports: readonly (Port & { readonly targetPort?: string | number })[];
};

export function service(scope: Construct, props: ServiceProps): ApiObject {
  const [{ ports, ...metadata }, spec] = take(props, "name", "labels", "annotations", "ports");
  const served = mapped(ports, (port) => {
    const { name, containerPort, protocol, targetPort } = pick(
      port,
      "name",
      "containerPort",
      "protocol",
      "targetPort",
    );
    return { name, port: containerPort, protocol, targetPort: ifGiven(targetPort, (given) => given, name) };
  });
  return manifest(scope, {
    apiVersion: "v1",
    kind: "Service",
    metadata,
    spec: merged(spec, { ports: served }),
  });
}

export interface ServiceMonitorProps {
  readonly name: string;
  /** The labels of the Service to scrape, in the release's namespace. */
  readonly selector: Labels;
  readonly port: Port;
  /** @default - Prometheus's own */
  readonly interval?: string;
  /** @default - Prometheus's own */
  readonly scrapeTimeout?: string;
}

/** Adds a ServiceMonitor that has the Prometheus operator scrape `/metrics` over HTTP. */
export function serviceMonitor(scope: Construct, props: ServiceMonitorProps): ApiObject {
  const [{ name, selector, port }, timing] = take(props, "name", "selector", "port");
  return manifest(scope, {
    apiVersion: "monitoring.coreos.com/v1",
    kind: "ServiceMonitor",
    metadata: { name, annotations: SKIP_DRY_RUN },
    spec: {
      selector: { matchLabels: selector },
      namespaceSelector: { matchNames: [release.namespace] },
      endpoints: [merged({ port: field(port, "name"), path: "/metrics", scheme: "http" }, timing)],
    },
  });
}
