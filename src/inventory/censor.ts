// Takes out of values, objects and messages all that is a credential or stands in a Secret.
import { isMap, mapChildren, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity, entry, once } from "../base/memo.js";
import { HIDDEN, hideSecrets, withoutCredentials } from "../base/secrets.js";
import { credentialTexts } from "../config/credentials.js";
import { compareFields } from "../diff/fields.js";
import { normalManifest } from "../diff/normalize.js";
import { isSecretText } from "../diff/changes.js";
import { mask } from "../diff/secrets.js";
import { describeObject, identityOf, isCrd, type Manifest } from "../kubernetes/manifest.js";
import { contentOf, isSecretObject } from "../kubernetes/secrets.js";
import type { App } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { pathOfKey } from "./explain.js";
import type { Explanation } from "./explanation.js";
import type { ShownObject, ShownValue } from "./shown.js";

export interface Censor {
  readonly text: (text: string) => string;
  readonly object: (object: Manifest) => ShownObject;
  /** `apps` are those whose Secrets the values may end in. */
  readonly values: (values: readonly Explanation[], apps: readonly App[]) => readonly ShownValue[];
}

/** Shorter text stands within too many others by chance. It is hidden only where it is a whole value. */
const SHORTEST_PART = 6;

const toBase64 = (text: string) => Buffer.from(text).toString("base64");

function textsIn(value: Json): string[] {
  if (typeof value === "object") return Object.values<Json>(value ?? {}).flatMap(textsIn);
  return typeof value === "boolean" ? [] : [String(value)];
}

/** What an app's Secrets hold, and those of its values that end there and in no other object. */
const secretsOf = byIdentity((app: App): string[] => {
  const { objects, parts = [] } = app;
  const contents = objects
    .filter(isSecretObject)
    .flatMap((secret) => contentOf(secret).map(([, text]) => text));
  if (contents.length === 0) return [];
  const inTheOpen = once(() => JSON.stringify(objects.filter((one) => !isSecretObject(one) && !isCrd(one))));
  const landed = [app, ...parts]
    .flatMap(({ values, source }) => textsIn([values, source.valuesFile?.read()?.data ?? null]))
    .filter((text) => contents.some((content) => content.includes(text) || toBase64(content) === text))
    .filter((text) => !inTheOpen().includes(JSON.stringify(text).slice(1, -1)));
  return [...contents, ...contents.map((text) => text.trim()), ...landed].filter(
    (text) => !/^(?:true|false)?$/i.test(text),
  );
});

export function openCensor(clusters: readonly Cluster[], apps: readonly App[]): Censor {
  // Names are shown everywhere, so hiding a value that equals one would only give that value away.
  const names = new Set([
    ...clusters.flatMap(({ id }) => id.split("/")),
    ...apps.flatMap(({ name, namespace, objects }) => [
      name,
      namespace,
      ...objects.map((one) => one.metadata.name),
    ]),
  ]);
  const credentials = credentialTexts([
    ...clusters.map(({ settings }) => settings as unknown as JsonMap),
    ...apps.flatMap((app) => [app, ...(app.parts ?? [])]).map(({ helmValues }) => helmValues),
  ]);
  const inSecrets = apps
    .flatMap(secretsOf)
    .filter((text) => text.length >= SHORTEST_PART && !names.has(text));
  const known = [...new Set([...credentials, ...inSecrets])].flatMap((secret) => [secret, toBase64(secret)]);

  const texts = new Map<string, string>();
  const text = (some: string) =>
    entry(texts, some, () =>
      hideSecrets(
        some,
        known.filter((secret) => some.includes(secret)),
      ),
    );
  const withoutKnown = (value: Json, whole: readonly string[] = []): Json => {
    if (typeof value !== "string" && typeof value !== "number")
      return mapChildren(value, (child) => withoutKnown(child, whole));
    const shown = whole.includes(String(value)) ? HIDDEN : text(String(value));
    return shown === String(value) ? value : shown;
  };
  const numbers = new Map<string, number>();
  const numbered = (parts: unknown) => ({
    withheld: entry(numbers, JSON.stringify(parts), () => numbers.size),
  });

  function hideValue(one: Explanation, whole: readonly string[]): ShownValue {
    const path = pathOfKey(one.key);
    const hide = (value: Json) =>
      withoutKnown(mask(withoutCredentials(value, path.at(-1)), path, isSecretText), whole);
    const value = hide(one.value);
    const isSecret = value !== one.value;
    // What a secret replaces is one too, perhaps on another cluster.
    const assigned = <Item extends { value: Json }>(item: Item): Item => ({
      ...item,
      value: isSecret && item.value !== null && item.value !== "" ? HIDDEN : hide(item.value),
    });
    const setBy = isSecret ? { ...one.setBy, value } : assigned(one.setBy);
    return {
      key: one.key,
      value,
      setBy,
      overrides: one.overrides.map(assigned),
      ...(isSecret && numbered(one.value)),
    };
  }
  const shownValues = new Map<string, ShownValue>();
  const plainValues = byIdentity((values: readonly Explanation[]) =>
    values.map((one) => entry(shownValues, JSON.stringify(one), () => hideValue(one, []))),
  );

  return {
    text,
    values(values, owners) {
      const whole = owners.flatMap(secretsOf).filter((secret) => !names.has(secret));
      return whole.length === 0 ? plainValues(values) : values.map((one) => hideValue(one, whole));
    },
    object: byIdentity((object) => {
      const normal = normalManifest(object);
      const outline = isCrd(object) ? withoutSchemas(normal) : normal;
      const content = withoutKnown(mask(outline, [], isSecretText)) as JsonMap;
      const hidden = compareFields(outline, content, (value) => typeof value === "string").map(
        (one) => one.before,
      );
      const schemas = isCrd(object) ? valueAt(object, ["spec", "versions"]) : undefined;
      return {
        id: identityOf(object),
        name: describeObject(object),
        content,
        ...((hidden.length > 0 || schemas !== undefined) && numbered([hidden, schemas])),
      };
    }),
  };
}

function withoutSchemas(value: Json): Json {
  return mapChildren(value, (child, key) =>
    key === "openAPIV3Schema" && isMap(child) ? "(left out)" : withoutSchemas(child),
  );
}
