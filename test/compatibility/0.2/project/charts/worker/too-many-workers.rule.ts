import * as f from "fleetc";
import type { Values } from "./values.gen.js";

export default f.defineRule<Values>({
  description: "The cluster has room for every worker.",
  severity: "error",
  check({ apps, cluster, report }) {
    for (const app of apps) {
      if (app.values.replicas > (cluster.jobs?.mostWorkers ?? 0)) report(app, { path: "replicas", message: "there is no room" });
    }
  },
});
