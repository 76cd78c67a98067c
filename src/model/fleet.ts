import type { JsonMap } from "../base/json.js";
import { byIdentity, groupBy } from "../base/memo.js";
import { Project } from "../base/project.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { App, Placement } from "./app.js";
import type { Cluster, NonEmpty } from "./cluster.js";
import type { Stack } from "./stack.js";

/** Every cluster and what runs on it, in the order of the config. */
export interface RenderedFleet {
  readonly project: Project;
  readonly clusters: readonly Cluster[];
  readonly apps: readonly App[];
  /** Apps with `decommission: true`. They have no values and no objects. */
  readonly decommissioned: readonly Placement[];
}

export interface Fleet extends RenderedFleet {
  readonly stacks: readonly Stack[];
  readonly delivery: Delivery;
}

export interface Delivery {
  /** Each region's ApplicationSet and root Application. */
  readonly objects: readonly DeliveryObject[];
  /** What the ApplicationSets will generate. */
  readonly applications: readonly Application[];
}

export interface DeliveryObject {
  /** Within dist/. */
  readonly path: string;
  readonly object: Manifest;
  /** The clusters of the region that it serves. */
  readonly clusters: NonEmpty<Cluster>;
}

/** One app on one cluster, as Argo CD will know it. */
export interface Application {
  readonly name: string;
  readonly app: Placement;
  /** The content of its file in dist/apps. */
  readonly file: JsonMap;
  /** The other files that it needs, beside the app's objects, chart and values, by their paths within dist/. */
  readonly aids: readonly (readonly [path: string, content: string])[];
}

export const appsByCluster = byIdentity(({ apps }: Fleet) => groupBy(apps, ({ cluster }) => cluster));
