import type { Command } from "commander";
import { UsageError } from "../../base/errors.js";
import { examples, formatOption, onlyOption, parseDuration, projectOf } from "../options.js";
import type { StatusFlags } from "./run.js";

export function status(program: Command): void {
  program
    .command("status")
    .description("ask Argo CD which apps are synced and healthy at the revision that the config expects")
    .requiredOption("--kubeconfig <file>", "has the context that argocd.context names for each cluster")
    .addOption(onlyOption())
    .option("--wait <time>", "ask again until all apps are well, for at most this long", parseDuration)
    .option("--timeout <time>", "how long one request may take (default: 10s)", parseDuration)
    .option(
      "--max-age <time>",
      "how long ago Argo CD may last have looked at an app (default: 30m)",
      parseDuration,
    )
    .addOption(formatOption("text", "json"))
    .addHelpText(
      "after",
      examples(
        "fleetc status --kubeconfig fleet.yaml",
        "fleetc status --kubeconfig fleet.yaml --only integration --wait 10m",
      ),
    )
    .action(async (flags: StatusFlags, command: Command) => {
      if (flags.kubeconfig === "") throw new UsageError("--kubeconfig needs a file");
      const { showStatus } = await import("./run.js");
      await showStatus(projectOf(command), flags);
    });
}
