import type { Command } from "commander";
import { describeHold } from "../argocd/revisions.js";
import { InputError, throwIfErrors } from "../base/errors.js";
import type { Colors, Problem } from "../base/problem.js";
import { printable } from "../base/text.js";
import type { ClusterComparison, Contrast, ClusterValue } from "../inventory/compare.js";
import { describeOrigin, showValue } from "../inventory/explanation.js";
import type { Placement } from "../model/app.js";
import { named, parseSelection } from "../model/selection.js";
import { examples, formatOption, projectOf } from "./options.js";
import { colorsFor, print, printJson, progress } from "./terminal.js";

interface CompareFlags {
  readonly format: "text" | "json";
  readonly objects?: boolean;
}

export function compare(program: Command): void {
  program
    .command("compare")
    .description("show how two clusters differ, with the line behind each side")
    .argument("<cluster>", "environment/region/name")
    .argument("<other>", "the cluster to compare it with")
    .argument("[app]", "only this app")
    .option("--objects", "compare the manifests, in place of settings and values")
    .addOption(formatOption("text", "json"))
    .addHelpText(
      "after",
      examples(
        "fleetc compare integration/us-east-1/mc01 production/us-east-1/mc02",
        "fleetc compare production/us-east-1/mc01 production/us-east-1/mc02 kube-applier --objects",
      ),
    )
    .action(run);
}

async function run(
  one: string,
  other: string,
  app: string | undefined,
  flags: CompareFlags,
  command: Command,
) {
  const { findCluster } = await import("./find-cluster.js");
  const { renderFleet } = await import("../compile/render.js");
  const { openCensor } = await import("../inventory/censor.js");
  const { describeClusters } = await import("../inventory/clusters.js");
  const { compareClusters } = await import("../inventory/compare.js");
  const { openPins } = await import("../inventory/pins.js");

  const project = projectOf(command);
  const ids = [one, other].map((argument) => findCluster(project, argument));
  const wanted = ({ cluster }: Placement) => ids.includes(cluster.id);
  const problems: Problem[] = [];
  // Only a render tells which values end in a Secret.
  const fleet = await renderFleet(project, { only: ids.map(parseSelection), wanted, progress }, problems);
  // A neighbour's mistake need not stand in the way.
  throwIfErrors(problems.filter(({ clusters }) => clusters?.some((id) => ids.includes(id)) ?? true));

  const clusters = ids.flatMap((id) => fleet.clusters.filter((cluster) => cluster.id === id));
  const [left, right] = describeClusters(
    clusters,
    fleet.apps,
    await openPins(project, clusters),
    openCensor(clusters, fleet.apps),
  );
  if (!left || !right) throw new InputError(problems);
  const apps = new Map([...left.apps, ...right.apps].map((facts) => [facts.name, facts]));
  const chosen = app === undefined ? undefined : named([...apps.values()], app, "app on either cluster");

  // A part's objects are among those of the whole.
  const found = compareClusters(left, right, {
    app: (flags.objects ? chosen?.partOf : undefined) ?? app,
    objects: flags.objects,
  });
  if (flags.format === "json") printJson(found);
  else print(await comparisonText(found, colorsFor(process.stdout)));
}

async function comparisonText(found: ClusterComparison, colors: Colors): Promise<string> {
  const { summarizeComparison, titleOfGroup } = await import("../inventory/compare.js");
  const side = (reading?: ClusterValue) => (reading ? showValue(reading.value) : "(not set)");
  const origin = (reading?: ClusterValue) =>
    reading?.setBy ? colors.dim(`  # ${describeOrigin(reading.setBy)}`) : "";
  const contrast = ({ key, left, right }: Contrast) => [
    printable(key),
    `  ${colors.red(`- ${side(left)}`)}${origin(left)}`,
    `  ${colors.green(`+ ${side(right)}`)}${origin(right)}`,
  ];
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? [[colors.bold(title), ...lines].join("\n  ")] : [];
  const pins = found.pins.map(({ cluster, app, revision }) =>
    printable(
      `${app ? `${app} on ` : ""}${cluster} is ${describeHold(revision)}. This compares the working config.`,
    ),
  );
  return [
    [colors.red(`- ${found.left}`), colors.green(`+ ${found.right}`), ...pins].join("\n"),
    ...section(`Only on ${found.left}`, found.onlyLeft),
    ...section(`Only on ${found.right}`, found.onlyRight),
    ...found.groups.flatMap((group) => section(titleOfGroup(group), group.differences.flatMap(contrast))),
    summarizeComparison(found),
  ].join("\n\n");
}
