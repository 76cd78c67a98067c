// Keeps rendered objects between runs, parsed and printed. A large field, such as a CRD's schema, is stored once
// however many apps have it, and within a run equal objects are one object.
import { Cache, cacheKey } from "../base/cache.js";
import { digestOf, memoised, rememberForm } from "../base/digest.js";
import { put, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity, entry, once } from "../base/memo.js";
import { rememberField, writeField } from "../base/yaml/write.js";
import { listOf, mapOf } from "./fields.js";
import type { Manifest } from "./manifest.js";

export interface Stored<Extra> {
  readonly objects: readonly Manifest[];
  /** Plain data that goes with them. */
  readonly extra: Extra;
}

type StoredField = JsonMap | readonly Json[];

/** An object as JSON with each large field left empty, those fields' digests, and a digest of both. */
type Packed = readonly [json: string, large: Readonly<Record<string, string>>, digest: string];

const LARGE = 8192;

const fieldDigests = new WeakMap<StoredField, string>();

function remember(field: StoredField, digest: string): void {
  fieldDigests.set(field, digest);
  rememberForm(field, digest);
}

/** A hash of an object's content. For a stored object, this costs little however large it is. */
export const digestOfObject = byIdentity((object: JsonMap) =>
  digestOf(
    JSON.stringify(
      Object.entries(object).map(([key, value]) => [
        key,
        (isField(value) && fieldDigests.get(value)) || [value],
      ]),
    ),
  ),
);

function isField(value: Json): value is StoredField {
  return typeof value === "object" && value !== null;
}

const SCHEMA = ["schema", "openAPIV3Schema"];

/** The schemas in a CRD's spec. They are most of a fleet's bytes, and few of them are ever looked into. */
function schemasIn(field: StoredField): JsonMap[] {
  return listOf(valueAt(field, ["versions"]))
    .map((version) => mapOf(valueAt(version, SCHEMA)))
    .filter(({ properties }) => properties !== undefined);
}

/** A field as a line of JSON, with the properties of each of its schemas on a line of their own. */
function linesOf(field: StoredField): string {
  const schemas = schemasIn(field);
  const outline =
    schemas.length === 0
      ? JSON.stringify(field)
      : JSON.stringify(field, (_, value: JsonMap) =>
          schemas.includes(value) ? { ...value, properties: null } : value,
        );
  return [outline, ...schemas.map(({ properties }) => JSON.stringify(properties))]
    .map((line) => `${line}\n`)
    .join("");
}

/** The reverse, in which each schema's properties are parsed when they are first read. */
function fieldIn(lines: Buffer): StoredField {
  let start = 0;
  const next = () => {
    const line = lines.subarray(start, (start = lines.indexOf("\n", start) + 1));
    return once(() => JSON.parse(line.toString()) as StoredField);
  };
  const field = next()();
  for (const schema of schemasIn(field)) Object.defineProperty(schema, "properties", { get: next() });
  return field;
}

/**
 * As `cachedData`, for a step that gives objects. A first run goes on with what a later one will read.
 * `isFresh` can refuse what is stored.
 */
export function cachedObjects<Input, Extra>(
  name: string,
  step: (input: Input, cache: Cache) => Stored<Extra> | Promise<Stored<Extra>>,
  isFresh: (extra: Extra) => boolean = () => true,
) {
  return memoised(async (cache: Cache, input: Input): Promise<Stored<Extra>> => {
    const [store, key] = [storeIn(cache), cacheKey(name, input)];
    const find = () => {
      const stored = store.get<Extra>(key);
      return stored && isFresh(stored.extra) ? stored : undefined;
    };
    return cache.findOrMake(key, find, async () => store.put(key, await step(input, cache)));
  });
}

const storeIn = byIdentity((cache: Cache) => {
  const fields = new Map<string, StoredField>();
  const objects = new Map<string, Manifest>();
  const whole = (digest: string) => cacheKey("field", digest);

  function load(digest: string): StoredField | undefined {
    const stored = fields.has(digest) ? undefined : cache.get(whole(digest));
    if (stored) {
      const end = stored.indexOf("\n\n");
      const value = fieldIn(stored.subarray(0, end + 1));
      rememberField(value, stored.toString("utf8", end + 2));
      fields.set(digest, value);
      remember(value, digest);
    }
    return fields.get(digest);
  }

  /** The digest of a large field, which is stored. Undefined for a small one. */
  const save = byIdentity((value: StoredField) => {
    const json = linesOf(value);
    if (json.length < LARGE) return undefined;
    const digest = digestOf(json);
    if (!fields.has(digest)) cache.put(whole(digest), `${json}\n${writeField(value)}`);
    remember(
      entry(fields, digest, () => value),
      digest,
    );
    return digest;
  });

  const pack = byIdentity((object: Manifest): Packed => {
    const large: Record<string, string> = {};
    const rest: Record<string, Json> = {};
    for (const [key, value] of Object.entries(object)) {
      const digest = isField(value) ? save(value) : undefined;
      if (digest !== undefined) put(large, key, digest);
      put(rest, key, digest === undefined ? value : null);
    }
    const json = JSON.stringify(rest);
    return [json, large, digestOf(json + Object.values(large).join())];
  });

  function unpack([json, large, form]: Packed): Manifest | undefined {
    const parts = Object.entries(large).map(([key, digest]) => [key, load(digest)] as const);
    if (parts.some(([, value]) => value === undefined)) return undefined;
    return entry(objects, form, () => {
      const object = Object.assign(JSON.parse(json) as Manifest, Object.fromEntries(parts));
      rememberForm(object, form);
      return object;
    });
  }

  function read<Extra>(text: string): Stored<Extra> | undefined {
    const { packed, extra } = JSON.parse(text) as { packed: Packed[]; extra: Extra };
    const found = packed.flatMap((one) => unpack(one) ?? []);
    return found.length === packed.length ? { objects: found, extra } : undefined;
  }

  return {
    /** Undefined when the entry, or a field that it needs, is missing or damaged. */
    get<Extra>(key: string) {
      const stored = cache.get(key);
      return stored && read<Extra>(stored.toString());
    },
    put<Extra>(key: string, content: Stored<Extra>) {
      const text = JSON.stringify({ packed: content.objects.map(pack), extra: content.extra });
      cache.put(key, text);
      return read<Extra>(text) ?? content;
    },
  };
});
