import { isDeepStrictEqual } from "node:util";
import { isMap, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { isCrd } from "../kubernetes/manifest.js";
import { isSecretObject } from "../kubernetes/secrets.js";
import type { Change, Pair, Place } from "./differences.js";
import { compareFields, formatField, type FieldChange, type IsOpaque, type Step } from "./fields.js";
import { schemaPlaceOf } from "./schemas.js";
import {
  hasSecretForm,
  isSecretContent,
  isSecretPath,
  isSecretVariable,
  withoutSecrets,
  type IsSecret,
} from "./secrets.js";

/** A template of a Secret, or a Secret in a file that does not parse. */
export const isSecretText = (value: Json | undefined) =>
  typeof value === "string" && /\bkind["']?: *["']?Secret\b/.test(value);

type Difference = Omit<Change, keyof Place>;

function differences(before: Json | undefined, after: Json | undefined, known?: IsSecret): Difference[] {
  const sides = [before, after];
  const [secret, secretText] = [sides.some(isSecretObject), sides.some(isSecretText)];
  const isSecret: IsSecret = (text, path) =>
    secretText || (secret && isSecretContent(path)) || isSecretText(text) || (known?.(text, path) ?? false);
  const placeOf = (path: readonly Step[]) => (sides.every(isCrd) ? schemaPlaceOf(path) : undefined);
  const isOpaque: IsOpaque = (value, path) =>
    // A field that comes or goes is one change, however much its schema says.
    value === undefined
      ? placeOf(path)?.keyword === ""
      : typeof value === "string"
        ? isSecret(value, path) || isSecretPath(path) || hasSecretForm(value)
        : (path.length > 0 && isSecretObject(value)) || (isSecretVariable(value) && !endsInName(path));

  const fields: FieldChange[] =
    before !== undefined && after !== undefined
      ? compareFields(before, after, isOpaque)
      : [{ path: [], action: before === undefined ? "added" : "removed", before, after }];
  return fields.map((change) => ({
    action: change.action,
    field: formatField(change.path),
    schema: placeOf(change.path),
    ...withoutSecrets(change, isSecret),
  }));
}

const endsInName = (path: readonly Step[]) => typeof path.at(-1) === "object";

const ABSENT: JsonMap = {};
const present = (value: JsonMap) => (value === ABSENT ? undefined : value);
/** Clusters that have the same file share its parsed form, so a large CRD is compared once. */
const remembered = byIdentity((before: JsonMap) =>
  byIdentity((after: JsonMap) => differences(present(before), present(after))),
);

/** What differs between the two versions of a document, with no secret in it. */
export function changesOf({ place, before, after }: Pair, known?: IsSecret): Change[] {
  const [old, now] = [before === undefined ? ABSENT : before, after === undefined ? ABSENT : after];
  // A CRD describes values and holds none, so what is known to be secret need not be looked for in it.
  const isShared = !known || isCrd(before ?? after);
  const found =
    isShared && isMap(old) && isMap(now) ? remembered(old)(now) : differences(before, after, known);
  return found.map((difference) => ({ ...place, ...difference }));
}

export function isChanged({ before, after }: Pair): boolean {
  return !isDeepStrictEqual(before, after);
}
