import { applyMethodOf } from "../argocd/annotations.js";
import { formatPath, own, valueAt } from "../base/json.js";
import type { Problem, Severity } from "../base/problem.js";
import { textOf } from "../kubernetes/fields.js";
import { hideSecretValues } from "../kubernetes/secrets.js";
import type { Finding } from "../model/finding.js";
import { MANIFEST_RULES } from "./index.gen.js";
import { describeSubject, type ClusterObjects, type InputObject } from "./objects.js";
import type { Policy } from "./policy.js";
import { rawFindings } from "./raw-findings.js";
import type { Rule } from "./rule.js";
import { suppressionsOf, type SuppressionLog } from "./suppressions.js";

/** Undefined when the rule is off. What the user asks for outranks every reason to soften a finding. */
export function severityOf(
  rule: Rule,
  finding: Finding,
  policy: Policy,
  thirdParty = false,
): Severity | undefined {
  const level = own(policy.rules, rule.id);
  if (level !== undefined) return level === "off" ? undefined : level;
  if (thirdParty && rule.isStandard) return rule.isChosenBy?.(policy) ? "warning" : undefined;
  return finding.unsure ? "warning" : rule.severity;
}

function isAppliedServerSide({ object, origin }: InputObject): boolean {
  const options = origin.syncOptions?.() ?? ["ServerSideApply=true"];
  return applyMethodOf(object, options) === "server-side";
}

/** A finding about an object, with its line and severity. Undefined when it is suppressed, or the rule is off. */
export function objectProblem(
  rule: Rule,
  finding: Finding,
  subject: InputObject,
  policy: Policy,
  suppressionLog: SuppressionLog,
): Problem | undefined {
  const { object, origin } = subject;
  const { path = [] } = finding;
  if (rule.committedOnly && origin.uncommitted) return undefined;
  if (rule.serverSideOnly && !isAppliedServerSide(subject)) return undefined;
  // The form of a stand-in says nothing, but an image that holds one is still subject to policy.
  if (!rule.isStandard && origin.standIn?.test(textOf(valueAt(object, path)) ?? "")) return undefined;
  if (suppressionLog.excuses(suppressionsOf(subject), rule.id)) return undefined;
  const isUsual = finding.usualInThirdParty && origin.thirdParty;
  if (isUsual && finding.unsure) return undefined;
  const severity = severityOf(
    rule,
    isUsual ? { ...finding, unsure: true } : finding,
    policy,
    origin.thirdParty,
  );
  if (severity === undefined) return undefined;
  return {
    rule: rule.id,
    severity,
    message: `${describeSubject(object)}: ${hideSecretValues(object, finding.message)}`,
    remedy: finding.remedy === undefined ? rule.remedy : hideSecretValues(object, finding.remedy),
    at: origin.locate(object, path, finding.repository),
    ...(origin.app !== undefined && { app: origin.app }),
    object: describeSubject(object),
    field: formatPath(path),
  };
}

const RULES_BY_ID = new Map(MANIFEST_RULES.map((rule) => [rule.id, rule]));

/** Runs every manifest rule, and records in `suppressionLog` which suppressions it met and which it needed. */
export function checkCluster(cluster: ClusterObjects, suppressionLog: SuppressionLog): Problem[] {
  const { subjects, policy } = cluster;
  for (const subject of subjects) suppressionLog.declare(suppressionsOf(subject), policy);
  return rawFindings(cluster).flatMap((found) => {
    const [rule, subject] = [RULES_BY_ID.get(found.rule), subjects[found.subject]];
    return (rule && subject && objectProblem(rule, found, subject, policy, suppressionLog)) ?? [];
  });
}
