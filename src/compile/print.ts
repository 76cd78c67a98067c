import { manifestFile, printManifest, sharedNameOf } from "../argocd/adapt.js";
import { printDelivery } from "../argocd/plan.js";
import { filesOf, type Content, type Files } from "../base/files.js";
import { writeYaml } from "../base/yaml/write.js";
import { withoutLateBound } from "../config/placeholders.js";
import { lastCopies, type Manifest } from "../kubernetes/manifest.js";
import type { App } from "../model/app.js";
import { dataFilesOf } from "../model/cluster.js";
import type { Fleet } from "../model/fleet.js";
import { isSelected, isSharedCrd, manifestFileName, paths, STACKS_GITIGNORE } from "../model/layout.js";
import { covers, type Selection } from "../model/selection.js";
import { sharedCrdsOf } from "../model/shared-crds.js";
import { printStacks } from "../terraform/print.js";

/** Every file of dist/, or those that belong to a part of the fleet. */
export function printFleet(fleet: Fleet, only?: readonly Selection[]): Files {
  const files = new Map<string, Content>();
  const apps = fleet.apps.filter(({ cluster }) => covers(only, cluster.id.split("/")));
  const blobIds = new Map<Content | undefined, string>();
  for (const app of apps) {
    files.set(paths.values(app), writeYaml(withoutLateBound(app.helmValues)));
    for (const [path, object] of app.bootstrap)
      files.set(`${paths.bootstrap(app)}/${path}`, writeYaml(object));
    for (const [path, object] of manifestsByPath(app)) {
      const print = () => printManifest(object);
      files.set(path, print);
      blobIds.set(print, manifestFile(object).blobId);
    }
  }

  for (const source of new Set(apps.map((app) => app.source))) {
    for (const [path, content] of source.printHelmChart?.() ?? [])
      files.set(`${paths.helmChart(source.name)}/${path}`, content);
  }
  for (const source of new Set(apps.filter((app) => app.delivery === "helm").map((app) => app.source))) {
    for (const [path, content] of source.helmFiles?.() ?? []) files.set(path, content);
  }
  for (const [path, content] of [...printDelivery(fleet.delivery), ...printStacks(fleet.stacks)]) {
    if (isSelected(path, only) || isSharedCrd(path)) files.set(path, content);
  }
  if (fleet.stacks.length > 0) files.set(STACKS_GITIGNORE.path, STACKS_GITIGNORE.content);
  for (const cluster of fleet.clusters.filter(({ id }) => covers(only, id.split("/")))) {
    for (const [name, data] of Object.entries(dataFilesOf(cluster))) {
      const text = name.endsWith(".json") ? `${JSON.stringify(data, undefined, 2)}\n` : writeYaml(data);
      files.set(paths.dataFile(cluster, name), text);
    }
  }
  return filesOf(files, (path) => blobIds.get(files.get(path)));
}

function manifestsByPath(app: App): [path: string, object: Manifest][] {
  // With helm delivery Argo CD renders, and what we rendered may hold stand-ins.
  if (app.delivery === "helm") return [];

  const folder = paths.manifests(app);
  const shared = new Set(sharedCrdsOf(app));
  // Where duplicate-object is suppressed, the last copy of an object wins, as in Argo CD.
  return lastCopies(app.objects).map((object) => {
    const path = shared.has(object)
      ? `${paths.sharedCrds}/${sharedNameOf(object)}`
      : `${folder}/${manifestFileName(object, app.namespace)}`;
    return [path, object];
  });
}
