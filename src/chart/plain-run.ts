// The plain run is what a chart's code means. Comparing with it catches what tracing cannot see, such as the clock.
import { InputError } from "../base/errors.js";
import { formatPath, frozen, isMap, valueAt, type Json, type Path } from "../base/json.js";
import { startOf } from "../base/problem.js";
import { identityOf, type Manifest } from "../kubernetes/manifest.js";
import { withCanonicalQuantities } from "../kubernetes/quantity.js";
import type { Rendering, ResolvedApp } from "../model/app.js";
import { bindingsOf, evaluateList } from "./fill.js";
import { withSortedKeys } from "./operators/documents.js";
import type { Template } from "./template.js";
import type { Suspect } from "./trace/state.js";

/** Values as a plain run gets them: with their keys in Helm's order, and frozen. */
export function plainValues(values: Json): Json {
  return frozen(withSortedKeys(values));
}

/** The first place at which two documents differ. */
export function firstDifference(a: Json | undefined, b: Json | undefined): Path | undefined {
  const areAlike = (isMap(a) && isMap(b)) || (Array.isArray(a) && Array.isArray(b));
  if (!areAlike) return a === b ? undefined : [];
  for (const key of new Set([a, b].flatMap((one) => Object.keys(one as object)))) {
    const step = isMap(a) ? key : Number(key);
    const below = firstDifference(valueAt(a, [step]), valueAt(b, [step]));
    if (below) return [step, ...below];
  }
  return undefined;
}

function byName({ objects, bootstrap }: Rendering): Map<string, Manifest> {
  const named = new Map(bootstrap);
  for (const object of objects) {
    let name = identityOf(object);
    while (named.has(name)) name += "'";
    named.set(name, object);
  }
  return named;
}

export const likeliestOf = (suspects: readonly Suspect[]) =>
  suspects.findLast(({ isLikely }) => isLikely) ?? suspects[0];

/** Throws unless a filled template is what the plain run gave. */
export function refuseDisagreement(
  template: Template,
  app: ResolvedApp,
  filled: Rendering,
  plain: Rendering,
): void {
  const [ours, theirs] = [byName(filled), byName(plain)];
  for (const name of new Set([...ours.keys(), ...theirs.keys()])) {
    const [traced, expected] = [ours.get(name), theirs.get(name)];
    const path = firstDifference(
      traced && withCanonicalQuantities(traced),
      expected && withCanonicalQuantities(expected),
    );
    const object = traced ?? expected;
    if (!path || !object) continue;
    const made =
      template.objects.find(
        ({ body }) =>
          traced &&
          evaluateList(body, bindingsOf(template.chartInfo, app)).some(
            (one) => !firstDifference(one, traced),
          ),
      ) ?? template.objects.find(({ kind }) => kind === object.kind);
    const suspect = likeliestOf([
      ...template.outsideReads.filter(({ isLikely }) => isLikely),
      ...template.suspects,
    ]);
    const cause = suspect
      ? `${suspect.reason} Make the result depend on the values alone, or`
      : "No statement is known to cause this, so please report it with the chart. Until then, write the field another way, or";
    throw InputError.of(
      suspect?.at ?? made?.at ?? startOf(`charts/${app.source.name}/chart.ts`),
      `${object.kind} ${object.metadata.name} comes out differently from the Helm template than from the code: ${formatPath(path) || "whether it exists"}`,
      `${cause} use defineConcreteChart(), which gives no Helm chart.`,
    );
  }
}
