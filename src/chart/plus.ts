import { ApiObject, Chart, JsonPatch, Names } from "cdk8s";
import type { Construct, IConstruct } from "constructs";
import { isMap, mapChildren, type Json } from "../base/json.js";
import { ChartError } from "../model/chart-error.js";
import { UNSET } from "./marker.js";
import { merged } from "./props.js";
import { nextId, routeOf } from "./scopes.js";
import { hasPlainValues, isTraced } from "./session.js";
import { lower } from "./symbolic.js";
import { construct, declareAware } from "./trace/calls.js";
import { resolved, sites } from "./trace/cdk8s.js";
import { applyPatches } from "./trace/json-patch.js";
import { append } from "./trace/loops.js";
import { born } from "./trace/state.js";
import type { Fields } from "./types.js";

const created = new WeakSet<IConstruct>();

/** The version of cdk8s-plus whose class an object is of, such as `cdk8s-plus-28`. */
function plusVersion(object: object | null, name: "AbstractPod" | "ServiceAccount"): string | undefined {
  if (object === null) return undefined;
  const { fqn = "" } = (Reflect.get(object.constructor, Symbol.for("jsii.rtti")) ?? {}) as { fqn?: string };
  const [version, type] = fqn.split(".");
  const isPlus = type === name && version?.startsWith("cdk8s-plus");
  return isPlus ? version : plusVersion(Object.getPrototypeOf(object) as object | null, name);
}

/** The older kinds of chart leave the constructs of other versions as they are, since selectors cannot change. */
function isPlus(object: object, name: "AbstractPod" | "ServiceAccount"): object is PlusResource {
  const version = plusVersion(object, name);
  return hasPlainValues() ? version !== undefined : version === "cdk8s-plus-28";
}

type PlusResource = Construct & { readonly name: string; readonly kind: string };

/**
 * Creates any cdk8s or cdk8s-plus construct, without an id.
 *
 * cdk8s-plus fills in what is not given: no ServiceAccount token, `imagePullPolicy: Always`, and a whole CPU.
 * Here those stay unset unless the props ask for them.
 */
export function create<Props, Result extends Construct>(
  scope: Construct,
  type: new (scope: Construct, id: string, props: Props) => Result,
  props: Fields<NoInfer<NonNullable<Props>>>,
): Result {
  const base = type.prototype as object;
  const isPod = isPlus(base, "AbstractPod");
  const defaults = isPod
    ? { automountServiceAccountToken: UNSET }
    : isPlus(base, "ServiceAccount")
      ? { automountToken: UNSET }
      : {};
  const Type = isPod ? quietPod(type as unknown as PodClass) : type;
  const parameters = [scope, nextId(scope), merged(defaults, lower<object>(props))];
  const made = (isTraced() ? construct(Type, parameters) : Reflect.construct(Type, parameters)) as Result;
  created.add(made);
  return made;
}

type PodClass = new (
  scope: Construct,
  id: string,
  props: object,
) => Construct & {
  addContainer(props: object): unknown;
  addInitContainer(props: object): unknown;
};

function quietPod(Base: PodClass): PodClass {
  const quiet = (props: object) => merged({ imagePullPolicy: UNSET, resources: {} }, lower(props));
  class Quiet extends Base {
    override addContainer(props: object) {
      return super.addContainer(quiet(props));
    }
    override addInitContainer(props: object) {
      return super.addInitContainer(quiet(props));
    }
  }
  declareAware(Quiet);
  return Quiet;
}

const patches = new WeakMap<ApiObject, JsonPatch[]>();

/** Sets a field of a construct's object, at a JSON pointer. For a field that the construct has no prop for. */
export function patch(construct: Construct, pointer: string, value: unknown): void {
  const object = ApiObject.of(construct);
  const list = patches.get(object) ?? born([], routeOf(object));
  patches.set(object, list);
  append(list, [JsonPatch.add(pointer, lower(value))]);
}

/** The generated classes filter an object after its own `addJsonPatch`, so ours are applied later still. */
export function patchedJson(object: ApiObject): unknown {
  const own = patches.get(object) ?? [];
  if (!isTraced()) return JsonPatch.apply(object.toJson(), ...own);
  const document: unknown = object.toJson();
  return applyPatches(sites.has(object) ? document : resolved(document), own);
}

/** A nested Chart is one that already runs somewhere, so it keeps the names and defaults that it always had. */
function ownConstructs(chart: Chart): IConstruct[] {
  return chart.node.findAll().filter((construct) => Chart.of(construct) === chart);
}

/** Once a construct exists, nothing tells a default of cdk8s-plus from a choice, so `defineChart` refuses `new`. */
export function refusePlusDefaults(chart: Chart): void {
  for (const construct of ownConstructs(chart)) {
    if (!(isPlus(construct, "AbstractPod") || isPlus(construct, "ServiceAccount")) || created.has(construct))
      continue;
    const { kind } = construct;
    throw new ChartError(
      `the ${kind} "${construct.node.id}" carries the defaults of cdk8s-plus, which withhold the ServiceAccount token`,
      `Make it with create(chart, kplus.${kind}, props) rather than with new, or define the chart with chart().`,
    );
  }
}

export const ADDRESS_LABEL = "cdk8s.io/metadata.addr";
export const WORKLOAD_LABEL = "fleetc.dev/workload";

/** cdk8s-plus selects pods by a hash of the construct's path. A selector is immutable, so the name takes its place. */
export function workloadNames(chart: Chart): ReadonlyMap<unknown, string> {
  const workloads = ownConstructs(chart).filter((construct) => isPlus(construct, "AbstractPod"));
  return new Map(workloads.map((pod) => [Names.toLabelValue(pod), pod.name]));
}

export function withStableSelectors(chart: Chart, documents: readonly Json[]): readonly Json[] {
  const names = workloadNames(chart);
  const replace = (value: Json): Json => {
    if (!isMap(value)) return mapChildren(value, replace);
    const { [ADDRESS_LABEL]: address, ...others } = value;
    const name = names.get(address);
    return name === undefined ? mapChildren(value, replace) : { ...others, [WORKLOAD_LABEL]: name };
  };
  return names.size === 0 ? documents : documents.map(replace);
}
