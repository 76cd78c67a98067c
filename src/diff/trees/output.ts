import { entry, groupBy } from "../../data/memo.js";
import { compareText } from "../../data/text.js";
import type { Files } from "../../output/files.js";
import { MARKER, ownerOf } from "../../output/layout.js";
import type { Area, Scope } from "../findings.js";

/** One side of a comparison. */
export interface Output {
  readonly files: Files;
  /** By `keyOf`. */
  readonly scopes: ReadonlyMap<string, ScopeFiles>;
  readonly byTarget: ReadonlyMap<string, readonly ScopeFiles[]>;
}

interface ScopeFiles extends Scope {
  readonly paths: readonly string[];
}

export interface Sides {
  readonly before: Output;
  readonly after: Output;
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

function scopeOf(path: string): Scope {
  const [top = "", ...below] = path.split("/");
  const target = ownerOf(path).join("/");
  const [inFolder, inFile, app = ""] = [APP_FOLDERS.get(top), APP_FILES.get(top), below[3]];
  if (inFolder && below.length > 4) return { area: inFolder, target, app };
  if (inFile && below.length === 4 && app.endsWith(".yaml"))
    return { area: inFile, target, app: app.slice(0, -".yaml".length) };
  if (top === "helm" && below.length > 1) return { area: "chart", target: "", app: below[0] ?? "" };
  if ((top === "argocd" || top === "cloud") && target !== "") return { area: top, target, app: "" };
  return { area: "other", target: "", app: "" };
}

function keyOf({ area, target, app }: Scope): string {
  return `${area}\0${app}\0${target}`;
}

export function isCluster(target: string): boolean {
  return target.split("/").length === 3;
}

export function regionOf(target: string): string {
  return target.split("/", 2).join("/");
}

export function indexOutput(files: Files): Output {
  const scopes = new Map<string, Scope & { paths: string[] }>();
  for (const path of [...files.keys()].sort(compareText)) {
    if (path === MARKER.path) continue;
    const scope = scopeOf(path);
    entry(scopes, keyOf(scope), () => ({ ...scope, paths: [] })).paths.push(path);
  }
  return { files, scopes, byTarget: groupBy(scopes.values(), ({ target }) => target) };
}

export function pathsIn({ scopes }: Output, scope: Scope): readonly string[] {
  return scopes.get(keyOf(scope))?.paths ?? [];
}

/** The files of a scope that the other side lacks, or has with other bytes. No other file needs parsing. */
export function pathsNotIn(output: Output, other: Output, scope: Scope): string[] {
  return pathsIn(output, scope).filter((path) => output.files.get(path) !== other.files.get(path));
}

export function differs({ before, after }: Sides, scope: Scope): boolean {
  return pathsNotIn(before, after, scope).length + pathsNotIn(after, before, scope).length > 0;
}

export function scopesOfEither({ before, after }: Sides): Scope[] {
  const scopes = new Map([...before.scopes, ...after.scopes]);
  return [...scopes.values()].map(({ area, target, app }) => ({ area, target, app }));
}
