import type { Command } from "commander";
import { caching } from "../base/cache.js";
import { throwIfErrors } from "../base/errors.js";
import type { Problem } from "../base/problem.js";
import { compareText } from "../base/text.js";
import type { Placement } from "../model/app.js";
import { named, parseSelection } from "../model/selection.js";
import { examples, overlayOption, projectOf } from "./options.js";
import { print, progress, report } from "./terminal.js";

export function render(program: Command): void {
  program
    .command("render")
    .description("print a cluster's manifests, in either delivery, and write nothing")
    .argument("<cluster>", "environment/region/name")
    .argument("[app]", "only this app")
    .addOption(overlayOption())
    .addHelpText(
      "after",
      examples(
        "fleetc render production/us-east-1/mc02",
        "fleetc render production/us-east-1/mc02 kube-applier | fleetc lint -",
      ),
    )
    .action(run);
}

async function run(
  argument: string,
  appName: string | undefined,
  options: { overlay?: string[] },
  command: Command,
) {
  const project = projectOf(command);
  caching.mayCreate = false;
  const { printManifest } = await import("../argocd/adapt.js");
  const { renderFleet } = await import("../compile/render.js");
  const { resolveFleet } = await import("../compile/resolve.js");
  const { asksAboutCluster } = await import("../compile/served-apis.js");
  const { isLateBound } = await import("../config/placeholders.js");
  const { manifestFileName } = await import("../model/layout.js");
  const { findCluster } = await import("./find-cluster.js");

  const id = findCluster(project, argument);
  const listed = new Map<string, Placement>();
  const wanted = (placement: Placement) => {
    if (placement.cluster.id !== id || !placement.selected) return false;
    const { name, settings } = placement;
    if (settings.partOf === undefined) listed.set(name, placement);
    return appName === undefined || (settings.partOf ?? name) === appName;
  };
  const selection = { only: [parseSelection(id)], overlays: options.overlay, progress };
  // A chart that asks for an API needs the CRDs of the whole cluster.
  const needsAll = (await resolveFleet(project, { ...selection, wanted }, [])).apps.some(asksAboutCluster);
  const onCluster = ({ cluster, selected }: Placement) => cluster.id === id && selected;
  const problems: Problem[] = [];
  const fleet = await renderFleet(project, { ...selection, wanted: needsAll ? onCluster : wanted }, problems);
  const apps = fleet.apps.filter(({ name }) => name === (appName ?? name));
  // A neighbour's mistake need not stand in the way.
  throwIfErrors(problems.filter(({ clusters }) => clusters?.includes(id) ?? true));
  if (appName !== undefined) named([...listed.values()], appName, `app on ${id}`);

  for (const { name } of apps.filter(({ helmValues }) => isLateBound(helmValues)))
    report(`${name} has values from the cluster. Made-up ones stand in for them here.`);
  const documents = apps.flatMap(({ name, namespace, objects }) =>
    objects
      .map((object) => ({ file: `${name}/${manifestFileName(object, namespace)}`, object }))
      .sort((a, b) => compareText(a.file, b.file))
      .map(({ file, object }) => `---\n# Source: ${file}\n${printManifest(object)}`),
  );
  if (documents.length > 0) print(documents.join(""));
  else report(`${appName ?? id} has no objects.`);
}
