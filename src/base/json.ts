export function* stringsIn(value: Json, path: Path = []): Generator<{ text: string; path: Path }> {
  if (typeof value === "string") yield { text: value, path };
  if (isList(value)) for (const [index, item] of value.entries()) yield* stringsIn(item, [...path, index]);
  if (isMap(value)) for (const [key, child] of Object.entries(value)) yield* stringsIn(child, [...path, key]);
}

/** Applies `change` to every string of a value, keys too. */
export function mapText(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (!isMap(value)) return mapChildren(value, (child) => mapText(child, change));
  const copy: Record<string, Json> = {};
  for (const [key, child] of Object.entries(value)) put(copy, change(key), mapText(child, change));
  return copy;
}

export function withoutField(value: Json, [step, ...rest]: Path): Json {
  return mapChildren(value, (child, key) =>
    key !== step ? child : rest.length > 0 ? withoutField(child, rest) : undefined,
  );
}

export type Json = string | number | boolean | null | readonly Json[] | JsonMap;

export interface JsonMap {
  readonly [key: string]: Json;
}

/** The way into a document: map keys and list indexes. */
export type Path = readonly (string | number)[];

export function isMap(value: unknown): value is JsonMap {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function isList(value: unknown): value is readonly Json[] {
  return Array.isArray(value);
}

/** For code that also runs in a browser, which has no `isDeepStrictEqual`. */
export function isEqual(a: Json | undefined, b: Json | undefined): boolean {
  if (Object.is(a, b)) return true;
  if (isList(a) && isList(b))
    return a.length === b.length && a.every((item, index) => isEqual(item, b[index]));
  if (!isMap(a) || !isMap(b)) return false;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => isEqual(a[key], own(b, key)));
}

/** Reads a key that a user chose, without finding `constructor` and its kin on the prototype. */
export function own<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map !== undefined && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Writes a key that a user chose. Plain assignment to `__proto__` would replace the prototype. */
export function put<T>(map: Record<string, T>, key: string, value: T): void {
  if (key === "__proto__") {
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

export function valueAt(root: Json | undefined, path: Path): Json | undefined {
  let value = root;
  for (const step of path) {
    if (isList(value)) value = typeof step === "number" ? value[step] : undefined;
    else if (isMap(value)) value = own(value, String(step));
    else return undefined;
  }
  return value;
}

/**
 * Applies `change` to each child of a map or list; a map loses the keys for which it returns undefined.
 * Returns the same object when nothing changed, so that caches keyed by identity keep working.
 */
export function mapChildren(
  value: Json,
  change: (child: Json, step: string | number) => Json | undefined,
): Json {
  if (isList(value)) {
    const items = value.map((item, index) => change(item, index) ?? null);
    return items.every((item, index) => item === value[index]) ? value : items;
  }
  if (!isMap(value)) return value;
  let copy: Record<string, Json> | undefined;
  for (const key of Object.keys(value)) {
    const before = value[key] as Json;
    const after = change(before, key);
    if (after === before) continue;
    copy ??= { ...value };
    if (after === undefined) Reflect.deleteProperty(copy, key);
    else put(copy, key, after);
  }
  return copy ?? value;
}

/** `spec.containers[0].image`, with a key that holds punctuation written as `labels["a.b/c"]`. */
export function formatPath(path: Path): string {
  return path
    .map((step, index) => {
      if (typeof step === "number") return `[${step}]`;
      if (!/^[\w-]+$/.test(step)) return `[${JSON.stringify(step)}]`;
      return index === 0 ? step : `.${step}`;
    })
    .join("");
}

/** A deep copy of lists and plain maps. Anything else in them, such as a function, is shared. */
export function copyData<Data>(data: Data): Data {
  if (Array.isArray(data)) return data.map(copyData) as Data;
  if (!isMap(data) || Object.getPrototypeOf(data) !== Object.prototype) return data;
  const copy: Record<string, unknown> = {};
  for (const key of Object.keys(data)) put(copy, key, copyData(data[key]));
  return copy as Data;
}

/** Freezes data in place, all the way down. */
export function frozen<Data>(data: Data): Data {
  if (typeof data !== "object" || data === null || Object.isFrozen(data)) return data;
  for (const child of Object.values(data)) frozen(child);
  return Object.freeze(data);
}

/** A copy with a value put at a path, and whatever maps and lists lead to it. */
export function withValue(root: Json | undefined, [step, ...rest]: Path, value: Json): Json {
  if (step === undefined) return value;
  const child = withValue(valueAt(root, [step]), rest, value);
  if (typeof step === "string") return { ...(isMap(root) && root), [step]: child };
  const items = isList(root) ? root : [];
  return Array.from({ length: Math.max(items.length, step + 1) }, (_, index) =>
    index === step ? child : (items[index] ?? null),
  );
}
