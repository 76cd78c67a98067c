import { own, valueAt } from "../base/json.js";
import { compareText } from "../base/text.js";
import { locate } from "../base/yaml/node.js";
import type { Placement } from "../model/app.js";
import type { AppSettings, Cluster } from "../model/cluster.js";
import type { Settings } from "../model/settings.gen.js";

export function placementsOf(cluster: Cluster): Placement[] {
  const apps = Object.entries(cluster.settings.apps ?? {}).sort(([a], [b]) => compareText(a, b));
  return apps.map(([name, settings]) => {
    const listing = cluster.layers.find(
      ({ data, isOfPresets }) => !isOfPresets && valueAt(data, ["apps", name]),
    )?.node;
    return {
      cluster,
      name,
      namespace: settings.namespace ?? name,
      settings,
      delivery: settings.argocd?.delivery ?? cluster.settings.argocd.delivery,
      at: listing ? locate(listing, ["apps", name]).at : cluster.at,
      selected: isSelected(settings, cluster.settings),
    };
  });
}

export type Where = NonNullable<AppSettings["where"]>;
export type Traits = Pick<Settings, "role" | "cloud" | "labels">;

export function isSelected({ enabled, where = {} }: AppSettings, cluster: Traits): boolean {
  return enabled !== false && matches(where, cluster);
}

export function matches({ role, cloud, labels = {} }: Where, cluster: Traits): boolean {
  return (
    (role === undefined || role === cluster.role) &&
    (cloud === undefined || cloud === cluster.cloud) &&
    Object.entries(labels).every(([key, value]) => own(cluster.labels, key) === value)
  );
}
