import { createHash } from "node:crypto";
import type { Placement } from "../model/app.js";
import type { Cluster, Region } from "../model/cluster.js";

export const DEFAULT_ARGOCD_NAMESPACE = "argocd";

/** Where a cluster's Argo CD runs, and so where it looks for Applications and cluster Secrets. */
export function argoCdNamespace({ settings }: Pick<Cluster, "settings">): string {
  return settings.argocd.namespace ?? DEFAULT_ARGOCD_NAMESPACE;
}

/** The name of the hub that serves a cluster, which is "" for the only one. Undefined where it runs its own Argo CD. */
export function hubOf({ settings: { argocd } }: Pick<Cluster, "settings">): string | undefined {
  return argocd.topology === "hub" ? (argocd.hub ?? "") : undefined;
}

/** The server by which Argo CD knows the cluster that it runs on. */
export const IN_CLUSTER = "https://kubernetes.default.svc";

export const ARGOCD_API = "argoproj.io/v1alpha1";

/** Argo CD can track objects by a label that holds the Application's name. */
export const LONGEST_NAME = 63;

export function applicationName({ name, cluster, settings }: Placement): string {
  if (settings.argocd?.name !== undefined) return settings.argocd.name;
  return applicationNameOn(name, cluster, cluster.settings.argocd.topology);
}

/** The Application that keeps some of an app's CRDs current. */
export function crdApplicationName(application: string): string {
  return joined([application, "crds"]);
}

/** What an app's Application is called unless it says otherwise. */
export function applicationNameOn(
  app: string,
  cluster: Region & { readonly name: string },
  topology: string,
): string {
  return topology === "hub" ? joined([app, cluster.environment, cluster.region, cluster.name]) : app;
}

/** The name of a region's ApplicationSet, and of its root Application. */
export function regionName({ environment, region }: Region): string {
  return joined(["fleet", environment, region]);
}

/** No part holds a dot. With hyphens, `api-eu` on `prod` and `api` on `eu-prod` could get one name. */
function joined(parts: readonly string[]): string {
  const name = parts.join(".");
  if (name.length <= LONGEST_NAME) return name;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 8);
  return `${name.slice(0, LONGEST_NAME - hash.length - 1).replace(/[.-]+$/, "")}-${hash}`;
}

/** The way from the repository's root to dist/. */
export function distFolder({ settings }: Cluster): string {
  const steps = (settings.git.path ?? "").split("/").filter((step) => step !== "" && step !== ".");
  return [...steps, "dist"].join("/");
}
