// What each app of a cluster waits for, and why.
import { orderApps, type AppDependency } from "../argocd/order.js";
import { type Colors } from "../base/problem.js";
import { listSome, printable } from "../base/text.js";
import type { App } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";

interface Wait {
  readonly app: string;
  readonly reason: string;
}

export interface OrderExplanation {
  readonly step: number;
  /** Whether `argocd.ordered` is on. */
  readonly enforced: boolean;
  readonly waitsFor: readonly Wait[];
  /** What the app needs from apps that also need it. */
  readonly circular: readonly Wait[];
  /** False when an app of the cluster could not be rendered, so that what it gives is not known. */
  readonly complete: boolean;
}

/** `apps` are those of the cluster that rendered, and `complete` says whether all did. */
export function describeOrder(
  cluster: Cluster,
  apps: readonly App[],
  complete = true,
): (app: string) => OrderExplanation {
  const { dependencies, dropped, stepOf } = orderApps(cluster, apps);
  return (name) => {
    const whole = cluster.settings.apps?.[name]?.partOf ?? name;
    const waits = (some: readonly AppDependency[]) =>
      some.filter(({ app }) => app === whole).map(describeWait);
    const enforced = cluster.settings.argocd.ordered ?? false;
    return {
      step: stepOf(whole),
      enforced,
      waitsFor: waits(dependencies),
      circular: waits(dropped),
      complete,
    };
  };
}

function describeWait({ on, at, needs }: AppDependency): Wait {
  return { app: on, reason: at ? `dependsOn, at ${at.file}:${at.line}` : `it gives ${listSome(needs)}` };
}

/** Undefined when there is nothing to say. */
export function orderText(name: string, order: OrderExplanation, colors: Colors): string | undefined {
  const { step, enforced, waitsFor, circular, complete } = order;
  const line = (fact: string, reason: string) =>
    `  ${printable(fact)}  ${colors.dim(printable(`# ${reason}`))}`;
  const lines = [
    ...waitsFor.map(({ app, reason }) => line(`waits for ${app}`, reason)),
    ...circular.map(({ app, reason }) =>
      line(`retries until ${app} has synced`, `${reason}, and needs ${name} in turn`),
    ),
    ...(complete
      ? []
      : [line("not checked in full", "an app of the cluster does not render; run fleetc synth")]),
  ];
  if (lines.length === 0) return undefined;
  const state = enforced ? `step ${step}` : "not enforced, since argocd.ordered is off";
  return [colors.bold(`Order of ${name}: ${state}`), ...lines].join("\n");
}
