import { sep } from "node:path";
import { Folder } from "../../base/folder.js";
import { groupBy } from "../../base/memo.js";
import { consolidate, type Problem } from "../../base/problem.js";
import { compareText } from "../../base/text.js";
import { catalog } from "../../kubernetes/catalog.js";
import { CRD, textOf, typeOf } from "../../kubernetes/fields.js";
import { readCrds, readInputs, type Skipped } from "../../kubernetes/read/inputs.js";
import { schemasWith, SHIPPED_SCHEMAS } from "../../kubernetes/schemas.js";
import { unusedInAll } from "../../model/usage.js";
import { auditSuppressions } from "../../rules/audit.js";
import { checkCluster, severityOf } from "../../rules/engine.js";
import { renderingRule } from "../../rules/rendering.js";
import { MANIFEST_RULES } from "../../rules/index.gen.js";
import { clashes, storageKey } from "../../rules/manifest/duplicate-object.js";
import { indexObjects, type Subject } from "../../rules/objects.js";
import type { Policy } from "../../rules/policy.js";
import type { Rule } from "../../rules/rule.js";
import { isCheckable } from "../../rules/schema/object.js";
import { SuppressionLog } from "../../rules/suppressions.js";
import { declaredRuleIds } from "../../sources/chart-folders.js";
import { withSharedCrds } from "./shared-crds.js";

export interface LintOptions {
  /** The folder that paths start from. */
  readonly base: string;
  readonly paths: readonly string[];
  readonly stdin?: Uint8Array;
  /** Files and folders of CRDs, used for their schemas alone. */
  readonly crds?: readonly string[];
  readonly policy?: Policy;
  /** Take all the input for one cluster, even where folders define the same object. @default false */
  readonly oneCluster?: boolean;
}

export interface LintReport {
  readonly findings: readonly Problem[];
  readonly objects: number;
  readonly files: number;
  /** How many clusters the input was taken for. */
  readonly clusters: number;
  /** The kinds with no schema. Every other rule has still seen their objects. */
  readonly notChecked: readonly { apiVersion: string; kind: string; objects: number }[];
  readonly skipped: readonly Skipped[];
  readonly kubernetesVersion: string;
}

/** Not a rule that can be turned off: a file that was not read was not checked. */
export const UNREADABLE: Rule = {
  id: "input-unreadable",
  severity: "error",
  summary: "A file cannot be read, or is not valid YAML or JSON.",
  reason: "No rule has checked it, and kubectl would refuse it too.",
  remedy: "Correct the file at the given line.",
};

export function lint({
  base,
  paths,
  stdin,
  crds = [],
  policy = {},
  oneCluster = false,
}: LintOptions): LintReport {
  const folder = new Folder(base);
  const inputs = readInputs(paths, folder, stdin);
  const { skipped, problems, files } = inputs;
  const entries = withSharedCrds(inputs, paths, folder);
  const inputCrds = entries.map(({ object }) => object).filter((object) => typeOf(object) === CRD);
  const schemas = schemasWith([...inputCrds, ...readCrds(crds, folder, problems)], SHIPPED_SCHEMAS);

  const whole = indexObjects(entries, policy, schemas);
  const parts = oneCluster ? [] : divideIntoClusters(whole.subjects);
  const clusters = parts.length > 1 ? parts.map((part) => indexObjects(part, policy, schemas)) : [whole];

  const suppressionLog = new SuppressionLog();
  const findings = [
    ...problems.flatMap((problem) => {
      if (problem.severity === "error") return [{ ...problem, rule: UNREADABLE.id }];
      const severity = severityOf(renderingRule("duplicate-key"), problem, policy);
      return severity ? [{ ...problem, severity, rule: "duplicate-key" }] : [];
    }),
    ...clusters.flatMap((cluster) => checkCluster(cluster, suppressionLog)),
    ...unusedInAll([
      auditSuppressions(
        suppressionLog,
        declaredRuleIds(folder),
        (rule) => rule !== undefined && !rule.readsPolicy && MANIFEST_RULES.includes(rule),
      ),
    ]),
  ];

  const unknown = entries.map(({ object }) => object).filter((object) => !isCheckable(object, schemas));
  const notChecked = [...groupBy(unknown, ({ apiVersion, kind }) => JSON.stringify([kind, apiVersion]))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]) => ({
      apiVersion: textOf(same[0]?.apiVersion) ?? "",
      kind: textOf(same[0]?.kind) ?? "",
      objects: same.length,
    }));

  return {
    findings: consolidate(findings),
    objects: entries.length,
    files,
    clusters: clusters.length,
    notChecked,
    skipped,
    kubernetesVersion: catalog().version,
  };
}

/**
 * Divides a tree of folders into what could each be one cluster. Folders that define the same object,
 * like those of two environments, must be alternatives. A tree without such folders stays whole.
 */
function divideIntoClusters(subjects: readonly Subject[], depth = 0): (readonly Subject[])[] {
  const seen = new Map<string, Subject>();
  const hasAlternatives = subjects.some((subject) => {
    const first = seen.get(storageKey(subject));
    if (first === undefined) seen.set(storageKey(subject), subject);
    return first !== undefined && first.origin.folder !== subject.origin.folder && clashes(first, subject);
  });
  if (!hasAlternatives) return [subjects];
  const branches = groupBy(subjects, ({ origin }) => origin.folder?.split(sep)[depth]);
  return [...branches.values()].flatMap((branch) => divideIntoClusters(branch, depth + 1));
}
