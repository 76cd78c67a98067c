// Rewrites what has several spellings into one, so that equal meaning is equal data.
import { isList, isMap, mapChildren, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { compareText } from "../base/text.js";
import { writeYaml } from "../base/yaml/write.js";
import { builtInKind } from "../kubernetes/catalog.js";
import { groupOf, type Manifest } from "../kubernetes/manifest.js";
import { withCanonicalQuantities } from "../kubernetes/quantity.js";
import { embeddedJson } from "./fields.js";

const originals = new WeakMap<JsonMap, JsonMap>();

export const normalManifest = byIdentity((object: Manifest): JsonMap => {
  const { apiVersion, kind } = object;
  if (!builtInKind(apiVersion, kind) || kind === "CustomResourceDefinition") return object;
  const normal = withCanonicalQuantities(withoutBlanks(object));
  const result = (groupOf(apiVersion) === "rbac.authorization.k8s.io" ? asSets(normal) : normal) as JsonMap;
  originals.set(result, object);
  return result;
});

/** The object that `normalManifest` made this one of. */
export function asWritten(normal: JsonMap): JsonMap {
  return originals.get(normal) ?? normal;
}

/** A built-in kind has no use for `null`, nor for labels or annotations that are empty. */
function withoutBlanks(value: Json): Json {
  return mapChildren(value, (child, step) => {
    const empty = (step === "labels" || step === "annotations") && isMap(child) && !Object.keys(child).length;
    return child === null || empty ? undefined : withoutBlanks(child);
  });
}

/** For documents in which no list has an order. */
function asSets(value: Json): Json {
  const inner = mapChildren(value, asSets);
  if (!isList(inner)) return inner;
  const distinct = new Map(inner.map((item) => [writeYaml(item), item]));
  return [...distinct].sort(([a], [b]) => compareText(a, b)).map(([, item]) => item);
}

/** A Terraform file with each IAM policy as data, inside the resource that it belongs to, and with no comment. */
export function normalStack(file: JsonMap): JsonMap {
  const locals = new Map(Object.entries(isMap(file.locals) ? file.locals : {}));
  const inlined = new Set<string>();
  const visit = (value: Json): Json =>
    mapChildren(value, (child, step) => {
      if (typeof child !== "string") return step === "depends_on" ? asSets(child) : visit(child);
      const [, name = ""] = /^\$\{jsonencode\(local\.([\w-]+)\)\}$/.exec(child) ?? [];
      const policy = locals.get(name) ?? embeddedJson(child);
      if (!isMap(policy) || policy.Statement === undefined) return child;
      inlined.add(name);
      return asSets(withLists(policy));
    });
  const blocks = Object.entries(file)
    .filter(([key]) => key !== "//")
    .map(([key, value]) => [key, key === "locals" ? value : visit(value)] as const);
  const unused = mapChildren(file.locals ?? {}, (child, name) =>
    inlined.has(String(name)) ? undefined : child,
  );
  return { ...Object.fromEntries(blocks), locals: unused };
}

/** IAM takes one item for a list of one. */
function withLists(value: Json): Json {
  return mapChildren(value, (child, step) => {
    const listed = /^(?:Statement|(?:Not)?(?:Action|Resource)|AWS|Service|Federated)$/.test(String(step));
    return withLists(listed && !isList(child) ? [child] : child);
  });
}
