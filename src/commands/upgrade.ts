import type { Command } from "commander";
import type { DiffFormat } from "../diff/formats/format.js";
import type { Selection } from "../model/selection.js";
import { examples, formatOption, onlyOption, projectOf } from "./options.js";
import { printEdit, progress, reportWait } from "./terminal.js";

interface UpgradeFlags {
  readonly only?: Selection[];
  readonly major?: boolean;
  readonly dependency?: string;
  readonly format: DiffFormat;
}

export function upgrade(program: Command): void {
  program
    .command("upgrade")
    .description("move an app's chart or its dependencies to another version, and show what that changes")
    .argument("<app>", "the app's name")
    .argument("[version]", "an exact version (default: the newest of the same major version)")
    .addOption(onlyOption())
    .option("--major", "take the newest version of all")
    .option("--dependency <name>", "just this dependency of the app's chart, by its alias or name")
    .addOption(formatOption("text", "markdown", "json"))
    .addHelpText(
      "after",
      examples(
        "fleetc upgrade cert-manager",
        "fleetc upgrade cert-manager v1.19.0 --only integration",
        "fleetc upgrade monitoring --dependency grafana --major --format markdown",
      ),
    )
    .action(run);
}

async function run(
  app: string,
  version: string | undefined,
  flags: UpgradeFlags,
  command: Command,
): Promise<void> {
  const { upgradeApp } = await import("../promote/upgrade.js");
  const result = await upgradeApp(projectOf(command), app, {
    ...flags,
    version,
    progress,
    onWait: reportWait,
  });
  await printEdit(result, flags.format);
}
