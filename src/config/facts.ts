import type { Settings } from "./settings.js";

/**
 * What a chart may know of the fleet. A `fromCluster` id is placeholder text: build it into other strings
 * freely, but do not take it apart.
 */
export interface FleetFacts {
  readonly environment: string;
  readonly region: string;
  readonly cluster: string;
  readonly role: Settings["role"];
  readonly labels: Readonly<Record<string, string>>;
  readonly cloud: Settings["cloud"];
  readonly aws: Settings["aws"];
  readonly azure: Settings["azure"];
  /** The name of the region's regional cluster, if it has one. */
  readonly regionalCluster: string | undefined;
  /** The app's name, which is the release's. */
  readonly app: string;
  readonly namespace: string;
}
