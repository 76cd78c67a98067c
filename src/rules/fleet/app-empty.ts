import { chartLine } from "../../model/app.js";
import type { FleetRule } from "../rule.js";

export const appEmpty: FleetRule = {
  id: "app-empty",
  severity: "warning",
  summary: "An app renders no objects, and is not decommissioned.",
  reason: "It deploys nothing. If it had objects, Argo CD leaves them running and refuses to sync.",
  remedy: "Correct the value that turns everything off. If the app is to go, set decommission: true.",

  checkFleet: ({ apps }) =>
    apps
      .filter(({ objects, bootstrap }) => objects.length + bootstrap.size === 0)
      .map((app) => ({
        message: `${app.name} renders no objects`,
        at: chartLine(app),
        cluster: app.cluster.id,
        app: app.name,
      })),
};
