// A chart, a kustomization or plain manifests at a commit of another repository.
import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { digestOfFiles } from "../base/digest.js";
import { InputError, throwIfErrors } from "../base/errors.js";
import { BROKEN_LINK, readFiles } from "../base/files.js";
import { Folder } from "../base/folder.js";
import type { Position, Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import type { Lock } from "../config/lock.js";
import type { Fetcher } from "../helm/fetch.js";
import { openChartFolder } from "../helm/folder.js";
import type { WantedVersion } from "../helm/set-versions.js";
import type { Source } from "../model/app.js";
import type { Finding, InRender } from "../model/finding.js";
import { withCheckout } from "./checkout.js";
import { copiedSource, withNotes } from "./helm.js";
import { kustomizationIn } from "./kustomize-inputs.js";
import { buildIfChanged } from "./kustomize.js";
import { isWanted, manifestFiles, manifestsSource, type FileFilter } from "./manifests.js";
import { submodulesInCheckout } from "./submodules.js";

export interface GitFolder {
  readonly url: string;
  readonly revision: string;
  /** "." is the repository's root. */
  readonly path: string;
  readonly filter?: FileFilter;
  readonly nestedDependencies?: boolean;
  readonly versions?: readonly WantedVersion[];
  /** A clone on this machine to take the commit from. */
  readonly via?: string;
}

/** As Argo CD does, this tells what the folder holds by its files. `at` is the config line that names it. */
export function openGitFolder(
  project: Project,
  from: GitFolder,
  tools: { readonly lock: Lock; readonly fetcher: (label: string) => Promise<Fetcher> },
  at: Position,
): Promise<Source> {
  const { url, revision, path, versions = [] } = from;
  const label = `${url} ${revision} ${path}`;
  const notFetched = (inner: string): Finding<InRender> => ({
    rule: "submodule-missing",
    message: `${posix.join(path, inner)} in ${url} is a submodule, which fleetc does not fetch`,
  });
  return withCheckout(project, from, at, async (checkout) => {
    const [root, folder] = [new Folder(checkout), join(checkout, path)];
    if (!existsSync(folder))
      throw InputError.of(at, `${path} is a link that leads to nothing in ${url}`, "Name the folder itself.");
    const files = statSync(folder).isDirectory()
      ? readFiles(folder)
      : [[path, readFileSync(folder)] as const];
    const present = [...files].filter(([, content]) => content !== BROKEN_LINK);
    tools.lock.recordCommit(label, { digest: `sha256:${digestOfFiles(present)}` });
    const isChart = !kustomizationIn(root, path) && existsSync(join(folder, "Chart.yaml"));
    if (versions[0] && !isChart)
      throw InputError.of(
        versions[0].at,
        `${path} in ${url} is no Helm chart, so it has no dependencies`,
        "Remove chart.dependencies.",
      );
    if (kustomizationIn(root, path)) {
      const built = await buildIfChanged(project, root, path, at);
      return manifestsSource(project, path, [{ name: path, read: () => built }], at, { stand: at });
    }
    if (isChart) {
      const fetcher = await tools.fetcher(path);
      const { nestedDependencies } = from;
      const place = { root, folder: path, at, isCheckout: true, nestedDependencies, versions };
      const chart = await openChartFolder(place, fetcher);
      return copiedSource(
        withNotes(chart, submodulesInCheckout(folder).map(notFetched)),
        label,
        fetcher.helm,
      );
    }
    const submodules = submodulesInCheckout(folder).filter((inner) =>
      isWanted(posix.join(inner, "any.yaml"), from.filter ?? {}),
    );
    const remedy = "Name its repository in an app of its own, and exclude it from this one.";
    if (submodules[0] !== undefined) throw InputError.of(at, notFetched(submodules[0]).message, remedy);
    const problems: Problem[] = [];
    const texts = manifestFiles(root, path, from.filter ?? {}, at, problems);
    throwIfErrors(problems);
    return manifestsSource(project, path, texts, at, { stand: at });
  });
}
