// Which chart each cluster runs for each app: that of the working config or, behind a pin, that of the commit.
import { attempt } from "../base/errors.js";
import { writeFiles } from "../base/files.js";
import { byIdentity, entry, groupBy } from "../base/memo.js";
import { Project } from "../base/project.js";
import { scratchFolder } from "../base/scratch.js";
import { compareText } from "../base/text.js";
import { resolveRegion } from "../config/cluster.js";
import { loadConfig } from "../config/load.js";
import { placementsOf } from "../config/placement.js";
import type { Placement, ResolvedApp, Source } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { paths } from "../model/layout.js";
import { storedApp } from "../stored/apps.js";
import { readChartVersion, type ChartReader, type ChartVersion } from "./charts.js";
import type { PinReader } from "./pins.js";

/** How an app is installed. */
export interface Install extends ChartVersion {
  readonly app: string;
  readonly namespace: string;
  readonly delivery: Placement["delivery"];
  /** The pin that it runs from. */
  readonly revision?: string;
  /** The pin that keeps it from running yet. */
  readonly waiting?: string;
  /** Set when it has left the config, and runs until the pin moves. */
  readonly leaving?: true;
  /** Why there is no telling what runs at the pin. */
  readonly unknown?: string;
}

export interface InstallGroup extends Install {
  readonly clusters: readonly string[];
}

const printedChartFile = byIdentity((source: Source) => source.printHelmChart?.().get("Chart.yaml"));

/** Each distinct install with its clusters: by app, and then the most common first. */
export async function listInstalls(
  project: Project,
  pins: PinReader,
  clusters: readonly Cluster[],
  apps: readonly ResolvedApp[],
): Promise<InstallGroup[]> {
  const appsOn = groupBy(apps, ({ cluster }) => cluster);
  const versions = new Map<string, Promise<ChartVersion>>();
  const installOf = async (placement: Placement, revision: string, reader: ChartReader): Promise<Install> => {
    const { name: app, namespace, delivery, settings } = placement;
    const key = JSON.stringify([revision, settings.chart ?? app]);
    return {
      app,
      ...(await entry(versions, key, () => readChartVersion(placement, reader))),
      namespace,
      delivery,
    };
  };
  const working = (app: ResolvedApp) =>
    installOf(app, "", {
      file: (path) => (project.kind(path) === "file" ? project.bytes(path) : undefined),
      printed: () => printedChartFile(app.source),
    });
  const configs = new Map<string, Map<string, Placement[]>>();
  for (const [pin, commit] of pins.commits) configs.set(pin, await placementsAt(pins, commit));
  const placedAt = (pin: string, { id }: Cluster) => configs.get(pin)?.get(id) ?? [];

  /** Undefined if the app does not run at the pin. A string says why that is not known. */
  async function pinned(pin: string, cluster: Cluster, app: string): Promise<Install | string | undefined> {
    const output = pins.outputAt(pin);
    if (output === undefined) return "this clone lacks that commit";
    const placement = placedAt(pin, cluster).find(({ name }) => name === app);
    const state = storedApp(output, {
      area: "argocd",
      target: cluster.id,
      app: placement?.settings.partOf ?? app,
    });
    if (state === undefined || state.settings.decommission === true) return undefined;
    if (placement === undefined) return "the config of that commit cannot be read";
    return installOf(placement, pin, {
      file: (path) => pins.history?.bytes(pins.commits.get(pin) ?? pin, path),
      printed: (chart) => output.files.get(`${paths.helmChart(chart)}/Chart.yaml`),
    });
  }

  async function installsOf(cluster: Cluster, name: string): Promise<Install[]> {
    const app = appsOn.get(cluster)?.find((one) => one.name === name);
    const wanted = app && (await working(app));
    const pin = pins.pinOf(cluster, app?.settings.partOf ?? name);
    if (pin === undefined) return wanted ? [wanted] : [];
    const running = await pinned(pin, cluster, name);
    if (typeof running === "string") return wanted ? [{ ...wanted, waiting: pin, unknown: running }] : [];
    const waits = wanted && JSON.stringify(wanted) !== JSON.stringify(running);
    return [
      ...(running ? [{ ...running, revision: pin, ...(!wanted && { leaving: true as const }) }] : []),
      ...(waits ? [{ ...wanted, waiting: pin }] : []),
    ];
  }

  const all: { install: Install; cluster: Cluster }[] = [];
  for (const cluster of clusters) {
    const pin = pins.pinOf(cluster);
    const earlier = pin === undefined ? [] : placedAt(pin, cluster).map(({ name }) => name);
    const names = new Set([...Object.keys(cluster.settings.apps ?? {}), ...earlier]);
    for (const name of names)
      for (const install of await installsOf(cluster, name)) all.push({ install, cluster });
  }
  return [...groupBy(all, ({ install }) => JSON.stringify(install)).values()]
    .flatMap((same) =>
      same[0] ? [{ ...same[0].install, clusters: same.map(({ cluster }) => cluster.id) }] : [],
    )
    .sort(
      (a, b) =>
        compareText(a.app, b.app) ||
        Number(a.waiting !== undefined) - Number(b.waiting !== undefined) ||
        b.clusters.length - a.clusters.length,
    );
}

/** The apps of each cluster in a commit's config, since dist/ does not name a rendered app's chart. No chart is run. */
async function placementsAt({ history }: PinReader, commit?: string): Promise<Map<string, Placement[]>> {
  if (history === undefined || commit === undefined) return new Map();
  const { folder, remove } = scratchFolder();
  try {
    // A chart's folder may declare settings, and config is checked against those.
    for (const top of ["config", "charts"])
      writeFiles(`${folder}/${top}`, await history.tree(commit, top, () => true));
    const clusters = attempt([], () =>
      loadConfig(new Project(folder), {}, []).flatMap((region) => resolveRegion(region, [])),
    );
    const placements = (clusters ?? []).flatMap(placementsOf);
    const running = placements.filter(({ selected, settings }) => selected && !settings.decommission);
    return groupBy(running, ({ cluster }) => cluster.id);
  } finally {
    remove();
  }
}
