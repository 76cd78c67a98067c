import { relative, sep } from "node:path";
import { UsageError } from "../base/errors.js";
import { writeFiles } from "../base/files.js";
import { PACKAGE } from "../base/folder.js";
import { Project } from "../base/project.js";
import { replaceFile } from "../base/transaction.js";
import { openTypeScriptChart } from "../sources/typescript.js";
import { readHelmChart } from "./archives.js";
import { fixturesOf, testFixture } from "./fixtures.js";
import { portOf } from "./from-helm.js";

const STARTER = ["chart.ts", "fixtures/default.yaml"];

const wayBack = (project: Project, folder: string, from: string) =>
  relative(project.absolute(folder), project.absolute(from)).replaceAll(sep, "/");

/** Gives the project a tsconfig.json, without which an editor checks no chart. False if it has one. */
export function writeTsconfig(project: Project): boolean {
  if (project.has("tsconfig.json")) return false;
  replaceFile(project.absolute("tsconfig.json"), PACKAGE.text("template/tsconfig.json"));
  return true;
}

/** Writes the starter chart, or the start of a port of the Helm chart at `from`. Resolves to the number of files. */
export async function writeNewChart(
  project: Project,
  name: string,
  from: string | undefined,
): Promise<number> {
  // The name is also that of the release, which Helm limits to 53 characters.
  if (!/^[a-z0-9]([-a-z0-9]{0,51}[a-z0-9])?$/.test(name))
    throw new UsageError(
      `"${name}" cannot name a chart. Use at most 53 lower-case letters, digits and inner hyphens.`,
    );
  const folder = `charts/${name}`;
  if (project.kind(folder) === "file" || project.names(folder).length > 0)
    throw new UsageError(`${folder} exists. Choose another name, or move it away.`);

  const files =
    from === undefined
      ? new Map(STARTER.map((path) => [path, PACKAGE.text(`template/charts/hello/${path}`)]))
      : portOf(readHelmChart(project, from, "--from"), from, wayBack(project, folder, from));
  writeFiles(
    project.absolute(folder),
    [...files].map(([path, text]) => [path, Buffer.from(text)] as const),
  );
  if (from !== undefined) return files.size;

  const changed = new Project(project.root);
  const source = await openTypeScriptChart(changed, name, undefined);
  const options = { update: true, helmVersion: undefined };
  const results = await Promise.all(
    fixturesOf(changed, name).map((one) => testFixture(changed, source, one, options)),
  );
  return files.size + results.filter(({ outcome }) => outcome === "updated").length;
}
