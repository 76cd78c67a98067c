import { isMap, stringsIn, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { HIDDEN, hideSecrets, toBase64 } from "../base/secrets.js";
import { standsAlone, textSearch } from "../base/text-search.js";
import { listOf, mapOf, namesOf, textOf } from "./fields.js";
import { isCrd } from "./manifest.js";

export function isSecretObject(object: Json | undefined): object is JsonMap {
  return isMap(object) && object.kind === "Secret";
}

/** What a Secret holds, in plain text. */
export function contentOf(secret: JsonMap): [key: string, text: string][] {
  const entries = (field: string, encoding: BufferEncoding) =>
    Object.entries(mapOf(secret[field])).map(([key, value]): [string, string] => [
      key,
      Buffer.from(textOf(value) ?? JSON.stringify(value), encoding).toString(),
    ]);
  return [...entries("data", "base64"), ...entries("stringData", "utf8")];
}

export function hasSecretContent(object: Json | undefined): boolean {
  return isSecretObject(object) && contentOf(object).some(([, text]) => text !== "");
}

/** Whether a Secret's key says that it holds a name or a place, and no credential. */
export function holdsName(key: string): boolean {
  return /(?:user|name|host|server|url|uri|endpoint|address|database|db|region|bucket|mail|id)$/i.test(key);
}

/** The strings and numbers in some data. */
export function scalarTextsIn(value: Json | undefined): string[] {
  if (typeof value === "object") return Object.values<Json>(value ?? {}).flatMap(scalarTextsIn);
  return value === undefined || typeof value === "boolean" ? [] : [String(value)];
}

/** What anyone may read in an object: of a Secret only its name, its type and its keys. */
const openTextsOf = byIdentity((object: JsonMap): string[] => {
  if (isCrd(object)) return [];
  if (isSecretObject(object))
    return [
      ...scalarTextsIn([namesOf(object).name, object.type ?? null]),
      ...contentOf(object).map(([key]) => key),
    ];
  return scalarTextsIn(object);
});

/**
 * Which texts from an app's config must not be shown, given its objects. A chart may hash or encode a value on its way
 * into a Secret. So where there is one, every text is withheld unless it also stands in an ordinary object.
 */
export function withheldTexts(texts: readonly string[], objects: readonly JsonMap[]): Set<string> {
  if (!objects.some(hasSecretContent)) return new Set();
  const withheld = new Set(texts.filter((text) => !/^(?:true|false)?$/i.test(text)));
  const search = textSearch(withheld);
  for (const open of new Set(objects.flatMap(openTextsOf))) {
    for (const match of search(open)) if (standsAlone(open, match, /[A-Za-z\d]/)) withheld.delete(match.text);
  }
  return withheld;
}

/** Where the API server quotes a value, of any type or length: in a type error, and in a request that it repeats. */
const QUOTED_VALUE =
  /(?<=\.(?:data|stringData)\b[^;]*?: expected \S+ got )[^]*?(?=; \.|$)|(?<=Invalid value: )"(?:\{|map\[)(?:[^"\\]|\\.)*"/g;

/** A message about an object, without the object's values if it is a Secret. */
export function hideSecretValues(object: JsonMap | undefined, message: string): string {
  if (!isSecretObject(object)) return message;
  const asWritten = [...stringsIn([object.data ?? null, object.stringData ?? null])].map(({ text }) => text);
  const plain = contentOf(object).map(([, text]) => text);
  const encoded = plain.map(toBase64);
  const numbers = Object.values(mapOf(object.data)).filter((value) => typeof value === "number");
  // Every message names the Secret, so hiding a value that equals its name would only give that value away.
  const { name, namespace } = namesOf(object);
  const values = [...asWritten, ...plain, ...encoded, ...numbers.map(String)];
  return hideSecrets(
    message.replace(QUOTED_VALUE, HIDDEN),
    values.filter((value) => value !== name && value !== namespace),
  );
}

/** A Secret that an operator creates from a custom resource, in that resource's namespace. */
export interface ProvidedSecret {
  readonly name: string;
  /** Undefined when the resource does not list them all. */
  readonly keys?: readonly string[];
}

const keysOf = (...maps: (Json | undefined)[]) => maps.flatMap((map) => Object.keys(mapOf(map)));

function fromExternalSecret(spec: JsonMap, ownName: string): ProvidedSecret[] {
  const target = mapOf(spec.target);
  if (target.creationPolicy === "None") return [];
  const template = mapOf(target.template);
  const isOpen =
    listOf(spec.dataFrom).length + listOf(template.templateFrom).length > 0 ||
    !["Owner", "Orphan"].includes(textOf(target.creationPolicy) ?? "Owner");
  const fetched = listOf(spec.data).flatMap((item) => textOf(mapOf(item).secretKey) ?? []);
  const templated = keysOf(template.data);
  // A template's keys replace those that were fetched, unless it asks to merge.
  const keys =
    templated.length > 0 && template.mergePolicy !== "Merge" ? templated : [...fetched, ...templated];
  return [{ name: textOf(target.name) || ownName, keys: isOpen ? undefined : keys }];
}

const named = (name: Json | undefined): ProvidedSecret[] => (typeof name === "string" ? [{ name }] : []);

const PROVIDERS = new Map<string, (spec: JsonMap, ownName: string) => ProvidedSecret[]>([
  ["ExternalSecret.external-secrets.io", fromExternalSecret],
  [
    // The controller gives the Secret the SealedSecret's name, whatever its template says.
    "SealedSecret.bitnami.com",
    (spec, name) => [{ name, keys: keysOf(spec.encryptedData, mapOf(spec.template).data) }],
  ],
  ["Certificate.cert-manager.io", (spec) => named(spec.secretName)],
  [
    "SopsSecret.isindir.github.com",
    (spec) => listOf(spec.secretTemplates).flatMap((one) => named(mapOf(one).name)),
  ],
  ["VaultSecret.ricoberger.de", (_, name) => [{ name }]],
  ["VaultStaticSecret.secrets.hashicorp.com", (spec) => named(mapOf(spec.destination).name)],
  ["VaultDynamicSecret.secrets.hashicorp.com", (spec) => named(mapOf(spec.destination).name)],
]);

export const SECRET_PROVIDERS = [...PROVIDERS.keys()];

export function secretsProvidedBy(object: JsonMap): ProvidedSecret[] {
  const { type, name } = namesOf(object);
  return PROVIDERS.get(type)?.(mapOf(object.spec), name) ?? [];
}
