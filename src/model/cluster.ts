import type { BuiltInSettings } from "../../imports/chart-settings.js";
import type { JsonMap } from "../base/json.js";
import { byIdentity, groupBy } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import type { Layer } from "./layer.js";
import type { Settings } from "./settings.gen.js";

/** The types of the settings that charts declare. The `settings.gen.ts` of a project's chart adds its own. */
export interface ChartSettings {
  fleetc: BuiltInSettings;
}

type AllOf<Types> = { [Key in keyof Types]: (one: Types[Key]) => void }[keyof Types] extends (
  all: infer All,
) => void
  ? All
  : never;

type DeclaredSettings = AllOf<ChartSettings> & Pick<Settings, "aws" | "azure">;

/**
 * What a chart may know of the fleet: these facts, and every setting that a chart declares, under its own key.
 * A `fromCluster` id is placeholder text: build it into other strings freely, but do not take it apart.
 */
export interface FleetFacts extends Readonly<DeclaredSettings> {
  readonly environment: string;
  readonly region: string;
  readonly cluster: string;
  /** Any name. The built-in charts know `regional` and `management`. */
  readonly role: string | undefined;
  readonly labels: Readonly<Record<string, string>>;
  readonly cloud: Settings["cloud"];
  readonly aws: DeclaredSettings["aws"];
  readonly azure: DeclaredSettings["azure"];
  /** The name of the region's regional cluster, if it has one. */
  readonly regionalCluster: string | undefined;
  /** The app's name, which is the release's. */
  readonly app: string;
  readonly namespace: string;
}

/** The facts that are the same for every app of a cluster. */
export const sharedFactsOf = byIdentity(
  (cluster: Cluster): Omit<FleetFacts, "cluster" | "app" | "namespace"> => {
    const { environment, region, regionalCluster } = cluster;
    const { role, labels = {}, cloud } = cluster.settings;
    // The settings were validated with the schemas that their types come from.
    const declared = cluster.chartSettings as unknown as DeclaredSettings;
    return {
      environment,
      region,
      role,
      labels,
      cloud,
      regionalCluster,
      azure: undefined,
      ...declared,
    };
  },
);

export type Region = Pick<Cluster, "environment" | "region">;

export type NonEmpty<Item> = readonly [Item, ...Item[]];

/** The clusters in groups that have the same key. */
export function groupClusters(
  clusters: readonly Cluster[],
  keyOf: (cluster: Cluster) => readonly string[],
): NonEmpty<Cluster>[] {
  const groups = groupBy(clusters, (cluster) => keyOf(cluster).join(" "));
  return [...groups.values()].flatMap(([first, ...others]) => (first ? [[first, ...others] as const] : []));
}

/** A cluster with its layers merged. */
export interface Cluster {
  /** `<environment>/<region>/<name>` */
  readonly id: string;
  readonly environment: string;
  readonly region: string;
  readonly name: string;
  readonly at: Position;
  /** A `fromCluster` id is placeholder text here: see placeholders.ts. */
  readonly settings: Settings;
  /** The part of the settings that charts get: `aws`, `azure`, and the keys that charts declare. */
  readonly chartSettings: JsonMap;
  readonly layers: readonly Layer[];
  /** The name of the region's regional cluster. */
  readonly regionalCluster: string | undefined;
  /** Whether the region has a setting that was refused, and left out so that the rest could be checked. */
  readonly incomplete: boolean;
}

/** An entry of `apps`, without its `values`, which are read once its chart is known. */
export type AppSettings = Omit<NonNullable<Settings["apps"]>[string], "values">;

/** The data under `files`, by file name. */
export function dataFilesOf({ settings }: Cluster): JsonMap {
  return (settings.files ?? {}) as JsonMap;
}
