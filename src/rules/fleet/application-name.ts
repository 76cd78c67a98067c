import { argoCdNamespace, hubOf, LONGEST_NAME } from "../../argocd/names.js";
import { groupOf, type Manifest } from "../../kubernetes/manifest.js";
import type { Cluster } from "../../model/cluster.js";
import type { Finding } from "../../model/finding.js";
import type { Fleet } from "../../model/fleet.js";
import type { FleetRule, OnCluster } from "../rule.js";

/** An Application, and where to report it. */
interface Claim {
  readonly name: string;
  /** The Argo CD and the namespace that hold it. */
  readonly home: string;
  readonly description: string;
  readonly blame: Pick<Finding<OnCluster>, "at" | "cluster" | "app">;
}

export const applicationName: FleetRule = {
  id: "application-name",
  severity: "error",
  summary: `Two Applications in one Argo CD share a name, or a name has more than ${LONGEST_NAME} characters. This covers the Applications that charts contain.`,
  reason:
    "Two owners then overwrite one Application in turn, and each prunes what the other deployed. A longer name does not fit the label that Argo CD can track objects by.",
  remedy: "Rename the app, or the Application in the chart. If there are two hubs, name each in argocd.hub.",

  links: (region) => ({
    claims: [...claimsIn(region)].flatMap(({ home, name }) =>
      home.startsWith("hub/") ? `${home}/${name}` : [],
    ),
  }),

  *checkFleet(fleet) {
    const taken = new Map<string, Claim>();
    for (const claim of claimsIn(fleet)) {
      const { name, home, description, blame } = claim;
      const rival = taken.get(`${home}/${name}`);
      if (rival)
        yield { ...blame, message: `${rival.description} and ${description} are both named ${name}` };
      else taken.set(`${home}/${name}`, claim);

      if (name.length > LONGEST_NAME) {
        const message = `the name of ${description} has ${name.length} characters: ${name}`;
        yield { ...blame, message, remedy: `Shorten it to ${LONGEST_NAME}.` };
      }
    }
  },
};

function* claimsIn({ delivery, apps }: Fleet): Generator<Claim> {
  for (const { object, clusters } of delivery.objects.filter(({ object }) => isApplication(object))) {
    const homes = new Map(clusters.map((cluster) => [homeOf(cluster), cluster]));
    for (const [home, { id, at, environment, region }] of homes) {
      const description = `the root Application of ${environment}/${region}`;
      yield { name: object.metadata.name, home, description, blame: { at, cluster: id } };
    }
  }
  for (const { name, app } of delivery.applications) {
    const { cluster, at } = app;
    const where = cluster.settings.argocd.topology === "hub" ? ` on ${cluster.id}` : "";
    const description = `the Application for ${app.name}${where}`;
    yield { name, home: homeOf(cluster), description, blame: { at, cluster: cluster.id, app: app.name } };
  }
  for (const app of apps) {
    for (const object of app.objects.filter(isApplication)) {
      yield {
        name: object.metadata.name,
        home: `${app.cluster.id}/${object.metadata.namespace ?? app.namespace}`,
        description: `an Application in the chart of ${app.name}`,
        blame: {
          at: app.blame(object, ["metadata", "name"]) ?? app.at,
          cluster: app.cluster.id,
          app: app.name,
        },
      };
    }
  }
}

function homeOf({ id, settings }: Cluster): string {
  const hub = hubOf({ settings });
  return `${hub === undefined ? id : `hub/${hub}`}/${argoCdNamespace({ settings })}`;
}

function isApplication({ apiVersion, kind }: Manifest): boolean {
  return kind === "Application" && groupOf(apiVersion) === "argoproj.io";
}
