// What the built-in rules find, before the engine adds severities, suppressions and positions. That is a pure function
// of the objects and the policy, and so can be cached. A chart's or a project's own rules always run.
import { cachedData } from "../base/cache.js";
import { own, type JsonMap } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import { objectFact } from "../kubernetes/object-facts.js";
import { schemasWith, SHIPPED_SCHEMAS } from "../kubernetes/schemas.js";
import type { Finding } from "../model/finding.js";
import { MANIFEST_RULES } from "./index.gen.js";
import { indexObjects, type ClusterObjects, type Origin } from "./objects.js";
import type { Policy } from "./policy.js";
import type { ManifestRule } from "./rule.js";

/** Whose a finding is, as plain data. */
interface Indexed {
  readonly rule: string;
  /** An index into the cluster's subjects. */
  readonly subject: number;
}

export function rawFindings(cluster: ClusterObjects): Finding<Indexed>[] {
  const { subjects, policy, memory } = cluster;
  if (memory === undefined) return findingsIn(cluster);
  const entries = subjects.map(({ object, origin }) => ({ object, origin: plainOrigin(origin) }));
  const found = cachedFindings(memory.cache, { entries, policy, crds: memory.crds });
  // This rule names the line or the template of the other copy, which only the whole origin knows.
  return found.some(({ rule }) => rule === "duplicate-object") ? findingsIn(cluster) : found;
}

/** An origin as data, without what only the engine reads. */
const plainOrigin = byIdentity((origin: Origin) => ({
  ...origin,
  selfHeals: origin.selfHeals?.(),
  syncOptions: origin.syncOptions?.(),
  locate: undefined,
  templatesOf: undefined,
  suppressions: undefined,
}));

type PlainOrigin = ReturnType<typeof plainOrigin>;

const wholeOrigin = byIdentity(({ selfHeals, syncOptions, ...facts }: PlainOrigin): Origin => ({
  ...facts,
  selfHeals: selfHeals === undefined ? undefined : () => selfHeals,
  syncOptions: syncOptions && (() => syncOptions),
  locate: () => undefined,
}));

interface RulesInput {
  readonly entries: readonly { readonly object: JsonMap; readonly origin: PlainOrigin }[];
  readonly policy: Policy;
  readonly crds: readonly JsonMap[];
}

const cachedFindings = cachedData("findings", ({ entries, policy, crds }: RulesInput) => {
  const objects = entries.map(({ object, origin }) => ({ object, origin: wholeOrigin(origin) }));
  return findingsIn(indexObjects(objects, policy, schemasWith(crds, SHIPPED_SCHEMAS)));
});

const ownFindings = objectFact("findings", (object) => {
  const found: Finding<{ rule: string }>[] = [];
  for (const rule of MANIFEST_RULES) {
    if (rule.checkObject && !rule.offByDefault)
      for (const finding of rule.checkObject(object)) found.push({ ...finding, rule: rule.id });
  }
  return found;
});

const optionalFindings = byIdentity((rule: ManifestRule) =>
  byIdentity((object: JsonMap) => [...(rule.checkObject?.(object) ?? [])]),
);

function findingsIn(cluster: ClusterObjects): Finding<Indexed>[] {
  const { subjects, policy } = cluster;
  const found: Finding<Indexed>[] = [];
  for (const [subject, { object }] of subjects.entries())
    for (const one of ownFindings(object)) found.push({ ...one, subject });
  const indexes = once(() => new Map(subjects.map((subject, index) => [subject, index])));
  for (const rule of MANIFEST_RULES) {
    if (rule.offByDefault) {
      if ((own(policy.rules, rule.id) ?? "off") === "off") continue;
      for (const [subject, { object }] of subjects.entries())
        for (const finding of optionalFindings(rule)(object))
          found.push({ ...finding, rule: rule.id, subject });
    }
    for (const { subject, ...finding } of rule.checkCluster?.(cluster) ?? [])
      found.push({ ...finding, rule: rule.id, subject: indexes().get(subject) ?? -1 });
  }
  return found;
}
