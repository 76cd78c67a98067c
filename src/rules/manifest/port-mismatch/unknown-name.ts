import type { Json } from "../../../data/json.js";
import { suggest } from "../../../data/text.js";
import { textOf, type Item } from "../../../kubernetes/fields.js";
import type { FieldFlaw } from "../../rule.js";

/** A flaw if `key` holds a name that none of `owner`'s ports has. */
export function unknownName(
  { value, path }: Item,
  key: string,
  ports: readonly { readonly name?: Json }[],
  owner: string,
): FieldFlaw[] {
  const name = textOf(value[key]);
  if (!name || ports.some((port) => port.name === name)) return [];
  const choices = [...new Set(ports.flatMap((port) => textOf(port.name) ?? []))];
  const remedy = choices.length > 0 ? suggest(name, choices) : "Give the port that name, or use its number.";
  return [{ path: [...path, key], message: `${owner} has no port named "${name}"`, remedy }];
}
