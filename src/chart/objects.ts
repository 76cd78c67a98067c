// From a chart's ApiObjects to their documents: with the chart's labels, stable selectors, canonical quantities,
// and no namespace where a kind has none.
import type { ApiObject, Chart } from "cdk8s";
import { valueAt, type Json } from "../base/json.js";
import { builtInKind, catalog } from "../kubernetes/catalog.js";
import { canonicalQuantity, fieldSchema, isQuantity, objectSchema } from "../kubernetes/quantity.js";
import { ChartError } from "../model/chart-error.js";
import { typeOf } from "./analysis.js";
import { ABSENT, literal, operation, TRUE, type Expression } from "./expression.js";
import { INCLUDES } from "./operators/collections.js";
import { QUANTITY } from "./operators/documents.js";
import { allOf, anyOf, negation } from "./operators/logic.js";
import { possibleTexts } from "./operators/text.js";
import { ADDRESS_LABEL, patchedJson, WORKLOAD_LABEL, workloadNames } from "./plus.js";
import { routeOf, underConditions, type Stated } from "./scopes.js";
import { sites, unlessEmpty } from "./trace/cdk8s.js";
import { strictlyEqual } from "./trace/compare.js";
import { branchOn, runConditional, splitForks } from "./trace/control.js";
import { compute, liftData, liftOutput } from "./trace/lift.js";
import { mapItems } from "./trace/lists.js";
import { combine, mapValues, objectOf } from "./trace/objects.js";
import { get, revive, set } from "./trace/properties.js";
import { state, within } from "./trace/state.js";
import { concat } from "./trace/text.js";
import {
  KeyValue,
  fork,
  Fork,
  hasKind,
  isRecord,
  isSymbolic,
  partsOfObject,
  Segment,
  settle,
  Unknown,
} from "./trace/values.js";
import { NIL } from "./value-type.js";

type StatedLabels = Stated & { readonly statement: { readonly labels: unknown } };

const CRD = "CustomResourceDefinition";

/** The kinds without a namespace that the chart's own CRDs define, as `group/kind`. */
function clusterScopedKinds(documents: readonly unknown[]): Set<string> {
  const at = (document: unknown, ...path: string[]) => valueAt(document as Json, path);
  const crds = documents.filter((one) => at(one, "kind") === CRD && at(one, "spec", "scope") === "Cluster");
  return new Set(
    crds.map((crd) => [at(crd, "spec", "group"), at(crd, "spec", "names", "kind")].map(String).join("/")),
  );
}

function isNamespaced(
  { apiVersion, apiGroup, kind }: ApiObject,
  clusterScoped: ReadonlySet<string>,
): boolean {
  return builtInKind(apiVersion, kind)?.namespaced ?? !clusterScoped.has(`${apiGroup}/${kind}`);
}

export function documentsOf(chart: Chart, objects: readonly ApiObject[], labels: readonly StatedLabels[]) {
  const atItsPlace = (object: ApiObject, run: () => unknown) => {
    state.site = sites.get(object);
    const route = routeOf(object);
    const isConditional = route.some(({ test, loop }) => test ?? loop);
    return within(route, () => (isConditional ? runConditional(run)?.value : run()));
  };
  const documents = objects.map((object) => atItsPlace(object, () => patchedJson(object)));
  const [clusterScoped, names] = [clusterScopedKinds(documents), workloadNames(chart)];

  function finish(object: ApiObject, given: unknown): Expression {
    const [apiVersion, kind] = [revive(object.apiVersion), revive(object.kind)];
    const isFixed = typeof apiVersion === "string" && typeof kind === "string";
    const document = withFinalValues(given, isFixed ? objectSchema(apiVersion, kind) : undefined, names);
    const metadata = combine(get(document, "metadata"));
    const hasNone = isFixed
      ? literal(!isNamespaced(object, clusterScoped))
      : isClusterScoped(apiVersion, kind);
    branchOn(hasNone, () => set(metadata, "namespace", undefined));
    // A CRD may be shared by several apps, so it carries no app's labels.
    branchOn(
      labels.length === 0 ? TRUE : strictlyEqual(kind, CRD),
      () => undefined,
      () =>
        set(
          metadata,
          "labels",
          unlessEmpty(combine(...labels.toReversed().map(statedLabels), get(metadata, "labels"))),
        ),
    );
    return liftOutput(combine(document, { metadata }));
  }

  const finished = objects.map((object, index) => {
    const document =
      documents[index] === undefined ? ABSENT : atItsPlace(object, () => finish(object, documents[index]));
    return [object, (document ?? ABSENT) as Expression] as const;
  });
  return new Map(finished);
}

function statedLabels(stated: StatedLabels): unknown {
  const part = underConditions(stated, TRUE);
  if (part.node === "literal") return stated.statement.labels;
  if (part.node === "when" && part.parts[0] === TRUE)
    return fork(part.test, stated.statement.labels, undefined);
  throw new ChartError(
    "standardLabels() is called in a loop over values",
    "It labels every object, so call it once.",
  );
}

/** For an object from the values, whose kind is not known yet. */
function isClusterScoped(apiVersion: unknown, kind: unknown): Expression {
  const [versions, kinds] = [apiVersion, kind].map((text) => possibleTexts(liftData(text)));
  const names = Object.entries(catalog().kinds).flatMap(([name, { namespaced }]) => {
    const cut = name.lastIndexOf("/");
    const isPossible =
      (versions?.includes(name.slice(0, cut)) ?? true) && (kinds?.includes(name.slice(cut + 1)) ?? true);
    return namespaced || !isPossible
      ? []
      : [{ name, version: name.slice(0, cut), kind: name.slice(cut + 1) }];
  });
  if (names.length > 2)
    return liftData(compute(INCLUDES, [names.map(({ name }) => name), concat(apiVersion, "/", kind)]));
  return anyOf(
    names.map((one) => allOf([strictlyEqual(apiVersion, one.version), strictlyEqual(kind, one.kind)])),
  );
}

/** A copy with each quantity in its canonical form, and each workload's name in place of its address. */
function withFinalValues(
  input: unknown,
  schema: Json | undefined,
  names: ReadonlyMap<unknown, string>,
): unknown {
  const value = settle(input);
  const visit = (part: unknown, below = schema) => withFinalValues(part, below, names);
  if (value instanceof Fork && value.vanishes) return new Fork(value.test, visit(value.yes), undefined, true);
  if (value instanceof Fork && (!value.expression || isQuantity(schema))) return splitForks(value, visit);
  if (Array.isArray(value))
    return mapItems(value, (item) => withFinalValues(item, fieldSchema(schema, 0), names));
  if (isRecord(value)) {
    const copy = mapValues(value, (child, key) =>
      withFinalValues(child, fieldSchema(schema, isSymbolic(key) ? "" : String(key)), names),
    );
    const rename = (part: unknown): unknown => {
      if (part instanceof Segment) return new Segment(part.step, part.parts.map(rename));
      const isAddress = part instanceof KeyValue && part.key === ADDRESS_LABEL && names.has(part.value);
      return isAddress ? new KeyValue(WORKLOAD_LABEL, revive(names.get(part.value))) : part;
    };
    return names.size === 0 ? copy : objectOf(partsOfObject(copy as object).map(rename));
  }
  if (!isQuantity(schema) || value === undefined) return value;
  if (!(value instanceof Unknown)) return canonicalQuantity(value as Json);
  if (typeOf(value.expression).quantity) return value;
  return branchOn(negation(hasKind(value, NIL)), () => new Unknown(operation(QUANTITY, [value.expression])));
}
