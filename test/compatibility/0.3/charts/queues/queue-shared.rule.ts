import * as f from "fleetc";
import type { Values } from "./chart.js";

export default f.defineRule<Values>({
  description: "A fleet has its queues on one cluster.",
  severity: "warning",
  check({ apps, fleet, report }) {
    const count = fleet.apps.filter(({ chart }) => chart === "queues").length;
    for (const app of apps) if (count > 1) report(app, { path: "queues", message: `the queues are on ${count} clusters` });
  },
});
