import { givenNames, operandsOf, schemaOf, valuePathOf, type Expression, type Part } from "../expression.js";
import { JOINED, possibleTexts } from "../operators/text.js";
import type { TemplateObject } from "../template.js";

/** `job-migrate`, for a Job named `${fullName}-migrate`. */
export function namedStem({ kind, body }: TemplateObject): string {
  const names = fieldsAt(body.parts, ["metadata", "name"]);
  const words = [kind ?? kindsOf(body), ...(names.map(wordsOf).findLast((some) => some.length > 0) ?? [])];
  return words
    .join("-")
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 80)
    .replace(/^-|-$/g, "");
}

/** `role-or-clusterrole`, or the value that gives the kind. */
function kindsOf({ parts }: TemplateObject["body"]): string {
  const [kind] = fieldsAt(parts, ["kind"]) as readonly Expression[];
  const texts = kind && (possibleTexts(kind) ?? schemaOf(kind)?.enum?.map(String));
  return texts?.filter(Boolean).join("-or-") ?? (kind && valuePathOf(kind)?.join("-")) ?? "object";
}

function fieldsAt(parts: readonly Part[], [key, ...deeper]: readonly string[]): readonly Part[] {
  if (key === undefined) return parts;
  return parts.flatMap((part) => {
    if (part.node === "choice") return fieldsAt([part.no, part.yes], [key, ...deeper]);
    if ("parts" in part) return fieldsAt(part.parts, [key, ...deeper]);
    const isWanted = part.node === "field" && part.key.node === "literal" && part.key.value === key;
    return isWanted && part.value ? fieldsAt([part.value], deeper) : [];
  });
}

/** The fixed text in a name, or else the value that it is. The release's name and the full name say nothing. */
function wordsOf(name: Part): string[] {
  if (name.node === "literal") return typeof name.value === "string" && name.value ? [name.value] : [];
  if (name.node === "choice") {
    // A value that overrides the name does not count. The other sides must agree that there is something to say.
    const sides = [name.no, name.yes].filter(({ node }) => node !== "member").map(wordsOf);
    return sides.every(({ length }) => length > 0) ? (sides[0] ?? []) : [];
  }
  if (name.node === "call") {
    const pieces = operandsOf(JOINED, name);
    if (pieces) return pieces.flatMap((piece) => (piece.node === "member" ? [] : wordsOf(piece)));
    return name.operands.slice(0, 1).flatMap((text) => (text.node === "call" ? wordsOf(text) : []));
  }
  const loop = name.node === "member" ? name.of : name;
  const list = loop.node === "variable" ? loop.itemOf : undefined;
  const source = list?.node === "call" ? list.operands[0] : list;
  const word = source?.node === "member" ? source.key : source && givenNames.get(source);
  return word === undefined ? [] : [word];
}
