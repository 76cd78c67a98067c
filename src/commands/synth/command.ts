import { resolve, sep } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../../base/errors.js";
import { realPathOf } from "../../base/files.js";
import type { Recorded } from "../../compile/stored-results.js";
import {
  allowRemovalOption,
  examples,
  onlyOption,
  overlayOption,
  projectOf,
  warningsOption,
} from "../options.js";
import { tellWatcher, type SynthFlags } from "./run.js";

export function synth(program: Command): void {
  program
    .command("synth")
    .description("compile the fleet into dist/")
    .option("--out <dir>", "write to this folder instead; --overlay needs it")
    .addOption(onlyOption())
    .addOption(overlayOption())
    .addOption(allowRemovalOption())
    .option("--update-lock", "fetch every chart again, and accept its digest into fleetc.lock")
    .addOption(warningsOption())
    .option("--diff", "print what the run changed in the output")
    .option("--watch", "do that again at each save, until interrupted")
    .addHelpText(
      "after",
      examples(
        "fleetc synth",
        "fleetc synth --watch",
        "fleetc synth --only production/us-east-1",
        "fleetc synth --overlay my-image.yaml --out /tmp/try",
      ),
    )
    .action(run);
}

async function run(flags: SynthFlags, command: Command): Promise<void> {
  const project = projectOf(command);
  const cdk8s = process.env.CDK8S_OUTDIR ? (await import("./cdk8s.js")).cdk8sCall() : undefined;
  const folder = cdk8s?.output === "folder" ? resolve(cdk8s.folder) : project.absolute(flags.out ?? "dist");
  const name = cdk8s?.output === "folder" ? cdk8s.folder : (flags.out ?? "dist/");
  protectDist(realPathOf(project.absolute("dist")), realPathOf(folder), flags);
  if (flags.watch) return (await import("./watch.js")).watchProject(project, folder);

  const { compileInto } = await import("./write.js");
  const results: Recorded[] = [];
  try {
    await compileInto(project, { folder, name, cdk8s }, flags, (result) => results.push(result));
  } finally {
    await tellWatcher([project, ...results]);
  }
}

/** Both paths are real ones, so that no link or variable leads round this. */
function protectDist(dist: string, folder: string, { overlay }: SynthFlags): void {
  if (overlay && folder === dist) {
    throw new UsageError(
      "--overlay needs --out with a folder other than dist/, so that a trial is never committed",
    );
  }
  if (folder.startsWith(dist + sep))
    throw new UsageError("--out cannot be inside dist/, which synth replaces");
}
