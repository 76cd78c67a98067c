import type { Cluster } from "../config/cluster.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { Files } from "../output/files.js";
import { paths } from "../output/layout.js";
import type { Problem } from "../problems/problem.js";
import type { RenderedFleet } from "../render/fleet.js";
import { writeYaml } from "../yaml/write.js";
import { applicationOf, emptiedApplicationOf, type Application } from "./app-file.js";
import { applicationSetOf } from "./application-set.js";
import { checkApp, checkRegion } from "./check.js";
import { groupClusters, type NonEmpty } from "./groups.js";
import { deliveryPaths } from "./names.js";
import { rootOf } from "./root.js";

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

export function planDelivery(fleet: RenderedFleet, problems: Problem[]): Delivery {
  // A region with no apps has its set too: the revision that it is pinned to may have some.
  const regions = groupClusters(fleet.clusters, ({ environment, region }) => [environment, region]);
  const applications = [...fleet.apps.map(applicationOf), ...fleet.decommissioned.map(emptiedApplicationOf)];
  for (const clusters of regions) problems.push(...checkRegion(clusters));
  for (const { app } of applications) problems.push(...checkApp(app));
  return { objects: regions.flatMap(objectsOf), applications };
}

function objectsOf(clusters: NonEmpty<Cluster>): DeliveryObject[] {
  const [region] = clusters;
  const folder = deliveryPaths.applicationSets(region);
  return [
    { path: `${folder}/applicationset.yaml`, object: applicationSetOf(clusters), clusters },
    { path: deliveryPaths.root(region), object: rootOf(clusters), clusters },
  ];
}

/** Git keeps no empty folder, and Argo CD prunes nothing when a folder is missing. */
const NO_OBJECTS = `# This app has no objects, so Argo CD deletes any that it had.
${writeYaml({ apiVersion: "v1", kind: "List", items: [] })}`;

export function printDelivery({ objects, applications }: Delivery): Files {
  const files = new Map(objects.map(({ path, object }) => [path, writeYaml(object)]));
  for (const { app, file, empty } of applications) {
    files.set(deliveryPaths.appFile(app), writeYaml(file));
    if (empty) files.set(`${paths.manifests(app)}/empty.yaml`, NO_OBJECTS);
  }
  return files;
}
