import type { Command } from "commander";
import { describeHold } from "../argocd/revisions.js";
import { throwIfErrors } from "../base/errors.js";
import type { Problem } from "../base/problem.js";
import { listSome } from "../base/text.js";
import type { Cluster } from "../model/cluster.js";
import { covers, type Selection } from "../model/selection.js";
import { examples, formatOption, onlyOption, overlayOption, projectOf } from "./options.js";
import { print, progress, table } from "./terminal.js";
import type { ImageList } from "../inventory/images.js";

interface ImagesFlags {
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
    .action(async ({ format, only, overlay }: ImagesFlags, command: Command) => {
      const { renderFleet } = await import("../compile/render.js");
      const { listImages } = await import("../inventory/images.js");
      const { openPins } = await import("../inventory/pins.js");

      // The rules do not run: an image that they refuse is one that a user wants to find.
      const problems: Problem[] = [];
      const project = projectOf(command);
      const { clusters, apps } = await renderFleet(project, { only, overlays: overlay, progress }, problems);
      throwIfErrors(problems);
      const isWanted = ({ id }: Cluster) => covers(only, id.split("/"));
      const wanted = clusters.filter(isWanted);
      const inventory = await listImages(await openPins(project, wanted), wanted, apps);
      print(format === "json" ? JSON.stringify(inventory, null, 2) : imageTable(inventory));
    });
}

/** A table for people: digests and commits are cut to 12 characters. */
function imageTable({ images, unseen }: ImageList): string {
  const rows = images.map(({ environment, region, app, image, source, clusters, waiting }) => [
    environment,
    region,
    app,
    image.replace(/(@sha256:[0-9a-f]{12})[0-9a-f]+$/, "$1…"),
    source ? [source.commit.slice(0, 12), source.date].join(" ").trim() : "-",
    listSome(clusters) + (waiting === undefined ? "" : ` (waiting: ${describeHold(waiting)})`),
  ]);
  const listed = table([["ENVIRONMENT", "REGION", "APP", "IMAGE", "SOURCE", "CLUSTERS"], ...rows]);
  if (unseen.length === 0) return listed;
  const others = unseen.map(({ environment, region, app, object, reason, clusters }) => [
    environment,
    region,
    app,
    object === undefined ? reason : `${object}: ${reason}`,
    listSome(clusters),
  ]);
  return `${listed}\n\n${table([["ENVIRONMENT", "REGION", "APP", "NOT SEEN INTO", "CLUSTERS"], ...others])}`;
}
