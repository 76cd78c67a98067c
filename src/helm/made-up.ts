// The credentials that a chart makes up at each render. Helm users keep them with `lookup`, which finds nothing under Argo CD.
import type { JsonMap, Path } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { namesOf } from "../kubernetes/fields.js";
import { identityOf, type Manifest } from "../kubernetes/manifest.js";
import { withCallsReplaced, withPipeline } from "./actions.js";
import { filesIn, type ChartContent } from "./content.js";
import { pathsThatDiffer } from "./repeatable.js";
import { KEYS, RANDOM } from "./uncertain.js";

/** What differs by a salt, the clock or a map's order is not made up: it still has to follow the user's values. */
const steadied = byIdentity((chart: ChartContent) => {
  const sorted = withPipeline(chart, KEYS, "sortAlpha") ?? chart;
  const steady = { htpasswd: "print", bcrypt: "print", now: '(toDate "2006" "2020")' };
  return withCallsReplaced(sorted, steady) ?? sorted;
});

const mentionsChance = byIdentity((chart: ChartContent) =>
  [...filesIn(chart).values()].some((content) => RANDOM.test(content.toString("latin1"))),
);

/** The keys of Secrets, and the CA bundles, that two renders disagree on, by each object's identity. `objects` are the chart's. */
export async function madeUpFields(
  { chart, values }: { readonly chart: ChartContent; readonly values: JsonMap },
  objects: readonly Manifest[],
  render: (chart: ChartContent) => Promise<readonly Manifest[]>,
): Promise<Record<string, Path[]>> {
  const isSecret = (object: Manifest) => namesOf(object).type === "Secret";
  if (!objects.some(isSecret) || !(mentionsChance(chart) || RANDOM.test(JSON.stringify(values)))) return {};
  const steady = steadied(chart);
  const [first, second] = await Promise.all([steady === chart ? objects : render(steady), render(steady)]);
  const others = new Map(second.map((object) => [identityOf(object), object]));
  const fields = first.map((object) => {
    const isCredential = (path: Path) =>
      isSecret(object) ? path.length === 2 && path[0] !== "metadata" : path.at(-1) === "caBundle";
    const differing = pathsThatDiffer(object, others.get(identityOf(object)));
    return [identityOf(object), [...differing].filter(isCredential)] as const;
  });
  return Object.fromEntries(fields.filter(([, paths]) => paths.length > 0));
}
