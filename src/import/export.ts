// Reads EXPORT/<env>/<region>/<cluster>.yaml, and Argo CD's manifests in <cluster>/<application>.yaml beside it.
import { statSync } from "node:fs";
import { dirname, relative } from "node:path";
import { DEFAULT_ARGOCD_NAMESPACE } from "../argocd/names.js";
import { attempt, InputError, throwIfErrors, UsageError } from "../base/errors.js";
import { Folder } from "../base/folder.js";
import { valueAt, type Json, type JsonMap, type Path } from "../base/json.js";
import { error, startOf, type Position, type Problem } from "../base/problem.js";
import { closest, suggest } from "../base/text.js";
import { mostCommon } from "../base/votes.js";
import { nodeAt } from "../base/yaml/node.js";
import { readText } from "../base/yaml/read.js";
import { NAME, NAME_RULE } from "../config/discover.js";
import { mapOf, textOf, typeOf } from "../kubernetes/fields.js";
import { isManifest, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified } from "../kubernetes/normalize.js";
import { MANIFEST_LIMITS, readableDocuments } from "../kubernetes/read/documents.js";
import { findFiles } from "../kubernetes/read/files.js";
import { readObjects } from "../kubernetes/read/objects.js";

export interface ExportedCluster {
  readonly id: string;
  readonly environment: string;
  readonly region: string;
  readonly name: string;
  readonly applications: readonly ExportedApplication[];
  readonly argoCdNamespace: string;
  /** The name of its Secret, if the export has that. Only the metadata of a Secret is read. */
  readonly secret?: string;
  /** From what `kubectl version` printed, if the export has that. */
  readonly serverVersion?: string;
  readonly labels?: Readonly<Record<string, string>>;
  readonly annotations: Readonly<Record<string, string>>;
}

export interface ExportedApplication {
  readonly name: string;
  readonly object: Manifest;
  readonly spec: JsonMap;
  readonly locate: (path: Path) => Position;
  /** What `argocd app manifests` printed, if the export has that. */
  readonly manifests?: readonly Manifest[];
}

const LAYOUT =
  "Save each cluster's Applications as <environment>/<region>/<cluster>.yaml, and each one's manifests as <cluster>/<application>.yaml beside that.";

/** `label` is the folder as the user typed it. */
export function readExport(folder: string, label: string): ExportedCluster[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`${label} is not a folder`);
  const problems: Problem[] = [];
  const clusters = new Map<string, ExportedCluster>();
  const rendered: ManifestsFile[] = [];
  for (const { path } of findFiles([folder], new Folder(folder), problems)) {
    const inner = relative(folder, path).replaceAll("\\", "/");
    const file = `${label.replace(/\/+$/, "")}/${inner}`;
    const id = inner.replace(/\.\w+$/, "");
    const [environment = "", region = "", name = "", ...below] = id.split("/");
    const invalid = [environment, region, name].find((part) => !NAME.test(part));
    const refuse = (message: string, remedy: string) => problems.push(error(startOf(file), message, remedy));
    if (name === "" || below.length > 1) refuse("this file is not in a place where it would be read", LAYOUT);
    else if (below[0] !== undefined)
      rendered.push({ path, file, cluster: dirname(id), application: below[0] });
    else if (invalid !== undefined) refuse(`"${invalid}" cannot name a part of a fleet`, NAME_RULE);
    else if (closest(region, ["defaults"]))
      refuse(
        `a region called "${region}" would be mistaken for defaults.yaml`,
        "Give its folder another name.",
      );
    else if (clusters.has(id)) refuse(`${id} has a second file`, "Join the two.");
    else {
      const content = attempt(problems, () => readCluster(path, file, problems));
      if (content) clusters.set(id, { id, environment, region, name, ...content });
    }
  }
  throwIfErrors(problems);
  if (clusters.size === 0) throw InputError.of(undefined, `${label} holds no cluster`, LAYOUT);
  const manifests = new Map(
    rendered.map((one) => [`${one.cluster}/${one.application}`, readManifests(one, clusters, problems)]),
  );
  throwIfErrors(problems);
  return [...clusters.values()].map((cluster) => ({
    ...cluster,
    applications: cluster.applications.map((one) => ({
      ...one,
      manifests: manifests.get(`${cluster.id}/${one.name}`),
    })),
  }));
}

interface ManifestsFile {
  readonly path: string;
  readonly file: string;
  readonly cluster: string;
  readonly application: string;
}

/** Undefined for an empty file, which is also what a failed command leaves. */
function readManifests(
  { path, file, cluster, application }: ManifestsFile,
  clusters: ReadonlyMap<string, ExportedCluster>,
  problems: Problem[],
): Manifest[] | undefined {
  const names = clusters.get(cluster)?.applications.map(({ name }) => name);
  if (!names?.includes(application)) {
    const remedy = names ? suggest(application, names) : LAYOUT;
    problems.push(error(startOf(file), `${cluster}.yaml has no Application ${application}`, remedy));
    return undefined;
  }
  const text = attempt(problems, () => readText(path, file, MANIFEST_LIMITS)) ?? "";
  // For an object that has left git, Argo CD prints a document that is only `null`.
  const { objects, others, ...read } = readObjects(text.replace(/^null$/gm, ""), file);
  const remedy = `Save what \`argocd app manifests ${application}\` prints.`;
  problems.push(
    ...read.problems,
    ...others.map((at) => error(at, "the document is not a Kubernetes object", remedy)),
  );
  return objects.length > 0 ? objects.filter(isIdentified) : undefined;
}

function readCluster(path: string, file: string, problems: Problem[]) {
  const text = readText(path, file, MANIFEST_LIMITS);
  const { objects, locate, ...read } = readObjects(text, file);
  const reported = read.others.length > 0 ? versionReportIn(text, file) : undefined;
  const others = read.others.filter(({ line }) => line !== reported?.at.line);
  const remedy = "Save what `kubectl get applications -o yaml` prints.";
  problems.push(
    ...read.problems,
    ...others.map((at) => error(at, "the document is not a Kubernetes object", remedy)),
  );
  throwIfErrors(read.problems);

  const applications = new Map<string, ExportedApplication>();
  for (const object of objects.filter((one) => typeOf(one) === "Application.argoproj.io")) {
    const at = (field: Path) => locate(object, field) ?? startOf(file);
    if (!isManifest(object)) problems.push(error(at(["metadata"]), "the Application has no name", remedy));
    else if (applications.has(object.metadata.name))
      problems.push(error(at(["metadata", "name"]), `${object.metadata.name} stands twice`, "Remove one."));
    else
      applications.set(object.metadata.name, {
        name: object.metadata.name,
        object,
        spec: mapOf(object.spec),
        locate: at,
      });
  }
  if (applications.size === 0 && others.length === 0)
    problems.push(error(startOf(file), "the file holds no Application", remedy));

  const [secret, second] = objects.filter(
    (one) =>
      one.kind === "Secret" &&
      valueAt(one, ["metadata", "labels", "argocd.argoproj.io/secret-type"]) === "cluster",
  );
  if (second)
    problems.push(
      error(locate(second, []), "the file holds a second cluster Secret", "Keep only this cluster's own."),
    );
  const { name, namespace, labels, annotations } = mapOf(secret?.metadata);
  const homes = [...applications.values()].map(
    ({ object }) => textOf(valueAt(object, ["status", "controllerNamespace"])) ?? object.metadata.namespace,
  );
  return {
    argoCdNamespace: mostCommon(homes.filter(Boolean)) ?? textOf(namespace) ?? DEFAULT_ARGOCD_NAMESPACE,
    secret: textOf(name),
    serverVersion: reported?.version,
    applications: [...applications.values()],
    labels: secret && textsOf(labels),
    annotations: textsOf(annotations),
  };
}

/** The document that `kubectl version -o yaml` prints. */
function versionReportIn(text: string, file: string) {
  for (const document of readableDocuments(text, file, [])) {
    const node = nodeAt(document, ["serverVersion", "gitVersion"]);
    const [, version] = /^v?(1\.\d+\.\d+)/.exec(node?.kind === "scalar" ? node.text : "") ?? [];
    if (version !== undefined) return { version, at: document.at };
  }
  return undefined;
}

function textsOf(map: Json | undefined): Record<string, string> {
  // What `kubectl apply` leaves in an annotation holds the Secret's data too.
  const entries = Object.entries(mapOf(map)).filter(([key]) => !key.startsWith("kubectl.kubernetes.io/"));
  return Object.fromEntries(entries.map(([key, value]) => [key, textOf(value) ?? JSON.stringify(value)]));
}
