import type { Command } from "commander";
import { throwIfErrors } from "../base/errors.js";
import { hasErrors, type Problem } from "../base/problem.js";
import type { Placement } from "../model/app.js";
import { named, parseSelection } from "../model/selection.js";
import { examples, formatOption, overlayOption, projectOf } from "./options.js";
import { colorsFor, print, progress } from "./terminal.js";

interface ExplainFlags {
  readonly format: "text" | "json";
  readonly overlay?: string[];
}

export function explain(program: Command): void {
  program
    .command("explain")
    .description("show each value, the line that set it, and what it overrode, and what each app waits for")
    .argument("<cluster>", "environment/region/name")
    .argument("[app]", "only this app")
    .argument("[key]", "only the values at or below this dotted key")
    .addOption(formatOption("text", "json"))
    .addOption(overlayOption())
    .addHelpText(
      "after",
      examples(
        "fleetc explain production/us-east-1/mc02",
        "fleetc explain production/us-east-1/mc02 kube-applier kubeApplier.deployment.resources",
      ),
    )
    .action(run);
}

async function run(
  argument: string,
  appName: string | undefined,
  key: string | undefined,
  options: ExplainFlags,
  command: Command,
) {
  const project = projectOf(command);
  const { findCluster } = await import("./find-cluster.js");
  const { resolveFleet } = await import("../compile/resolve.js");
  const { explainApp, explainCluster, explanationText, under } = await import("../inventory/explain.js");
  const { renderFleet } = await import("../compile/render.js");
  const { declaredDependencies } = await import("../argocd/order.js");
  const { openCensor, withoutRender } = await import("../inventory/censor.js");
  const { describeOrder, orderText } = await import("../inventory/order.js");

  const id = findCluster(project, argument);
  const selection = { only: [parseSelection(id)], overlays: options.overlay };
  const listed: Placement[] = [];
  // Only a mistake in a chart that is asked about stops the command.
  const wanted = (placement: Placement) => {
    if (placement.cluster.id !== id) return false;
    if (placement.selected && !placement.settings.decommission) listed.push(placement);
    return (appName ?? placement.name) === placement.name;
  };
  const problems: Problem[] = [];
  const fleet = await resolveFleet(project, { ...selection, wanted }, problems);
  // A neighbour's mistake need not stand in the way.
  throwIfErrors(problems.filter(({ clusters }) => clusters?.includes(id) ?? true));

  if (appName !== undefined) named(listed, appName, `app on ${id}`);
  const clusters = fleet.clusters.filter((cluster) => cluster.id === id);
  if (key === undefined) throwIfErrors(clusters.flatMap((cluster) => declaredDependencies(cluster).problems));

  // Only a render tells which values end in a Secret. Any app may give another a CRD or a Namespace.
  const refusals: Problem[] = [];
  const onCluster = ({ cluster }: Placement) => cluster.id === id;
  const rendered = await renderFleet(project, { ...selection, wanted: onCluster, progress }, refusals);
  const isComplete = !hasErrors(refusals.filter((problem) => problem.clusters?.includes(id) ?? true));
  const orderOf = rendered.clusters
    .filter((cluster) => cluster.id === id && key === undefined)
    .map((cluster) => describeOrder(cluster, rendered.apps, isComplete))[0];
  const owners = new Map(
    fleet.apps.map((app) => {
      const whole = rendered.apps.find(({ name }) => name === (app.settings.partOf ?? app.name));
      return [app, whole ?? withoutRender(app)];
    }),
  );
  const censor = openCensor(clusters, [...new Set([...rendered.apps, ...owners.values()])]);

  const apps = [...owners].map(([app, owner]) => {
    const all = explainApp(app, key !== undefined);
    const { settings, values } = key === undefined ? all : under(key, all);
    return {
      name: app.name,
      settings: censor.settings(settings),
      values: censor.values(values, owner),
      order: orderOf?.(app.name),
    };
  });
  const settings = appName === undefined ? censor.settings(clusters.flatMap(explainCluster)) : [];

  const sections = [
    { title: id, explanations: settings },
    ...apps.flatMap((app) => [
      { title: `apps.${app.name}`, explanations: app.settings },
      { title: `apps.${app.name}.values`, explanations: app.values },
    ]),
  ].filter(({ explanations }) => explanations.length > 0);
  const colors = colorsFor(process.stdout);
  const texts = [
    ...sections.map(({ title, explanations }) => explanationText(title, explanations, colors)),
    ...apps.flatMap(({ name, order }) => (order && orderText(name, order, colors)) ?? []),
  ];
  print(
    options.format === "json" ? JSON.stringify({ cluster: id, settings, apps }, null, 2) : texts.join("\n\n"),
  );
}
