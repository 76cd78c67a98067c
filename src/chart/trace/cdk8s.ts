// cdk8s and constructs as traced code gets them. Their own classes copy and test what they are given, which they
// cannot do with unknown values, so these take over the parts that touch a chart's data.
import * as cdk8s from "cdk8s";
import * as constructs from "constructs";
import { ChartError } from "../../model/chart-error.js";
import { someRound, typeOf } from "../analysis.js";
import { freeVariables, literal, operandsOf, TRUE, type Expression } from "../expression.js";
import { markerFor } from "../marker.js";
import { allOf, anyOf, negation } from "../operators/logic.js";
import { JOINED } from "../operators/text.js";
import { hasContent } from "../presence.js";
import { KIND, NIL } from "../value-type.js";
import { ALWAYS_MODELLED, MODELS } from "./built-ins.js";
import { adopt, declareAware } from "./calls.js";
import { branchOn, splitForks } from "./control.js";
import { applyPatches } from "./json-patch.js";
import { liftData, liftOutput, sealed } from "./lift.js";
import { itemsOf, mapItems } from "./lists.js";
import { append, eachPart } from "./loops.js";
import { combine, distinctEntries, mapValues, objectOf, omit, spreadParts } from "./objects.js";
import { get, revive, set } from "./properties.js";
import { birthOf, born, facts, refuseIf, state, stepsSince, testOf } from "./state.js";
import { textOperand } from "./text.js";
import {
  KeyValue,
  DELETED,
  fork,
  Fork,
  hasKind,
  isObject,
  isRecord,
  isSymbolic,
  kindsOf,
  logs,
  Merged,
  partsOfObject,
  Segment,
  settle,
  Unknown,
} from "./values.js";

const orElse = (value: unknown, fallback: () => unknown) =>
  branchOn(hasKind(value, NIL), fallback, () => value);
const optional = (object: unknown, key: string) =>
  branchOn(
    hasKind(object, NIL),
    () => undefined,
    () => get(object, key),
  );

/** The test under which a construct exists, as seen from here. */
const existence = (construct: object) =>
  facts().simplify(testOf(stepsSince(state.route, birthOf(construct))));

/** The id that the real tree of constructs gets. What is unknown in it becomes a marker. */
function realId(scope: constructs.Construct, given: unknown): string {
  const id = textOperand(given);
  const pieces = operandsOf(JOINED, id) ?? [id];
  let real = pieces
    .map((piece) => (piece.node === "literal" ? String(piece.value) : markerFor(piece)))
    .join("");
  const loops = stepsSince(birthOf(scope)).flatMap(({ loop }) => loop ?? []);
  const varies = (loop: (typeof loops)[number]) =>
    [...freeVariables(id)].some(
      (variable) => [loop.item, loop.key].includes(variable) || variable.name === "carried",
    );
  if (!loops.every(varies) && !/^#|c8[0-9a-f]{40}/.test(real)) {
    const remedy = "cdk8s refuses two constructs with one id. Put the item's name or index into it.";
    throw new ChartError("a construct has the same id in each round of a loop", remedy);
  }
  const message = `There is already a Construct with name '${real}'`;
  for (let twin = scope.node.tryFindChild(real); twin; twin = scope.node.tryFindChild(real)) {
    refuseIf(existence(twin), message, "Give each construct an id of its own.");
    real += markerFor(literal(""));
  }
  return real;
}

/** Where in the project's code each construct was made. */
export const sites = new WeakMap<object, typeof state.site>();

function place(construct: constructs.Construct): void {
  adopt(construct);
  sealed.add(born(construct.node));
  sites.set(construct, state.site);
}

class TracedConstruct extends constructs.Construct {
  static override [Symbol.hasInstance](value: unknown): boolean {
    return this === TracedConstruct
      ? this.isConstruct(value)
      : Function.prototype[Symbol.hasInstance].call(this, value);
  }

  constructor(scope: constructs.Construct, id: string) {
    super(scope, realId(scope, id));
    place(this);
  }
}

class TracedChart extends cdk8s.Chart {
  private readonly given: unknown;

  constructor(scope: constructs.Construct, id: string, props: unknown = {}) {
    super(scope, realId(scope, id), {
      disableResourceNameHashes: get(props, "disableResourceNameHashes") === true,
    });
    place(this);
    sealed.add(this);
    Object.assign(this, { namespace: get(props, "namespace") });
    this.given = get(props, "labels");
  }

  override get labels(): Record<string, string> {
    return combine(this.given) as Record<string, string>;
  }
}

/** What cdk8s makes of an object's props: each Lazy is produced, and each union is its value. */
export function resolved(input: unknown): unknown {
  const value = revive(input);
  if (value instanceof Fork && value.vanishes)
    return new Fork(value.test, resolved(value.yes), undefined, true);
  if (value instanceof Fork) return value.expression ? value : splitForks(value, resolved);
  if (!isObject(value) || value instanceof Unknown) return value ?? undefined;
  if (Array.isArray(value)) return mapItems(value, (item) => resolved(item));
  const { produce, resolve } = value as { produce?: unknown; resolve?: unknown };
  if (value instanceof cdk8s.Lazy && typeof produce === "function") return resolved(produce.call(value));
  if (typeof resolve === "function") return resolved(resolve.call(value));
  if (isRecord(value)) return mapValues(value, (child) => resolved(child) ?? DELETED);
  const inside = get(value, "value");
  if (kindsOf(inside) & (KIND.string | KIND.number)) return born({ value: inside });
  throw new Error(`can't render non-simple object of type '${value.constructor.name}'`);
}

function hasAny(parts: readonly unknown[]): Expression {
  return anyOf(
    parts.map((part) => {
      if (part instanceof Merged)
        return part.source.node === "map" && part.source.nil === "dropped"
          ? hasContent(part.source)
          : part.source;
      if (!(part instanceof Segment)) return TRUE;
      const { test = TRUE, loop } = part.step;
      return loop ? someRound(loop, hasAny(part.parts)) : allOf([test, hasAny(part.parts)]);
    }),
  );
}

/** An object in which every entry is there, with a value. */
function withoutNil(object: object): object {
  const leaves = (parts: readonly unknown[]): unknown[] =>
    parts.flatMap((part) => (part instanceof Segment && part.step.test ? leaves(part.parts) : [part]));
  const mayBeNil = (part: unknown): boolean => {
    if (part instanceof Segment) return part.parts.some(mayBeNil);
    if (part instanceof Merged) return typeOf(part.source).built === true;
    return part instanceof KeyValue && (part.value === DELETED || (kindsOf(part.value) & NIL) !== 0);
  };
  const parts = partsOfObject(object);
  if (!parts.some(mayBeNil)) return object;
  if (!leaves(parts).every((part) => part instanceof KeyValue && !isSymbolic(part.key)))
    return combine(new Unknown(liftOutput(object)));
  const present = born({});
  eachPart(distinctEntries(parts, "object"), (entry) =>
    branchOn(negation(hasKind((entry as KeyValue).value, NIL)), () => append(present, [entry])),
  );
  return objectOf(logs.get(present) ?? []);
}

/** cdk8s leaves an empty list or map out of the metadata. */
export function unlessEmpty(value: unknown): unknown {
  const settled = settle(value);
  if (!(kindsOf(settled) & (KIND.list | KIND.map))) return settled;
  if (settled instanceof Unknown) {
    const isScalar = hasKind(settled, KIND.boolean | KIND.number | KIND.string);
    return fork(anyOf([settled.expression, isScalar]), settled, undefined);
  }
  if (settled instanceof Fork) return splitForks(settled, unlessEmpty);
  const kept = Array.isArray(settled) ? settled : withoutNil(settled as object);
  const test = facts().simplify(hasAny(Array.isArray(kept) ? itemsOf(kept) : spreadParts(kept)));
  return test.node === "literal" ? fork(test, kept, undefined) : new Fork(test, kept, undefined, true);
}

const OWN_FIELDS = ["name", "namespace", "labels", "annotations", "finalizers", "ownerReferences"] as const;

class TracedMetadata {
  readonly name: unknown;
  readonly namespace: unknown;
  private readonly labels: object;
  private readonly annotations: object;
  private readonly finalizers: unknown[];
  private readonly ownerReferences: unknown[];
  private readonly others: object;

  constructor(options: unknown) {
    const listAt = (key: string) => born([...itemsOf(orElse(get(options, key), () => born([])))]);
    this.name = get(options, "name");
    this.namespace = get(options, "namespace");
    this.labels = combine(get(options, "labels"));
    this.annotations = combine(get(options, "annotations"));
    this.finalizers = listAt("finalizers");
    this.ownerReferences = listAt("ownerReferences");
    this.others = omit(options, [...OWN_FIELDS, "apiObject"]);
    sealed.add(born(this));
  }

  addLabel(key: unknown, value: unknown): void {
    set(this.labels, key, value);
  }

  getLabel(key: unknown): unknown {
    return get(this.labels, key);
  }

  addAnnotation(key: unknown, value: unknown): void {
    set(this.annotations, key, value);
  }

  addFinalizers(...finalizers: unknown[]): void {
    append(this.finalizers, finalizers);
  }

  addOwnerReference(owner: unknown): void {
    append(this.ownerReferences, [owner]);
  }

  add(key: unknown, value: unknown): void {
    set(this.others, key, value);
  }

  toJson(): unknown {
    const own = Object.fromEntries(OWN_FIELDS.map((key) => [key, unlessEmpty(resolved(this[key]))]));
    const others = mapValues(resolved(this.others), (value) => unlessEmpty(value));
    const all = combine(others, own);
    const isFilled = anyOf([hasAny(spreadParts(withoutNil(own))), hasAny(partsOfObject(others as object))]);
    return fork(facts().simplify(isFilled), all, undefined);
  }
}

export class TracedApiObject extends cdk8s.ApiObject {
  private readonly given: unknown;
  private readonly changes: unknown[] = born([]);

  constructor(scope: constructs.Construct, id: string, props: cdk8s.ApiObjectProps) {
    const [apiVersion, kind] = [get(props, "apiVersion"), get(props, "kind")];
    const known = (text: unknown) => (isSymbolic(text) ? markerFor(liftData(text)) : (text as string));
    super(scope, realId(scope, id), {
      apiVersion: known(apiVersion),
      kind: known(kind),
      metadata: { name: "" },
    });
    place(this);
    sealed.add(this);
    this.given = props;
    const metadata = get(props, "metadata");
    const name = orElse(optional(metadata, "name"), () => revive(this.chart.generateObjectName(this)));
    const namespace = orElse(optional(metadata, "namespace"), () => get(this.chart, "namespace"));
    const labels = combine(this.chart.labels, optional(metadata, "labels"));
    const options = combine({ name }, metadata, { namespace, labels });
    Object.assign(this, { name, metadata: new TracedMetadata(options) });
  }

  override addJsonPatch(...patches: cdk8s.JsonPatch[]): void {
    append(this.changes, patches);
  }

  override toJson(): unknown {
    const metadata: unknown = this.metadata.toJson();
    return applyPatches(combine(resolved(omit(this.given, ["metadata"])), { metadata }), this.changes);
  }
}

const { prototype: nodes } = constructs.Node;
const findChild = Reflect.get(nodes, "tryFindChild");
MODELS.set(findChild, (node, id: unknown) => {
  if (typeof id !== "string")
    throw new ChartError(
      "a construct is looked up by an id from the values",
      "Keep it in a variable or a Map.",
    );
  const twins = (node as constructs.Node).children.filter(({ node }) => revive(node.id) === id);
  return twins.reduce<unknown>((other, child) => fork(existence(child), child, other), undefined);
});
ALWAYS_MODELLED.add(findChild);

const statics = (type: object) =>
  Object.values(Object.getOwnPropertyDescriptors(type)).map(({ value }): unknown => value);
declareAware(TracedConstruct, TracedChart, TracedMetadata, TracedApiObject);
declareAware(
  ...statics(cdk8s.JsonPatch).filter((method) => method !== Reflect.get(cdk8s.JsonPatch, "apply")),
);

/** By module, the exports that take the place of its own. */
export const TRACED_EXPORTS = {
  constructs: { Construct: TracedConstruct },
  cdk8s: { ApiObject: TracedApiObject, Chart: TracedChart, ApiObjectMetadataDefinition: TracedMetadata },
};
