// Tells a value that names a Secret, or one of its keys, from a credential under a similar key.
import { stringsIn, valueAt, type Json, type JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { snakeCase, type Credential } from "../../base/secrets.js";
import { mapOf, textOf } from "../../kubernetes/fields.js";
import { isCrd } from "../../kubernetes/manifest.js";
import { contentOf, isSecretObject, secretsProvidedBy } from "../../kubernetes/secrets.js";

/** The last two steps to a field that names a Secret or a key of one, in a pod or a custom resource. */
const REFERENCE = /secret\w*\.(?:name|key)$|secret_?name$|^(?:items|remoteRef)\.key$|^remoteRef\.property$/i;

/** The names of Secrets and their keys in an object, and the texts that it hands to a program as they are. */
const textsIn = byIdentity((object: JsonMap) => {
  const names = secretsProvidedBy(object).flatMap(({ name, keys = [] }) => [name, ...keys]);
  const plain: string[] = [];
  if (isSecretObject(object)) {
    const content = contentOf(object);
    names.push(textOf(mapOf(object.metadata).name) ?? "", ...content.map(([key]) => key));
    plain.push(...content.map(([, text]) => text));
  } else if (!isCrd(object)) {
    for (const { text, path } of stringsIn(object)) {
      const field = path
        .filter((step) => typeof step === "string")
        .slice(-2)
        .join(".");
      if (REFERENCE.test(field)) names.push(text);
      else if (field === "env.value") plain.push(text);
    }
  }
  return { names, plain };
});

const VALID_KEY = /^[\w.-]+$/;
const NAMES_SECRET = /(?:^|_)(?:secret_name|secret_ref|existing_secret(?:_name)?|secret)$/;

/** `secretKey: login.txt` beside `secretName: database`, or `SMTP_PASSWORD: smtp-password`. */
function isWrittenAsName({ path, text }: Credential, tree: Json): boolean {
  const key = snakeCase(String(path.at(-1)));
  if (key.includes("_") && snakeCase(text) === key) return true;
  const parent = snakeCase(String(path.slice(0, -1).findLast((step) => typeof step === "string")));
  if (/(?:^|_)(?:secret_keys|secret_(?:key_)?ref|key_mapping|existing_secret)$/.test(parent)) return true;

  const siblings = Object.entries(mapOf(valueAt(tree, path.slice(0, -1))));
  const has = (name: RegExp) =>
    siblings.some(([other, value]) => name.test(snakeCase(other)) && textOf(value));
  // With an access key beside it, `secretKey` is the other half of that login.
  return key.endsWith("secret_key") && has(NAMES_SECRET) && !has(/(?:^|_)access_key(?:_id)?$/);
}

/** `tree` is the data that holds the value, and `objects` are what was rendered from it. */
export function onlyNamesSecret(
  credential: Credential,
  tree: Json,
  objects: readonly JsonMap[] = [],
): boolean {
  const { text, form } = credential;
  if (form !== undefined || !VALID_KEY.test(text)) return false;
  const texts = objects.map(textsIn);
  if (texts.some(({ plain }) => plain.includes(text))) return false;
  return texts.some(({ names }) => names.includes(text)) || isWrittenAsName(credential, tree);
}
