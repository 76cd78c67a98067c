import { suggest } from "../../base/text.js";
import { argoCdSettingsOf, type Placement } from "../../model/app.js";
import type { Cluster } from "../../model/cluster.js";
import type { Finding } from "../../model/finding.js";
import type { FleetRule, OnCluster } from "../rule.js";
import { knownProjects, projectLine, rootApplications } from "../shared/app-projects.js";

export const projectUnknown: FleetRule = {
  id: "project-unknown",
  severity: "warning",
  summary:
    "`argocd.project` names none of the AppProjects in `argocd.projects` or among the cluster's objects, though there are some.",
  reason: "Argo CD syncs nothing for an Application whose project does not exist.",
  remedy: "Correct the name, or add the project's file to argocd.projects.",

  *checkFleet(fleet) {
    function* check(cluster: Cluster, name: string, app?: Placement): Generator<Finding<OnCluster>> {
      const known = knownProjects(fleet)(cluster);
      if (known.size === 0 || known.has(name)) return;
      const choices = [...new Set([...known.keys(), "default"])];
      yield {
        message: `the AppProject "${name}" is not among the known projects`,
        remedy: `${suggest(name, choices)} If it exists, add its file to argocd.projects.`,
        at: projectLine(cluster, app),
        cluster: cluster.id,
        app: app?.name,
      };
    }

    // Argo CD creates the project `default` itself.
    for (const { app } of fleet.delivery.applications) {
      const { project = "default" } = argoCdSettingsOf(app);
      if (project !== "default") yield* check(app.cluster, project, app);
    }
    for (const { cluster, project } of rootApplications(fleet))
      if (project !== "default") yield* check(cluster, project);
  },
};
