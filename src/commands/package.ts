import { join } from "node:path";
import type { Command } from "commander";
import { InputError } from "../base/errors.js";
import { writeFiles } from "../base/files.js";
import { startOf } from "../base/problem.js";
import { printable } from "../base/text.js";
import { examples, projectOf } from "./options.js";
import { print } from "./terminal.js";

export function packageCommand(program: Command): void {
  program
    .command("package")
    .description("write a typed chart's Helm chart as a .tgz, and print its path")
    .argument("<name>", "the chart's name")
    .option("--out <dir>", "the folder to write it into", ".")
    .addHelpText("after", examples("fleetc package hello --out build"))
    .action(run);
}

async function run(name: string, { out }: { out: string }, command: Command): Promise<void> {
  const project = projectOf(command);
  const { openTypeScriptChart } = await import("../sources/typescript.js");
  const { packaged } = await import("../authoring/archives.js");
  const source = await openTypeScriptChart(project, name, undefined);
  const definition = `charts/${name}/chart.ts`;
  if (!source.template)
    throw InputError.of(
      startOf(definition),
      `${name} is a concrete chart, and so has no Helm chart`,
      "Define it with f.chart().",
    );
  const { refuseFrozenInput } = await import("../authoring/elsewhere.js");
  await refuseFrozenInput(source, source.template);
  const file = `${name}-${source.template.chartInfo.Version}.tgz`;
  writeFiles(project.absolute(out), [[file, await packaged(project, source.wholeChart(), definition)]]);
  print(printable(join(out, file)));
}
