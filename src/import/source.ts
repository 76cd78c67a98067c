// One source of an Application: what config says for it, and what Argo CD makes of it.
import { join, posix } from "node:path";
import { SKIP_MARKER } from "../argocd/adapt.js";
import { digestOfInput } from "../base/digest.js";
import { InputError, throwIfErrors } from "../base/errors.js";
import { listFiles } from "../base/files.js";
import { isMap, isList, valueAt, type Json, type JsonMap } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { toJson } from "../base/yaml/node.js";
import { readDocument, readText } from "../base/yaml/read.js";
import { merge } from "../config/merge.js";
import type { ChartFiles } from "../helm/archive.js";
import type { Fetcher } from "../helm/fetch.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import { MANIFEST_LIMITS } from "../kubernetes/read/documents.js";
import { readObjects } from "../kubernetes/read/objects.js";
import { paths } from "../model/layout.js";
import { kustomizationIn } from "../sources/kustomize-inputs.js";
import { isWanted, type FileFilter } from "../sources/manifests.js";
import type { Checkout, Revision, Tree } from "./checkout.js";
import type { ExportedApplication } from "./export.js";

export interface SourceContext {
  readonly checkout: Checkout;
  readonly fetcher: (at: Position) => Promise<Fetcher>;
  readonly application: ExportedApplication;
  readonly namespace: string;
  /** The commit, or the chart's version, that the source runs. */
  readonly revision?: string;
  /** The files of the Application's source with that `ref`, if it has one. */
  readonly openRef: (ref: string) => Promise<Revision | undefined>;
  /** `fact` follows the Application's name. */
  readonly warn: (fact: string, remedy: string) => void;
  readonly at: Position;
}

/** A folder of a repository. */
export interface SourceFolder {
  readonly tree: Tree;
  readonly path: string;
}

/** What a cluster tells a chart. */
export interface Capabilities {
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
}

export interface ValueFile {
  readonly name: string;
  readonly bytes: Buffer;
  readonly values: JsonMap;
  /** From the project, if `valuesFiles` can name it: the checkout has it, and fleetc reads it as Helm does. */
  readonly path?: string;
  /** Set for the chart's own values.yaml, listed first. */
  readonly isDefaults: boolean;
}

export interface Parameter {
  readonly flag: "set" | "set-string" | "set-file";
  readonly name: string;
  readonly value: string;
}

export interface HelmInput {
  readonly files: readonly ValueFile[];
  readonly inline?: Pick<ValueFile, "bytes" | "values">;
  /** In the order in which Helm applies them. */
  readonly parameters: readonly Parameter[];
}

export interface ImportedSource {
  readonly chart: JsonMap;
  /** Equal for two versions of a folder exactly when they would render alike. */
  readonly digest: string;
  readonly helm?: {
    readonly files: ChartFiles;
    readonly releaseName: string;
    readonly input: HelmInput;
    /** Those that the source states, in place of the cluster's. */
    readonly capabilities: Capabilities;
  };
  /** The targets of patches that delete what Argo CD does not deploy from it. */
  readonly leftOut?: readonly JsonMap[];
  /** Files that the project needs for it, by path. */
  readonly files?: ReadonlyMap<string, string>;
  /** The objects as Argo CD would render them. Nothing of the config goes into this. */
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

/** The way from the project to a path of the repository. */
export function fromProject(path: string, { projectPath }: Checkout): string {
  const inner = posix.relative(`/${projectPath}`, `/${path}`);
  return inner.startsWith("..") ? inner : `./${inner}`;
}

/** Where a source's files are, as the keys of `chart`. */
export function chartAt({ tree: { commit }, path }: SourceFolder, tool: string, checkout: Checkout): JsonMap {
  return commit
    ? { git: commit.url, revision: commit.revision, path }
    : { [tool]: fromProject(path, checkout) };
}

/** A source with what its folder's own `.argocd-source` files add, and its tool as Argo CD would decide. */
export function inspect(
  written: JsonMap,
  { tree: { root }, path }: SourceFolder,
  { application, at }: SourceContext,
) {
  if (root.kind(path) !== "folder")
    throw InputError.of(
      at,
      `the folder ${path} is not in the revision that it runs`,
      "Correct the Application.",
    );
  // Argo CD drops the settings of a tool that say nothing.
  const stated = Object.entries(written).filter(([key, value]) => key === "plugin" || !isZero(value));
  const source = [".argocd-source.yaml", `.argocd-source-${application.name}.yaml`]
    .map((name) => posix.join(path, name))
    .filter((file) => root.kind(file) === "file")
    .flatMap((file) => readDocument(root.absolute(file), file) ?? [])
    .reduce<JsonMap>((base, node) => merge(base, mapOf(toJson(node))), Object.fromEntries(stated));
  const hasChart = root.has(posix.join(path, "Chart.yaml"));
  const found = kustomizationIn(root, path) ? "kustomize" : hasChart ? "helm" : "directory";
  return { source, tool: ["plugin", "helm", "kustomize", "directory"].find((tool) => source[tool]) ?? found };
}

function isZero(value: Json): boolean {
  if (isList(value)) return value.length === 0;
  return isMap(value) ? Object.values(value).every(isZero) : !value;
}

export function importDirectory(
  source: JsonMap,
  place: SourceFolder,
  context: SourceContext,
): ImportedSource {
  const { checkout, at } = context;
  const { root } = place.tree.root;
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
  const objects = read.flatMap((file) => file.objects);
  return { chart, digest: digestOfInput(objects), render: () => Promise.resolve(objects) };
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
  { path, tree: { commit } }: SourceFolder,
  filter: FileFilter,
  { checkout, at }: SourceContext,
): void {
  const project = posix.relative(`/${path}`, `/${checkout.projectPath}`);
  if (commit || /^\.\.(?:\/|$)/.test(project)) return;
  const written = [
    "cdk8s.yaml",
    "config/defaults.yaml",
    `dist/${paths.manifests({ cluster: { id: "any" }, name: "any.yaml" })}`,
  ];
  if (!written.some((file) => isWanted(posix.join(project, file), filter))) return;
  const remedy = project
    ? `Add ${project}/* to its directory.exclude, and export it again.`
    : "Import into a new folder, with -C FOLDER.";
  throw inexpressible(at, `its folder ${path} would take the project's own files for manifests`, remedy);
}
