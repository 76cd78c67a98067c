// Whether some clusters run an app's values, and run well with them.
import type { ApplicationReader } from "../api-server/status/applications.js";
import { throwIfErrors } from "../base/errors.js";
import { isEqual, valueAt, type Path } from "../base/json.js";
import { error } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { readData } from "../base/yaml/read.js";
import { withoutLateBound } from "../config/placeholders.js";
import type { ResolvedApp } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { paths } from "../model/layout.js";
import { checkHealth } from "./health.js";
import { rolloutOf } from "./rollout.js";

interface Evidence {
  /** Within the app's entry. */
  readonly paths: readonly Path[];
  readonly read: ApplicationReader;
  readonly healthyFor?: number;
}

export async function refuseUnlessProven(
  project: Project,
  clusters: readonly Cluster[],
  installs: readonly ResolvedApp[],
  { paths: wanted, read, healthyFor }: Evidence,
): Promise<void> {
  const rollout = await rolloutOf(project, clusters);
  const byCluster = new Map(installs.map((app) => [app.cluster.id, app]));
  const asked = clusters.filter(({ id }) => byCluster.has(id));
  const health = await checkHealth(rollout, asked, read, { healthyFor });

  /** A pin, or a commit that was not rendered yet, keeps the config's value from the cluster. */
  async function hasValuesAt(commit: string, app: ResolvedApp): Promise<boolean> {
    const file = `dist/${paths.values(app)}`;
    const [deployed = null] = readData((await rollout.history.file(commit, file)) ?? "", file);
    const configured = withoutLateBound(app.helmValues);
    // A variable may be in any value.
    const compared = wanted.map((path) => (path[0] === "vars" ? ["values"] : path));
    return compared.every((path) =>
      isEqual(valueAt({ values: deployed }, path), valueAt({ values: configured }, path)),
    );
  }

  const problems = health.clusters.map(async ({ cluster, message, apps }) => {
    const app = byCluster.get(cluster);
    const found = apps.find((one) => one.app === (app?.settings.partOf ?? app?.name));
    const refuse = (fact: string) => [
      error(
        undefined,
        `${app?.name ?? ""} on ${cluster} ${fact}`,
        "Nothing was changed. `fleetc status --wait 10m` waits for a rollout.",
      ),
    ];
    if (app === undefined || found?.expected === undefined)
      return refuse(`is in an unknown state: ${message ?? "it has no Application"}`);
    if (found.state !== "well") return refuse(`is not well: ${found.state}: ${found.message ?? ""}`);
    return (await hasValuesAt(found.expected, app)) ? [] : refuse("does not run these values yet");
  });
  throwIfErrors((await Promise.all(problems)).flat());
}
