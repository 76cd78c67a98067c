import { formatPath, isList, isMap, mapChildren, type Json, type JsonMap, type Path } from "./json.js";
import { byIdentity, byText } from "./memo.js";
import { standsAlone, textSearch } from "./text-search.js";

// A header alone is what scripts search for and what documents show, so a body must follow it.
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[rn])+(?:[A-Za-z0-9+/]{16}|[\w+/=]+(?:\s|\\[rn])+-----END|Proc-Type:|Version:)|AGE-SECRET-KEY-1[A-Z0-9]{58}/;
const TOKEN =
  /(?<![\w-])(?:eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8}|gh[pousr]_[A-Za-z0-9]{36}|github_pat_\w{40}|glpat-[\w-]{20}|xox[abprs]-\d{6,}-[\w-]{10}|hvs\.[\w-]{24}|sha256~[\w-]{43})/;
const CLOUD_KEY =
  /secret_?access_?key["']? ?[=:] ?["']?[A-Za-z0-9+/]{40}|(?:Account|SharedAccess)Key=[A-Za-z0-9+/]{40}/i;
const IS_KUBECONFIG = /\b(?:kind["']?: ?["']?Config\b|contexts["']?:|client-key-data)/;
const KUBECONFIG_ENTRY =
  /(?<![\w-])(client-key-data|(?:id-|refresh-)?token|password)["']?:[ \t]*(?:[|>]-?\s+)?["']?([^\s"',}]*)/g;
const REGISTRY_LOGIN = /"(?:auth|password|identitytoken)": ?"([^"]*)"/g;
const BASE64 = /[A-Za-z0-9+/]{24,}(?:\r?\n[A-Za-z0-9+/]+)*/g;
/** A Secret's base64 around a kubeconfig's base64, and one more. */
const MOST_ENCODINGS = 3;
/** No shorter text has the form of a secret. */
const SHORTEST_FORM = 24;

/** False for nothing, a path, or a stand-in that a tool such as SOPS or a Vault plugin replaces. */
export function isLiteral(value = ""): boolean {
  return !/^\s*(?:$|[$<{/%#]|__|ENC\[|vault:|ref\+|null$|~$|(?:REDACTED|DATA\+OMITTED)$)/.test(value);
}

function secretIn(text: string, encodings = 0): string | undefined {
  if (text.length < SHORTEST_FORM) return undefined;
  if (PRIVATE_KEY.test(text)) return "a private key";
  if (TOKEN.test(text)) return "a token";
  if (CLOUD_KEY.test(text)) return "a cloud access key";
  if (IS_KUBECONFIG.test(text) && /\buser["']?:/.test(text)) {
    const [, key] = [...text.matchAll(KUBECONFIG_ENTRY)].find(([, , value]) => isLiteral(value)) ?? [];
    if (key) return `a kubeconfig with an inline ${key}`;
  }
  if (text.includes('"auths"') && [...text.matchAll(REGISTRY_LOGIN)].some(([, value]) => isLiteral(value))) {
    return "a registry login";
  }
  if (encodings === MOST_ENCODINGS) return undefined;
  for (const run of text.match(BASE64) ?? []) {
    // Digests are hex, and base64 of text nearly never is.
    const found = /[G-Z]/.test(run) ? secretIn(fromBase64(run), encodings + 1) : undefined;
    if (found) return found;
  }
  return undefined;
}

export const fromBase64 = (base64: string) => Buffer.from(base64, "base64").toString("latin1");

export const toBase64 = (text: string) => Buffer.from(text).toString("base64");

export const HIDDEN = "(hidden)";

const SECRET_NAME =
  /(?:^|_)(?:pass|pwd|pw|dsn|salt|auth|authorization|cookie|bearer)$|(?:passw(?:or)?d|passphrase|secret|token|credential|creds|(?:api|access|private|secret|signing|encryption|license|master|client|account|shared|tls|ssh|app|auth|routing|service)_?key|connection_?string|webhook_?url|dockerconfigjson)s?(?:_(?:data|value|b64|base64|hash|json|pem|string|base|\d+))?$/;

/** Names under which a Secret is referred to, rather than spelled out. */
export const SECRET_REFERENCE =
  /(?:existing|pull|external)_?secrets?$|_(?:ref|name|file|path)$|^(?:name|mode|default_mode)$/;

export const snakeCase = byText((name) =>
  name
    .replace(/([a-z\d])([A-Z])/g, "$1_$2")
    .replace(/[^A-Za-z\d]+/g, "_")
    .toLowerCase(),
);

export const isSecretName = byText(
  (name) => SECRET_NAME.test(snakeCase(name)) && !SECRET_REFERENCE.test(snakeCase(name)),
);

const URL_PASSWORD = /(?<=:\/\/[^\s/:@]*:)[^\s/@]+(?=@)/g;

/** Whether a text holds a URL with a password in it. */
export function hasUrlPassword(text: string): boolean {
  return text.includes("@") && (text.match(URL_PASSWORD) ?? []).some((password) => isLiteral(password));
}

/** Names that say what their value is. A bare `secret` or `key` mostly names a Secret, or a key of one. */
const CREDENTIAL_NAME =
  /(?:^|_)(?:passw(?:or)?d|passphrase|token|(?:api|access|private|secret|signing|encryption|license|account)_?key|(?:client|shared|webhook|cookie|jwt|api|app)_secret)$/;
const NOT_A_CREDENTIAL = /^(?:existing|use|create|auto|mount|enable)|^(?:ssl|tls)_private_key$/;

export interface Credential {
  readonly path: Path;
  readonly text: string;
  /** "a private key", where the form shows it. Undefined where only a name suggests one. */
  readonly form: string | undefined;
}

/** What is, or is named like, a credential in some data. A subtree that many clusters share is searched once. */
export const credentialsIn = byIdentity((tree: JsonMap | readonly Json[]): readonly Credential[] =>
  Object.entries<Json>(tree).flatMap(([key, value]): readonly Credential[] => {
    const step = isList(tree) ? Number(key) : key;
    if (typeof value === "object")
      return value === null ? [] : credentialsIn(value).map((one) => ({ ...one, path: [step, ...one.path] }));
    if (typeof value === "boolean") return [];
    const name = (key === "value" && isMap(tree) && nameBeside(tree)) || key;
    const text = String(value);
    const form = secretFormOf(text);
    return form !== undefined || isNamedCredential(name, text) || hasUrlPassword(text)
      ? [{ path: [step], text, form }]
      : [];
  }),
);

/** A variable's name stands beside its value, and so does the field that a JSON patch sets. */
function nameBeside({ name, op, path }: JsonMap): string | undefined {
  if (typeof name === "string") return name;
  return op !== undefined && typeof path === "string" ? path.split("/").at(-1) : undefined;
}

/** "a private key", "a token" and so on, or undefined for ordinary text. */
export const secretFormOf = (text: string) => (text.length < SHORTEST_FORM ? undefined : knownSecretIn(text));

const knownSecretIn = byText((text) => secretIn(text));

const isCredentialName = byText(
  (name) => CREDENTIAL_NAME.test(snakeCase(name)) && !NOT_A_CREDENTIAL.test(snakeCase(name)),
);

function isNamedCredential(name: string, text: string): boolean {
  // Under `secretKey` or `passwordKey`, charts mostly take the name of a key in a Secret.
  const namesKey = /key$/i.test(name) && /^[\w.-]*(?:key|token|password|secret|id)$/i.test(text);
  return isCredentialName(name) && isLiteral(text) && !namesKey && !/^(?:true|false)$/.test(text);
}

/** Shorter text stands in too many messages by chance. */
const SHORTEST_HIDDEN = 4;

/** From this length on, a secret is hidden also inside a longer word. */
const SHORTEST_PART = 12;

const searchFor = byIdentity((secrets: readonly string[]) =>
  textSearch(
    secrets
      .flatMap((secret) =>
        hasUrlPassword(secret) ? (secret.match(URL_PASSWORD) ?? []) : [secret, ...secret.split("\n")],
      )
      .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1)])
      .filter((secret) => secret.length >= SHORTEST_HIDDEN),
  ),
);

function withoutKnown(text: string, secrets: readonly string[]): string {
  let shown = "";
  let end = 0;
  for (const match of searchFor(secrets)(text)) {
    if (match.text.length < SHORTEST_PART && !standsAlone(text, match, /[\w-]/)) continue;
    if (match.index >= end) shown += text.slice(end, match.index) + HIDDEN;
    end = Math.max(end, match.index + match.text.length);
  }
  return shown + text.slice(end);
}

/** A text without what has the form of a secret, and without any of the `known` ones. Pass the same list each time. */
export function hideSecrets(text: string, known?: readonly string[]): string {
  return (known ? withoutKnown(text, known) : text)
    .replace(/-----BEGIN [A-Z0-9 ]*PRIVATE KEY[^]*?(?:-----END [A-Z0-9 ]*-----|$)/g, HIDDEN)
    .replace(URL_PASSWORD, (password) => (isLiteral(password) ? HIDDEN : password))
    .replace(/[\w+/=.~-]{24,}/g, (word) => (secretIn(word) ? HIDDEN : word));
}

/** Data as it may be shown. `key` is what it stands under. */
export function withoutCredentials(value: Json, key: string | number = ""): Json {
  const found = credentialsIn({ [key]: value });
  const visit = (part: Json, path: Path): Json => {
    const credential = found.find((one) => formatPath(one.path) === formatPath(path));
    if (credential === undefined) return mapChildren(part, (child, step) => visit(child, [...path, step]));
    return credential.form === undefined && hasUrlPassword(credential.text)
      ? hideSecrets(credential.text)
      : HIDDEN;
  };
  return found.length === 0 ? value : visit(value, [String(key)]);
}
