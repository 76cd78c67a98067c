import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../test/support/programs.js";

/** The config of one `sqs` environment in which each region has a regional cluster and some management clusters. */
export function largeFleet(regions, managementClusters) {
  const example = (path) => [`config/${path}`, readFileSync(join(ROOT, "config", path), "utf8")];
  const account = (region, cluster) => `${100_000 + region}${100_000 + cluster}`;
  const regionFile = (region) => {
    const lines = [
      "clusters:",
      "  regional:",
      "    role: regional",
      `    aws: {accountId: "${account(region, 0)}"}`,
    ];
    for (let cluster = 1; cluster <= managementClusters; cluster++) {
      lines.push(
        `  mc${String(cluster).padStart(2, "0")}:`,
        "    role: management",
        `    aws: {accountId: "${account(region, cluster)}"}`,
      );
    }
    return [`config/production/us-east-${region}.yaml`, `${lines.join("\n")}\n`];
  };
  const regionFiles = Array.from({ length: regions }, (_, index) => regionFile(index + 1));
  return Object.fromEntries([example("defaults.yaml"), example("production/defaults.yaml"), ...regionFiles]);
}
