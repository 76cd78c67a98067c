import { existsSync } from "node:fs";
import { attempt, InputError, throwIfErrors } from "../../base/errors.js";
import type { Problem } from "../../base/problem.js";
import { Project } from "../../base/project.js";
import { count, printable } from "../../base/text.js";
import { readCommitted, type CommittedApp } from "../../api-server/verify/committed.js";
import { dryRun } from "../../api-server/verify/dry-run.js";
import { compile } from "../../compile/compile.js";
import { compareFolder, holdsContent, isCurrent } from "../../compile/publish/compare.js";
import { surveyOutput } from "../../compile/survey.js";
import { describeConnection, readKubeconfig, type Connection } from "../../kubernetes/client/kubeconfig.js";
import { parseSelection } from "../../model/selection.js";
import { findCluster } from "../find-cluster.js";
import { print, progress, report, reportProblems } from "../terminal.js";

export interface RemoteFlags {
  readonly kubeconfig: string;
  readonly context?: string;
  readonly timeout?: number;
}

/** Dry-runs one cluster's files on its own API server. */
export async function verifyRemotely(
  project: Project,
  cluster: string,
  { kubeconfig, context, timeout }: RemoteFlags,
): Promise<void> {
  const id = findCluster(project, cluster);
  const problems: Problem[] = [];
  const target = attempt(problems, () => readKubeconfig(project.absolute(kubeconfig), kubeconfig, context));
  const apps = await readApps(project, id, problems);
  if (!target) throw new InputError(problems);
  throwIfErrors(problems);
  reportProblems(problems);

  report(printable(`Verifying ${id} on ${describeConnection(target)}`));
  await judgeApps(apps, target, timeout);
}

async function readApps(project: Project, id: string, problems: Problem[]): Promise<CommittedApp[]> {
  const dist = project.absolute("dist");
  if (!existsSync(dist))
    throw InputError.of(undefined, "there is no dist/ to verify", "Run `fleetc synth` first.");
  const only = [parseSelection(id)];
  const { fleet, files } = await compile(project, { only, progress });
  const differing = [...files].flatMap(([path, content]) =>
    holdsContent(`${dist}/${path}`, content) ? [] : path,
  );
  if (!isCurrent(compareFolder({ files, differing, present: surveyOutput(dist) }, only))) {
    const remedy = "Its files are verified as they are. Run `fleetc synth` to verify what the config gives.";
    problems.push({ severity: "warning", message: `dist/ is stale for ${id}`, remedy });
  }
  return fleet.apps
    .filter((app) => app.cluster.id === id)
    .map((app) => readCommitted(project, app, problems));
}

async function judgeApps(apps: readonly CommittedApp[], target: Connection, timeout?: number): Promise<void> {
  const show = (outcome: string, path: string, reason?: string) =>
    print(printable(`${outcome.padEnd(12)} ${path}${reason === undefined ? "" : `: ${reason}`}`));

  const totals = { accepted: 0, refused: 0, "not checked": 0 };
  for (const { folder, namespace, sources, absence } of apps) {
    if (absence !== undefined) show("not checked", `${folder}/`, absence);
    for await (const verdict of dryRun(sources, { ...target, namespace }, timeout)) {
      totals[verdict.outcome]++;
      show(verdict.outcome, verdict.source.at.file, verdict.reason);
      reportProblems(verdict.problems);
    }
  }

  const objects = count(totals.accepted + totals.refused + totals["not checked"], "object");
  const outcomes = Object.entries(totals).map(([outcome, amount]) => `${amount} ${outcome}`);
  const absent = apps.filter(({ absence }) => absence !== undefined).length;
  print(`${objects}: ${outcomes.join(", ")}.${absent > 0 ? ` ${count(absent, "app")} not checked.` : ""}`);
  if (totals.refused > 0) process.exitCode = 1;
}
