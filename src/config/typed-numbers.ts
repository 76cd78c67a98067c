import { isList, isMap, valueAt, type Json, type Path } from "../base/json.js";
import { locate } from "../base/yaml/node.js";
import type { ResolvedApp } from "../model/app.js";
import { decidingLayer } from "../model/layer.js";
import { variablesOfApp, wholeVariable } from "./variables.js";

/** A number among an app's values, and the characters that the user wrote for it. */
export interface TypedNumber {
  readonly path: Path;
  readonly value: number;
  readonly text: string;
}

export function typedNumbersOf(app: ResolvedApp): TypedNumber[] {
  const found: TypedNumber[] = [];
  const visit = (value: Json, path: Path) => {
    if (isList(value)) for (const [index, item] of value.entries()) visit(item, [...path, index]);
    if (isMap(value)) for (const [key, child] of Object.entries(value)) visit(child, [...path, key]);
    if (typeof value !== "number") return;
    const text = textAt(app, path);
    if (text !== undefined) found.push({ path, value, text });
  };
  visit(app.helmValues, []);
  return found;
}

function textAt({ valueLayers, cluster, name }: ResolvedApp, path: Path): string | undefined {
  const root = decidingLayer(valueLayers, path)?.node;
  const { node, depth } = root ? locate(root, path) : {};
  if (node?.kind !== "scalar") return undefined;
  const variable = wholeVariable(node.text);
  const typed = variable === undefined ? node.text : variablesOfApp({ cluster, name })(variable).typed;
  const text = valueAt(typed, path.slice(depth));
  return typeof text === "string" && text !== "" ? text : undefined;
}
