import type { Command } from "commander";
import { UsageError } from "../../base/errors.js";
import type { DiffFormat } from "../../diff/formats/format.js";
import { examples, formatOption, parseDuration, projectOf } from "../options.js";
import { print, printEdit, progress, reportWait } from "../terminal.js";

interface PromoteFlags {
  readonly wave?: string;
  readonly app?: string;
  readonly force?: boolean;
  readonly ifHealthy?: boolean;
  readonly kubeconfig?: string;
  readonly timeout?: number;
  readonly maxAge?: number;
  readonly healthyFor?: number;
  readonly format: DiffFormat;
}

export function promote(program: Command): void {
  program
    .command("promote")
    .description("show where each wave of rollout.waves is, or pin the next one to a revision")
    .argument("[revision]", "the commit, tag or branch to pin a wave to")
    .option("--wave <selector>", "this wave, and not the first that lacks the revision")
    .option("--app <name>", "only this app, by apps.<name>.revision")
    .option("--force", "let a wave go backwards, or ahead of an earlier one")
    .option("--if-healthy", "refuse unless every earlier wave is synced and healthy at the revision")
    .option(
      "--kubeconfig <file>",
      "for --if-healthy: has the context that argocd.context names for each cluster",
    )
    .option(
      "--timeout <time>",
      "for --if-healthy: how long one request may take (default: 10s)",
      parseDuration,
    )
    .option("--healthy-for <time>", "for --if-healthy: how long each app must have been well", parseDuration)
    .option(
      "--max-age <time>",
      "for --if-healthy: how long ago Argo CD may last have looked at an app (default: 30m)",
      parseDuration,
    )
    .addOption(formatOption("text", "markdown", "json"))
    .addHelpText(
      "after",
      examples(
        "fleetc promote",
        "fleetc promote main",
        "fleetc promote main --if-healthy --healthy-for 30m --kubeconfig fleet.yaml",
        "fleetc promote 9fceb02 --app api",
        "fleetc promote v1.4.0 --wave production --force",
      ),
    )
    .action(run);
}

async function run(revision: string | undefined, options: PromoteFlags, command: Command): Promise<void> {
  const { openRollout } = await import("../../promote/rollout.js");
  if (revision === undefined && (options.wave !== undefined || options.force))
    throw new UsageError("--wave and --force need a revision to promote");
  const { kubeconfig, timeout, maxAge, healthyFor } = options;
  if (options.ifHealthy && (revision === undefined || !kubeconfig))
    throw new UsageError("--if-healthy needs a revision to promote, and --kubeconfig <file>");
  if (!options.ifHealthy && (kubeconfig ?? timeout ?? maxAge ?? healthyFor) !== undefined)
    throw new UsageError("--kubeconfig, --timeout, --healthy-for and --max-age go with --if-healthy");
  const rollout = await openRollout(projectOf(command), options.app);
  if (revision === undefined) {
    const { formatStatus } = await import("./status.js");
    print(await formatStatus(rollout, options.format));
    return;
  }

  const { promoteTo } = await import("../../promote/promote.js");
  const ifHealthy =
    kubeconfig === undefined
      ? undefined
      : (await import("../../api-server/status/applications.js")).applicationReader(
          rollout.project.absolute(kubeconfig),
          kubeconfig,
          timeout,
        );
  const result = await promoteTo(rollout, revision, {
    ...options,
    ifHealthy,
    progress,
    onWait: reportWait,
  });
  await printEdit(result, options.format);
}
