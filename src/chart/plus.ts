import { ApiObject, Chart, JsonPatch, Names } from "cdk8s";
import type { Construct, IConstruct } from "constructs";
import jsonPatch, { type Operation } from "fast-json-patch";
import { UNSET } from "./marker.js";
import { merged } from "./props.js";
import { nextId, routeOf } from "./scopes.js";
import { isTraced } from "./session.js";
import { lower } from "./symbolic.js";
import { construct, declareAware } from "./trace/calls.js";
import { resolved, sites } from "./trace/cdk8s.js";
import { applyPatches, withoutUnions } from "./trace/json-patch.js";
import { append } from "./trace/loops.js";
import { born } from "./trace/state.js";
import type { WrittenObject } from "./types.js";

/** Whether an object is of a class of cdk8s-plus, in any version. */
function isPlus(object: object | null, name: "AbstractPod" | "ServiceAccount"): object is PlusResource {
  if (object === null) return false;
  const { fqn = "" } = (Reflect.get(object.constructor, Symbol.for("jsii.rtti")) ?? {}) as { fqn?: string };
  const [library = "", type] = fqn.split(".");
  return (
    (type === name && library.startsWith("cdk8s-plus")) ||
    isPlus(Object.getPrototypeOf(object) as object | null, name)
  );
}

type PlusResource = Construct & { readonly name: string };

/**
 * Creates any cdk8s or cdk8s-plus construct, without an id.
 *
 * cdk8s-plus fills in what is not given: no ServiceAccount token, `imagePullPolicy: Always`, and a whole CPU.
 * Here those stay unset unless the props ask for them.
 */
export function create<Props, Result extends Construct>(
  scope: Construct,
  type: new (scope: Construct, id: string, props: Props) => Result,
  props: WrittenObject<NoInfer<NonNullable<Props>>>,
): Result {
  const base = type.prototype as object;
  const isPod = isPlus(base, "AbstractPod");
  const defaults = isPod
    ? { automountServiceAccountToken: UNSET }
    : isPlus(base, "ServiceAccount")
      ? { automountToken: UNSET }
      : {};
  const Type = isPod ? quietPod(type as unknown as PodClass) : type;
  const parameters = [scope, nextId(scope), merged(defaults, lower(props))];
  return (isTraced() ? construct(Type, parameters) : Reflect.construct(Type, parameters)) as Result;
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

/**
 * An object's document, with its patches. cdk8s applies those of `addJsonPatch` first, and a generated class then
 * drops each field that it does not know. So they are held back until the class has had its turn.
 */
export function patchedJson(object: ApiObject): unknown {
  const waiting = Reflect.get(object, sites.has(object) ? "changes" : "patches") as JsonPatch[];
  const all = [...waiting.splice(0), ...(patches.get(object) ?? [])];
  const document: unknown = object.toJson();
  if (isTraced()) return applyPatches(sites.has(object) ? document : resolved(document), all);
  const operations = all.map((one) => withoutUnions(one._toJson()) as Operation);
  return jsonPatch.applyPatch(document, jsonPatch.deepClone(operations) as Operation[]).newDocument;
}

/** A nested Chart is one that already runs somewhere, so it keeps the names and defaults that it always had. */
function ownConstructs(chart: Chart): IConstruct[] {
  return chart.node.findAll().filter((construct) => Chart.of(construct) === chart);
}

export const ADDRESS_LABEL = "cdk8s.io/metadata.addr";
export const WORKLOAD_LABEL = "fleetc.dev/workload";

/** cdk8s-plus selects pods by a hash of the construct's path. A selector is immutable, so the name takes its place. */
export function workloadNames(chart: Chart): ReadonlyMap<unknown, string> {
  const workloads = ownConstructs(chart).filter((construct) => isPlus(construct, "AbstractPod"));
  return new Map(workloads.map((pod) => [Names.toLabelValue(pod), pod.name]));
}
