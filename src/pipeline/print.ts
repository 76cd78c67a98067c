import { printDelivery } from "../argocd/plan.js";
import { printStacks } from "../cloud/print.js";
import { withoutLateBound } from "../config/placeholders.js";
import { covers, type Selection } from "../config/selection.js";
import { printHelmChart } from "../helm/print-chart.js";
import { describeObject } from "../kubernetes/manifest.js";
import { filesOf, type Content, type Files } from "../output/files.js";
import { isSelected, MARKER, manifestFileName, paths } from "../output/layout.js";
import { Refusal } from "../problems/refusal.js";
import type { RenderedApp } from "../sources/source.js";
import { writeYaml } from "../yaml/write.js";
import type { CompiledFleet } from "./compile.js";

/** Every file of dist/, or those that belong to a part of the fleet. */
export function printFleet(fleet: CompiledFleet, only?: readonly Selection[]): Files {
  const files = new Map<string, Content>([[MARKER.path, MARKER.content]]);
  const apps = fleet.apps.filter(({ cluster }) => covers(only, cluster.id.split("/")));
  for (const app of apps) printApp(app, files);

  for (const source of new Set(apps.map((app) => app.source))) {
    for (const [path, content] of printHelmChart(source))
      files.set(`${paths.helmChart(source.name)}/${path}`, content);
  }
  for (const source of new Set(apps.filter((app) => app.delivery === "helm").map((app) => app.source))) {
    for (const [path, content] of source.helmFiles ?? []) files.set(path, content);
  }
  for (const [path, content] of [...printDelivery(fleet.delivery), ...printStacks(fleet.stacks)]) {
    if (isSelected(path, only)) files.set(path, content);
  }
  return filesOf(files);
}

function printApp(app: RenderedApp, files: Map<string, Content>): void {
  files.set(paths.values(app), writeYaml(withoutLateBound(app.helmValues)));
  for (const [path, object] of app.bootstrap) files.set(`${paths.bootstrap(app)}/${path}`, writeYaml(object));
  // With helm delivery Argo CD renders, and what we rendered may hold stand-ins.
  if (app.delivery === "helm") return;

  const folder = paths.manifests(app);
  for (const object of app.objects) {
    const path = `${folder}/${manifestFileName(object, app.namespace)}`;
    const content = writeYaml(object);
    // The duplicate-object rule can be turned off, but one file cannot hold both.
    if ((files.get(path) ?? content) !== content) {
      throw Refusal.of(
        app.at,
        `${app.name} defines ${describeObject(object)} twice`,
        "Rename or remove one of them.",
      );
    }
    files.set(path, content);
  }
}
