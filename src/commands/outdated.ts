import type { Command } from "commander";
import { listSome } from "../base/text.js";
import type { Problem } from "../base/problem.js";
import type { Selection } from "../model/selection.js";
import type { ChartReport } from "../promote/outdated.js";
import { examples, formatOption, onlyOption, projectOf } from "./options.js";
import { print, printJson, reportProblems, table } from "./terminal.js";

interface OutdatedFlags {
  readonly only?: Selection[];
  readonly format: "text" | "json";
}

export function outdated(program: Command): void {
  program
    .command("outdated")
    .description("list the charts that come from repositories, with the versions in use and the newest")
    .addOption(onlyOption())
    .addOption(formatOption("text", "json"))
    .addHelpText("after", examples("fleetc outdated", "fleetc outdated --only production --format json"))
    .action(run);
}

async function run({ only, format }: OutdatedFlags, command: Command): Promise<void> {
  const { findOutdated } = await import("../promote/outdated.js");
  const { accessRemedy } = await import("../helm/fetch.js");
  const charts = await findOutdated(projectOf(command), only);
  if (format === "json") printJson({ version: 1, charts });
  else print(formatText(charts));

  const failures = new Map<string, Problem>();
  for (const { repo, notChecked } of charts) {
    const message = `${repo} was not checked: ${notChecked ?? ""}`;
    if (notChecked !== null)
      failures.set(message, { severity: "error", message, remedy: accessRemedy(repo) });
  }
  reportProblems([...failures.values()]);
  if (failures.size > 0) process.exitCode = 1;
}

function formatText(charts: readonly ChartReport[]): string {
  if (charts.length === 0) return "No app uses a chart from a repository or registry.";
  const rows = charts.flatMap(({ app, dependency, chart, deprecated, versions }) => {
    const notes = [
      dependency && (dependency === chart ? "dependency" : `dependency ${dependency}`),
      deprecated && "deprecated",
    ].filter(Boolean);
    const name = notes.length > 0 ? `${chart} (${notes.join(", ")})` : chart;
    return versions.map(({ version, sameMajor, newest, clusters }) => {
      const ifNewer = (other: string | null) =>
        other === null ? "not checked" : other === version ? "-" : other;
      return [app, name, version ?? "unknown", ifNewer(sameMajor), ifNewer(newest), listSome(clusters, 2)];
    });
  });
  return table([["APP", "CHART", "IN USE", "SAME MAJOR", "NEWEST", "CLUSTERS"], ...rows]);
}
