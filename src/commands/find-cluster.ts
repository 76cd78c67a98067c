import { throwIfErrors, UsageError } from "../base/errors.js";
import type { Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import { closest, listSome } from "../base/text.js";
import { loadConfig } from "../config/load.js";

/** The id of the cluster that a command line names, or an error that lists those it could have named. */
export function findCluster(project: Project, argument: string): string {
  const id = argument.replace(/\/$/, "");
  const problems: Problem[] = [];
  const ids = loadConfig(project, {}, problems).flatMap(({ environment, region, clusters }) =>
    clusters.map(({ name }) => `${environment}/${region}/${name}`),
  );
  if (ids.includes(id)) return id;
  // The cluster may be in a file that could not be read.
  throwIfErrors(problems);
  const likely = closest(id, ids);
  const hint = likely === undefined ? "" : ` Did you mean "${likely}"?`;
  throw new UsageError(`"${id}" is no cluster.${hint} The clusters are: ${listSome(ids, 50) || "none"}.`);
}
