// git leaves an empty folder for a submodule that it has not fetched. Argo CD fetches it, and deploys what is in it.
import { lstatSync, readdirSync, statSync } from "node:fs";
import { dirname, join, posix, sep } from "node:path";
import { isWithin } from "../base/files.js";
import type { Folder } from "../base/folder.js";
import type { Finding, InRender } from "../model/finding.js";

/** The submodules at or below a folder of a fresh checkout, where no other folder is empty. */
export function submodulesInCheckout(folder: string): string[] {
  if (!statSync(folder).isDirectory()) return [];
  const isEmpty = (inner: string) =>
    lstatSync(join(folder, inner)).isDirectory() && readdirSync(join(folder, inner)).length === 0;
  return [".", ...readdirSync(folder, { recursive: true, encoding: "utf8" })]
    .map((inner) => inner.replaceAll(sep, "/"))
    .filter(isEmpty);
}

/** The submodules below a folder of the project that are not checked out. */
export function missingSubmodules(project: Folder, folder: string): Finding<InRender>[] {
  return declaredSubmodules(project)
    .filter((path) => isWithin(project.absolute(folder), project.absolute(path)))
    .filter((path) => project.kind(path) === "folder" && project.names(path).length === 0)
    .map((path) => ({
      rule: "submodule-missing",
      message: `${path} is a submodule that is not checked out`,
      remedy: "Run `git submodule update --init`, here and in CI.",
    }));
}

/** From the nearest .gitmodules at or above `folder`, by their paths from the project. */
function declaredSubmodules(project: Folder, folder = "."): string[] {
  const file = posix.join(folder, ".gitmodules");
  if (project.kind(file) === "file") {
    const lines = project.text(file).matchAll(/^\s*path\s*=\s*"?(.*?)"?\s*$/gm);
    return [...lines].map(([, path = ""]) => posix.join(folder, path));
  }
  const isTop = dirname(project.absolute(folder)) === project.absolute(folder);
  return isTop || project.has(posix.join(folder, ".git"))
    ? []
    : declaredSubmodules(project, posix.join(folder, ".."));
}
