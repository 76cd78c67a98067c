// Prints a file of config/ as a person would lay it out.
import { Document, isMap as isYamlMap, isScalar, visit } from "yaml";
import { isMap, type Json, type JsonMap } from "../base/json.js";
import { compareText } from "../base/text.js";

/** Keys of fleetc's own, in the order in which they read best. */
const ORDER =
  "where enabled role labels git kubernetes chart namespace releaseName partOf argocd vars global patches values apps groups clusters".split(
    " ",
  );

function ordered(layer: JsonMap): JsonMap {
  const entries = Object.entries(layer).sort(([a], [b]) => ORDER.indexOf(a) - ORDER.indexOf(b));
  const within = (key: string, value: Json) =>
    ["apps", "groups", "clusters"].includes(key) && isMap(value)
      ? Object.fromEntries(
          Object.entries(value)
            .sort(([a], [b]) => (key === "groups" ? 0 : compareText(a, b)))
            .map(([name, one]) => [name, isMap(one) ? ordered(one) : one]),
        )
      : value;
  return Object.fromEntries(entries.map(([key, value]) => [key, within(key, value)]));
}

export function printConfig(data: JsonMap): string {
  // Quoted wherever either version of YAML would read text as something else.
  const document = new Document(ordered(data), {
    schema: "yaml-1.1",
    compat: "core",
    aliasDuplicateObjects: false,
  });
  visit(document, {
    Pair(_, { key, value }, ancestors) {
      if (!isScalar(key)) return;
      const isTop = ancestors.length === 2;
      if (isTop && isYamlMap(document.contents)) key.spaceBefore = document.contents.items[0]?.key !== key;
      if (isYamlMap(value) && key.value === "where") value.flow = true;
      if (!isTop || !isYamlMap(value) || !["apps", "clusters"].includes(String(key.value))) return;
      for (const item of value.items.slice(1)) if (isScalar(item.key)) item.key.spaceBefore = true;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
