import { createHash } from "node:crypto";
import { builtInKind } from "../kubernetes/catalog.js";
import { applyOrder, groupOf, type Manifest } from "../kubernetes/manifest.js";
import type { Region } from "./cluster.js";
import { covers, type Selection } from "./selection.js";

/** The version of dist/'s layout. */
export const FORMAT = 1;

/** Tells a folder that fleetc wrote, and so may replace, from any other. */
export const MARKER = {
  path: ".fleetc",
  content: `# Written by fleetc, which replaces this folder on each run. Edit config/ or charts/ instead.\nformat: ${FORMAT}\n`,
};

/** Terraform writes state, plans and variables beside a stack, under any name, and they hold secrets. */
export const STACKS_GITIGNORE = {
  path: "cloud/.gitignore",
  content: [
    "# Written by fleetc. It keeps Terraform's state, plans and variables out of git.",
    ...["*", "!*/", ".terraform/", "!/.gitignore", "!*.tf", "!*.tf.json", "!.terraform.lock.hcl", ""],
  ].join("\n"),
};

interface AppOnCluster {
  readonly name: string;
  readonly cluster: { readonly id: string };
}

export const STACK_FILE = "main.tf.json";

const GUARD_FILE = "settings.jsonnet";

/** What stands for an app's name in the file of the Application for its CRDs. No app has a dot in its name. */
export const crdAppName = (app: string) => `${app}.crds`;

/** Paths within dist/. */
export const paths = {
  manifests: ({ cluster, name }: AppOnCluster) => `clusters/${cluster.id}/${name}`,
  noObjects: (app: AppOnCluster): string => `${paths.manifests(app)}/empty.yaml`,
  guard: (app: AppOnCluster): string => `${paths.manifests(app)}/${GUARD_FILE}`,
  /** What an Application reads beside its Helm chart. */
  besideChart: ({ cluster, name }: AppOnCluster) => `sync/${cluster.id}/${name}`,
  helmGuard: (app: AppOnCluster, digest: string): string => `${paths.besideChart(app)}/settings-${digest}`,
  hookDigest: (app: AppOnCluster): string => `${paths.besideChart(app)}/hooks.yaml`,
  values: ({ cluster, name }: AppOnCluster) => `values/${cluster.id}/${name}.yaml`,
  bootstrap: ({ cluster, name }: AppOnCluster) => `bootstrap/${cluster.id}/${name}`,
  dataFile: (cluster: { readonly id: string }, name: string) => `files/${cluster.id}/${name}`,
  sharedCrds: "crds",
  helmChart: (chart: string) => `helm/${chart}`,
  stack: (id: string) => `cloud/${id}/${STACK_FILE}`,
  applicationSets: ({ environment, region }: Region) => `argocd/${environment}/${region}`,
  applicationSet: (region: Region): string => `${paths.applicationSets(region)}/applicationset.yaml`,
  rootApplication: ({ environment, region }: Region) => `argocd/${environment}/${region}.root.yaml`,
  appFiles: ({ environment, region }: Region) => `apps/${environment}/${region}`,
  appFile: ({ cluster, name }: AppOnCluster) => `apps/${cluster.id}/${name}.yaml`,
};

export const isSharedCrd = (path: string) => path.startsWith(`${paths.sharedCrds}/`);

export const isChartFile = (path: string) => path.startsWith("helm/") && scopeOf(path).area === "chart";

export const isAppFile = (path: string) => path.startsWith("apps/");

/** Whether a file only makes a sync safe. It follows from its app's other files, so nothing compares or lists it. */
export function isSyncAid(path: string): boolean {
  if (isAppFile(path)) return path.endsWith(`${crdAppName("")}.yaml`);
  return path.startsWith("sync/") || (path.startsWith("clusters/") && path.endsWith(`/${GUARD_FILE}`));
}

/** A data file's path without its cluster, which is how a diff names it on every cluster. */
export const dataFileName = (path: string) => path.replace(/^files(?:\/[^/]+){3}/, "files");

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

/** A CRD's file in dist/crds, which is named after its content. */
export function sharedCrdName({ metadata }: Manifest, digest: string): string {
  return `${safePart(metadata.name)}_${digest.slice(0, 12)}.yaml`;
}

/** What that file is called in an app's own folder. */
export function inlineCrdName(shared: string): string {
  return `10_customresourcedefinition_${shared.replace(/_\w+\.yaml$/, ".yaml")}`;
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
  const [top, environment, region, cluster, below] = path.split("/", 5);
  if (top === "helm" || environment === undefined || region === undefined) return [];
  if (cluster === undefined) return [environment, region.replace(/\..*/, "")];
  return below === undefined || cluster.startsWith("_")
    ? [environment, region]
    : [environment, region, cluster];
}

export function isSelected(path: string, only: readonly Selection[] | undefined): boolean {
  return only === undefined || covers(only, ownerOf(path));
}

/** Where fleetc writes. Whatever else is in a folder that Argo CD syncs would be deployed, so that counts too. */
const OURS = new RegExp(
  `^(?:${[
    String.raw`\.fleetc`,
    String.raw`clusters(?:/[^/]+){4}/.+`,
    String.raw`sync(?:/[^/]+){4}/.+`,
    String.raw`bootstrap(?:/[^/]+){4}/.+\.(?:ya?ml|json)`,
    String.raw`(?:apps|values)(?:/[^/]+){4}\.yaml`,
    String.raw`argocd(?:/[^/]+){2}(?:\.root\.yaml|/.+)`,
    String.raw`files(?:/[^/]+){3}/.+\.(?:ya?ml|json)`,
    String.raw`crds/[^/]+_[\da-f]{12}\.yaml`,
    String.raw`helm/[^/]+/.+`,
    String.raw`cloud(?:/[^/]+){4}/main\.tf\.json`,
    String.raw`cloud/\.gitignore`,
  ].join("|")})$`,
  "s",
);

/** Whether a file is another program's or a person's, and so must outlive a run: Terraform's state above all. */
export function isForeign(path: string): boolean {
  return !OURS.test(path) || /(?:^|\/)(?:\.DS_Store|\.git)(?:\/|$)/.test(path);
}

/** Whether nothing in a folder can be fleetc's. */
export function isForeignFolder(path: string): boolean {
  const isOurTop = /^(?:clusters|sync|bootstrap|apps|values|argocd|crds|files|helm|cloud)(?:\/|$)/.test(path);
  return !isOurTop || path.endsWith("/.git") || stackFolderOf(path) !== undefined;
}

/** The folder of the stack that a path is in, if it is in one. */
export function stackFolderOf(path: string): string | undefined {
  return /^(cloud(?:\/[^/]+){4})\/./s.exec(path)?.[1];
}

/** Whether a file in a folder that Argo CD syncs has a name that fleetc never gives. */
export function isStray(path: string): boolean {
  if (isSyncAid(path)) return false;
  const { area, app } = scopeOf(path);
  if (area === "manifests") return !/^(?:[^/]+\/){5}(?:[0-5]0_[^/]+_[^/]+|empty)\.yaml$/.test(path);
  return (
    area === "argocd" && app === "" && !isRootApplication(path) && !path.endsWith("/applicationset.yaml")
  );
}

export function isCrdFile(path: string): boolean {
  return /\/\d+_customresourcedefinition_[^/]+$/.test(path);
}

export const isApplicationSetOrRoot = (path: string) => path.startsWith("argocd/");

export function isRootApplication(path: string): boolean {
  return path.startsWith("argocd/") && path.endsWith(".root.yaml");
}

const APP_FOLDERS = new Map<string, Area>([
  ["clusters", "manifests"],
  ["bootstrap", "bootstrap"],
  ["cloud", "cloud"],
]);
const APP_FILES = new Map<string, Area>([
  ["values", "values"],
  ["apps", "argocd"],
]);

export function scopeOf(path: string): Scope {
  const [top = "", ...below] = path.split("/");
  const target = ownerOf(path).join("/");
  const [inFolder, inFile, app = ""] = [APP_FOLDERS.get(top), APP_FILES.get(top), below[3]];
  if (inFolder && below.length > 4) return { area: inFolder, target, app };
  if (inFile && below.length === 4 && app.endsWith(".yaml"))
    return { area: inFile, target, app: app.slice(0, -".yaml".length) };
  if (top === "files" && below.length > 3) return { area: "other", target, app: "" };
  if (top === "helm" && below.length > 1) return { area: "chart", target: "", app: below[0] ?? "" };
  if ((top === "argocd" || top === "cloud") && target !== "") return { area: top, target, app: "" };
  return { area: "other", target: "", app: "" };
}

/** Where one of an app's files would be if the app had another name or cluster. */
export function relocated(path: string, { target, app }: Scope): string {
  const [top = "", ...below] = path.split("/");
  const inside = below.slice(4);
  return [top, target, inside.length > 0 ? app : `${app}.yaml`, ...inside].join("/");
}

export function isCluster(target: string): boolean {
  return target.split("/").length === 3;
}

export function regionIdOf(target: string): string {
  return target.split("/", 2).join("/");
}

/** What a file of the output is for. */
export type Area = "manifests" | "values" | "chart" | "bootstrap" | "argocd" | "cloud" | "other";

/** Files that are compared together: one app on one cluster, one stack, one chart. */
export interface Scope {
  readonly area: Area;
  /** A cluster, a region, or "" for what belongs to neither. */
  readonly target: string;
  /** An app, a stack or a chart; "" when there is none. */
  readonly app: string;
}
