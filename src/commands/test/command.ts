import type { Command } from "commander";
import { count, printable } from "../../base/text.js";
import { examples, projectOf } from "../options.js";
import { print, report, reportProblems } from "../terminal.js";

export function test(program: Command): void {
  program
    .command("test")
    .description("render each chart's fixtures, check them, and compare them with their snapshots")
    .argument("[charts...]", "the charts to test (default: all of the project's own)")
    .option("--update", "write the snapshots that are missing or differ")
    .addHelpText("after", examples("fleetc test", "fleetc test hello --update"))
    .action(run);
}

async function run(
  charts: string[],
  { update = false }: { update?: boolean },
  command: Command,
): Promise<void> {
  const project = projectOf(command);
  const { fixturesOf, testFixture } = await import("./fixtures.js");
  const { findHelm } = await import("../../helm/program.js");
  const fixtures = fixturesOf(project, charts);
  if (fixtures.length === 0) {
    report("There are no fixtures. Put a chart's values in charts/<name>/fixtures/<case>.yaml.");
    return;
  }
  const helm = await findHelm(project);
  if (typeof helm === "string") report(printable(`Not compared with Helm, which ${helm}.`));

  const options = { update, withHelm: typeof helm !== "string" };
  const results = await Promise.all(fixtures.map((fixture) => testFixture(project, fixture, options)));
  for (const { fixture, outcome, problems, diff } of results) {
    print(printable(`${outcome.padEnd(7)} ${fixture.file}`));
    reportProblems(problems);
    if (diff) print(diff.split("\n").map(printable).join("\n"));
  }
  const failed = results.filter(({ outcome }) => outcome === "failed").length;
  report(`${count(results.length - failed, "fixture")} passed${failed > 0 ? `, and ${failed} failed` : ""}.`);
  if (failed > 0) process.exitCode = 1;
}
