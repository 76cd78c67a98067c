import { isMap, type JsonMap } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import { readPackageJson } from "../base/package.js";
import { builtInDefinition } from "./built-in.js";
import { catalog, type BuiltInKind } from "./catalog.js";
import { listOf, mapOf, textOf, typeDefinedBy, typeName } from "./fields.js";
import { groupOf } from "./manifest.js";

/** How to read a schema. The server decodes built-in kinds into Go types, and validates the others. */
export interface Dialect {
  readonly builtIn: boolean;
  readonly resolve: (definition: string) => JsonMap;
  /** Set for a schema that ships with fleetc, which may be older than the CRD on the cluster. */
  readonly release?: string;
}

/** One kind, in all its versions. */
export interface KindSchema {
  readonly namespaced: boolean;
  readonly dialect: Dialect;
  /** By apiVersion. */
  readonly versions: ReadonlyMap<string, JsonMap>;
}

export interface Schemas {
  /** By a type such as `Deployment.apps`. */
  readonly kind: (type: string) => KindSchema | undefined;
  readonly isClusterScoped: (type: string) => boolean;
}

/** The custom kinds that fleetc emits. `npm run import` regenerates them. */
interface CustomKinds {
  readonly kinds: Readonly<Record<string, BuiltInKind & { readonly release: string }>>;
  readonly definitions: Readonly<Record<string, JsonMap>>;
}

const customKinds = once(() => readPackageJson("imports/custom-kinds.json") as CustomKinds);

function byType<Kind extends BuiltInKind>(
  kinds: Readonly<Record<string, Kind>>,
  dialectOf: (kind: Kind) => Dialect,
) {
  const types = new Map<string, KindSchema>();
  for (const [key, kind] of Object.entries(kinds)) {
    const apiVersion = key.slice(0, key.lastIndexOf("/"));
    const type = typeName(groupOf(apiVersion), key.slice(apiVersion.length + 1));
    const versions = new Map(types.get(type)?.versions).set(apiVersion, { $ref: kind.definition });
    types.set(type, { namespaced: kind.namespaced, dialect: dialectOf(kind), versions });
  }
  return types;
}

export const BUILT_IN: Dialect = { builtIn: true, resolve: builtInDefinition };
const FROM_CRD: Dialect = { builtIn: false, resolve: () => ({}) };

export const builtInKinds = once(() => byType(catalog().kinds, () => BUILT_IN));

const shippedKinds = once(() => {
  const { kinds, definitions } = customKinds();
  return byType(kinds, ({ release }) => ({
    builtIn: false,
    release,
    resolve: (name) => definitions[name] ?? {},
  }));
});

export function isBuiltInType(type: string): boolean {
  return builtInKinds().has(type);
}

function schemasFrom(kind: Schemas["kind"]): Schemas {
  return { kind, isClusterScoped: (type) => kind(type)?.namespaced === false };
}

/** The schemas in fleetc's package. */
export const SHIPPED_SCHEMAS = schemasFrom((type) => builtInKinds().get(type) ?? shippedKinds().get(type));

const definedBy = byIdentity((crd: JsonMap): [string, KindSchema] => {
  const spec = mapOf(crd.spec);
  const group = textOf(spec.group) ?? "";
  const versions = new Map<string, JsonMap>();
  for (const { name, served, schema } of listOf(spec.versions).map(mapOf)) {
    const root = mapOf(schema).openAPIV3Schema;
    if (served === true) versions.set(`${group}/${textOf(name) ?? ""}`, isMap(root) ? root : {});
  }
  return [typeDefinedBy(crd), { namespaced: spec.scope !== "Cluster", dialect: FROM_CRD, versions }];
});

/** Adds the kinds that some CRDs define, in preference to what `others` says of them. */
export function schemasWith(crds: readonly JsonMap[], others: Schemas): Schemas {
  if (crds.length === 0) return others;
  const defined = new Map(
    crds.map(definedBy).filter(([type, { versions }]) => versions.size > 0 && !isBuiltInType(type)),
  );
  return schemasFrom((type) => defined.get(type) ?? others.kind(type));
}
