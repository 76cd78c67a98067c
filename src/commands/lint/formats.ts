import { groupBy } from "../../base/memo.js";
import { count, listSome } from "../../base/text.js";
import { findingAsJson } from "../../finding-formats/json.js";
import { countOf } from "../../finding-formats/result.js";
import { sarifLog } from "../../finding-formats/sarif.js";
import { SUPPRESSION_RULES } from "../../rules/audit.js";
import { renderingRule } from "../../rules/rendering.js";
import { MANIFEST_RULES } from "../../rules/index.gen.js";
import { UNREADABLE, type LintReport } from "./lint.js";

export function json(report: LintReport): string {
  const { findings, objects, files, clusters, notChecked, skipped, kubernetesVersion } = report;
  const result = {
    findings: findings.map(findingAsJson),
    summary: {
      errors: countOf(report, "error"),
      warnings: countOf(report, "warning"),
      objects,
      files,
      clusters,
    },
    notChecked,
    skipped,
    kubernetesVersion,
  };
  return JSON.stringify(result, undefined, 2);
}

export function sarif(report: LintReport): string {
  return sarifLog(report, [
    ...MANIFEST_RULES,
    ...SUPPRESSION_RULES,
    renderingRule("duplicate-key"),
    UNREADABLE,
  ]);
}

/** What was left out, and then the totals: a line each. */
export function summarize(report: LintReport): string[] {
  const { skipped, notChecked, clusters, objects, files, kubernetesVersion } = report;
  const lines = [...groupBy(skipped, ({ reason }) => reason)].map(([reason, same]) => {
    const places = same.map(({ file, line }) => (line === undefined ? file : `${file}:${line}`));
    return `Skipped ${listSome(places, 5)}: ${reason}.`;
  });
  if (notChecked.length > 0) {
    const total = notChecked.reduce((sum, kind) => sum + kind.objects, 0);
    const kinds = listSome(
      notChecked.map(({ apiVersion, kind }) => `${kind} (${apiVersion})`),
      5,
    );
    lines.push(
      `${count(total, "object")} not checked against a schema: ${kinds}. Name their CRDs with --crds.`,
    );
  }
  if (clusters > 1) {
    lines.push(
      `Folders define the same objects, so they were taken for ${clusters} clusters. --one-cluster joins them.`,
    );
  }
  const totals = `${count(countOf(report, "error"), "error")} and ${count(countOf(report, "warning"), "warning")}`;
  return [
    ...lines,
    `${totals} in ${count(objects, "object")} from ${count(files, "file")} (Kubernetes ${kubernetesVersion} schemas).`,
  ];
}
