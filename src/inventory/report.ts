// All that the report shows, gathered from the work of `list`, `images`, `explain`, `diff` and the rules.
import { posix } from "node:path";
import { describeHold, revisionFor } from "../argocd/revisions.js";
import { groupBy } from "../base/memo.js";
import { formatPosition, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { compareText } from "../base/text.js";
import { compile } from "../compile/compile.js";
import type { CompileOptions } from "../compile/resolve.js";
import { isLateBound } from "../config/placeholders.js";
import { wavesOf } from "../config/rollout.js";
import type { Diff } from "../diff/diff.js";
import { UNCUT } from "../diff/formats/lines.js";
import { outline, type Outline } from "../diff/formats/outline.js";
import { diffProject } from "../diff/inputs.js";
import type { Cluster } from "../model/cluster.js";
import type { Fleet } from "../model/fleet.js";
import { regionIdOf } from "../model/layout.js";
import { covers } from "../model/selection.js";
import type { History } from "../stored/git.js";
import { openCensor } from "./censor.js";
import { describeClusters } from "./clusters.js";
import { listImages } from "./images.js";
import { listInstalls, type InstallGroup } from "./installs.js";
import { buildMatrix, type MatrixCell } from "./matrix.js";
import { openPins, type PinReader } from "./pins.js";
import type { ShownCluster } from "./shown.js";
import { summarizeClusters } from "./wording.js";

export interface ShownFinding {
  /** "config" for a warning that is no rule's. */
  readonly rule: string;
  readonly message: string;
  readonly remedy: string;
  readonly at?: string;
  readonly app?: string;
  readonly object?: string;
  readonly clusters: readonly string[];
  readonly reach: string;
}

export interface ShownWave {
  readonly name: string;
  readonly revisions: readonly { readonly standing: string; readonly clusters: readonly string[] }[];
}

export interface FleetReport {
  /** The name of the fleet's repository. */
  readonly name: string;
  /** The commit that it was made from, and whether files had edits beyond it. */
  readonly origin?: { readonly commit: string; readonly isEdited: boolean };
  /** What `--only` selects. */
  readonly only: readonly string[];
  readonly clusters: readonly ShownCluster[];
  readonly installs: readonly (InstallGroup & { readonly reach: string })[];
  readonly cells: readonly MatrixCell[];
  readonly waves: readonly ShownWave[];
  readonly findings: readonly ShownFinding[];
  readonly change?: Outline & { readonly base: string };
}

export interface ReportOptions extends Pick<CompileOptions, "only" | "progress"> {
  /** The git ref to show the change from. */
  readonly base?: string;
}

export async function gatherReport(project: Project, options: ReportOptions): Promise<FleetReport> {
  const { base, only, progress } = options;
  const { fleet, warnings, diff } = await compileFor(project, options);
  progress?.("Gathering");
  const clusters = fleet.clusters.filter(({ id }) => covers(only, id.split("/")));
  const ids = clusters.map(({ id }) => id);
  const reach = (some: readonly string[]) => summarizeClusters(some, ids);
  const pins = await openPins(project, clusters);
  const censor = openCensor(fleet.clusters, fleet.apps);

  const withParts = fleet.apps.flatMap((app) => [app, ...(app.parts ?? [])]);
  const installs = await listInstalls(project, pins, clusters, withParts);
  const { images, unseen } = await listImages(pins, clusters, fleet.apps);
  const shownImages = images.map((use) => ({ ...use, image: censor.text(use.image) }));
  const findings = warnings.flatMap(
    ({ rule = "config", message, remedy, at, app, object, clusters: reached = [] }) => {
      const some = reached.filter((id) => covers(only, id.split("/")));
      if (some.length === 0 && reached.length > 0) return [];
      const words = { message: censor.text(message), remedy: censor.text(remedy) };
      return [
        { rule, ...words, at: at && formatPosition(at), app, object, clusters: some, reach: reach(some) },
      ];
    },
  );
  const repo = clusters[0]?.settings.git.repo ?? "";
  return {
    name: (!isLateBound(repo) && censor.text(posix.basename(repo, ".git"))) || "fleet",
    origin: pins.history && (await originOf(pins.history)),
    only: only?.map((part) => part.filter(Boolean).join("/")) ?? [],
    clusters: describeClusters(clusters, fleet.apps, pins, censor),
    installs: installs.map((install) => ({ ...install, reach: reach(install.clusters) })),
    cells: buildMatrix(installs, { images: shownImages, unseen }, warnings, diff?.changes ?? []),
    waves: describeWaves(clusters, pins),
    findings: findings.sort((a, b) => compareText(a.rule, b.rule)),
    change: diff && { ...outline(diff, { ...UNCUT, text: censor.text }), base: base ?? "" },
  };
}

async function originOf(history: History): Promise<FleetReport["origin"]> {
  const commit = await history.commit("HEAD");
  if (commit === undefined) return undefined;
  return { commit, isEdited: (await history.changedSources(commit)).length > 0 };
}

async function compileFor(
  project: Project,
  { base, ...options }: ReportOptions,
): Promise<{ fleet: Fleet; warnings: readonly Problem[]; diff?: Diff }> {
  if (base !== undefined) {
    const { diff, compiled } = await diffProject(project, base, options);
    return {
      fleet: await compiled.load(compiled.clusters.map(regionIdOf)),
      warnings: compiled.warnings,
      diff,
    };
  }
  return compile(project, options);
}

function describeWaves(clusters: readonly Cluster[], pins: PinReader): ShownWave[] {
  const waves = wavesOf(clusters, []);
  const assigned = new Set(waves.flatMap((wave) => wave.clusters));
  const rest = {
    name: waves.length > 0 ? "No wave" : "All clusters",
    clusters: clusters.filter((one) => !assigned.has(one)),
  };
  const standingOf = (cluster: Cluster) => {
    const revision = revisionFor(cluster);
    if (isLateBound(revision)) return "from the cluster";
    const pin = pins.pinOf(cluster);
    return pin === undefined ? `follows ${revision}` : describeHold(pin);
  };
  return [...waves, rest]
    .filter((wave) => wave.clusters.length > 0)
    .map((wave) => ({
      name: wave.name,
      revisions: [...groupBy(wave.clusters, standingOf)].map(([standing, same]) => ({
        standing,
        clusters: same.map(({ id }) => id),
      })),
    }));
}
