import type { Files } from "../base/files.js";
import { valueAt } from "../base/json.js";
import { groupBy } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { writeYaml } from "../base/yaml/write.js";
import type { App } from "../model/app.js";
import { groupClusters, type Cluster, type NonEmpty } from "../model/cluster.js";
import type { Application, Delivery, DeliveryObject, RenderedFleet } from "../model/fleet.js";
import { paths } from "../model/layout.js";
import { applicationOf, emptiedApplicationOf } from "./app-file.js";
import { applicationSetOf } from "./application-set.js";
import { checkApp, checkRegion } from "./check.js";
import { scaledBy } from "./needed-settings.js";
import { checkOrder, declaredDependencies, orderApps } from "./order.js";
import { rootOf } from "./root.js";
import { describeSelector, overlappingSelectors } from "./selector.js";
import { isManual } from "./sync-policy.js";

export function planDelivery(fleet: RenderedFleet, problems: Problem[]): Delivery {
  // A region with no apps has its set too: the revision that it is pinned to may have some.
  const regions = groupClusters(fleet.clusters, ({ environment, region }) => [environment, region]);
  const applications = [
    ...[...groupBy(fleet.apps, (app) => app.cluster)].flatMap(([cluster, apps]) => {
      const [order, scaled] = [planOrder(cluster, apps, problems), scaledBy(apps)];
      return apps.map((app) => applicationOf(app, { step: order?.stepOf(app.name), scaled }));
    }),
    ...fleet.decommissioned.map(emptiedApplicationOf),
  ];
  for (const clusters of regions) problems.push(...checkRegion(clusters));
  problems.push(...overlappingSelectors(fleet.clusters.map(describeSelector)));
  for (const { app } of applications) problems.push(...checkApp(app));
  return { objects: regions.flatMap((clusters) => objectsOf(clusters, applications)), applications };
}

/** Undefined unless the cluster asks for an order. `dependsOn` is enough, so that a pin holds steps before they are enforced. */
function planOrder(cluster: Cluster, apps: readonly App[], problems: Problem[]) {
  const declared = declaredDependencies(cluster);
  const { ordered } = cluster.settings.argocd;
  problems.push(...declared.problems);
  if (!ordered && declared.dependencies.length === 0) return undefined;
  const order = orderApps(cluster, apps);
  if (ordered) problems.push(...checkOrder(cluster, apps, order));
  return order;
}

function objectsOf(clusters: NonEmpty<Cluster>, applications: readonly Application[]): DeliveryObject[] {
  const lastStep = applications
    .filter(
      ({ app }) => app.cluster.settings.argocd.ordered && clusters.includes(app.cluster) && !isManual(app),
    )
    .reduce((last, { file }) => Math.max(last, Number(valueAt(file, ["app", "step"]) ?? 1)), 1);
  const [region] = clusters;
  const root = rootOf(clusters);
  return [
    { path: paths.applicationSet(region), object: applicationSetOf(clusters, lastStep), clusters },
    ...(root ? [{ path: paths.rootApplication(region), object: root, clusters }] : []),
  ];
}

export function printDelivery({ objects, applications }: Delivery): Files {
  const files = new Map(objects.map(({ path, object }) => [path, writeYaml(object)]));
  for (const { app, file, aids } of applications) {
    files.set(paths.appFile(app), writeYaml(file));
    for (const [path, content] of aids) files.set(path, content);
  }
  return files;
}
