import { createHash } from "node:crypto";
import { covers, type Selection } from "../config/selection.js";
import { builtInKind } from "../kubernetes/catalog.js";
import { groupOf, type Manifest } from "../kubernetes/manifest.js";
import { applyOrder } from "../kubernetes/order.js";

/** The version of dist/'s layout. */
export const FORMAT = 1;

/** Tells a folder that fleetc wrote, and so may replace, from any other. */
export const MARKER = {
  path: ".fleetc",
  content: `# Written by fleetc, which replaces this folder on each run. Edit config/ or charts/ instead.\nformat: ${FORMAT}\n`,
};

interface AppOnCluster {
  readonly name: string;
  readonly cluster: { readonly id: string };
}

/** Paths within dist/. */
export const paths = {
  manifests: ({ cluster, name }: AppOnCluster) => `clusters/${cluster.id}/${name}`,
  values: ({ cluster, name }: AppOnCluster) => `values/${cluster.id}/${name}.yaml`,
  bootstrap: ({ cluster, name }: AppOnCluster) => `bootstrap/${cluster.id}/${name}`,
  helmChart: (chart: string) => `helm/${chart}`,
};

const LONGEST_PART = 80;

/**
 * `40_deployment_agent.yaml`. A custom kind also has its group, and an object outside the app's namespace that
 * namespace. It depends on no other object, so adding one renames nothing.
 */
export function manifestFileName({ apiVersion, kind, metadata }: Manifest, appNamespace: string): string {
  const builtIn = builtInKind(apiVersion, kind) !== undefined;
  const type = builtIn ? kind : `${kind}.${groupOf(apiVersion)}`;
  const { name, namespace = appNamespace } = metadata;
  const parts = [type.toLowerCase(), name, ...(namespace === appNamespace ? [] : [namespace])];
  return `${applyOrder(kind, builtIn)}_${parts.map(safePart).join("_")}.yaml`;
}

/** RBAC names can hold anything. A hash keeps them apart on every file system, case-insensitive ones included. */
function safePart(text: string): string {
  if (text.length <= LONGEST_PART && /^[a-z0-9.-]+$/.test(text)) return text;
  const readable = text.toLowerCase().replace(/[^a-z0-9.-]/g, "-");
  return `${readable.slice(0, LONGEST_PART - 20)}~${createHash("sha256").update(text).digest("hex").slice(0, 10)}`;
}

/**
 * The environment, region and cluster that a file belongs to, as far as it has them. Every top folder but
 * `helm` is laid out as `<environment>/<region>/<cluster>/…`, and a region's own files stop short or start with `_`.
 */
export function ownerOf(path: string): string[] {
  const [top, environment, region, cluster, ...below] = path.split("/");
  if (top === "helm" || environment === undefined || region === undefined) return [];
  if (cluster === undefined) return [environment, region.replace(/\..*/, "")];
  return below.length === 0 || cluster.startsWith("_")
    ? [environment, region]
    : [environment, region, cluster];
}

export function isSelected(path: string, only: readonly Selection[] | undefined): boolean {
  return only === undefined || covers(only, ownerOf(path));
}

/** Files that other programs keep inside dist/, and that must outlive a run: Terraform's state above all. */
export function isForeign(path: string): boolean {
  return /(?:^|\/)\.DS_Store$|^cloud\/.*\/(?:\.terraform[^/]*(?:\/.*)?|[^/]*\.tfstate[^/]*|[^/]*\.tfvars(?:\.json)?)$/.test(
    path,
  );
}
