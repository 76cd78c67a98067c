import type { Command } from "commander";
import { printable } from "../base/text.js";
import { examples, projectOf } from "./options.js";
import { report } from "./terminal.js";

export function newCommand(program: Command): void {
  program
    .command("new")
    .description("write a new chart with a fixture into charts/")
    .argument("<name>", "the chart's name")
    .option(
      "--from <folder>",
      "take the values, their schema and comments, and the metadata from this Helm chart",
    )
    .addHelpText("after", examples("fleetc new web", "fleetc new web --from ../helm/web"))
    .action(async (name: string, { from }: { from?: string }, command: Command) => {
      const project = projectOf(command);
      const { writeNewChart, writeTsconfig } = await import("../authoring/new-chart.js");
      const written = await writeNewChart(project, name, from);
      const also = writeTsconfig(project) ? ", and tsconfig.json." : ".";
      const next =
        from === undefined
          ? `Edit chart.ts, then run \`fleetc test ${name}\`.`
          : `Port the templates in chart.ts, until \`fleetc test ${name} --against ${from}\` passes.`;
      report(printable(`Wrote ${written} files into charts/${name}/${also} ${next}`));
    });
}
