import { InvalidArgumentError, Option, type Command } from "commander";
import { collect, examples, projectOf } from "../options.js";
import type { TestOptions } from "./run.js";

function parseCount(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, such as 100.");
}

export function test(program: Command): void {
  program
    .command("test")
    .description("check each chart on its fixtures and on generated values, in fleetc and in Helm")
    .argument("[charts...]", "the charts to test (default: all of the project's own)")
    .option("--update", "write the snapshots that are missing or differ")
    .option(
      "--cases <n>",
      "how many sets of values to generate for each chart (default: 30, or 0 with --against)",
      parseCount,
    )
    .option("--seed <n>", "generate other values", parseCount, 1)
    .addOption(
      new Option("--against <folder>", "only compare the chart's objects with this Helm chart's").conflicts(
        "update",
      ),
    )
    .option("--ignore <key>", "with --against: a key to leave out of the comparison (repeatable)", collect)
    .addHelpText(
      "after",
      examples(
        "fleetc test",
        "fleetc test hello --update",
        "fleetc test hello --cases 300",
        "fleetc test web --against ../helm/web --cases 100",
      ),
    )
    .action(async (charts: string[], options: TestOptions, command: Command) => {
      const project = projectOf(command);
      const { runTests } = await import("./run.js");
      if (!(await runTests(project, charts, options))) process.exitCode = 1;
    });
}
