import { distance } from "fastest-levenshtein";
import { suggest } from "../../base/text.js";
import { textOf } from "../../kubernetes/fields.js";
import { podNeeds, type PodNeed } from "../../kubernetes/needs.js";
import type { Finding } from "../../model/finding.js";
import { describeSubject, mayShareNamespace, type Subject } from "../objects.js";
import type { ManifestRule, OnObject } from "../rule.js";
import { allProviders, providersFor, type ObjectProvider } from "../shared/providers.js";
import { MOST_COMPARED } from "../shared/references.js";
import { lookups } from "../shared/selections.js";

const isConfig = ({ type }: Pick<PodNeed, "type">) => type === "ConfigMap" || type === "Secret";

function* missingKeys(
  subject: Subject,
  need: PodNeed,
  providers: readonly ObjectProvider[],
): Generator<Finding<OnObject>> {
  const has = providers.flatMap(({ keys = [] }) => keys);
  const object = providers[0]?.subject.object;
  // An empty one is there to be filled, as by a CA injector or the token controller.
  if (object === undefined || has.length === 0 || providers.some(({ keys }) => keys === undefined)) return;
  for (const { value, path } of need.keys) {
    const key = textOf(value.key);
    if (!key || has.includes(key)) continue;
    const message = `it needs the key "${key}", which ${describeSubject(object)} does not have`;
    yield {
      subject,
      path: [...path, "key"],
      message,
      remedy: suggest(key, has),
      unsure: object.immutable !== true,
    };
  }
}

/** One letter more, less or other, or two swapped. Names that differ in a number are of different things. */
function isSlip(a: string, b: string): boolean {
  if (Math.abs(a.length - b.length) > 1 || a.replace(/\d/g, "") === b.replace(/\d/g, "")) return false;
  const edits = distance(a, b);
  return edits === 1 || (edits === 2 && a.split("").sort().join() === b.split("").sort().join());
}

export const configMissing: ManifestRule = {
  id: "config-missing",
  severity: "error",
  summary:
    "A pod needs a key that its ConfigMap or Secret lacks, or misspells the name of one. It is a warning unless that object is immutable, since something else may write to it. An ExternalSecret or SealedSecret counts as its Secret.",
  reason: "The pod is accepted, and its containers never start.",
  remedy: "Correct the key or the name, add it, or mark the reference optional.",

  *checkCluster(cluster) {
    const all = allProviders(cluster).filter(isConfig);
    if (all.length === 0) return;
    const used = new Set<ObjectProvider>();
    const dangling = [];
    for (const subject of lookups(cluster).workloads) {
      for (const need of podNeeds(subject.object).filter(isConfig)) {
        const providers = providersFor(cluster, subject, need);
        for (const provider of providers) used.add(provider);
        if (need.optional) continue;
        if (providers.length > 0) yield* missingKeys(subject, need, providers);
        else dangling.push({ subject, need });
      }
    }
    // An operator creates most of these, so only an unused object with nearly that name suggests a mistake.
    const unused = all.filter((one) => !used.has(one));
    for (const { subject, need } of unused.length > MOST_COMPARED ? [] : dangling) {
      const spare = unused.find(
        (one) =>
          one.type === need.type &&
          mayShareNamespace(one.subject.namespace, subject.namespace) &&
          isSlip(need.name, one.name),
      );
      const message = `it needs the ${need.type} "${need.name}", which is not there`;
      if (spare)
        yield { subject, path: need.path, message, remedy: `Did you mean "${spare.name}"?`, unsure: true };
    }
  },
};
