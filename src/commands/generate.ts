import { writeFileSync } from "node:fs";
import type { Command } from "commander";
import { readIfPossible } from "../base/files.js";
import { examples, projectOf } from "./options.js";
import { report } from "./terminal.js";

export function generate(program: Command): void {
  program
    .command("generate")
    .description("write the types of each chart's values and settings, and config.schema.json for editors")
    .addHelpText("after", examples("fleetc generate    # after a change to a chart's values"))
    .action(async (_: unknown, command: Command) => {
      const project = projectOf(command);
      const { generatedFiles } = await import("../compile/generated/files.js");
      const stale = [...(await generatedFiles(project))].filter(
        ([path, content]) => readIfPossible(project.absolute(path)) !== content,
      );
      for (const [path, content] of stale) writeFileSync(project.absolute(path), content);
      report(
        stale.length > 0 ? `Wrote ${stale.map(([path]) => path).join(", ")}.` : "Everything is current.",
      );
    });
}
