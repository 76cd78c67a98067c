import type { Template } from "../chart/build.js";
import type { ChartDefinition } from "../chart/definition.js";
import type { App } from "../config/app.js";
import type { FleetFacts } from "../config/facts.js";
import type { JsonMap, Path } from "../data/json.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { Files } from "../output/files.js";
import type { Position } from "../problems/problem.js";
import type { Schema } from "../schema/schema.js";
import type { Complaint } from "../schema/validate.js";

/** What an app's `chart` names: something that turns values into objects. Its methods throw a Refusal for bad input. */
export interface Source {
  /** `symbolic` and `concrete` are TypeScript charts. The other two are third-party. */
  readonly kind: "symbolic" | "concrete" | "helm" | "manifests";
  readonly name: string;
  /** Without one, values are free, and are read as Helm reads them. */
  readonly schema?: Schema;
  readonly defaults: JsonMap;
  readonly definition?: ChartDefinition;
  /** A symbolic chart, built once. */
  readonly template?: Template;
  /** Where Argo CD finds a third-party Helm chart. A symbolic chart is in its own folder of dist/helm. */
  readonly helmLocation?: HelmLocation;
  /** What helm delivery needs at `helmLocation.path`, by path within dist/. */
  readonly helmFiles?: Files;
  derive(fleet: FleetFacts): JsonMap;
  check(values: JsonMap, fleet: FleetFacts): Complaint[];
  render(app: App): Rendering | Promise<Rendering>;
}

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
  /** The line behind a field of one of the objects, if a user wrote one. */
  blame(object: Manifest, path: Path): Position | undefined;
}

export interface CrdUse {
  readonly mode: "self-applied" | "external";
  readonly definition: Manifest;
  /** The ServiceAccount that applies it, in the app's namespace. */
  readonly appliedBy?: string;
}

export type RenderedApp = App & Rendering;
