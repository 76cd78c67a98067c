// The report that this page holds, and ways to look things up in it.
import { groupBy } from "../base/memo.js";
import { unpack, type PackedData } from "../inventory/pack.js";
import type { FleetReport } from "../inventory/report.js";

export const report = unpack(
  JSON.parse(document.getElementById("data")?.textContent ?? "") as PackedData,
) as FleetReport;

export const clustersById = new Map(report.clusters.map((cluster) => [cluster.id, cluster]));
export const cellsByApp = groupBy(report.cells, ({ app }) => app);

export function findApp(cluster: string, app: string) {
  return clustersById.get(cluster)?.apps.find(({ name }) => name === app);
}

export function findCell(cluster: string, app: string) {
  return cellsByApp.get(app)?.find((one) => one.cluster === cluster);
}

/** Whether a cluster is, or lies in, a part of the fleet. "" is all of it. */
export function liesIn(cluster: string, part: string): boolean {
  return part === "" || `${cluster}/`.startsWith(`${part}/`);
}
