import type { Files } from "../base/files.js";
import type { Json, JsonMap, Path } from "../base/json.js";
import type { Position } from "../base/problem.js";
import type { Schema } from "../base/schema/schema.js";
import type { ValueProblem } from "../base/schema/validate.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { CloudDeclaration } from "./cloud.js";
import { sharedFactsOf, type AppSettings, type Cluster, type FleetFacts } from "./cluster.js";
import type { Finding, InRender } from "./finding.js";
import { positionOf, type Layer } from "./layer.js";
import { paths } from "./layout.js";
import type { RuleDefinition } from "./rule.js";
import type { Settings } from "./settings.gen.js";

/** What an app's `chart` names: something that turns values into objects. Its methods throw an InputError for bad input. */
export interface Source {
  /** `typed` and `concrete` are TypeScript charts. The other two are third-party. */
  readonly kind: "typed" | "concrete" | "helm" | "manifests";
  readonly name: string;
  /** One sentence on what a TypeScript chart runs. */
  readonly description?: string;
  /** Without one, values are free, and are read as Helm reads them. */
  readonly schema?: Schema;
  readonly defaults: JsonMap;
  /** Declares the cloud resources that an app of this chart depends on. */
  readonly cloud?: CloudDeclaration<JsonMap>;
  /** The rules that a TypeScript chart declares, by id. */
  readonly rules?: ReadonlyMap<string, RuleDefinition>;
  /** The Helm chart that a typed chart is printed as, by path within its folder. */
  readonly printHelmChart?: () => Files;
  /** Where Argo CD finds a third-party Helm chart. A typed chart is in its own folder of dist/helm. */
  readonly helmLocation?: HelmLocation;
  /** What helm delivery needs at `helmLocation.path`, by path within dist/. */
  readonly helmFiles?: () => Files;
  /** A Helm chart's values.yaml, which only Helm merges. It is `editable` when it is in the project. */
  readonly valuesFile?: { readonly editable: boolean; readonly read: () => Layer | undefined };
  /** Every file of a Helm chart and its dependencies, with archives unpacked. */
  readonly chartFiles?: () => ReadonlyMap<string, Buffer>;
  /** The keys of a typed chart's values that go to its dependencies. */
  readonly dependencyKeys?: readonly string[];
  /** Whether Helm has a default for a value of a Helm chart. */
  readonly hasDefault?: (path: readonly string[]) => boolean;
  /** The default that Helm has for a value, in the chart or in one of its dependencies. */
  readonly defaultAt?: (path: Path) => Json | undefined;
  /** The values that switch a Helm chart's dependencies on and off. */
  readonly switches?: readonly (readonly string[])[];
  readonly askedApis?: () => AskedApis;
  derive(fleet: FleetFacts): JsonMap;
  check(values: JsonMap, fleet: FleetFacts): ValueProblem[];
  render(app: ResolvedApp): Rendering | Promise<Rendering>;
  /** Throws unless the chart's own code, run on the app's values, gives what `render` does. */
  readonly compareWithPlainRun?: (app: ResolvedApp) => void;
}

/** The APIs that a chart may ask its cluster about. It is "any" where the chart works their names out. */
export type AskedApis = readonly string[] | "any";

export type HelmLocation =
  /** `repoURL` is as the user wrote it: `https://…`, `http://…` or `oci://…`, without the chart's name. */
  | { readonly repoURL: string; readonly chart: string; readonly version: string }
  /** A folder, relative to dist/. */
  | { readonly path: string };

export interface Rendering {
  /** What goes on the cluster. */
  readonly objects: readonly Manifest[];
  /** What goes on a hosted cluster, by path below the app's folder in dist/bootstrap. */
  readonly bootstrap: ReadonlyMap<string, Manifest>;
  /** CRDs that the chart needs and does not ship among its objects. */
  readonly crds: readonly CrdUse[];
  readonly notes?: readonly Finding<InRender>[];
  /** For each object that a Helm chart renders more than once, by `identityOf`, the template of each copy. */
  readonly repeated?: Readonly<Record<string, readonly string[]>>;
  /** Under helm delivery, the credentials that the chart makes up at each render, by `identityOf` their object. */
  readonly madeUp?: Readonly<Record<string, readonly Path[]>>;
  /** The line behind a field of one of the objects, if a user wrote one. */
  blame(object: Manifest, path: Path): Position | undefined;
}

export interface CrdUse {
  readonly mode: "self-applied" | "external";
  readonly definition: Manifest;
  /** The ServiceAccount that applies it, in the app's namespace. */
  readonly appliedBy?: string;
}

export type App = ResolvedApp &
  Rendering & {
    /** The apps that are `partOf` this one, and whose objects it has. */
    readonly parts?: readonly ResolvedApp[];
  };

/** One app on one cluster, with its values merged and found valid. */
export interface ResolvedApp extends Placement {
  readonly source: Source;
  /** What to render with: no nulls, and stand-ins for what is late-bound. */
  readonly values: JsonMap;
  /** What Helm must be given to get the same: a null for each removed default, and late-bound placeholders. */
  readonly helmValues: JsonMap;
  readonly valueLayers: readonly Layer[];
  /** Of the APIs that its chart asks about, those from other apps' CRDs and from `kubernetes.crds`. */
  readonly servedApis?: readonly string[];
}

/** One app on one cluster, before its chart is known. */
export interface Placement {
  readonly cluster: Cluster;
  readonly name: string;
  readonly namespace: string;
  readonly settings: AppSettings;
  readonly delivery: Settings["argocd"]["delivery"];
  /** Where the app is first listed. */
  readonly at: Position;
  /** False when the app is listed but `where` or `enabled` keeps it off the cluster. Its keys are still checked. */
  readonly selected: boolean;
}

export function factsOf({ cluster, name, namespace }: Placement): FleetFacts {
  return { cluster: cluster.name, app: name, namespace, ...sharedFactsOf(cluster) };
}

/** The config line that names an app's chart, or that sets one of its keys. */
export function chartLine({ cluster, name, at }: Placement, ...key: string[]): Position {
  const path = ["apps", name, "chart"];
  return positionOf(cluster.layers, [...path, ...key]) ?? positionOf(cluster.layers, path) ?? at;
}

/** Where Argo CD finds a source's Helm chart. */
export function helmLocationOf({ helmLocation, name }: Source): HelmLocation {
  return helmLocation ?? { path: paths.helmChart(name) };
}

/** An app with some of its objects changed. A line that stood behind one stands behind its new form. */
export function withChangedObjects(app: App, change: (object: Manifest) => Manifest): App {
  const objects = app.objects.map(change);
  if (objects.every((object, index) => object === app.objects[index])) return app;
  const originals = new Map(objects.map((object, index) => [object, app.objects[index]]));
  return { ...app, objects, blame: (object, path) => app.blame(originals.get(object) ?? object, path) };
}

export function releaseNameOf({ name, settings }: Placement): string {
  return settings.releaseName ?? name;
}

export function isThirdParty({ kind }: Source): boolean {
  return kind === "helm" || kind === "manifests";
}

/** The cluster's `argocd` settings, with the app's own over them. */
export function argoCdSettingsOf({ cluster, settings }: Placement) {
  return { ...cluster.settings.argocd, ...settings.argocd };
}

/** What the config tells an app's chart of its cluster. */
export function kubernetesOf({ cluster, settings }: Placement) {
  return { ...cluster.settings.kubernetes, ...settings.kubernetes };
}

/** All that an app's chart is told of its cluster, beside the built-in APIs. */
export function capabilitiesFor(app: ResolvedApp): { version?: string; apiVersions: string[] } {
  const { version, apiVersions = [] } = kubernetesOf(app);
  return { version, apiVersions: [...apiVersions, ...(app.servedApis ?? [])] };
}
