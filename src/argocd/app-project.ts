// What an AppProject permits, as Argo CD's app_project_types.go decides it. The live tests compare the two.
import { matchesGlob } from "../base/glob.js";
import type { Json, JsonMap } from "../base/json.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";

const isDeny = (pattern: string) => pattern.startsWith("!");

/** A pattern that starts with `!` matches all that the rest of it does not. */
function matches(pattern: string, text: string, withinFolder = false): boolean {
  if (isDeny(pattern)) return !matchesGlob(pattern.slice(1), text, { withinFolder });
  return pattern === "*" || matchesGlob(pattern, text, { withinFolder });
}

/** Argo CD prints a URL again after parsing it, which escapes braces. So those are no choice in a repository's pattern. */
function normalizeUrl(url: string): string {
  const lower = url.trim().toLowerCase();
  const isScp = /^[^/:]*@[^@]+$/.test(lower);
  return (isScp ? lower.replace(":", "/") : lower)
    .replace(/\.git$/, "")
    .replace(/^ssh:\/\//, "")
    .replace(/[{}]/g, encodeURIComponent);
}

export function permitsRepository(project: JsonMap, url: string): boolean {
  const patterns = listOf(mapOf(project.spec).sourceRepos)
    .flatMap((pattern) => textOf(pattern) ?? [])
    .map((pattern) => (isDeny(pattern) ? `!${normalizeUrl(pattern.slice(1))}` : normalizeUrl(pattern)));
  const passes = (pattern: string) => matches(pattern, normalizeUrl(url), true);
  return patterns.some(passes) && patterns.filter(isDeny).every(passes);
}

/** A cluster as its Secret names it, and a namespace on it. */
export interface ProjectDestination {
  readonly server: string;
  readonly name: string;
  readonly namespace: string;
}

function destinationsOf(project: JsonMap): ProjectDestination[] {
  return listOf(mapOf(project.spec).destinations)
    .map(mapOf)
    .map(({ server, name, namespace }) => ({
      server: textOf(server) ?? "",
      name: textOf(name) ?? "",
      namespace: textOf(namespace) ?? "",
    }));
}

function permitsDestination(project: JsonMap, destination: ProjectDestination): boolean {
  let isPermitted = false;
  for (const entry of destinationsOf(project)) {
    const passes = (key: keyof ProjectDestination) => matches(entry[key], destination[key]);
    const denies = (key: keyof ProjectDestination) => isDeny(entry[key]) && !passes(key);
    if ((passes("server") || passes("name")) && passes("namespace")) isPermitted = true;
    else if (denies("name") || (denies("server") && passes("namespace"))) return false;
    else if (denies("namespace") && passes("server")) return false;
  }
  return isPermitted;
}

/** Whether a namespace is permitted on some cluster. Only a cluster's Secret has its name and, on a hub, its server. */
export function mayPermitNamespace(project: JsonMap, namespace: string, server?: string): boolean {
  const examples = (key: "server" | "name") => [
    "another",
    ...destinationsOf(project).flatMap((entry) => (entry[key] ? [exampleOf(entry[key])] : [])),
  ];
  return (server === undefined ? examples("server") : [server]).some((one) =>
    examples("name").some((name) => permitsDestination(project, { server: one, name, namespace })),
  );
}

/** A text that a glob matches. */
function exampleOf(glob: string): string {
  return glob
    .replace(/\{([^{},]*)[^{}]*\}/g, "$1")
    .replace(/\[(\w)[^\]]*\]/g, "$1")
    .replace(/[*?]|\[![^\]]*\]/g, "~");
}

export interface ProjectResource {
  readonly group: string;
  readonly kind: string;
  readonly name: string;
  readonly namespaced: boolean;
}

/** The list of a project that keeps a resource out, if one does. */
export function listThatRefuses(
  project: JsonMap,
  { group, kind, name, namespaced }: ProjectResource,
): string | undefined {
  const scope = namespaced ? "namespace" : "cluster";
  const [whitelist, blacklist] = [`${scope}ResourceWhitelist`, `${scope}ResourceBlacklist`];
  const spec = mapOf(project.spec);
  const covers = (item: Json) => {
    const pattern = (key: string) => textOf(mapOf(item)[key]) ?? "";
    const hasName = namespaced || matchesGlob(pattern("name") || "*", name);
    return matchesGlob(pattern("group"), group) && matchesGlob(pattern("kind"), kind) && hasName;
  };
  if (listOf(spec[blacklist]).some(covers)) return blacklist;
  const permitsAll = namespaced && (spec[whitelist] ?? null) === null;
  return permitsAll || listOf(spec[whitelist]).some(covers) ? undefined : whitelist;
}
