// The order of a cluster's apps: what each one waits for, and the step of a RollingSync that this puts it in.
import { findCircles } from "../base/circles.js";
import { own } from "../base/json.js";
import { byIdentity, entry, groupBy } from "../base/memo.js";
import { error, type Position, type Problem } from "../base/problem.js";
import { suggest } from "../base/text.js";
import { isSelected } from "../config/placement.js";
import type { App } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { positionOf } from "../model/layer.js";
import { needMetBy, needsOf, type Need } from "./needs.js";
import { isManual } from "./sync-policy.js";

/** An ApplicationSet lists its steps, and must also serve the commits that clusters are pinned to. So their number is fixed. */
export const STEPS = 20;

export interface AppDependency {
  readonly app: string;
  readonly on: string;
  /** The line of `dependsOn` that asks for it. Undefined when fleetc inferred it. */
  readonly at?: Position;
  /** What `on` gives `app`. Empty for an item of `dependsOn`. */
  readonly needs: readonly Need[];
}

export interface Order {
  /** What the apps wait for. These form no circle. */
  readonly dependencies: readonly AppDependency[];
  /** The inferred dependencies that are part of a circle, and are left to retries. */
  readonly dropped: readonly AppDependency[];
  /** An app's step, from 1. */
  readonly stepOf: (app: string) => number;
}

/** The items of `dependsOn` on a cluster, and what is wrong with them. A part stands for the app that it is part of. */
export const declaredDependencies = byIdentity((cluster: Cluster) => {
  const { apps = {} } = cluster.settings;
  const dependencies: AppDependency[] = [];
  const problems: Problem[] = [];
  const runs = (name: string) => {
    const settings = own(apps, name);
    return settings !== undefined && isSelected(settings, cluster.settings) && !settings.decommission;
  };

  const whole = (name: string) => own(apps, name)?.partOf ?? name;
  const circleOf = indexCircles(
    Object.entries(apps).flatMap(([name, { dependsOn = [] }]) =>
      dependsOn.map((on) => ({ app: whole(name), on: whole(on) })),
    ),
  );

  for (const [name, { dependsOn = [], partOf: app = name }] of Object.entries(apps)) {
    for (const [index, wanted] of runs(name) ? dependsOn.entries() : []) {
      const at = positionOf(cluster.layers, ["apps", name, "dependsOn", index]) ?? cluster.at;
      const refuse = (fact: string, remedy: string) =>
        problems.push({ ...error(at, `apps.${name}.dependsOn ${fact}`, remedy), clusters: [cluster.id] });
      const settings = own(apps, wanted);
      const on = whole(wanted);
      const wayBack = circleOf.get(app) === circleOf.get(on) ? chainOf(dependencies, on, app) : undefined;

      if (settings === undefined) {
        const others = Object.keys(apps).filter((other) => other !== name);
        refuse(`names "${wanted}", which is no app of this cluster`, suggest(wanted, others));
      } else if (!runs(wanted)) {
        const why = settings.decommission ? "is decommissioned" : "does not run on this cluster";
        refuse(
          `names ${wanted}, which ${why}`,
          `Run ${wanted} wherever ${name} runs, or set another dependsOn there.`,
        );
      } else if (wayBack === undefined) {
        dependencies.push({ app, on, at, needs: [] });
      } else if (on !== app || wanted === name) {
        refuse(`makes a cycle: ${[app, ...wayBack].join(" → ")}`, "Remove one of these dependencies.");
      }
    }
  }
  return { dependencies, problems };
});

/** The apps along a shortest chain of dependencies from one app to another, if there is one. */
function chainOf(dependencies: readonly AppDependency[], from: string, to: string): string[] | undefined {
  const byApp = groupBy(dependencies, ({ app }) => app);
  const reachedBy = new Map<string, string | undefined>([[from, undefined]]);
  for (const app of reachedBy.keys()) {
    for (const { on } of byApp.get(app) ?? []) if (!reachedBy.has(on)) reachedBy.set(on, app);
  }
  if (!reachedBy.has(to)) return undefined;
  const chain: string[] = [];
  for (let app: string | undefined = to; app !== undefined; app = reachedBy.get(app)) chain.push(app);
  return chain.reverse();
}

/** For each app, those that it is in a circle with, itself included. An app comes after those that it waits for. */
function indexCircles(
  dependencies: readonly Pick<AppDependency, "app" | "on">[],
): Map<string, readonly string[]> {
  const circles = findCircles(dependencies.map(({ app, on }) => [app, on]));
  return new Map(circles.flatMap((circle) => circle.map((app) => [app, circle])));
}

function inferredDependencies(apps: readonly App[]): AppDependency[] {
  const definitions = ({ crds }: App, mode: string) =>
    crds.filter((crd) => crd.mode === mode).map(({ definition }) => definition);
  const given = apps.flatMap((app) =>
    [...app.objects, ...definitions(app, "self-applied")].flatMap((object) => {
      const need = needMetBy(object);
      return need === undefined ? [] : [{ on: app.name, need }];
    }),
  );
  const byNeed = groupBy(given, ({ need }) => need);
  const positions = new Map(given.map((one, index) => [one, index]));
  return apps.flatMap((app) => {
    const needs = needsOf(app.objects, app.namespace);
    for (const need of definitions(app, "external").flatMap((crd) => needMetBy(crd) ?? [])) needs.add(need);
    const ofOthers = [...needs]
      .map((need) => byNeed.get(need) ?? [])
      .filter((providers) => !providers.some(({ on }) => on === app.name))
      .flat()
      .sort((a, b) => (positions.get(a) ?? 0) - (positions.get(b) ?? 0));
    const byProvider = groupBy(ofOthers, ({ on }) => on);
    return [...byProvider].map(([on, met]) => ({ app: app.name, on, needs: met.map(({ need }) => need) }));
  });
}

/**
 * Orders all the apps of one cluster. The apps of a circle start in the same step: in an earlier one, an app
 * would never become healthy without the CRD that a later one brings.
 */
export function orderApps(cluster: Cluster, apps: readonly App[]): Order {
  const all = [...declaredDependencies(cluster).dependencies, ...inferredDependencies(apps)];
  const byApp = groupBy(all, ({ app }) => app);
  const circleOf = indexCircles(all);
  const isInCircle = ({ app, on }: AppDependency) => circleOf.get(app) === circleOf.get(on);
  const isDropped = (dependency: AppDependency) => dependency.at === undefined && isInCircle(dependency);

  const steps = new Map<string, number>();
  const stepOf = (app: string): number =>
    entry(steps, app, () => {
      const circle = circleOf.get(app) ?? [];
      const ofCircle = circle.flatMap((member) => byApp.get(member) ?? []).filter((one) => !isInCircle(one));
      const ofItself = (byApp.get(app) ?? []).filter((one) => !isDropped(one));
      return 1 + Math.max(0, ...[...ofCircle, ...ofItself].map(({ on }) => stepOf(on)));
    });
  // In this order a long chain needs no deep recursion.
  for (const app of circleOf.keys()) stepOf(app);
  return { dependencies: all.filter((one) => !isDropped(one)), dropped: all.filter(isDropped), stepOf };
}

/** What keeps RollingSync from enforcing an order. */
export function checkOrder(cluster: Cluster, apps: readonly App[], order: Order): Problem[] {
  const { dependencies, dropped, stepOf } = order;
  const ordered = positionOf(cluster.layers, ["argocd", "ordered"]);
  const warning = (...parts: Parameters<typeof error>): Problem => ({
    ...error(...parts),
    severity: "warning",
  });

  const tooLate = apps
    .filter(({ name }) => stepOf(name) === STEPS + 1)
    .map(({ name, at }) =>
      error(
        at,
        `${name} ends a chain of more than ${STEPS} apps that wait for each other`,
        "Shorten the chain.",
      ),
    );
  const stuck = dropped
    .filter(({ app, on }) => stepOf(on) > stepOf(app))
    .map(({ app, on, needs }) =>
      warning(
        dependencies.find((one) => one.app === on && one.at)?.at ?? ordered,
        `${app} needs ${needs.join(" and ")} from ${on}, but dependsOn puts ${on} after it, so on a new cluster neither syncs`,
        "Remove that dependsOn, or move what is needed to an app of its own.",
      ),
    );
  const manual = new Set(apps.filter(isManual).map(({ name }) => name));
  const unenforced = dependencies
    .filter(({ app, on, at }) => at && manual.has(on) && !manual.has(app))
    .map(({ app, on, at }) =>
      warning(
        at,
        `${app} does not wait for ${on}, because ${on} is synced by hand and so is in no step`,
        `Let Argo CD sync ${on}, or sync ${app} by hand too.`,
      ),
    );
  return [...tooLate, ...stuck, ...unenforced].map((problem) => ({ ...problem, clusters: [cluster.id] }));
}
