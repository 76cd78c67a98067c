// Helm checks a schema's patterns with Go, and refuses the whole chart for one that Go cannot read.
import { RegExpParser, visitRegExpAST, type AST } from "@eslint-community/regexpp";
import { isMap, type Json } from "../../base/json.js";
import { entry } from "../../base/memo.js";
import type { Schema } from "../../base/schema/schema.js";
import { exceedsGoCount } from "../trace/regex.js";
import { subschemasOf, ValuesSchemaError } from "./subschemas.js";

type Objection = readonly [what: string, remedy: string];

const IN_BUILD = "Write it without that, or test the value in build().";

function objectionToNode(node: AST.Node): Objection | undefined {
  if (node.type === "Backreference") return ["a back-reference", IN_BUILD];
  if (node.type === "Assertion" && node.kind.startsWith("look")) return ["a look-around", IN_BUILD];
  if (node.type === "Quantifier" && exceedsGoCount(node))
    return ["a count above 1,000", "Use + or *, and limit the length with max()."];
  if (node.type === "CharacterClass" && node.elements.length === 0)
    return [node.raw, String.raw`For any character, write [\s\S].`];
  if (node.type === "Character" && /^\\[ucb]/.test(node.raw))
    return [node.raw, String.raw`Write the character itself, or as in \x7e.`];
  if (
    node.type === "CharacterSet" &&
    node.kind === "property" &&
    !/^\\p\{([A-Z][a-z]?|Any)\}$/i.test(node.raw)
  )
    return [node.raw, String.raw`Use a general category, such as \p{L}, or test the value in build().`];
  return undefined;
}

const objections = new Map<string, readonly Objection[]>();

/** What Go refuses in a pattern, with a remedy. */
export function goObjectionTo(pattern: string): Objection | undefined {
  return entry(objections, pattern, () => {
    const nodes: AST.Node[] = [];
    const keep = (node: AST.Node) => void nodes.push(node);
    visitRegExpAST(new RegExpParser().parsePattern(pattern, 0, pattern.length, { unicode: true }), {
      onAssertionEnter: keep,
      onBackreferenceEnter: keep,
      onCharacterEnter: keep,
      onCharacterClassEnter: keep,
      onCharacterSetEnter: keep,
      onQuantifierEnter: keep,
    });
    return nodes.map(objectionToNode).filter((one) => one !== undefined);
  })[0];
}

export function refuseForeignPatterns(root: Schema): void {
  for (const { schema, keys } of subschemasOf(root as Json)) {
    const { pattern, patternProperties } = schema;
    for (const source of [pattern, ...(isMap(patternProperties) ? Object.keys(patternProperties) : [])]) {
      const [what, remedy] = (typeof source === "string" && goObjectionTo(source)) || [];
      if (what)
        throw new ValuesSchemaError(keys, `has a pattern with ${what}, which Helm cannot read`, remedy ?? "");
    }
  }
}
