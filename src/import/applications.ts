// Turns each exported Application into its sources, and renders them as Argo CD would.
import { DEFAULT_ARGOCD_NAMESPACE } from "../argocd/names.js";
import { InputError, problemsIn } from "../base/errors.js";
import { isMap, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import type { ChartFiles } from "../helm/archive.js";
import { builtInKind } from "../kubernetes/catalog.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { groupOf, isCrd, isManifest } from "../kubernetes/manifest.js";
import type { ExportedApplication, ExportedCluster } from "./export.js";
import { importChartFolder, importRemoteChart } from "./helm.js";
import { importKustomization } from "./kustomize.js";
import {
  importDirectory,
  inexpressible,
  inspect,
  type Capabilities,
  type ImportedSource,
  type SourceContext,
} from "./source.js";

export interface ImportedApplication extends ExportedApplication {
  readonly namespace: string;
  readonly sources: readonly ImportedSource[];
  /** As Argo CD renders them. */
  readonly objects: readonly Json[];
}

export interface ImportedCluster extends ExportedCluster {
  readonly applications: readonly ImportedApplication[];
  readonly capabilities: Capabilities;
  /** Whether its Argo CD runs elsewhere. */
  readonly isSpoke: boolean;
}

type Tools = Pick<SourceContext, "checkout" | "fetcher">;

/** An Application that cannot be imported is left out, and is among the problems by name. */
export async function importCluster(
  cluster: ExportedCluster,
  tools: Tools,
  problems: Problem[],
): Promise<ImportedCluster> {
  const stated = statedCapabilities(cluster);
  const home = mostCommon(cluster.applications.map(destinationOf));
  const first = await importEach(cluster, cluster.applications, problems, async (application) => {
    if (destinationOf(application) !== home) {
      const at = application.locate(["spec", "destination"]);
      throw inexpressible(
        at,
        "it goes to another cluster than the rest of its file",
        "Move it to that cluster's file.",
      );
    }
    return rendered(await sourcesFor(application, tools), stated);
  });

  // Argo CD tells Helm of every API on the cluster. The CRDs that the apps bring are the ones that we can know.
  const served = [...new Set(first.flatMap(customApisOf))];
  const asked = ({ sources }: ImportedApplication) =>
    served.filter((api) => sources.some(({ helm }) => helm && asksFor(helm.files, api)));
  const apiVersions = [...new Set([...stated.apiVersions, ...first.flatMap(asked)])].sort();
  const capabilities = { ...stated, apiVersions };
  const applications = await importEach(cluster, first, problems, async (one) =>
    asked(one).length > 0 ? rendered(one, capabilities) : one,
  );

  return {
    ...cluster,
    applications: withoutNested(cluster, applications, problems),
    capabilities,
    isSpoke: home !== "",
  };
}

/** The results of `step`. An Application for which it fails is among the problems instead. */
async function importEach<Item extends ExportedApplication>(
  { id }: ExportedCluster,
  items: readonly Item[],
  problems: Problem[],
  step: (item: Item) => Promise<ImportedApplication>,
): Promise<ImportedApplication[]> {
  const attempts = items.map(async (item) => {
    try {
      return [await step(item)];
    } catch (thrown) {
      for (const problem of problemsIn(thrown, item.locate(["spec"]))) {
        const message = `the Application ${item.name} is not imported: ${problem.message}`;
        problems.push({ ...problem, message, clusters: [id] });
      }
      return [];
    }
  });
  return (await Promise.all(attempts)).flat();
}

function statedCapabilities({ applications, labels }: ExportedCluster): Capabilities {
  const helmSettings = applications.flatMap(({ spec }) => sourcesOf(spec).map(({ helm }) => mapOf(helm)));
  const versions = helmSettings.map(({ kubeVersion }) => textOf(kubeVersion));
  return {
    kubeVersion: [...versions, labels?.["argocd.argoproj.io/kubernetes-version"]].find(Boolean),
    apiVersions: helmSettings
      .flatMap(({ apiVersions }) => listOf(apiVersions))
      .flatMap((api) => textOf(api) ?? []),
  };
}

async function rendered(
  application: Omit<ImportedApplication, "objects">,
  capabilities: Capabilities,
): Promise<ImportedApplication> {
  const objects = await Promise.all(application.sources.map((source) => source.render(capabilities)));
  return { ...application, objects: objects.flat() };
}

export function mostCommon<Item>(items: readonly Item[]): Item | undefined {
  const counts = new Map<string, { item: Item; times: number }>();
  for (const item of items) {
    const key = JSON.stringify([item]);
    counts.set(key, { item, times: (counts.get(key)?.times ?? 0) + 1 });
  }
  return [...counts.values()].sort((a, b) => b.times - a.times)[0]?.item;
}

/** Empty for the cluster that Argo CD runs on. */
function destinationOf({ spec }: ExportedApplication): string {
  const { server, name } = mapOf(spec.destination);
  const target = textOf(server) || textOf(name) || "";
  return /^(?:in-cluster|https:\/\/kubernetes\.default\.svc\/?)$/.test(target) ? "" : target;
}

export function sourcesOf({ source, sources }: JsonMap): JsonMap[] {
  return (listOf(sources).length > 0 ? listOf(sources) : [source]).filter(isMap);
}

async function sourcesFor(
  application: ExportedApplication,
  tools: Tools,
): Promise<Omit<ImportedApplication, "objects">> {
  const { name, spec, object, locate } = application;
  if ((object.metadata.namespace ?? DEFAULT_ARGOCD_NAMESPACE) !== DEFAULT_ARGOCD_NAMESPACE)
    throw inexpressible(
      locate(["metadata", "namespace"]),
      `fleetc's Applications are in the namespace ${DEFAULT_ARGOCD_NAMESPACE}`,
    );
  const namespace = textOf(valueAt(spec, ["destination", "namespace"])) || "default";
  const all = sourcesOf(spec);
  const several = listOf(spec.sources).length > 0;
  const found = await Promise.all(
    all.map(async (source, index) => {
      const at = locate(several ? ["spec", "sources", index] : ["spec", "source"]);
      const running = textOf(
        valueAt(object, ["status", "sync", ...(several ? ["revisions", index] : ["revision"])]),
      );
      return importSource(source, { ...tools, application: name, namespace, sources: all, running, at });
    }),
  );
  const sources = found.flatMap((source) => source ?? []);
  if (sources.length === 0)
    throw InputError.of(locate(["spec"]), "it has no source with a path or a chart", "Export it again.");
  return { ...application, namespace, sources };
}

/** Undefined for a source that only lends its files to others. */
async function importSource(written: JsonMap, context: SourceContext): Promise<ImportedSource | undefined> {
  const { checkout, running, at } = context;
  const [url = "", path, revision] = [written.repoURL, written.path, written.targetRevision].map(textOf);
  if (written.plugin) throw inexpressible(at, "fleetc does not run Argo CD's plugins");
  if (url === "") throw InputError.of(at, "its source has no repoURL", "Export it again.");
  if (/^https?:\/\/[^/]*@/.test(url))
    throw inexpressible(at, "its repoURL holds credentials", "Take them out of the URL.");
  if (written.chart || url.startsWith("oci://")) return importRemoteChart(written, context);
  if (!path && written.ref) return undefined;

  const place = await checkout.place(url, revision || "HEAD", path ?? ".", at, running);
  return checkout.open(place, at, (root) => {
    const { source, kind } = inspect(written, root, place, context);
    if (kind === "plugin") throw inexpressible(at, "fleetc does not run Argo CD's plugins");
    const importer =
      kind === "helm" ? importChartFolder : kind === "kustomize" ? importKustomization : importDirectory;
    return importer(source, root, place, context);
  });
}

/** The APIs that an Application's CRDs serve, and those of the custom resources that Argo CD has seen it deploy. */
function customApisOf({ objects, object }: ImportedApplication): string[] {
  const defined = objects.filter(isCrd).flatMap(({ spec }) =>
    listOf(valueAt(spec, ["versions"]))
      .map(mapOf)
      .filter(({ served }) => served)
      .map(({ name }) => ({
        group: valueAt(spec, ["group"]),
        version: name,
        kind: valueAt(spec, ["names", "kind"]),
      })),
  );
  return [...defined, ...listOf(valueAt(object, ["status", "resources"])).map(mapOf)].flatMap((one) => {
    const [group, version = "", kind = ""] = [one.group, one.version, one.kind].map(textOf);
    return group && !builtInKind(`${group}/${version}`, kind)
      ? [`${group}/${version}`, `${group}/${version}/${kind}`]
      : [];
  });
}

const askingTemplates = byIdentity((files: ChartFiles) =>
  [...files.values()].filter((bytes) => bytes.includes("APIVersions")).join("\n"),
);

function asksFor(files: ChartFiles, api: string): boolean {
  return askingTemplates(files).includes(`"${api}"`);
}

/** An Application that only makes others gives way to fleetc's root. One that a real app holds stays that app's. */
function withoutNested(
  { id }: ExportedCluster,
  applications: readonly ImportedApplication[],
  problems: Problem[],
) {
  const argoObjects = ({ objects }: ImportedApplication) =>
    objects
      .filter(isManifest)
      .filter(
        ({ apiVersion, kind }) =>
          groupOf(apiVersion) === "argoproj.io" && /^App(?:lication|licationSet|Project)$/.test(kind),
      );
  const makes = (parent: ImportedApplication, { name, object }: ImportedApplication) =>
    argoObjects(parent).some(({ kind, metadata }) =>
      kind === "Application"
        ? metadata.name === name
        : listOf(object.metadata.ownerReferences).some((owner) => valueAt(owner, ["name"]) === metadata.name),
    );
  const parents = applications.filter((one) => argoObjects(one).length > 0);
  const roots = parents.filter(
    (one) =>
      argoObjects(one).length === one.objects.length && applications.some((child) => makes(one, child)),
  );
  return applications.filter((one) => {
    const holder = parents.find((parent) => parent !== one && !roots.includes(parent) && makes(parent, one));
    if (!holder && !roots.includes(one)) return true;
    const [fact, remedy] = holder
      ? [
          `${holder.name} deploys it`,
          "fleetc does not see into it. To check its objects too, make it an app of its own.",
        ]
      : [
          "it only makes other Applications, as fleetc's root will",
          "Remove it when you switch over: see docs/migrating.md. Keep any AppProject that it holds.",
        ];
    problems.push({
      severity: "warning",
      message: `the Application ${one.name} gets no entry: ${fact}`,
      remedy,
      clusters: [id],
    });
    return false;
  });
}
