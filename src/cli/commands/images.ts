import type { Command } from "commander";
import { covers, type Selection } from "../../config/selection.js";
import type { Problem } from "../../problems/problem.js";
import { refuseErrors } from "../../problems/refusal.js";
import { examples, formatOption, onlyOption, overlayOption, projectFolder } from "../options.js";
import { print, progress } from "../terminal.js";

interface Options {
  readonly format: "text" | "json";
  readonly only?: Selection[];
  readonly overlay?: string[];
}

export function images(program: Command): void {
  program
    .command("images")
    .description("list which image runs where, with its source commit")
    .addOption(formatOption("text", "json"))
    .addOption(onlyOption())
    .addOption(overlayOption())
    .addHelpText("after", examples("fleetc images", "fleetc images --only production --format json"))
    .action(async ({ format, only, overlay }: Options, command: Command) => {
      const { renderFleet } = await import("../../pipeline/compile.js");
      const { imageTable, listImages } = await import("../../inspect/images.js");

      // The rules do not run: an image that they refuse is one that a user wants to find.
      const problems: Problem[] = [];
      const { apps } = await renderFleet(
        projectFolder(command),
        { only, overlays: overlay, progress },
        problems,
      );
      refuseErrors(problems);
      const uses = listImages(apps.filter(({ cluster }) => covers(only, cluster.id.split("/"))));
      print(format === "json" ? JSON.stringify({ images: uses }, null, 2) : imageTable(uses));
    });
}
