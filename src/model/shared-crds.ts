// With `output.shareCrds`, an app's CRDs are in dist/crds, and its file in dist/apps lists them.
import { filesOf, someFiles, withFiles, type Content, type Files } from "../base/files.js";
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
  const changed = new Map<string, Content>();
  const gone = new Set<string>();
  const origins = new Map<string, string>();
  for (const path of [...files.keys()].filter(isAppFile)) {
    const text = files.get(path) ?? "";
    const names = crdsListedIn(text);
    if (names.length === 0) continue;
    const { target: id, app: name } = scopeOf(path);
    const app = { cluster: { id }, name };
    changed.set(path, text.replace(LIST, ""));
    gone.add(paths.noObjects(app));
    for (const shared of names) {
      const origin = `${paths.sharedCrds}/${shared}`;
      const inline = `${paths.manifests(app)}/${inlineCrdName(shared)}`;
      if (!files.has(origin)) continue;
      changed.set(inline, () => files.get(origin) ?? "");
      origins.set(inline, origin);
    }
  }
  const kept = someFiles(files, (path) => !isSharedCrd(path) && !gone.has(path));
  return withFiles(
    kept,
    filesOf(changed, (path) => files.blobId?.(origins.get(path) ?? "")),
  );
}
