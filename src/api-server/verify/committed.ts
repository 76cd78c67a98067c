import { existsSync } from "node:fs";
import { readIfPossible } from "../../base/files.js";
import type { Problem } from "../../base/problem.js";
import { Project } from "../../base/project.js";
import {
  isManifestFile,
  listFolder,
  readManifestFile,
  type LocatedManifest,
} from "../../kubernetes/client/manifest-files.js";
import type { App } from "../../model/app.js";
import { paths } from "../../model/layout.js";
import { crdsListedIn } from "../../model/shared-crds.js";

/** What Argo CD would apply for one app. */
export interface CommittedApp {
  readonly folder: string;
  /** For objects that name none. */
  readonly namespace: string;
  readonly sources: readonly LocatedManifest[];
  /** Why the app has objects that no file holds. */
  readonly absence?: string;
}

/** Reads the files as they are on disk, which may not be what the config gives now. */
export function readCommitted(project: Project, app: App, problems: Problem[]): CommittedApp {
  const folder = `dist/${paths.manifests(app)}`;
  const { namespace } = app;
  if (app.delivery === "helm") {
    return { folder, namespace, sources: [], absence: "it has Helm delivery, so it has no files here" };
  }
  const path = project.absolute(folder);
  const files = existsSync(path) ? listFolder(path, folder).files.filter(isManifestFile) : [];
  const shared = crdsListedIn(readIfPossible(project.absolute(`dist/${paths.appFile(app)}`)) ?? "");
  const sources = [
    ...shared.map((name) => `dist/${paths.sharedCrds}/${name}`),
    ...files.map((name) => `${folder}/${name}`),
  ].flatMap((file) => readManifestFile(project.absolute(file), file, problems));
  const unwritten = sources.length === 0 && app.objects.length > 0;
  return {
    folder,
    namespace,
    sources,
    absence: unwritten ? "fleetc synth has not written its files" : undefined,
  };
}
