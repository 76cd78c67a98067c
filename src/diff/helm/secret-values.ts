import { isDeepStrictEqual } from "node:util";
import type { Files } from "../../base/files.js";
import { isList, isMap, stringsIn, type Json } from "../../base/json.js";
import { isCrd } from "../../kubernetes/manifest.js";
import { contentOf, isSecretObject } from "../../kubernetes/secrets.js";
import type { Scope } from "../../model/layout.js";
import type { Sides } from "../../model/output.js";
import { isSecretText } from "../changes.js";
import type { Pair } from "../differences.js";
import { documentsIn } from "../documents.js";
import { compareFields, type Step } from "../fields.js";
import { holdsOneOf, isSecretPath, type IsSecret } from "../secrets.js";

/** Shorter text is part of too many others by chance. */
const SHORTEST_PART = 4;

/**
 * Which values of a release end in a Secret. It answers by field, so that it also holds for a cluster
 * that was not rendered itself. `inputs` are the release's changed values, and `objects` all that it renders.
 */
export function landsInSecret(inputs: readonly Pair[], objects: readonly Pair[]): IsSecret {
  const sides = objects.flatMap(({ before, after }) => [before, after]);
  const contents = sides
    .filter(isSecretObject)
    .flatMap((secret) => contentOf(secret).map(([, text]) => text));
  if (contents.length === 0) return () => false;
  const secretChanged = objects.some(
    ({ before, after }) => [before, after].some(isSecretObject) && !isDeepStrictEqual(before, after),
  );
  const inTheOpen = JSON.stringify(sides.filter((object) => !isSecretObject(object) && !isCrd(object)));

  const lands = (text: string) =>
    contents.some(
      (content) => content === text || (text.length >= SHORTEST_PART && content.includes(text)),
    ) ||
    // A chart may hash or encode a value on its way. One that shows nowhere else is taken to have gone there.
    (secretChanged && !inTheOpen.includes(JSON.stringify(text).slice(1, -1)));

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
  return holdsOneOf(secrets.flatMap((text) => [text, Buffer.from(text).toString("base64")]));
}
