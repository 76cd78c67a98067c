// Turns each exported Application into its sources, and finds the objects that it deploys.
import { problemsIn } from "../base/errors.js";
import { stringsIn, valueAt, type Json } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { mostCommon } from "../base/votes.js";
import type { ChartFiles } from "../helm/archive.js";
import { builtInKind } from "../kubernetes/catalog.js";
import { apisDefinedBy } from "../kubernetes/custom-apis.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import { groupOf, identityOf, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified, normalizeObjects } from "../kubernetes/normalize.js";
import type { ExportedApplication, ExportedCluster } from "./export.js";
import { inexpressible, type Capabilities, type ImportedSource } from "./source.js";
import { destinationNamespace, importSources, type Tools } from "./sources.js";
import { hasNeverSynced, listedResources } from "./status.js";

export interface ImportedApplication extends ExportedApplication {
  readonly namespace: string;
  readonly sources: readonly ImportedSource[];
  /** Argo CD's manifests or, without those, fleetc's own render. */
  readonly objects: readonly Manifest[];
  /** fleetc's own render of the sources, made as Argo CD would. */
  readonly render: () => Promise<Manifest[]>;
  /** Two more, which show what a chart leaves to chance. */
  readonly repeats: () => Promise<Manifest[][]>;
  /** The name of the Application that takes over its objects. */
  readonly successor: string;
}

export interface ImportedCluster extends ExportedCluster {
  readonly applications: readonly ImportedApplication[];
  readonly capabilities: Capabilities;
  /** Whether its Argo CD runs elsewhere. */
  readonly isSpoke: boolean;
}

/** Imports the `wanted` Applications. One that cannot be is left out, and `refuse` hears why. */
export async function importCluster(
  cluster: ExportedCluster,
  wanted: readonly ExportedApplication[],
  tools: Tools,
  problems: Problem[],
  refuse: (application: ExportedApplication, problem: Problem) => void,
): Promise<ImportedCluster> {
  async function importEach<Item extends ExportedApplication>(
    items: readonly Item[],
    step: (item: Item) => Promise<ImportedApplication>,
  ): Promise<ImportedApplication[]> {
    const attempts = items.map((item) =>
      step(item).catch((thrown: unknown) => {
        for (const problem of problemsIn(thrown, item.locate(["spec"])))
          refuse(item, { ...problem, clusters: [cluster.id] });
        return [];
      }),
    );
    return (await Promise.all(attempts)).flat();
  }

  const kubeVersion = cluster.serverVersion ?? cluster.labels?.["argocd.argoproj.io/kubernetes-version"];
  const first = await importEach(wanted, async (application) => {
    refuseStrays(application, cluster);
    const warn = (fact: string, remedy: string) => {
      const message = `the Application ${application.name} ${fact}`;
      problems.push({ severity: "warning", message, remedy, clusters: [cluster.id] });
    };
    return rendered(application, await importSources(application, tools, warn), { kubeVersion });
  });

  // Argo CD tells Helm of every API on the cluster. Those that the apps define or use are the ones that we can know.
  const objectsOf = (one: ExportedApplication) =>
    first.find(({ name }) => name === one.name)?.objects ?? one.manifests;
  const running = cluster.applications.filter((one) => !hasNeverSynced(one));
  const served = [...new Set(running.flatMap((one) => customApis(one, objectsOf(one) ?? [])))];
  const asked = ({ sources }: ImportedApplication) =>
    served.filter((api) => sources.some((one) => asksFor(one, api)));
  const apiVersions = [...new Set(first.flatMap(asked))].sort();
  const capabilities = { kubeVersion, apiVersions };
  const applications = await importEach(first, async (one) => {
    // A compile tells a chart of the other apps' CRDs by itself, whatever the config lists.
    const shipped = first.flatMap((other) => (other === one ? [] : apisDefinedBy(other.objects)));
    const told = { kubeVersion, apiVersions: [...new Set([...apiVersions, ...shipped])] };
    const mayAsk =
      told.apiVersions.length > 0 && one.sources.some(({ helm }) => helm && askingText(helm.files));
    return withoutOverridden(mayAsk ? await rendered(one, one.sources, told) : one, told);
  });
  return { ...cluster, applications, capabilities, isSpoke: isSpoke(cluster) };
}

/** Empty for the cluster that Argo CD runs on. */
function destinationOf({ spec }: ExportedApplication): string {
  const { server, name } = mapOf(spec.destination);
  const target = textOf(server) || textOf(name) || "";
  return /^(?:in-cluster|https:\/\/kubernetes\.default\.svc\/?)$/.test(target) ? "" : target;
}

export function isSpoke({ applications }: ExportedCluster): boolean {
  return mostCommon(applications.map(destinationOf)) !== "";
}

function refuseStrays(
  application: ExportedApplication,
  { applications, argoCdNamespace }: ExportedCluster,
): void {
  const { object, locate, spec } = application;
  // A Secret's name and its server are one cluster, and the export does not say which go together.
  const isByServer = (one: ExportedApplication) => Boolean(valueAt(one.spec, ["destination", "server"]));
  const peers = applications.filter(
    (one) => isByServer(one) === isByServer(application) || destinationOf(one) === "",
  );
  const isStray =
    destinationOf(application) === ""
      ? mostCommon(applications.map(destinationOf)) !== ""
      : mostCommon(peers.map(destinationOf)) !== destinationOf(application);
  if (isStray && spec.destination) {
    const fact = "it goes to another cluster than the rest of its file";
    throw inexpressible(locate(["spec", "destination"]), fact, "Move it to that cluster's file.");
  }
  if ((object.metadata.namespace ?? argoCdNamespace) !== argoCdNamespace) {
    const fact = `an ApplicationSet makes Applications only in Argo CD's own namespace, ${argoCdNamespace}`;
    throw inexpressible(locate(["metadata", "namespace"]), fact, "Move the Application there first.");
  }
}

async function rendered(
  application: ExportedApplication,
  sources: readonly ImportedSource[],
  capabilities: Capabilities,
): Promise<ImportedApplication> {
  const renderAll = async () =>
    (await Promise.all(sources.map((source) => source.render(capabilities)))).flat().filter(isIdentified);
  const render = once(renderAll);
  return {
    ...application,
    namespace: destinationNamespace(application),
    sources,
    objects: application.manifests ?? (await render()),
    render,
    repeats: once(() => Promise.all([renderAll(), renderAll()])),
    successor: application.name,
  };
}

/** Of an object that several sources give, Argo CD deploys the last. */
async function withoutOverridden(application: ImportedApplication, capabilities: Capabilities) {
  if (application.sources.length === 1) return application;
  const given = await Promise.all(
    application.sources.map(async (source) =>
      normalizeObjects((await source.render(capabilities)).filter(isIdentified), application.namespace),
    ),
  );
  const sources = application.sources.map((source, index) => {
    const later = new Set(
      given
        .slice(index + 1)
        .flat()
        .map(identityOf),
    );
    const targets = (given[index] ?? [])
      .filter((object) => later.has(identityOf(object)))
      .map(({ kind, metadata: { name, namespace } }) => ({ kind, name, ...(namespace && { namespace }) }));
    return { ...source, leftOut: [...(source.leftOut ?? []), ...targets] };
  });
  return { ...application, sources };
}

/** The APIs that an Application's CRDs serve, and those of the custom resources that Argo CD has seen it deploy. */
function customApis(application: ExportedApplication, objects: readonly Json[]): string[] {
  const used = (listedResources(application) ?? []).flatMap(({ object: { apiVersion, kind } }) =>
    groupOf(apiVersion) && !builtInKind(apiVersion, kind) ? [apiVersion, `${apiVersion}/${kind}`] : [],
  );
  return [...apisDefinedBy(objects), ...used];
}

/** The text in which a chart could name an API that it asks for. Empty if it asks for none. */
const askingText = byIdentity((files: ChartFiles) => {
  const asking = [...files.values()].filter((bytes) => bytes.includes("APIVersions"));
  const defaults = [...files]
    .filter(([path]) => /(?:^|\/)values\.yaml$/.test(path))
    .map(([, bytes]) => bytes);
  return asking.length > 0 ? [...asking, ...defaults].join("\n") : "";
});

function asksFor({ helm }: ImportedSource, api: string): boolean {
  if (helm === undefined || helm.capabilities.apiVersions || askingText(helm.files) === "") return false;
  const { files, inline, parameters } = helm.input;
  const values = [
    ...files.map((file) => file.values),
    inline?.values ?? {},
    parameters.map(({ value }) => value),
  ];
  return askingText(helm.files).includes(api) || [...stringsIn(values)].some(({ text }) => text === api);
}
