// One source of an Application: what config says for it, and what Argo CD makes of it.
import { existsSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { SKIP_MARKER } from "../argocd/adapt.js";
import { InputError, throwIfErrors } from "../base/errors.js";
import { listFiles } from "../base/files.js";
import { Folder } from "../base/folder.js";
import { valueAt, type Json, type JsonMap } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { toJson } from "../base/yaml/node.js";
import { readDocument, readText } from "../base/yaml/read.js";
import { merge } from "../config/merge.js";
import type { ChartFiles } from "../helm/archive.js";
import type { Fetcher } from "../helm/fetch.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import { MANIFEST_LIMITS } from "../kubernetes/read/documents.js";
import { readObjects } from "../kubernetes/read/objects.js";
import { kustomizationIn } from "../sources/kustomize.js";
import { isWanted, type FileFilter } from "../sources/manifests.js";
import type { Checkout, RepositoryPath } from "./checkout.js";

export interface SourceContext {
  readonly checkout: Checkout;
  readonly fetcher: (at: Position) => Promise<Fetcher>;
  readonly application: string;
  readonly namespace: string;
  /** All of the Application's sources, for those that values refer to. */
  readonly sources: readonly JsonMap[];
  /** What Argo CD last resolved this source's revision to. */
  readonly running?: string;
  readonly at: Position;
}

/** What a cluster tells a chart. */
export interface Capabilities {
  readonly kubeVersion?: string;
  readonly apiVersions: readonly string[];
}

export interface ImportedSource {
  readonly chart: JsonMap;
  readonly helm?: {
    readonly files: ChartFiles;
    readonly releaseName: string;
    readonly values: JsonMap;
    readonly skippedCrds: readonly string[];
  };
  /** Files that the project needs for it, by path. */
  readonly files?: ReadonlyMap<string, string>;
  /** The objects as Argo CD renders them. Nothing of the config goes into this. */
  render(capabilities: Capabilities): Promise<readonly Json[]>;
}

/** The Application uses something that config has no words for. */
export function inexpressible(
  at: Position,
  what: string,
  remedy = "Write this app's entry yourself.",
): InputError {
  return InputError.of(at, what, remedy);
}

/** Where a source's files are, as the keys of `chart`. */
export function chartAt({ path, commit }: RepositoryPath, kind: string, { projectPath }: Checkout): JsonMap {
  if (commit) return { git: commit.url, revision: commit.revision, path };
  const inner = posix.relative(`/${projectPath}`, `/${path}`);
  return { [kind]: inner.startsWith("..") ? inner : `./${inner}` };
}

/** A source with what its folder's own `.argocd-source` files add, and its kind as Argo CD would decide. */
export function inspect(
  written: JsonMap,
  root: string,
  { path }: RepositoryPath,
  { application, at }: SourceContext,
) {
  const folder = join(root, path);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw InputError.of(
      at,
      `the folder ${path} is not in this checkout`,
      "Check out the revision that the cluster runs.",
    );
  const source = [".argocd-source.yaml", `.argocd-source-${application}.yaml`]
    .filter((name) => existsSync(join(folder, name)))
    .flatMap((name) => readDocument(join(folder, name), posix.join(path, name)) ?? [])
    .reduce((base, node) => merge(base, mapOf(toJson(node))), written);
  const found = existsSync(join(folder, "Chart.yaml"))
    ? "helm"
    : kustomizationIn(new Folder(folder), ".")
      ? "kustomize"
      : "directory";
  return { source, kind: ["plugin", "helm", "kustomize", "directory"].find((kind) => source[kind]) ?? found };
}

export function importDirectory(
  source: JsonMap,
  root: string,
  place: RepositoryPath,
  context: SourceContext,
): ImportedSource {
  const { checkout, at } = context;
  const directory = mapOf(source.directory);
  const filter = {
    recurse: directory.recurse === true,
    include: textOf(directory.include) || undefined,
    exclude: textOf(directory.exclude) || undefined,
  };
  const all = listFiles(join(root, place.path), (folder) => folder === ".git").filter((path) =>
    /\.(?:ya?ml|json|jsonnet)$/.test(path),
  );
  const wanted = all.filter((path) => isWanted(path, filter)).sort();
  if (wanted.some((path) => path.endsWith(".jsonnet")))
    throw inexpressible(
      at,
      "fleetc does not run Jsonnet",
      "Commit what it prints, and name that with {manifests: ./folder}.",
    );

  refuseProjectWithin(place, filter, context);

  const read = wanted.map((path) => ({ path, ...readManifests(root, posix.join(place.path, path)) }));
  const excluded = [
    ...(filter.exclude ? [filter.exclude.replace(/^\{(.*)\}$/, "$1")] : []),
    ...read.filter(({ isSkipped }) => isSkipped).map(({ path }) => path),
  ];
  const chart = {
    ...chartAt(place, "manifests", checkout),
    ...(!filter.recurse && all.some((path) => path.includes("/")) && { recurse: false }),
    ...(filter.include && { include: filter.include }),
    ...(excluded.length > 0 && {
      exclude: excluded.join().includes(",") ? `{${excluded.join()}}` : excluded.join(),
    }),
  };
  return { chart, render: () => Promise.resolve(read.flatMap(({ objects }) => objects)) };
}

/** Argo CD passes over a file that holds no object, and fleetc wants to be told. */
function readManifests(root: string, name: string): { objects: readonly Json[]; isSkipped: boolean } {
  const text = readText(join(root, name), name, MANIFEST_LIMITS);
  if (text.includes(SKIP_MARKER)) return { objects: [], isSkipped: true };
  const { objects, others, problems } = readObjects(text, name);
  // As Argo CD does, this takes a broken file for a manifest by these three keys.
  if (["apiVersion", "kind", "metadata"].every((key) => new RegExp(`${key}"?:`).test(text)))
    throwIfErrors(problems);
  const named = objects.filter((object) => valueAt(object, ["kind"]) !== undefined);
  return { objects: named, isSkipped: named.length === 0 && others.length + problems.length > 0 };
}

/** A folder that takes in the project's files would have Argo CD deploy every cluster's manifests from dist/. */
function refuseProjectWithin(
  { path, commit }: RepositoryPath,
  filter: FileFilter,
  { checkout, at }: SourceContext,
): void {
  const project = posix.relative(`/${path}`, `/${checkout.projectPath}`);
  if (commit || /^\.\.(?:\/|$)/.test(project)) return;
  const written = ["cdk8s.yaml", "config/defaults.yaml", "dist/clusters/any.yaml"];
  if (!written.some((file) => isWanted(posix.join(project, file), filter))) return;
  const remedy = project
    ? `Add ${project}/* to its directory.exclude, and export it again.`
    : "Import into a new folder, with -C FOLDER.";
  throw inexpressible(at, `its folder ${path} would take the project's own files for manifests`, remedy);
}
