import { own, type JsonMap } from "../base/json.js";
import { byText, once } from "../base/memo.js";
import { readPackageJson } from "../base/package.js";

/** What a real kube-apiserver says of its built-in kinds. `npm run import` regenerates it. */
export interface Catalog {
  readonly version: string;
  /** By `apiVersion/Kind`. */
  readonly kinds: Readonly<Record<string, BuiltInKind>>;
  /** OpenAPI v2 schemas, which refer to each other as `#/definitions/<name>`. */
  readonly definitions: Readonly<Record<string, JsonMap>>;
}

export interface BuiltInKind {
  readonly definition: string;
  readonly namespaced: boolean;
}

export const catalog = once(() => readPackageJson("imports/kubernetes.json") as Catalog);

export function builtInKind(apiVersion: string, kind: string): BuiltInKind | undefined {
  return own(catalog().kinds, `${apiVersion}/${kind}`);
}

/** The minor versions of Kubernetes that serve a kind in one apiVersion. */
export interface Lifetime {
  readonly since: number;
  /** The first that no longer does. */
  readonly until?: number;
  /** Only a cluster that turns it on serves it. */
  readonly optIn?: true;
}

/** By `apiVersion/Kind`, up to the minor version `newest`. scripts/import-api-lifetimes.ts regenerates it. */
export const lifetimes = once(
  () =>
    readPackageJson("imports/api-lifetimes.json") as {
      newest: number;
      kinds: Readonly<Record<string, Lifetime>>;
    },
);

export const VERSION_NOT_SET = {
  message: "reads the version of Kubernetes, and kubernetes.version is not set",
  remedy: 'Set it to what `kubectl version` says of the server, as in kubernetes: {version: "1.34"}.',
};

/** 33, for `1.33.5` or `v1.33.5-eks-1`. */
export function minorOf(version: string): number {
  return Number.parseInt(version.split(".")[1] ?? "", 10);
}

export interface Availability extends Lifetime {
  /** `off` is an API that the version has, and serves only if it is turned on. */
  readonly state: "served" | "off" | "not yet" | "removed";
}

/** Whether a version serves an object's built-in API. `declared` are the APIs that the cluster is known to have. */
export function availabilityOf(
  { apiVersion, kind }: JsonMap,
  version: string,
  declared: readonly string[] = [],
): Availability | undefined {
  if (typeof apiVersion !== "string" || typeof kind !== "string") return undefined;
  const lifetime = own(lifetimes().kinds, `${apiVersion}/${kind}`);
  if (lifetime === undefined) return undefined;
  const { since, until = Infinity, optIn } = lifetime;
  const minor = minorOf(version);
  if (minor < since) return { ...lifetime, state: "not yet" };
  if (minor >= until) return { ...lifetime, state: "removed" };
  const isOn = !optIn || declared.includes(apiVersion) || declared.includes(`${apiVersion}/${kind}`);
  return { ...lifetime, state: isOn ? "served" : "off" };
}

/** The groups and kinds that a stock cluster of a version serves, as Helm's `.Capabilities.APIVersions` has them. */
export const builtInApis = byText((version): readonly string[] => {
  const minor = minorOf(version);
  const served = Object.entries(lifetimes().kinds)
    .filter(([, { since, until = Infinity, optIn }]) => !optIn && since <= minor && minor < until)
    .flatMap(([key]) => [key.slice(0, key.lastIndexOf("/")), key]);
  return [...new Set(served)];
});

const builtInGroups = once(
  () => new Set(Object.keys(catalog().kinds).map((key) => key.slice(0, key.indexOf("/")))),
);

/** A CRD's group must hold a dot, so a group without one is a built-in group or a misspelling of one. */
export function isBuiltInGroup(group: string): boolean {
  return !group.includes(".") || builtInGroups().has(group);
}
