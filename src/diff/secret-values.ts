import type { Files } from "../base/files.js";
import { isList, isMap, stringsIn, type Json } from "../base/json.js";
import { toBase64 } from "../base/secrets.js";
import { textSearch } from "../base/text-search.js";
import { contentOf, isSecretObject, scalarTextsIn, withheldTexts } from "../kubernetes/secrets.js";
import type { Scope } from "../model/layout.js";
import type { Sides } from "../model/output.js";
import { isSecretText } from "./changes.js";
import type { Pair } from "./differences.js";
import { documentsIn } from "./documents.js";
import { compareFields, type Step } from "./fields.js";
import { holdsOneOf, isSecretPath, type IsSecret } from "./secrets.js";

/**
 * Which changed values of an app may end in a Secret. It answers by field, so that it holds for both sides, and for
 * each part of a value. `objects` are all that the app has on either side.
 */
export function landsInSecret(values: readonly Pair[], objects: readonly Pair[]): IsSecret {
  const withheld = withheldTexts(scalarTextsIn(sidesOf(values)), sidesOf(objects).filter(isMap));
  return fieldsThatHold(values, (text) => withheld.has(text));
}

/** Which changes to a chart's own files end in a Secret as they are. The rest of a chart is no secret. */
export function spelledInSecret(files: readonly Pair[], objects: readonly Pair[]): IsSecret {
  const contents = sidesOf(objects).filter(isSecretObject).flatMap(contentOf);
  const texts = new Set(contents.map(([, text]) => text));
  const search = textSearch(scalarTextsIn(sidesOf(files)).filter((text) => text.length >= SHORTEST_PART));
  const parts = new Set([...texts].flatMap((text) => [...search(text)].map((match) => match.text)));
  return fieldsThatHold(files, (text) => texts.has(text) || parts.has(text));
}

/** Shorter text is part of too many others by chance. */
const SHORTEST_PART = 4;

const sidesOf = (pairs: readonly Pair[]) =>
  pairs.flatMap(({ before, after }) => [before ?? null, after ?? null]);

function fieldsThatHold(inputs: readonly Pair[], lands: (text: string) => boolean): IsSecret {
  const fields = new Set<string>();
  const visit = (value: Json | undefined, path: readonly Step[]) => {
    if (typeof value === "string" || typeof value === "number") {
      if (value !== "" && lands(String(value))) fields.add(keysOf(path));
    } else if (isList(value)) {
      for (const item of value) visit(item, path);
    } else if (isMap(value)) {
      for (const [key, child] of Object.entries(value)) visit(child, [...path, key]);
    }
  };
  for (const { before = {}, after = {} } of inputs) {
    for (const change of compareFields(before, after, (value) => typeof value === "string")) {
      visit(change.before, change.path);
      visit(change.after, change.path);
    }
  }
  return (_, path) => fields.has(keysOf(path));
}

/** One item of a list answers for all. */
function keysOf(path: readonly Step[]): string {
  return JSON.stringify(path.filter((step) => typeof step === "string"));
}

/** For a release that could not be rendered: the values that a template of a Secret mentions, and all below them. */
export function mentionedBySecrets(charts: readonly Files[]): IsSecret {
  const templates = charts
    .flatMap((files) => [...files].map(([, text]) => text).filter(isSecretText))
    .join("\n");
  const mentioned = [...templates.matchAll(/\.Values((?:\.\w+)+)/g)].map(([, keys = ""]) => `${keys}.`);
  return (_, path) => {
    const field = `.${path.filter((step) => typeof step === "string").join(".")}.`;
    // A subchart's values lie under its name.
    return mentioned.some((keys) => field.includes(keys));
  };
}

/** Recognises a value that is named like a secret, wherever a chart has put it. */
export function comesFromSecretValue({ before, after }: Sides, values: Scope): IsSecret | undefined {
  const strings = [before, after]
    .flatMap((output) => documentsIn(output, values))
    .flatMap(({ value }) => [...stringsIn(value)]);
  const secrets = strings.filter(({ path }) => isSecretPath(path)).map(({ text }) => text);
  return holdsOneOf(secrets.flatMap((text) => [text, toBase64(text)]));
}
