import { isList, isMap, mapChildren, type Json } from "../base/json.js";
import { HIDDEN, isSecretName, SECRET_REFERENCE, secretFormOf, snakeCase } from "../base/secrets.js";
import { textSearch } from "../base/text-search.js";
import { textOf } from "../kubernetes/fields.js";
import { contentOf, holdsName, isSecretObject } from "../kubernetes/secrets.js";
import { embeddedJson, LINES, type FieldChange, type Step } from "./fields.js";

/** Knows of secrets that neither their name nor their form gives away. */
export type IsSecret = (value: string, path: readonly Step[]) => boolean;

const SECRET_SECTION = /(?:^|_)(?:secrets?|credentials|creds|passwords|tokens|api_keys|string_data)(?:_|$)/;

const URL_WITH_PASSWORD = /:\/\/[^\s/:@]*:[^\s/@$]+@|hooks\.slack\.com\/services\//;
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)["']?[ \t]*[=:](?=(?:[ \t]*[|>][-+]?\s+|[ \t]*)["']?[^\s"'$<{/])/g;
const SPACED_FLAG = /(?<!\S)--([\w.-]+) +[^\s$-]/g;

/** A private key, a token or a kubeconfig with credentials: what no excerpt may be taken from. */
export function hasSecretForm(text: string): boolean {
  return secretFormOf(text) !== undefined;
}

function spellsSecret(text: string): boolean {
  const named = [...text.matchAll(ASSIGNMENT), ...text.matchAll(SPACED_FLAG)].some(
    // An ARN has `:secret:name` in it, and an image `token:v1`.
    ({ 0: all, 1: name = "", index }) =>
      isSecretName(name) && !(all.endsWith(":") && /[:/]/.test(text.charAt(index - 1))),
  );
  const variable = [...text.matchAll(/name: *["']?([\w.-]+)["']?\s+value: *["']?[^\s"'$<{]/g)];
  return (
    named ||
    variable.some(([, name = ""]) => isSecretName(name)) ||
    URL_WITH_PASSWORD.test(text) ||
    hasSecretForm(text)
  );
}

/** Whether the way to a value says that it is secret: `auth.password`, `env[name=TOKEN].value`, `secrets.x`. */
export function isSecretPath(path: readonly Step[]): boolean {
  const names = path.flatMap((step, index) => {
    if (typeof step === "number" || step === LINES) return [];
    if (typeof step === "string") return [step];
    return step.by === "flag" || path[index + 1] === "value" ? [step.is] : [];
  });
  // A CRD's schema describes fields, and holds none of their values.
  if (names.includes("openAPIV3Schema")) return false;
  const [parent = "", last = ""] = ["", "", ...names].slice(-2);
  if (isSecretName(last) || isSecretName(`${parent}_${last}`)) return true;
  if (SECRET_REFERENCE.test(snakeCase(last))) return false;
  // A pod's volumes and variables say `secret` of what they only mount.
  if (names.includes("volumes") || names.includes("valueFrom")) return false;
  return names.map(snakeCase).some((name) => SECRET_SECTION.test(name) && !SECRET_REFERENCE.test(name));
}

/** A variable, or the like, whose name says that its value is secret. */
export function isSecretVariable(item: Json | undefined): boolean {
  return isMap(item) && item.value !== undefined && isSecretName(textOf(item.name ?? item.key) ?? "");
}

/** The parts of a Secret that hold its content. */
export function isSecretContent([first, , key]: readonly Step[]): boolean {
  if (first === "metadata") return key === "kubectl.kubernetes.io/last-applied-configuration";
  return first !== undefined && !["apiVersion", "kind", "type", "immutable"].some((name) => name === first);
}

/** The same value when nothing in it is secret. */
export function mask(value: Json, path: readonly Step[], isSecret: IsSecret): Json {
  if (value === null || value === "" || typeof value === "boolean") return value;
  if (typeof value !== "object") {
    const text = String(value);
    const embedded = embeddedJson(text);
    const inside = embedded !== undefined && mask(embedded, path, isSecret) !== embedded;
    return inside || isSecret(text, path) || isSecretPath(path) || spellsSecret(text) ? HIDDEN : value;
  }
  const inner: IsSecret = isSecretObject(value)
    ? (text, at) => isSecretContent(at.slice(path.length)) || isSecret(text, at)
    : isSecret;
  return mapChildren(value, (child, step) => {
    // A variable's name stands beside its value, and a flag before its own.
    const flag = isList(value) ? textOf(value[Number(step) - 1]) : undefined;
    const labelled = flag
      ? /^--?[\w.-]+$/.test(flag) && isSecretName(flag)
      : step === "value" && isSecretVariable(value);
    return mask(child, [...path, step], labelled ? () => true : inner);
  });
}

/** A change as it may be printed. What replaces a secret, or is replaced by one, is one too. */
export function withoutSecrets({ path, before, after }: FieldChange, isSecret: IsSecret) {
  const [was, is] = [before, after].map((value) =>
    value === undefined ? value : mask(value, path, isSecret),
  );
  if (was === before && is === after) return { before, after };
  const both = (value: Json | undefined) =>
    value !== undefined && (was === HIDDEN || is === HIDDEN) ? HIDDEN : value;
  return { before: both(was), after: both(is), hidden: true as const };
}

/** Recognises what a Secret holds when it also stands in another object, as in a flag. */
export function leavesSecret(pairs: readonly { before?: Json; after?: Json }[]): IsSecret | undefined {
  const texts = pairs.flatMap(({ before, after }) => {
    const [was = [], is = []] = [before, after].map((side) => (isSecretObject(side) ? contentOf(side) : []));
    const changed = ([key, text]: [string, string]) =>
      [...was, ...is].some(([other, value]) => other === key && value !== text);
    // A Secret may also hold a user's name or a host, which would hide the objects named after them.
    return [...was, ...is].filter((item) => isSecretName(item[0]) || (changed(item) && !holdsName(item[0])));
  });
  return holdsOneOf(texts.map(([, text]) => text));
}

/** Undefined when there is no test. */
export function anyOf(...tests: (IsSecret | undefined)[]): IsSecret | undefined {
  const some = tests.filter((test) => test !== undefined);
  return some.length === 0 ? undefined : (value, path) => some.some((test) => test(value, path));
}

/** Undefined when all are so short that other text holds them by chance. */
export function holdsOneOf(secrets: readonly string[]): IsSecret | undefined {
  const long = secrets.filter((text) => text.length >= 6);
  const search = textSearch(long);
  return long.length === 0 ? undefined : (value) => search(value).next().done !== true;
}
