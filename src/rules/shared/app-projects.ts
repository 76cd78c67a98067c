// The AppProjects that a cluster is known to have, and the Applications that must keep to them.
import { regionName } from "../../argocd/names.js";
import { valueAt, type JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import type { Position } from "../../base/problem.js";
import { namesOf, textOf } from "../../kubernetes/fields.js";
import type { Placement } from "../../model/app.js";
import type { Cluster } from "../../model/cluster.js";
import { appsByCluster, type Fleet } from "../../model/fleet.js";
import { positionOf } from "../../model/layer.js";
import { APP_PROJECT, namedProjects } from "../fleet-policy.js";

/** Finds a cluster's projects by name. One that the cluster deploys wins over a file of `argocd.projects`. */
export const knownProjects = byIdentity((fleet: Fleet) => {
  // checkFleet reports the files that cannot be read.
  const listedFor = namedProjects(fleet.project, []);
  return byIdentity((cluster: Cluster): ReadonlyMap<string, JsonMap> => {
    const deployed = (appsByCluster(fleet).get(cluster) ?? []).flatMap(({ objects }) =>
      objects.filter((object) => namesOf(object).type === APP_PROJECT),
    );
    return new Map([...listedFor(cluster), ...deployed].map((project) => [namesOf(project).name, project]));
  });
});

/** The line that chose an app's project, or with no app the cluster's. */
export function projectLine({ layers, at }: Cluster, app?: Placement): Position {
  const ofApp = app?.settings.argocd?.project && positionOf(layers, ["apps", app.name, "argocd", "project"]);
  return ofApp || (positionOf(layers, ["argocd", "project"]) ?? app?.at ?? at);
}

/** Each region's root Application, with a cluster whose project it is in. */
export function rootApplications({ delivery }: Fleet) {
  return delivery.objects.flatMap(({ object, clusters }) => {
    const project = textOf(valueAt(object, ["spec", "project"]));
    const cluster = clusters.find(({ settings }) => (settings.argocd.project ?? "default") === project);
    if (project === undefined || cluster === undefined) return [];
    return [{ title: `the root Application ${regionName(cluster)}`, object, project, cluster }];
  });
}
