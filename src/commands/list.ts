import type { Command } from "commander";
import { throwIfErrors } from "../base/errors.js";
import type { Problem } from "../base/problem.js";
import { covers, named, type Selection } from "../model/selection.js";
import { examples, formatOption, onlyOption, projectOf } from "./options.js";
import { print, printJson, progress, table } from "./terminal.js";

interface ListFlags {
  readonly format: "text" | "json";
  readonly only?: Selection[];
}

export function list(program: Command): void {
  program
    .command("list")
    .description("list which clusters run each app, with its chart and version")
    .argument("[app]", "only this app, with each of its clusters by name")
    .addOption(formatOption("text", "json"))
    .addOption(onlyOption())
    .addHelpText("after", examples("fleetc list", "fleetc list cert-manager --only production --format json"))
    .action(run);
}

async function run(app: string | undefined, { format, only }: ListFlags, command: Command) {
  const { resolveFleet } = await import("../compile/resolve.js");
  const { listInstalls } = await import("../inventory/installs.js");
  const { openPins } = await import("../inventory/pins.js");
  const { describePin, describeVersion, summarizeClusters } = await import("../inventory/wording.js");

  const project = projectOf(command);
  const problems: Problem[] = [];
  const fleet = await resolveFleet(project, { only, progress }, problems);
  throwIfErrors(problems);
  const clusters = fleet.clusters.filter(({ id }) => covers(only, id.split("/")));
  const all = await listInstalls(project, await openPins(project, clusters), clusters, fleet.apps);
  if (app !== undefined) {
    const listed = clusters.flatMap(({ settings }) => Object.keys(settings.apps ?? {}));
    const names = new Set([...listed, ...all.map((one) => one.app)]);
    named(names, app, "app");
  }
  const apps = all.filter((one) => one.app === (app ?? one.app));
  const ids = clusters.map(({ id }) => id);
  const rows = apps.flatMap((one) => {
    const install = [one.app, one.chart, describeVersion(one), one.namespace, one.delivery];
    const pin = describePin(one) && ` (${describePin(one)})`;
    const places = app === undefined ? [summarizeClusters(one.clusters, ids)] : one.clusters;
    return places.map((place, index) => [...install.map((text) => (index === 0 ? text : "")), place + pin]);
  });
  if (format === "json") printJson({ apps });
  else if (apps.length === 0) print(`No cluster runs ${app ?? "an app"}.`);
  else print(table([["APP", "CHART", "VERSION", "NAMESPACE", "DELIVERY", "CLUSTERS"], ...rows]));
}
