import { formatPath, own, valueAt, type JsonMap } from "../data/json.js";
import { byIdentity } from "../data/memo.js";
import { textOf } from "../kubernetes/fields.js";
import type { Problem, Severity } from "../problems/problem.js";
import type { Cluster } from "./cluster.js";
import { MANIFEST_RULES } from "./index.gen.js";
import type { Policy } from "./policy.js";
import type { FieldFlaw, Flaw, Rule } from "./rule.js";
import { describe, type Subject } from "./subject.js";
import { suppressionsOf, type Ledger } from "./suppressions.js";

export interface Finding extends Problem {
  readonly rule: string;
  /** `Deployment agents/agent` */
  readonly object?: string;
  /** `spec.replicas` */
  readonly field?: string;
}

/** Undefined when the rule is off. What the user asks for outranks every reason to soften a finding. */
export function severityOf(rule: Rule, flaw: Flaw, policy: Policy, thirdParty = false): Severity | undefined {
  const level = own(policy.rules, rule.id);
  if (level !== undefined) return level === "off" ? undefined : level;
  return flaw.unsure || (thirdParty && rule.softForThirdParty) ? "warning" : rule.severity;
}

const ownFlaws = byIdentity((object: JsonMap) => {
  const found: { rule: Rule; flaw: FieldFlaw }[] = [];
  for (const rule of MANIFEST_RULES) {
    if (rule.checkObject) for (const flaw of rule.checkObject(object)) found.push({ rule, flaw });
  }
  return found;
});

/** Runs every manifest rule, and records in `ledger` which suppressions it met and which it needed. */
export function checkCluster(cluster: Cluster, ledger: Ledger): Finding[] {
  const findings: Finding[] = [];

  function raise(rule: Rule, flaw: FieldFlaw, subject: Subject): void {
    const { object, origin } = subject;
    if (rule.committedOnly && origin.uncommitted) return;
    // The form of a stand-in says nothing, but an image that holds one is still subject to policy.
    if (!rule.softForThirdParty && origin.standIn?.test(textOf(valueAt(object, flaw.path)) ?? "")) return;
    if (ledger.excuses(suppressionsOf(subject), rule.id)) return;
    const severity = severityOf(rule, flaw, cluster.policy, origin.thirdParty);
    if (severity === undefined) return;
    findings.push({
      rule: rule.id,
      severity,
      message: `${describe(object)}: ${flaw.message}`,
      remedy: flaw.remedy ?? rule.remedy,
      at: origin.locate(object, flaw.path, flaw.repository),
      object: describe(object),
      field: formatPath(flaw.path),
    });
  }

  for (const subject of cluster.subjects) {
    ledger.declare(suppressionsOf(subject), cluster.policy);
    for (const { rule, flaw } of ownFlaws(subject.object)) raise(rule, flaw, subject);
  }
  for (const rule of MANIFEST_RULES) {
    if (rule.checkCluster) for (const flaw of rule.checkCluster(cluster)) raise(rule, flaw, flaw.subject);
  }
  return findings;
}
