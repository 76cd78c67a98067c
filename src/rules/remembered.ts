// What the built-in rules found in an earlier run. A rule is a function of what is in the key, and the engine adds
// severities, suppressions and positions afresh. A chart's or a project's own rules always run.
import { cacheKey } from "../base/cache.js";
import type { Json, JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { isCrd } from "../kubernetes/manifest.js";
import { digestOfObject } from "../kubernetes/object-store.js";
import type { ClusterObjects, Memory, Origin } from "./objects.js";
import type { FieldFinding } from "./rule.js";

/** A finding as plain data. */
export interface RawFinding {
  readonly rule: string;
  /** An index into the cluster's subjects. */
  readonly subject: number;
  readonly finding: FieldFinding;
}

const known = byIdentity<JsonMap, Map<string, unknown>>(() => new Map());

/** For what follows from one object alone. Only a CRD takes long enough to check to be worth an entry. */
export function rememberedFor<Result>(
  object: JsonMap,
  topic: string,
  memory: Memory | undefined,
  find: () => Result,
): Result {
  if (memory === undefined || !isCrd(object)) return find();
  const results = known(object);
  if (!results.has(topic)) results.set(topic, stored(memory, [topic, object], find));
  return results.get(topic) as Result;
}

const factsOf = byIdentity(
  ({
    name,
    isApp,
    folder,
    namespace,
    standIn,
    uncommitted,
    thirdParty,
    delivery,
    selfHeals,
    syncOptions,
  }: Origin) =>
    JSON.stringify([
      name,
      isApp,
      folder,
      namespace,
      standIn?.source,
      uncommitted,
      thirdParty,
      delivery,
      selfHeals?.(),
      syncOptions?.(),
    ]),
);

export function rememberedForCluster(cluster: ClusterObjects, find: () => RawFinding[]): RawFinding[] {
  const { subjects, policy, memory } = cluster;
  if (memory === undefined) return find();
  const key: Json = [
    JSON.stringify(policy),
    memory.crds.map(digestOfObject),
    subjects.map(({ object, origin }, index) => [
      digestOfObject(object),
      origin === subjects[index - 1]?.origin || factsOf(origin),
    ]),
  ];
  const found = stored(memory, key, find);
  // This rule names the line or the template of the other copy, which may have moved.
  return found.some(({ rule }) => rule === "duplicate-object") ? find() : found;
}

function stored<Data>({ cache }: Memory, input: unknown, find: () => Data): Data {
  const key = cacheKey("findings", input);
  let text = cache.get(key)?.toString();
  if (text === undefined) cache.put(key, (text = JSON.stringify({ data: find() })));
  return (JSON.parse(text) as { data: Data }).data;
}
