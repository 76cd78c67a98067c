import { Option, type Command } from "commander";
import { UsageError } from "../base/errors.js";
import { Project } from "../base/project.js";
import { formatDiff, type DiffFormat } from "../diff/formats/format.js";
import type { Selection } from "../model/selection.js";
import { examples, formatOption, onlyOption, overlayOption, projectOf } from "./options.js";
import { colorsFor, print, progress, reportProblems } from "./terminal.js";

interface DiffFlags {
  readonly base?: string;
  readonly format: DiffFormat;
  readonly only?: Selection[];
  readonly overlay?: string[];
  readonly failOn?: "risk";
  readonly exitCode?: boolean;
}

export function diff(program: Command): void {
  program
    .command("diff")
    .description("show what changes across the fleet, and what is risky about it")
    .argument("[old]", "an output folder, to compare with a second one instead of the project with git")
    .argument("[new]", "the second output folder")
    .option("--base <ref>", "the git ref whose dist/ the working config is compared with (default: HEAD)")
    .addOption(formatOption("text", "markdown", "json"))
    .addOption(onlyOption())
    .addOption(overlayOption())
    .addOption(new Option("--fail-on <what>", "exit 1 if there is a risk").choices(["risk"]))
    .option("--exit-code", "exit 1 if anything changes")
    .addHelpText(
      "after",
      examples(
        "fleetc diff",
        "fleetc diff --base origin/main --format markdown --fail-on risk",
        "fleetc diff --overlay my-image.yaml --only integration",
        "fleetc diff dist /tmp/try",
      ),
    )
    .action(
      async (old: string | undefined, now: string | undefined, options: DiffFlags, command: Command) => {
        const found = await compare(projectOf(command), old, now, options);
        print(await formatDiff(found, options.format, colorsFor(process.stdout)));
        if ((options.exitCode && found.changes.length > 0) || (options.failOn && found.risks.length > 0))
          process.exitCode = 1;
      },
    );
}

async function compare(
  project: Project,
  old: string | undefined,
  now: string | undefined,
  options: DiffFlags,
) {
  const { base, only, overlay: overlays } = options;
  const { diffFolders, diffProject } = await import("../diff/inputs.js");
  if (old === undefined) {
    const { diff, warnings } = await diffProject(project, base ?? "HEAD", { only, overlays, progress });
    reportProblems(warnings);
    return diff;
  }
  if (now === undefined)
    throw new UsageError(`give two folders, or none. To compare with a git ref, use --base ${old}`);
  if (base !== undefined || overlays)
    throw new UsageError("--base and --overlay are for a project, and do not go with two folders");
  return diffFolders(project.root, old, now, { only, progress });
}
