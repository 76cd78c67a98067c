import { isWithin } from "../base/files.js";
import { Folder, PACKAGE } from "../base/folder.js";
import { byIdentity } from "../base/memo.js";
import { Project } from "../base/project.js";
import { loadSchema } from "../base/schema/load.js";
import type { Schema } from "../base/schema/schema.js";
import { compareText } from "../base/text.js";

export interface ChartFolder {
  readonly name: string;
  /** Absolute. */
  readonly path: string;
  /** Whether it is the project's own, and not one that ships with fleetc. */
  readonly own: boolean;
  /** The project or fleetc's package, in which the chart is `charts/<name>`. */
  readonly root: Folder;
}

/** The TypeScript charts that a project can name. Its own replace built-in ones of the same name. */
export const chartFolders = byIdentity((project: Folder): readonly ChartFolder[] => {
  const within = (root: Folder, own: boolean) =>
    root
      .names("charts")
      .filter((name) => root.has(`charts/${name}/chart.ts`))
      .map((name) => ({ name, path: root.absolute(`charts/${name}`), own, root }));
  const all = [...within(PACKAGE, false), ...within(project, true)];
  return [...new Map(all.map((folder) => [folder.name, folder])).values()].sort((a, b) =>
    compareText(a.name, b.name),
  );
});

export function valuesSchemaOf({ name, root }: ChartFolder): Schema | undefined {
  const file = `charts/${name}/values.schema.json`;
  return root.has(file) ? loadSchema(file, file, root) : undefined;
}

const RULE_FILE = /^(?!\.)(.+)\.rule\.ts$/;

/** The file of each rule that a chart declares, by the rule's id. */
export function ruleFilesOf({ name, root }: ChartFolder): Map<string, string> {
  const files = root.names(`charts/${name}`).filter((file) => RULE_FILE.test(file));
  return new Map(files.map((file) => [file.replace(RULE_FILE, "$1"), file]));
}

/** The project's own rules. Tests, declarations, and files with no default export, which are helpers, are left out. */
export const projectRuleFiles = byIdentity((project: Folder) =>
  project
    .names("rules")
    .filter((name) => /^[^._].*(?<!\.(?:test|spec|d))\.ts$/.test(name))
    .flatMap((name) => {
      const file = `rules/${name}`;
      const text = project.text(file);
      // A project may have had a folder of this name before, for something else.
      const definesRule = /\bdefineRule\b|\bcheck\b/.test(text);
      const isEntry = /\bdefineRule\b|\bexport\s+default\b/.test(text);
      return isEntry ? [{ id: name.replace(/(?:\.rule)?\.ts$/, ""), file, definesRule }] : [];
    }),
);

/** Config may name the project's rules, and those of every chart, whether or not it uses the chart. */
export function declaredRuleIds(project: Folder): string[] {
  const ofCharts = chartFolders(project).flatMap((folder) => [...ruleFilesOf(folder).keys()]);
  return [...ofCharts, ...projectRuleFiles(project).map(({ id }) => id)];
}

/** The project whose own code a chart is. Undefined for one that ships with fleetc, and so is a part of its version. */
export function ownerOfCode({ root, path }: ChartFolder): Project | undefined {
  return root instanceof Project && !isWithin(PACKAGE.absolute("charts"), path) ? root : undefined;
}
