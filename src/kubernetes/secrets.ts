import { isMap, stringsIn, type Json, type JsonMap } from "../base/json.js";
import { HIDDEN, hideSecrets } from "../base/secrets.js";
import { listOf, mapOf, namesOf, textOf } from "./fields.js";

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

/** Where the API server quotes a value, of any type or length: in a type error, and in a request that it repeats. */
const QUOTED_VALUE =
  /(?<=\.(?:data|stringData)\b[^;]*?: expected \S+ got )[^]*?(?=; \.|$)|(?<=Invalid value: )"(?:\{|map\[)(?:[^"\\]|\\.)*"/g;

/** A message about an object, without the object's values if it is a Secret. */
export function hideSecretValues(object: JsonMap | undefined, message: string): string {
  if (!isSecretObject(object)) return message;
  const asWritten = [...stringsIn([object.data ?? null, object.stringData ?? null])].map(({ text }) => text);
  const plain = contentOf(object).map(([, text]) => text);
  const encoded = plain.map((text) => Buffer.from(text).toString("base64"));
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
