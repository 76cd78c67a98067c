import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { errorCode, UsageError } from "../base/errors.js";
import { count, printable } from "../base/text.js";
import type { Selection } from "../model/selection.js";
import { examples, onlyOption, projectOf } from "./options.js";
import { print, progress } from "./terminal.js";

interface ReportFlags {
  readonly out: string;
  readonly base?: string;
  readonly only?: Selection[];
}

export function reportCommand(program: Command): void {
  program
    .command("report")
    .description("write one HTML page of what runs where, the findings, and what a change does")
    .requiredOption("--out <file>", "the file to write")
    .option("--base <ref>", "also show the change from this git ref's dist/")
    .addOption(onlyOption())
    .addHelpText(
      "after",
      examples("fleetc report --out fleet.html", "fleetc report --out change.html --base origin/main"),
    )
    .action(async ({ out, base, only }: ReportFlags, command: Command) => {
      const { gatherReport } = await import("../inventory/report.js");
      const { printReport } = await import("../inventory/html.js");

      const project = projectOf(command);
      const report = await gatherReport(project, { base, only, progress });
      const html = printReport(report);
      const file = resolve(project.root, out);
      try {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, html);
      } catch (thrown) {
        const code = errorCode(thrown);
        if (code === undefined) throw thrown;
        throw new UsageError(
          `--out ${out} cannot be written (${code}). Name a file in a folder that you may write to.`,
        );
      }
      const size = Math.ceil(Buffer.byteLength(html) / 1000);
      print(printable(`Wrote ${out}: ${count(report.clusters.length, "cluster")}, ${size} kB.`));
    });
}
