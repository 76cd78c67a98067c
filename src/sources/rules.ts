// Loads the rules that a chart or a project declares with defineRule().
import { join } from "node:path";
import { InputError, problemsIn } from "../base/errors.js";
import { isMap } from "../base/json.js";
import { startOf, type Problem } from "../base/problem.js";
import { Project } from "../base/project.js";
import type { RuleDefinition } from "../model/rule.js";
import { ownerOfCode, projectRuleFiles, ruleFilesOf, type ChartFolder } from "./chart-folders.js";
import { runObserved } from "./code-reads.js";
import { inputErrorFor, jiti, loadCode, problemInCode } from "./import-chart.js";

export async function importChartRules(folder: ChartFolder): Promise<Map<string, RuleDefinition>> {
  const rules = new Map<string, RuleDefinition>();
  const blame = (thrown: unknown) => inputErrorFor(thrown, folder);
  for (const [id, file] of ruleFilesOf(folder))
    rules.set(
      id,
      await importRule(
        id,
        join(folder.path, file),
        `charts/${folder.name}/${file}`,
        blame,
        ownerOfCode(folder),
      ),
    );
  return rules;
}

/** The files `rules/<id>.ts`. One that is refused is left out. */
export async function importProjectRules(
  project: Project,
  problems: Problem[],
): Promise<Map<string, RuleDefinition>> {
  const rules = new Map<string, RuleDefinition>();
  for (const { id, file, definesRule } of projectRuleFiles(project)) {
    if (!definesRule) {
      const remedy = "Write `export default defineRule({ … })`, or move a helper to a folder within rules/.";
      problems.push({
        severity: "warning",
        at: startOf(file),
        message: "the file defines no rule, so it is not run",
        remedy,
      });
      continue;
    }
    const path = project.absolute(file);
    const blame = (thrown: unknown) =>
      new InputError([problemInCode(thrown, { kind: "rule", name: id, path, entry: file })]);
    try {
      rules.set(id, await loadCode(project, () => importRule(id, path, file, blame, project)));
    } catch (thrown) {
      problems.push(...problemsIn(thrown, startOf(file)));
    }
  }
  return rules;
}

const RULE_ID = /^[a-z][a-z0-9]*(?:-[a-z0-9]+)*$/;

/** `file` is the path as a message shows it. `blame` finds the line for what the rule's code throws. */
async function importRule(
  id: string,
  path: string,
  file: string,
  blame: (thrown: unknown) => InputError,
  owner: Project | undefined,
): Promise<RuleDefinition> {
  const refuse = (message: string, remedy: string) => InputError.of(startOf(file), message, remedy);
  if (!RULE_ID.test(id)) {
    const example =
      file.endsWith(".rule.ts") && file.startsWith("charts/") ? "queue-unread.rule.ts" : "queue-unread.ts";
    throw refuse(
      `"${id}" is not a valid id for a rule`,
      `Name the file in lower-case words with hyphens: ${example}.`,
    );
  }
  const rule = await jiti()
    .import(path, { default: true })
    .catch((thrown: unknown) => Promise.reject(blame(thrown)));
  if (!isRule(rule)) {
    const remedy =
      'Write `export default defineRule({ description, severity, check })`, with the severity "error" or "warning".';
    throw refuse("the default export is not a rule", remedy);
  }
  const check: (...parameters: Parameters<RuleDefinition["check"]>) => unknown = rule.check.bind(rule);
  return {
    ...rule,
    check(context) {
      let result: unknown;
      try {
        result = owner ? runObserved(owner, () => check(context)) : check(context);
      } catch (thrown) {
        throw blame(thrown);
      }
      if (!(result instanceof Promise)) return;
      result.catch(() => undefined);
      throw refuse("check() is async, so its findings would come too late", "Remove `async`.");
    },
  };
}

function isRule(value: unknown): value is RuleDefinition {
  if (!isMap(value)) return false;
  const { description, severity, check }: Readonly<Record<string, unknown>> = value;
  return (
    typeof description === "string" &&
    (severity === "error" || severity === "warning") &&
    typeof check === "function"
  );
}
