import { Option, type Command } from "commander";
import { UsageError } from "../base/errors.js";
import type { Project } from "../base/project.js";
import type { DiffFormat } from "../diff/formats/format.js";
import { parseSelection, type Selection } from "../model/selection.js";
import type { Upstream } from "../push/clone.js";
import {
  branchOption,
  collect,
  examples,
  formatOption,
  onlyOption,
  parseDuration,
  projectFolder,
  projectOf,
  remoteOption,
} from "./options.js";
import { printEdit, progress, reportLostRace, reportWait } from "./terminal.js";

interface SetFlags extends Partial<Upstream> {
  readonly var?: string[];
  readonly only?: Selection[];
  readonly from?: Selection;
  readonly ifHealthy?: boolean;
  readonly kubeconfig?: string;
  readonly healthyFor?: number;
  readonly push?: boolean;
  readonly format: DiffFormat;
}

export function set(program: Command): void {
  program
    .command("set")
    .description("set an app's values in config, compile, and show what that changes")
    .argument("<app>", "the app's name")
    .argument("[key=value...]", "dotted keys, as for explain. With --from, keys alone")
    .option("--var <name=value>", "one of the app's variables (repeatable)", collect)
    .addOption(onlyOption())
    .addOption(
      new Option("--from <env[/region[/cluster]]>", "take the values from these clusters").argParser(
        parseSelection,
      ),
    )
    .option("--if-healthy", "refuse unless the app is synced and healthy on the clusters of --from")
    .option(
      "--kubeconfig <file>",
      "for --if-healthy: has the context that argocd.context names for each cluster",
    )
    .option("--healthy-for <time>", "for --if-healthy: how long the app must have been well", parseDuration)
    .option("--push", "commit the edit with dist/, and push it")
    .addOption(remoteOption())
    .addOption(branchOption())
    .addOption(formatOption("text", "markdown", "json"))
    .addHelpText(
      "after",
      examples(
        "fleetc set shop image.tag=v42 --only staging --push",
        "fleetc set shop image.tag --from staging --only production",
        "fleetc set shop --var tag=v42",
      ),
    )
    .action(run);
}

function refuseOddFlags({ from, ifHealthy, kubeconfig, healthyFor, push, remote, branch }: SetFlags): void {
  if (ifHealthy && (from === undefined || !kubeconfig))
    throw new UsageError("--if-healthy needs --from, and --kubeconfig <file>");
  if (!ifHealthy && (kubeconfig ?? healthyFor) !== undefined)
    throw new UsageError("--kubeconfig and --healthy-for go with --if-healthy");
  if (!push && (remote ?? branch) !== undefined) throw new UsageError("--remote and --branch go with --push");
}

async function run(app: string, keys: string[], flags: SetFlags, command: Command): Promise<void> {
  refuseOddFlags(flags);
  const items = [...keys, ...(flags.var ?? []).map((item) => `vars.${item}`)];
  if (items.length === 0)
    throw new UsageError("name something to set, such as image.tag=v42 or --var tag=v42");
  const { setValues } = await import("../promote/set.js");
  async function step(project: Project, base?: string) {
    const { kubeconfig } = flags;
    const applications =
      kubeconfig === undefined ? undefined : await import("../api-server/status/applications.js");
    const ifHealthy = applications?.applicationReader(project.absolute(kubeconfig ?? ""), kubeconfig ?? "");
    return setValues(project, app, items, { ...flags, ifHealthy, base, progress, onWait: reportWait });
  }
  if (flags.push) {
    const { pushWith } = await import("../push/push.js");
    await printEdit(
      await pushWith(projectFolder(command), { ...flags, onRetry: reportLostRace }, step),
      flags.format,
    );
  } else {
    await printEdit(await step(projectOf(command)), flags.format);
  }
}
