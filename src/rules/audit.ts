import { error, type Problem } from "../base/problem.js";
import { closest } from "../base/text.js";
import type { Cluster } from "../model/cluster.js";
import type { Finding } from "../model/finding.js";
import { positionOf } from "../model/layer.js";
import type { Usage } from "../model/usage.js";
import { severityOf } from "./engine.js";
import { FLEET_RULES, MANIFEST_RULES } from "./index.gen.js";
import type { Suppression } from "./policy.js";
import type { Rule } from "./rule.js";
import { SERVER_RULES } from "./server.js";
import { hasReason, type SuppressionLog } from "./suppressions.js";

const suppressionInvalid: Rule = {
  id: "suppression-invalid",
  severity: "error",
  summary: "A suppression gives no reason, or names no rule.",
  reason: "The next reader cannot tell whether the exception still holds. Such a suppression has no effect.",
  remedy: "Give the rule's id as the key, and say in the value why the finding is acceptable.",
};

const suppressionUnused: Rule = {
  id: "suppression-unused",
  severity: "warning",
  summary: "A suppression hides no finding on any cluster.",
  reason: "It would hide the next real mistake.",
  remedy: "Remove the suppression.",
};

export const SUPPRESSION_RULES = [suppressionInvalid, suppressionUnused];
const SUPPRESSIBLE: readonly Rule[] = [...MANIFEST_RULES, ...FLEET_RULES, ...SERVER_RULES];
export const RULES: readonly Rule[] = [...SUPPRESSIBLE, ...SUPPRESSION_RULES];

/** Rules that are gone. Stored config may still name them. */
export const RETIRED_RULE_IDS = ["nested-dependency"];

export function remedyForUnknownRule(
  id: string,
  rules: readonly Rule[],
  declaredIds: readonly string[] = [],
): string {
  const ids = [...new Set([...rules.map((rule) => rule.id), ...declaredIds])];
  const match = closest(id, ids);
  return match ? `Did you mean "${match}"?` : `Use one of: ${ids.join(", ")}.`;
}

export function unknownRuleIds(
  { id: cluster, settings, layers }: Cluster,
  declaredIds: readonly string[],
): Problem[] {
  return Object.keys(settings.policy.rules ?? {})
    .filter(
      (id) => !RULES.some((rule) => rule.id === id) && ![...declaredIds, ...RETIRED_RULE_IDS].includes(id),
    )
    .map((id) => ({
      ...error(
        positionOf(layers, ["policy", "rules", id]),
        `policy.rules: "${id}" is not a rule`,
        remedyForUnknownRule(id, RULES, declaredIds),
      ),
      clusters: [cluster],
    }));
}

/**
 * Which suppressions are needed. One that is invalid never is. `declaredIds` are those of the charts' and the project's rules. `ranInFull` tells whether
 * a rule saw all that it could, and gets undefined for one of those.
 */
export function auditSuppressions(
  suppressionLog: SuppressionLog,
  declaredIds: readonly string[],
  ranInFull: (rule: Rule | undefined) => boolean,
): Usage {
  function verdict(suppression: Suppression): [Rule, Finding] | undefined {
    const { rule: id, key } = suppression;
    const rule = SUPPRESSIBLE.find((each) => each.id === id);
    if (rule === undefined && ![...declaredIds, ...RETIRED_RULE_IDS].includes(id)) {
      const remedy = remedyForUnknownRule(id, SUPPRESSIBLE, declaredIds);
      return [suppressionInvalid, { message: `"${id}" is not a rule that can be suppressed`, remedy }];
    }
    if (!hasReason(suppression)) {
      return [suppressionInvalid, { message: `the suppression of ${id} gives no reason` }];
    }
    const mayNotHaveRun = rule !== undefined && (rule.offByDefault ?? SERVER_RULES.includes(rule));
    if (suppressionLog.used.has(key) || mayNotHaveRun || !ranInFull(rule)) return undefined;
    return [suppressionUnused, { message: `the suppression of ${id} hides no finding` }];
  }

  const unused = [...suppressionLog.declared].flatMap(([key, { suppression, policy }]) => {
    const [rule, finding] = verdict(suppression) ?? [];
    const severity = rule && finding && severityOf(rule, finding, policy);
    if (!severity) return [];
    const { message, remedy = rule.remedy } = finding;
    return [[key, { rule: rule.id, severity, message, remedy, at: suppression.locate() }] as const];
  });
  return { used: [...suppressionLog.used], unused };
}
