import type { Command } from "commander";
import type { DiffFormat } from "../diff/formats/format.js";
import type { Upstream } from "../push/clone.js";
import {
  allowRemovalOption,
  branchOption,
  examples,
  formatOption,
  isRemovalAllowed,
  projectFolder,
  remoteOption,
} from "./options.js";
import { printEdit, progress, reportLostRace, reportWait } from "./terminal.js";

interface PushFlags extends Partial<Upstream> {
  readonly allowRemoval?: boolean;
  readonly format: DiffFormat;
}

export function push(program: Command): void {
  program
    .command("push")
    .description("compile the branch, commit dist/ and fleetc.lock if they changed, and push")
    .addOption(remoteOption())
    .addOption(branchOption())
    .addOption(allowRemovalOption())
    .addOption(formatOption("text", "markdown", "json"))
    .addHelpText("after", examples("fleetc push", "fleetc push --branch main"))
    .action(run);
}

async function run(flags: PushFlags, command: Command): Promise<void> {
  const { pushWith } = await import("../push/push.js");
  const { renderBranch } = await import("../push/render.js");
  const options = { allowRemoval: isRemovalAllowed(flags), progress, onWait: reportWait };
  const result = await pushWith(
    projectFolder(command),
    { ...flags, onRetry: reportLostRace },
    (project, base) => renderBranch(project, { ...options, base }),
  );
  await printEdit(result, flags.format);
}
