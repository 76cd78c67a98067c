import { resolve } from "node:path";
import type { Command } from "commander";
import { examples, projectFolder } from "../options.js";
import { report } from "../terminal.js";

export function init(program: Command): void {
  program
    .command("init")
    .description("create a project with a small fleet, a chart, its test and a CI workflow")
    .argument("<dir>", "a new folder, or one whose other files are to stay")
    .addHelpText("after", examples("fleetc init my-fleet", "fleetc init ."))
    .action(async (dir: string, _: unknown, command: Command) => {
      const { createProject } = await import("./project.js");
      for (const notice of await createProject(resolve(projectFolder(command), dir))) report(notice);
      report(
        `Created a project in ${dir}. In that folder, run:\n\n  npm install\n  npx fleetc synth\n  npm test`,
      );
    });
}
