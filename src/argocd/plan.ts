import type { Files } from "../base/files.js";
import { valueAt } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { writeYaml } from "../base/yaml/write.js";
import type { App } from "../model/app.js";
import { groupClusters, type Cluster, type NonEmpty } from "../model/cluster.js";
import type { Delivery, DeliveryObject, RenderedFleet } from "../model/fleet.js";
import { paths } from "../model/layout.js";
import { applicationOf, emptiedApplicationOf } from "./app-file.js";
import { applicationSetOf } from "./application-set.js";
import { checkApp, checkRegion } from "./check.js";
import { checkOrder, declaredDependencies, orderApps } from "./order.js";
import { rootOf } from "./root.js";
import { overlappingSelectors } from "./selector.js";

export function planDelivery(fleet: RenderedFleet, problems: Problem[]): Delivery {
  // A region with no apps has its set too: the revision that it is pinned to may have some.
  const regions = groupClusters(fleet.clusters, ({ environment, region }) => [environment, region]);
  const steps = planSteps(fleet, problems);
  const applications = [
    ...fleet.apps.map((app) => applicationOf(app, steps.get(app))),
    ...fleet.decommissioned.map(emptiedApplicationOf),
  ];
  for (const clusters of regions) problems.push(...checkRegion(clusters));
  problems.push(...overlappingSelectors(fleet.clusters));
  for (const { app } of applications) problems.push(...checkApp(app));
  return { objects: regions.flatMap(objectsOf), applications };
}

/** Each app's step, on the clusters that ask for an order. `dependsOn` is enough, so that a pin holds steps before they are enforced. */
function planSteps(fleet: RenderedFleet, problems: Problem[]): Map<App, number> {
  const steps = new Map<App, number>();
  for (const [cluster, apps] of groupBy(fleet.apps, (app) => app.cluster)) {
    const declared = declaredDependencies(cluster);
    const { ordered } = cluster.settings.argocd;
    problems.push(...declared.problems);
    if (!ordered && declared.dependencies.length === 0) continue;
    const order = orderApps(cluster, apps);
    if (ordered) problems.push(...checkOrder(cluster, apps, order));
    for (const app of apps) steps.set(app, order.stepOf(app.name));
  }
  return steps;
}

function objectsOf(clusters: NonEmpty<Cluster>): DeliveryObject[] {
  const [region] = clusters;
  const root = rootOf(clusters);
  return [
    { path: paths.applicationSet(region), object: applicationSetOf(clusters), clusters },
    ...(root ? [{ path: paths.rootApplication(region), object: root, clusters }] : []),
  ];
}

/** Git keeps no empty folder, and Argo CD prunes nothing when a folder is missing. */
const NO_OBJECTS = `# This app has no objects, so Argo CD deletes any that it had.
${writeYaml({ apiVersion: "v1", kind: "List", items: [] })}`;

const ONLY_CRDS = NO_OBJECTS.replace(/.*/, "# This app has only CRDs, which are in dist/crds.");

export function printDelivery({ objects, applications }: Delivery): Files {
  const files = new Map(objects.map(({ path, object }) => [path, writeYaml(object)]));
  for (const { app, file, empty } of applications) {
    files.set(paths.appFile(app), writeYaml(file));
    if (empty) files.set(paths.noObjects(app), valueAt(file, ["app", "crds"]) ? ONLY_CRDS : NO_OBJECTS);
  }
  return files;
}
