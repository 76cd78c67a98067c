import { byIdentity, entry, groupBy } from "../base/memo.js";
import { compareText, count, listSome } from "../base/text.js";
import { isCluster, type Scope } from "../model/layout.js";
import { scopesOfEither } from "../model/output.js";
import type { Diff } from "./diff.js";
import type { Change } from "./differences.js";
import type { Grouped } from "./group.js";

const MOST_EXCEPTIONS = 5;
const MOST_PARTS = 8;

const family = ({ area, app }: Omit<Scope, "target">) =>
  `${area === "cloud" && app ? "stack" : "app"}/${app}`;

const populations = byIdentity(({ sides, selected }: Diff) => {
  const found = new Map<string, Set<string>>();
  for (const scope of scopesOfEither(sides)) {
    if (scope.target === "" || !selected(scope.target)) continue;
    for (const key of [family(scope), "app/"]) entry(found, key, () => new Set<string>()).add(scope.target);
  }
  return found;
});

type Form = "objects" | "values" | "input";

/** Whether a change is to objects, to the input of Helm beside them, or to values or a chart that show no objects. */
function formOf({ area, helmInput }: Pick<Change, "area" | "helmInput">): Form | undefined {
  if (helmInput) return "input";
  return area === "manifests" ? "objects" : area === "values" || area === "chart" ? "values" : undefined;
}

const changedIn = byIdentity(({ changes }: Diff) => {
  const found = new Map<string, Set<string>>();
  for (const change of changes)
    entry(found, `${formOf(change) ?? ""}/${change.app}`, () => new Set<string>()).add(change.target);
  return (form: Form, app: string, target: string) => found.get(`${form}/${app}`)?.has(target) ?? false;
});

/** The targets that a finding could have reached: those that have its app or stack, or one of its `apps`. */
export function peersOf(found: Grouped<Scope> & { readonly apps?: readonly string[] }, diff: Diff): string[] {
  const [first = ""] = found.targets;
  if (first === "") return [];
  const form = "action" in found ? formOf(found) : undefined;
  const has = changedIn(diff);
  // A cluster that gets an app's change in another form is no exception to it.
  const isOtherwise = (app: string, target: string) =>
    form === "objects"
      ? has("values", app, target)
      : form !== undefined && has("objects", app, target) && !has("input", app, target);
  const all = (found.apps ?? [found.app]).flatMap((app) =>
    [...(populations(diff).get(family({ ...found, app })) ?? [])].filter(
      (one) => isCluster(one) === isCluster(first) && !isOtherwise(app, one),
    ),
  );
  return [...new Set([...all, ...found.targets])].sort(compareText);
}

/** `all 40 in production`, or `999 of 1000 clusters, all but production/us-east-1/mc02`. */
export function describeReach(targets: readonly string[], peers: readonly string[]): string {
  const [first = ""] = targets;
  if (targets.length === 1) return first;
  const noun = isCluster(first) ? "cluster" : "region";
  const environments = new Set(peers.map((peer) => peer.split("/")[0]));
  if (targets.length === peers.length && environments.size > 1) return `all ${count(peers.length, noun)}`;

  const reached = new Set(targets);
  const others = peers.filter((peer) => !reached.has(peer));
  const [parts, exceptions] = [cover(reached, peers, 1), cover(new Set(others), peers, 1)];
  const share = `${targets.length} of ${count(peers.length, noun)}`;
  const few = others.length > 0 && others.length <= MOST_EXCEPTIONS && 4 * others.length <= targets.length;
  if (few) return `${share}, all but ${others.join(", ")}`;
  if (
    others.length > 0 &&
    exceptions.length < parts.length &&
    exceptions.length <= MOST_PARTS &&
    others.length < targets.length
  )
    return `${share}, all but ${exceptions.map((part) => part.replace(/^all /, "the ")).join(", ")}`;
  return parts.length > 3 ? `${share}: ${listSome(parts, MOST_PARTS)}` : parts.join(", ");
}

/** Names some of the peers in few words: by environment where it can, then by region, then one by one. */
function cover(some: ReadonlySet<string>, peers: readonly string[], depth: number): string[] {
  return [...groupBy(peers, (peer) => peer.split("/", depth).join("/"))].flatMap(([part, members]) => {
    const [inside, outside] = [
      members.filter((one) => some.has(one)),
      members.filter((one) => !some.has(one)),
    ];
    if (inside.length <= 1) return inside;
    if (outside.length === 0) return [`all ${members.length} in ${part}`];
    if (outside.length <= MOST_EXCEPTIONS && 4 * outside.length <= inside.length)
      return [`${inside.length} of ${members.length} in ${part} (not ${outside.join(", ")})`];
    return cover(some, members, depth + 1);
  });
}
