import * as f from "fleetc";
import type { Values } from "./values.gen.js";

export default f.chart<Values>({
  description: "A worker that reads some queues.",
  version: "1.1.0",

  build(chart, { image, replicas, queues, resources }) {
    const { name } = f.release;
    const selector = f.standardLabels(chart, "worker");
    const args = queues.map((queue) => `--queue=${queue.toUpperCase()}`);
    f.deployment(chart, {
      name,
      selector,
      replicas,
      pod: {
        serviceAccount: f.serviceAccount(chart, { name }),
        containers: [{ name: "worker", image, args, resources }],
      },
    });
    for (const queue of queues) {
      f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata: { name: `${name}-${queue}` }, data: { queue } });
    }
    if (replicas > 1) f.disruptionBudget(chart, { name, selector, maxUnavailable: 1 });
  },
});
