// What `explain`, `compare` and the report may show of values, objects and messages.
import { isMap, mapChildren, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import {
  hasUrlPassword,
  HIDDEN,
  hideSecrets,
  isSecretName,
  toBase64,
  withoutCredentials,
} from "../base/secrets.js";
import { textSearch } from "../base/text-search.js";
import { credentialTexts } from "../config/credentials.js";
import { compareFields } from "../diff/fields.js";
import { normalManifest } from "../diff/normalize.js";
import { isSecretText } from "../diff/changes.js";
import { mask } from "../diff/secrets.js";
import { describeObject, identityOf, isCrd, type Manifest } from "../kubernetes/manifest.js";
import {
  contentOf,
  hasSecretContent,
  holdsName,
  isSecretObject,
  scalarTextsIn,
  withheldTexts,
} from "../kubernetes/secrets.js";
import type { App, ResolvedApp } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { pathOfKey } from "./explain.js";
import type { Explanation } from "./explanation.js";
import type { ShownObject, ShownValue } from "./shown.js";

export interface Censor {
  readonly text: (text: string) => string;
  readonly object: (object: Manifest) => ShownObject;
  /** `app` is the one whose objects the values end in. */
  readonly values: (values: readonly Explanation[], app: CensoredApp) => readonly ShownValue[];
  /** The settings of a cluster or of an app. */
  readonly settings: (settings: readonly Explanation[]) => readonly ShownValue[];
}

export type CensoredApp = ResolvedApp & Pick<App, "objects" | "parts">;

/** An app that does not render. If its chart could give a Secret, it counts as having nothing else. */
export function withoutRender(app: ResolvedApp): CensoredApp {
  const mayHaveSecret = [...(app.source.chartFiles?.().values() ?? [])].some((file) =>
    isSecretText(file.toString()),
  );
  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: app.name },
    stringData: { content: HIDDEN },
  };
  return { ...app, objects: mayHaveSecret ? [secret] : [] };
}

const withParts = (app: CensoredApp): ResolvedApp[] => [app, ...(app.parts ?? [])];

/** The texts in an app's values and patches that are not its chart's defaults, and may have gone into a Secret. */
const withheldOf = byIdentity((app: CensoredApp): ReadonlySet<string> => {
  if (!app.objects.some(hasSecretContent)) return NONE;
  const given = withParts(app).flatMap(({ helmValues, valueLayers, settings }) => [
    helmValues,
    ...valueLayers.map(({ data }) => data),
    ...(settings.patches ?? []).map((patch) => ({ ...patch, target: null }) as JsonMap),
  ]);
  const defaults = withParts(app).flatMap(({ source, valueLayers }) => [
    source.valuesFile?.read()?.data ?? null,
    ...valueLayers.flatMap(({ kind, data }) => (kind === "file" ? [] : [data])),
  ]);
  const isDefault = new Set(scalarTextsIn(defaults));
  const texts = scalarTextsIn(given).filter((text) => !isDefault.has(text));
  return withheldTexts([...texts, ...ownDefaultsInSecrets(app)], app.objects);
});

/** The values.yaml of a chart in the project is the team's too. */
function ownDefaultsInSecrets({ source: { valuesFile }, objects }: CensoredApp): string[] {
  const search = textSearch(scalarTextsIn(valuesFile?.editable ? valuesFile.read()?.data : undefined));
  const contents = objects.filter(isSecretObject).flatMap(contentOf);
  return contents.flatMap(([, text]) => [...search(text)].map((match) => match.text));
}

const NONE: ReadonlySet<string> = new Set();

/** The settings that may flow into an app's objects. */
const CARRIES_VALUES = /^(?:vars|global|patches)\b/;

/** What is withheld of any app, and the variables that are a part of such a text and stand in no ordinary object. */
function withheldOfSettings(clusters: readonly Cluster[], apps: readonly CensoredApp[]): Set<string> {
  const holders = [...clusters, ...apps.flatMap(withParts)];
  const search = textSearch(
    holders.flatMap(({ settings }) => scalarTextsIn(settings.vars as JsonMap | undefined)),
  );
  const texts = apps.flatMap((app) => {
    const whole = [...withheldOf(app)];
    const parts = whole.flatMap((text) => [...search(text)].map((match) => match.text));
    return [...whole, ...withheldTexts(parts, app.objects)];
  });
  return new Set(texts);
}

/** What is named or shaped like a credential, in the config or in a Secret. It is hidden wherever it stands. */
function credentialsOf(clusters: readonly Cluster[], apps: readonly CensoredApp[]): string[] {
  // Names are shown everywhere, so hiding a value that equals one would only give that value away.
  const names = new Set([
    ...clusters.flatMap(({ id }) => id.split("/")),
    ...apps.flatMap(({ name, namespace, objects }) => [
      name,
      namespace,
      ...objects.map((one) => one.metadata.name),
    ]),
  ]);
  const inConfig = credentialTexts([
    ...clusters.map(({ settings }) => settings as unknown as JsonMap),
    ...apps.flatMap(withParts).map(({ helmValues }) => helmValues),
  ]);
  const inSecrets = apps
    .flatMap(({ objects }) => objects.filter(isSecretObject).flatMap(contentOf))
    .filter(
      ([key, text]) => isSecretName(key) || hasUrlPassword(text) || (text.length >= LONG && !holdsName(key)),
    )
    .map(([, text]) => text.trim())
    .filter((text) => text.length >= SHORTEST_PART && !names.has(text));
  return [...new Set([...inConfig, ...inSecrets])].flatMap((secret) => [secret, toBase64(secret)]);
}

/** Shorter text stands within too many others by chance. */
const SHORTEST_PART = 6;

/** A Secret's entry of this length is taken for a credential, unless its key says that it is a name or a place. */
const LONG = 12;

export function openCensor(clusters: readonly Cluster[], apps: readonly CensoredApp[]): Censor {
  const known = credentialsOf(clusters, apps);
  const texts = new Map<string, string>();
  const text = (some: string) => entry(texts, some, () => hideSecrets(some, known));
  const withoutKnown = (value: Json, withheld = NONE): Json => {
    if (typeof value !== "string" && typeof value !== "number")
      return mapChildren(value, (child) => withoutKnown(child, withheld));
    const shown = withheld.has(String(value)) ? HIDDEN : text(String(value));
    return shown === String(value) ? value : shown;
  };
  const numbers = new Map<string, number>();
  const numbered = (parts: unknown) => ({
    withheld: entry(numbers, JSON.stringify(parts), () => numbers.size),
  });

  function hideValue(one: Explanation, withheld: ReadonlySet<string>): ShownValue {
    const path = pathOfKey(one.key);
    const hide = (value: Json, also: ReadonlySet<string>) =>
      withoutKnown(mask(withoutCredentials(value, path.at(-1)), path, isSecretText), also);
    const value = hide(one.value, withheld);
    const isSecret = value !== one.value;
    // What a secret replaces is one too, perhaps on another cluster.
    const hidden = (older: Json) => (older === null || older === "" ? older : HIDDEN);
    // A field that ends in an ordinary object is no secret, whatever it held before.
    const isOpen = !isSecret && one.setBy.source === "file" && scalarTextsIn(value).some(Boolean);
    const shown = (older: Json) => hide(older, isOpen ? NONE : withheld);
    return {
      key: one.key,
      value,
      setBy: { ...one.setBy, value: isSecret ? value : shown(one.setBy.value) },
      overrides: one.overrides.map((older) => ({
        ...older,
        value: (isSecret ? hidden : shown)(older.value),
      })),
      ...(isSecret && numbered(one.value)),
    };
  }
  const shownValues = new Map<string, ShownValue>();
  const plainValue = (one: Explanation) =>
    entry(shownValues, JSON.stringify(one), () => hideValue(one, NONE));
  const plainValues = byIdentity((values: readonly Explanation[]) => values.map(plainValue));
  const inSettings = withheldOfSettings(clusters, apps);

  return {
    text,
    values(values, app) {
      const withheld = withheldOf(app);
      return withheld.size === 0 ? plainValues(values) : values.map((one) => hideValue(one, withheld));
    },
    settings: (settings) =>
      settings.map((one) => (CARRIES_VALUES.test(one.key) ? hideValue(one, inSettings) : plainValue(one))),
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
