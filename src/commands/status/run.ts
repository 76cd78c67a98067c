import { setTimeout as sleep } from "node:timers/promises";
import { shortRevision } from "../../argocd/revisions.js";
import type { Project } from "../../base/project.js";
import { count, listSome, printable } from "../../base/text.js";
import { applicationReader } from "../../api-server/status/applications.js";
import { covers, type Selection } from "../../model/selection.js";
import { checkHealth, type ClusterHealth, type Health } from "../../promote/health.js";
import { readClusters, rolloutOf, type Rollout } from "../../promote/rollout.js";
import { print, printJson, progress, table } from "../terminal.js";

export interface StatusFlags {
  readonly kubeconfig: string;
  readonly only?: Selection[];
  readonly wait?: number;
  readonly timeout?: number;
  readonly maxAge?: number;
  readonly format: "text" | "json";
}

const POLL_MILLISECONDS = 2000;

const isWell = ({ state }: { state: string }) => state === "well";

export async function showStatus(project: Project, flags: StatusFlags): Promise<void> {
  const { kubeconfig, only, wait = 0, timeout, maxAge, format } = flags;
  const rollout = await rolloutOf(project, readClusters(project, only));
  const selected = rollout.clusters.filter(({ id }) => covers(only, id.split("/")));
  const read = applicationReader(project.absolute(kubeconfig), kubeconfig, timeout);
  const deadline = performance.now() + wait;
  let health = await checkHealth(rollout, selected, read, { maxAge });
  while (!health.clusters.every(isWell) && performance.now() < deadline) {
    progress(
      `Waiting: ${health.clusters.filter(isWell).length} of ${count(selected.length, "cluster")} well`,
    );
    await sleep(Math.max(0, Math.min(POLL_MILLISECONDS, deadline - performance.now())));
    health = await checkHealth(rollout, selected, read, { maxAge });
  }

  const well = health.clusters.every(isWell);
  const waves = byWave(rollout, health);
  if (format === "json") printJson({ version: 1, well, waves, unmanaged: health.unmanaged });
  else print(formatText(waves, health));
  if (!well) process.exitCode = 1;
}

/** The clusters that are in no wave come last, under `null`. */
function byWave({ waves, unassigned }: Rollout, health: Health) {
  const byId = new Map(health.clusters.map((one) => [one.cluster, one]));
  return [...waves, { name: null, clusters: unassigned }].flatMap(({ name, clusters: members }) => {
    const clusters = members.flatMap(({ id }) => byId.get(id) ?? []);
    return clusters.length > 0 ? [{ wave: name, well: clusters.every(isWell), clusters }] : [];
  });
}

function formatText(waves: ReturnType<typeof byWave>, { clusters, unmanaged }: Health): string {
  const share = (items: readonly { state: string }[]) => `${items.filter(isWell).length} of ${items.length}`;
  const summary = waves.map(({ wave, clusters: members }) => {
    const apps = members.flatMap((one) => one.apps);
    const commits = new Set(apps.flatMap(({ expected }) => expected ?? []).map(shortRevision));
    return [
      wave ?? "(no wave)",
      listSome([...commits], 2) || "-",
      share(members),
      apps.length > 0 ? share(apps) : "-",
    ];
  });
  const details = waves.flatMap((wave) => wave.clusters).flatMap(detailRows);
  const commands = clusters.flatMap(({ cluster, apps }) =>
    apps.flatMap(({ app, command }) =>
      command ? [printable(`To restart ${app} on ${cluster}: ${command}`)] : [],
    ),
  );
  const others = unmanaged.map(({ context, applications }) =>
    printable(`Not in the config, and not judged, in the context ${context}: ${listSome(applications, 10)}`),
  );
  return [
    table([["WAVE", "EXPECTED", "CLUSTERS WELL", "APPS WELL"], ...summary]),
    details.length > 0 ? table([["CLUSTER", "APP", "STATE", "MESSAGE"], ...details]) : "",
    commands.join("\n"),
    others.join("\n"),
    `${share(clusters)} ${clusters.length === 1 ? "cluster is" : "clusters are"} well.`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function detailRows({ cluster, state, message, apps }: ClusterHealth): string[][] {
  const oneLine = (text = "") => text.trim().replace(/\s*\n\s*/g, " ");
  if (message !== undefined) return [[cluster, "-", state, oneLine(message)]];
  return apps.filter((app) => !isWell(app)).map((app) => [cluster, app.app, app.state, oneLine(app.message)]);
}
