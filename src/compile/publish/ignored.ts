// A file that git ignores is compiled, passes every check on this machine, and never reaches a cluster.
import { existsSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve, sep } from "node:path";
import { realPathOf } from "../../base/files.js";
import { gitFields } from "../../base/git.js";
import { groupBy } from "../../base/memo.js";
import { formatPosition, type Position, type Problem, type Severity } from "../../base/problem.js";
import { Project } from "../../base/project.js";
import { count } from "../../base/text.js";
import { isSharedCrd, isSyncAid, MARKER, paths, scopeOf } from "../../model/layout.js";
import type { Compiled } from "../changed.js";

interface IgnoredFile {
  readonly path: string;
  readonly pattern: string;
  readonly at: Position;
}

/**
 * An error for each pattern that hides a file which Argo CD reads, and a warning for one that hides only others.
 * `ifAllIgnored` is the severity of a pattern that hides the whole of dist/.
 */
export async function ignoredFileProblems(
  project: Project,
  target: string,
  { files, summaries }: Compiled,
  tracked: Promise<ReadonlySet<string>>,
  ifAllIgnored: Severity = "warning",
): Promise<Problem[]> {
  if (summaries.every(({ isUncommitted }) => isUncommitted)) return [];
  const ignored = await ignoredIn(realPathOf(target), [...files.keys()], project.root, tracked);
  if (ignored.length === 0) return [];
  const isRead = readByArgoCd(summaries);
  const hidden = new Set(ignored.map(({ path }) => path));
  const marker = ignored.find(({ path }) => path === MARKER.path);
  if (marker && [...files.keys()].filter(isRead).every((path) => hidden.has(path)))
    return wholeFolderProblems(target, marker, project, ifAllIgnored);

  return [...groupBy(ignored, ({ at }) => formatPosition(at)).values()].flatMap((same) => {
    const read = same.filter(({ path }) => isRead(path));
    const shown = read.length > 0 ? read : same;
    return shown.slice(0, 1).map(({ path, pattern, at }): Problem => ({
      severity: read.length > 0 ? "error" : "warning",
      at,
      message: `the pattern ${pattern} makes git ignore ${count(shown.length, "file")} of the output${read.length > 0 ? " that Argo CD reads" : ""}, such as ${path}`,
      remedy: `Narrow the pattern, as a leading "/" does, or add the line !/${relative(project.root, target).replaceAll(sep, "/")}/** to the end of the project's .gitignore.`,
    }));
  });
}

/** Only dist/ is meant to be committed, and only where the project itself is. */
async function wholeFolderProblems(
  target: string,
  { pattern, at }: IgnoredFile,
  project: Project,
  severity: Severity,
): Promise<Problem[]> {
  if (realPathOf(target) !== realPathOf(project.absolute("dist"))) return [];
  if ((await ignoredIn(project.root, ["config"], project.root)).length > 0) return [];
  const lines = pattern.endsWith("*") ? "lines !/dist/ and !/dist/**" : "line !/dist/";
  return [
    {
      severity,
      at,
      message: `the pattern ${pattern} makes git ignore all of dist/, so no commit will hold the manifests`,
      remedy: `Add the ${lines} to the end of the project's .gitignore. If dist/ is not to be committed, give the reason in output.uncommitted.`,
    },
  ];
}

function readByArgoCd(summaries: Compiled["summaries"]): (path: string) => boolean {
  const helmInputs = new Set(summaries.flatMap((summary) => summary.helmInputs));
  return (path) => {
    const { area, app } = scopeOf(path);
    if (area === "chart") return helmInputs.has(paths.helmChart(app));
    return (
      area === "manifests" ||
      area === "argocd" ||
      helmInputs.has(path) ||
      isSharedCrd(path) ||
      isSyncAid(path)
    );
  };
}

/** Where git runs for a folder that may not exist yet, and the way from there to the folder. */
function approachTo(folder: string): { cwd: string; prefix: string } {
  let cwd = folder;
  while (!existsSync(cwd)) cwd = dirname(cwd);
  return { cwd, prefix: cwd === folder ? "./" : `./${relative(cwd, folder).replaceAll(sep, "/")}/` };
}

/** The paths within a folder that git tracks. Such a file stays tracked, whatever pattern it matches. */
export async function trackedIn(folder: string): Promise<ReadonlySet<string>> {
  const { cwd, prefix } = approachTo(folder);
  const found = await gitFields(cwd, ["ls-files", "-z", "--", prefix]);
  return new Set(found.map((path) => path.slice(prefix.length - "./".length)));
}

export async function ignoredIn(
  folder: string,
  files: readonly string[],
  project: string,
  tracked = trackedIn(folder),
): Promise<IgnoredFile[]> {
  const { cwd, prefix } = approachTo(folder);
  const known = await tracked;
  const input = files
    .filter((path) => !known.has(path))
    .map((path) => `${prefix}${path}\0`)
    .join("");
  if (input === "") return [];
  // With the index, git would search all of it for each path.
  const fields = await gitFields(cwd, ["check-ignore", "--no-index", "--verbose", "--stdin", "-z"], input);
  if (fields.length === 0) return [];
  const [toRoot = ""] = await gitFields(cwd, ["rev-parse", "--show-cdup"]);

  const ignored: IgnoredFile[] = [];
  for (let index = 0; index + 3 < fields.length; index += 4) {
    const [source = "", line, pattern = "", path = ""] = fields.slice(index, index + 4);
    if (pattern.startsWith("!")) continue;
    const file = isAbsolute(source)
      ? source
      : relative(realPathOf(project), resolve(cwd, toRoot.trim(), source));
    ignored.push({ path: path.slice(prefix.length), pattern, at: { file, line: Number(line), column: 1 } });
  }
  return ignored;
}
