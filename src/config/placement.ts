import { own, valueAt } from "../data/json.js";
import { compareText } from "../data/text.js";
import type { Position } from "../problems/problem.js";
import { locate } from "../yaml/node.js";
import type { Cluster } from "./cluster.js";
import type { FleetFacts } from "./facts.js";
import type { AppSettings, Settings } from "./settings.js";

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

export function placementsOf(cluster: Cluster): Placement[] {
  const apps = Object.entries(cluster.settings.apps ?? {}).sort(([a], [b]) => compareText(a, b));
  return apps.map(([name, settings]) => {
    const listing = cluster.layers.find(({ data }) => valueAt(data, ["apps", name]))?.node;
    return {
      cluster,
      name,
      namespace: settings.namespace ?? name,
      settings,
      delivery: settings.argocd?.delivery ?? cluster.settings.argocd.delivery,
      at: listing ? locate(listing, ["apps", name]).at : cluster.at,
      selected: settings.enabled !== false && matches(settings.where ?? {}, cluster.settings),
    };
  });
}

function matches(
  { role, cloud, labels = {} }: NonNullable<AppSettings["where"]>,
  cluster: Settings,
): boolean {
  return (
    (role === undefined || role === cluster.role) &&
    (cloud === undefined || cloud === cluster.cloud) &&
    Object.entries(labels).every(([key, value]) => own(cluster.labels, key) === value)
  );
}

export function factsOf({ cluster, name, namespace }: Placement): FleetFacts {
  const { environment, region, regionalCluster } = cluster;
  const { role, labels = {}, cloud, aws, azure } = cluster.settings;
  return {
    environment,
    region,
    cluster: cluster.name,
    role,
    labels,
    cloud,
    aws,
    azure,
    regionalCluster,
    app: name,
    namespace,
  };
}
