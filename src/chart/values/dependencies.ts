// The values that are meant for a chart's dependencies. Their own schemas check them.
import { own } from "../../base/json.js";
import type { Schema } from "../../base/schema/schema.js";
import type { ChartDependency } from "../definition.js";

/** The keys of the values that a chart's dependencies get. */
export function dependencyKeys(dependencies: readonly ChartDependency[] = []): string[] {
  return dependencies.length === 0 ? [] : [...dependencies.map(({ alias, name }) => alias ?? name), "global"];
}

function opened({ properties, ...schema }: Schema): Schema {
  if (!properties) return schema;
  const inside = Object.entries(properties).map(([key, child]) => [key, opened(child)] as const);
  const others = schema.additionalProperties;
  return {
    ...schema,
    properties: Object.fromEntries(inside),
    additionalProperties: others === false ? true : others,
  };
}

/** A schema that also takes the value at a path. */
function withValue(schema: Schema, [key, ...rest]: readonly string[], leaf: Schema): Schema {
  if (key === undefined) return schema;
  const child = own(schema.properties, key) ?? (rest.length === 0 ? leaf : { type: "object" });
  return { ...schema, properties: { ...schema.properties, [key]: withValue(child, rest, leaf) } };
}

/** Helm merges a dependency's defaults into the chart's values before it validates them, so those maps take any key. */
export function withDependencyValues(schema: Schema, dependencies: readonly ChartDependency[] = []): Schema {
  if (dependencies.length === 0) return schema;
  const maps = dependencyKeys(dependencies).map((key) => {
    const description =
      key === "global"
        ? "Values for the chart and all its dependencies."
        : `Values for the dependency ${key}.`;
    return [key, opened(own(schema.properties, key) ?? { type: "object", description })] as const;
  });
  const switches = dependencies.flatMap(({ condition, tags = [] }) => [
    ...(condition?.split(",").map((path) => path.trim().split(".")) ?? []),
    ...tags.map((tag) => ["tags", tag]),
  ]);
  return switches.reduce<Schema>((all, path) => withValue(all, path, { type: "boolean" }), {
    ...schema,
    properties: { ...schema.properties, ...Object.fromEntries(maps) },
  });
}
