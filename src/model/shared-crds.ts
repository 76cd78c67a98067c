// With `output.shareCrds`, an app's CRDs are in dist/crds, and its file in dist/apps lists them.
import type { Files } from "../base/files.js";
import { isCrd, lastCopies, type Manifest } from "../kubernetes/manifest.js";
import type { App } from "./app.js";
import { inlineCrdName, isAppFile, isSharedCrd, paths, scopeOf } from "./layout.js";

export function sharedCrdsOf({ cluster, delivery, objects }: App): Manifest[] {
  return cluster.settings.output?.shareCrds && delivery === "rendered"
    ? lastCopies(objects.filter(isCrd))
    : [];
}

const LIST = /^ {2}crds:\r?\n((?: {4}- .*\r?\n)+)/m;

/** The names in dist/crds that the text of an app's file lists. */
export function crdsListedIn(appFile: string): string[] {
  return LIST.exec(appFile)?.[1]?.match(/[\w.~-]+\.yaml/g) ?? [];
}

/** An output as it would be without sharing, which is how every command that compares reads it. */
export function withCrdsInPlace(files: Files): Files {
  if (![...files.keys()].some(isSharedCrd)) return files;
  const inPlace = new Map([...files].filter(([path]) => !isSharedCrd(path)));
  for (const [path, text] of files) {
    const names = isAppFile(path) ? crdsListedIn(text) : [];
    if (names.length === 0) continue;
    const { target: id, app: name } = scopeOf(path);
    const folder = paths.manifests({ cluster: { id }, name });
    inPlace.set(path, text.replace(LIST, ""));
    inPlace.delete(paths.noObjects({ cluster: { id }, name }));
    for (const shared of names) {
      const crd = files.get(`${paths.sharedCrds}/${shared}`);
      if (crd !== undefined) inPlace.set(`${folder}/${inlineCrdName(shared)}`, crd);
    }
  }
  return inPlace;
}
