// What config must come to on each cluster, before it is spread over layers.
import { applicationNameOn, DEFAULT_ARGOCD_NAMESPACE } from "../argocd/names.js";
import { valueAt, type JsonMap } from "../base/json.js";
import { catalog } from "../kubernetes/catalog.js";
import type { Cluster } from "../model/cluster.js";
import { decides } from "../model/layer.js";
import type { ImportedApplication, ImportedCluster } from "./applications.js";
import { leavesIn, type Leaf } from "./leaves.js";
import { configuredPolicy, ownPolicy, usualPolicy } from "./policy.js";
import { hubsOf, selectorsOf } from "./selectors.js";
import type { ImportedSource } from "./source.js";
import { sharedGlobals, sourceValues, withoutGlobal, type SourceValues, type ValuesForm } from "./values.js";

export type ClusterIdentity = Pick<ImportedCluster, "id" | "environment" | "region" | "name"> &
  Partial<Pick<ImportedCluster, "labels" | "annotations">>;

export interface ClusterSettings {
  readonly cluster: ClusterIdentity;
  /** The entries of `apps` that it gets. */
  readonly apps: ReadonlySet<string>;
  readonly leaves: readonly Leaf[];
}

/** One source of an Application, under its name in `apps`. */
export interface AppEntry {
  readonly name: string;
  /** The entry of the Application's first source. */
  readonly whole: string;
  readonly cluster: ImportedCluster;
  readonly application: ImportedApplication;
  readonly source: ImportedSource;
}

/** What only a trial compile can tell about an entry. */
export interface Choices {
  formOf(entry: AppEntry): ValuesForm;
  needsHelm(entry: AppEntry): boolean;
  /** Unset where only some apps are imported, since a `global` would reach the others too. */
  readonly mayShareGlobal: boolean;
}

/** The clusters that config/ has already, by id. Undefined when there is no config/ yet. */
export type Configured = ReadonlyMap<string, Cluster> | undefined;

export function entriesOf(
  cluster: ImportedCluster,
  all: readonly ImportedCluster[],
  configured: Configured,
): AppEntry[] {
  const layers = configured?.get(cluster.id)?.layers ?? [];
  const taken = new Set<string>();
  function claim(wanted: string, own: string): string {
    const isTaken = (key: string) =>
      taken.has(key) ||
      (key !== own && cluster.applications.some(({ successor }) => successor === key)) ||
      layers.some(({ data }) => valueAt(data, ["apps", key]) !== undefined);
    let key = wanted;
    for (let number = 2; isTaken(key); number++) key = `${wanted.slice(0, 50)}-${number}`;
    taken.add(key);
    return key;
  }
  return cluster.applications.flatMap((application) => {
    const whole = claim(sharedName(application.successor, cluster, all), application.successor);
    return application.sources.map((source, index) => {
      const name = index === 0 ? whole : claim(`${whole.slice(0, 50)}-${index + 1}`, "");
      return { name, whole, cluster, application, source };
    });
  });
}

/** `notes` for `notes-east` on `site-east`, if another cluster has `notes-west` or the like. */
function sharedName(name: string, cluster: ImportedCluster, all: readonly ImportedCluster[]): string {
  const stemOn = (full: string, { name: own }: ImportedCluster) => {
    const words = full.split(/[-.]/);
    const ends = [words[0], words.at(-1)].filter((word) => own.split("-").includes(word ?? ""));
    return words.filter((word) => !ends.includes(word)).join("-");
  };
  const [bare, stem] = [bareName(name, cluster), stemOn(name, cluster)];
  const hasTwin = (other: ImportedCluster) =>
    other !== cluster &&
    other.applications.some(
      ({ successor }) => successor !== name && successor !== stem && stemOn(successor, other) === stem,
    );
  return bare === name && stem !== name && stem !== "" && cluster.isSpoke && all.some(hasTwin) ? stem : bare;
}

/** An Application's name without its cluster's, so that one entry serves many clusters. */
function bareName(name: string, cluster: ImportedCluster): string {
  const own = cluster.isSpoke ? [cluster.name, cluster.region, cluster.environment] : [cluster.name];
  const bare = own.reduce(
    (rest, part) => rest.replace(new RegExp(`^${part}[-.]|[-.]${part}(?=$|[-.])`), ""),
    name,
  );
  // On a cluster's own Argo CD, a word such as "regional" is more likely the app's.
  const wanted = cluster.isSpoke || /\d/.test(cluster.name) ? bare : name;
  return wanted.replaceAll(".", "-").slice(0, 53).replace(/-+$/, "");
}

/** Each cluster's settings, the files that they need by path, and how many values were left out as `unread`. */
export function settingsOf(
  entries: ReadonlyMap<ImportedCluster, readonly AppEntry[]>,
  choices: Choices,
  configured: Configured,
) {
  const all = [...entries.values()].flat();
  const valuesOf = new Map(
    all.flatMap((entry) => {
      const { helm } = entry.source;
      return helm ? [[entry, sourceValues(helm, entry.name, choices.formOf(entry))] as const] : [];
    }),
  );
  const globals = !choices.mayShareGlobal
    ? []
    : sharedGlobals([...entries.values()].map((some) => some.flatMap((one) => valuesOf.get(one) ?? [])));
  const hubs = hubsOf([...entries.keys()]);
  const selectors = selectorsOf([...entries.keys()], hubs);

  const members = [...entries].map(([cluster, own], index): ClusterSettings => {
    const existing = configured?.get(cluster.id);
    const global = globals[index] ?? [];
    const [sample] = cluster.applications;
    const usual = existing
      ? sample
        ? configuredPolicy(existing, sample)
        : []
      : usualPolicy(cluster.applications);
    const hub = hubs.get(cluster);
    const ofCluster = [
      ...clusterLeaves(cluster, selectors.get(cluster) ?? {}),
      ...(hub ? [{ path: ["argocd", "hub"], value: hub }] : []),
      ...global,
      ...usual,
    ];
    const ofApps = own.flatMap((entry) => {
      const values = valuesOf.get(entry);
      const leaves: Leaf[] = [
        ...entryLeaves(entry, existing),
        ...(entry.name === entry.whole ? ownPolicy(entry.application, usual) : []),
        {
          path: ["argocd", "delivery"],
          value: choices.needsHelm(entry) ? "helm" : "rendered",
          fallback: existing?.settings.argocd.delivery ?? "rendered",
        },
        ...(values?.valuesFiles.length ? [{ path: ["valuesFiles"], value: values.valuesFiles }] : []),
        ...(values ? valueLeaves(values, global) : []),
      ];
      return leaves.map((leaf) => ({ ...leaf, path: ["apps", entry.name, ...leaf.path] }));
    });
    // What a new cluster inherits from config/ is not known here, so it states all.
    const stated = configured ? ofCluster.map(({ path, value }) => ({ path, value })) : ofCluster;
    return {
      cluster,
      apps: new Set(own.map(({ name }) => name)),
      leaves: [...(existing ? [] : stated), ...ofApps],
    };
  });

  const copies = [...valuesOf.values()].flatMap((values) => [...values.copies]);
  return {
    members,
    files: new Map([...all.flatMap(({ source }) => [...(source.files ?? [])]), ...copies]),
    unread: [...valuesOf.values()].reduce((sum, { unread }) => sum + unread, 0),
  };
}

function valueLeaves(values: SourceValues, global: readonly Leaf[]): Leaf[] {
  return leavesIn(withoutGlobal(values, global), ["values"]).map((leaf) => ({
    ...leaf,
    isOverFile: decides(values.beneath, leaf.path.slice(1)),
  }));
}

const topologyOf = ({ isSpoke }: ImportedCluster) => (isSpoke ? "hub" : "per-cluster");

/** The version that the Secret names, or that all of a cluster's Helm sources do. */
export function kubeVersionOf({ capabilities, applications }: ImportedCluster): string | undefined {
  const stated = applications.flatMap(({ sources }) =>
    sources.flatMap(({ helm }) => (helm ? [helm.capabilities.kubeVersion] : [])),
  );
  return capabilities.kubeVersion ?? (new Set(stated).size === 1 ? stated[0] : undefined);
}

function clusterLeaves(cluster: ImportedCluster, selector: JsonMap): Leaf[] {
  const version = kubeVersionOf(cluster) ?? catalog().version;
  const { apiVersions = [] } = cluster.capabilities;
  return [
    ...leavesIn({ version, ...(apiVersions.length > 0 && { apiVersions }) }, ["kubernetes"]),
    { path: ["argocd", "namespace"], value: cluster.argoCdNamespace, fallback: DEFAULT_ARGOCD_NAMESPACE },
    { path: ["argocd", "topology"], value: topologyOf(cluster), fallback: "per-cluster" },
    ...leavesIn(selector, ["argocd", "clusterSelector"]),
  ];
}

/** An entry, but for its values and its sync policy. */
function entryLeaves(
  { name, whole, cluster, application, source }: AppEntry,
  existing: Cluster | undefined,
): Leaf[] {
  const { chart, helm, leftOut = [] } = source;
  const topology = existing?.settings.argocd.topology ?? topologyOf(cluster);
  const isRenamed = name === whole && applicationNameOn(name, cluster, topology) !== application.successor;
  const entry = {
    chart,
    ...(application.namespace !== name && { namespace: application.namespace }),
    ...(helm && helm.releaseName !== name && { releaseName: helm.releaseName }),
    ...(name !== whole && { partOf: whole }),
    ...(helm && { kubernetes: ownCapabilities(helm.capabilities, cluster, existing) }),
    ...(isRenamed && { argocd: { name: application.successor } }),
    ...(leftOut.length > 0 && { patches: leftOut.map((target) => ({ target, delete: true })) }),
  };
  return leavesIn(entry, []).filter(({ path }) => path.join() !== "kubernetes");
}

/** What a Helm source must be told beside its cluster's `kubernetes`. */
function ownCapabilities(
  stated: NonNullable<ImportedSource["helm"]>["capabilities"],
  cluster: ImportedCluster,
  existing: Cluster | undefined,
): JsonMap {
  const inherited = existing?.settings.kubernetes ?? {};
  const version =
    stated.kubeVersion === (existing ? inherited.version : kubeVersionOf(cluster))
      ? undefined
      : stated.kubeVersion;
  const lacking = existing
    ? (cluster.capabilities.apiVersions ?? []).filter((api) => !inherited.apiVersions?.includes(api))
    : [];
  const apiVersions =
    stated.apiVersions ?? (lacking.length > 0 ? [...(inherited.apiVersions ?? []), ...lacking] : undefined);
  return { ...(version && { version }), ...(apiVersions && { apiVersions }) };
}
