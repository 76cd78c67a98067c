import { mapSchema, typesOf, without, type Schema } from "../../base/schema/schema.js";
import { TRAITS } from "../../config/groups.js";
import type { HelmValues } from "./helm-values.js";

const FROM_CLUSTER: Schema = {
  type: "object",
  description: "A string that Argo CD reads from this annotation on the cluster's Secret.",
  required: ["fromCluster"],
  properties: {
    fromCluster: { type: "string" },
    default: {
      description: "The text to use when the annotation is missing or blank.",
      type: ["string", "number", "boolean"],
    },
  },
  additionalProperties: false,
};

const LIST_CHANGE: Schema = {
  properties: {
    $merge: { type: "array", description: "Items to merge into the inherited list by name, or to append." },
    $remove: {
      type: "array",
      description: "The names, or the scalar items, to take out of the inherited list.",
    },
  },
  additionalProperties: false,
};

/** A JSON Schema for config files that gives editors completion, in each chart's values too. */
export function editorSchema(
  settingsSchema: Schema,
  charts: ReadonlyMap<string, Schema>,
  helmCharts: readonly HelmValues[] = [],
): object {
  const layer = forOneLayer(settingsSchema, false);
  const { additionalProperties: app, ...apps } = layer.properties?.apps ?? {};
  const reference = (name: string) => ({ $ref: `#/definitions/${name}` });
  const valuesOf = (chart: string) => ({ properties: { values: reference(`values-${chart}`) } });
  const names = [...charts.keys()];

  const byChart = names.map((chart) => ({
    if: { type: "object", required: ["chart"], properties: { chart: { const: chart } } },
    then: valuesOf(chart),
  }));
  const byName = names.map((chart) => [
    chart,
    {
      allOf: [
        reference("app"),
        { if: { anyOf: [{ required: ["chart"] }, { required: ["extends"] }] }, else: valuesOf(chart) },
      ],
    },
  ]);
  // No TypeScript chart has a dot in its name.
  const helm = helmCharts.map((chart, index) => ({ ...chart, name: `helm.${index}` }));
  const byUser = (section: "apps" | "presets") =>
    helm.flatMap((chart) =>
      [...chart[section]].map((user) => [user, { allOf: [reference("app"), valuesOf(chart.name)] }]),
    );
  const byPreset = helm.flatMap(({ name, presets }) =>
    [...presets].map((preset) => ({
      if: {
        type: "object",
        required: ["extends"],
        properties: {
          extends: { anyOf: [{ const: preset }, { type: "array", contains: { const: preset } }] },
        },
      },
      then: valuesOf(name),
    })),
  );
  const settings = Object.keys(layer.properties ?? {}).map((key) => [
    key,
    reference(`cluster/properties/${key}`),
  ]);
  const clusters = {
    description: "The region's clusters, by name.",
    type: ["object", "null"],
    additionalProperties: reference("cluster"),
  };

  const groups = {
    description: "Layers for the clusters that match their `where`, by name.",
    type: ["object", "null"],
    additionalProperties: {
      type: ["object", "null"],
      properties: {
        where: reference("app/properties/where"),
        ...(Object.fromEntries(settings.filter(([key]) => !TRAITS.some((trait) => trait === key))) as object),
      },
      additionalProperties: false,
    },
  };

  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    ...layer,
    properties: { ...(Object.fromEntries(settings) as object), groups, clusters },
    patternProperties: { "^x-": { description: "Ignored: a place to define anchors." } },
    definitions: {
      cluster: {
        ...layer,
        properties: {
          ...layer.properties,
          apps: {
            ...apps,
            properties: Object.fromEntries([...byName, ...byUser("apps")]) as object,
            additionalProperties: reference("app"),
          },
          presets: {
            ...layer.properties?.presets,
            properties: Object.fromEntries(byUser("presets")) as object,
            additionalProperties: reference("app"),
          },
        },
      },
      app: { ...(app as Schema), allOf: [...byChart, ...byPreset] },
      ...Object.fromEntries(helm.map(({ name, schema }) => [`values-${name}`, schema])),
      ...Object.fromEntries(
        [...charts].map(([chart, schema]) => [`values-${chart}`, forOneLayer(schema, true)]),
      ),
    },
  };
}

/**
 * One layer is partial, may remove anything with null, and may hold `${fleet.…}` or an unquoted number where the
 * merged config needs a string. So an editor checks keys and types, and the compiler the rest.
 */
function forOneLayer(schema: Schema, lateBound: boolean): Schema {
  return mapSchema(schema, (part) => {
    const types = typesOf(part);
    const partial = without(
      part,
      "required",
      "pattern",
      "format",
      "x-expected",
      "x-type",
      "x-late-bound",
      ...(part.properties ? (["anyOf", "oneOf"] as const) : []),
    );
    if (types.length === 0) return partial;
    if (part.enum) {
      const choices = [{ enum: [...part.enum, null] }, { type: "string", pattern: "\\$\\{fleet\\." }];
      return { ...without(partial, "enum", "type"), anyOf: choices };
    }
    const late =
      types.includes("string") && !types.includes("object") && (lateBound || part["x-late-bound"] === true);
    const loose = types.includes("string") ? ["number", "boolean"] : ["string"];
    const onlyVariables = !types.includes("string") && !types.includes("boolean");
    const isOnlyList = types.includes("array") && !types.includes("object");
    const type = [...new Set([...types, ...loose, ...(late || isOnlyList ? ["object"] : []), "null"])];
    return {
      ...(isOnlyList && LIST_CHANGE),
      ...(late && FROM_CLUSTER),
      ...partial,
      type,
      ...(onlyVariables && { pattern: "^\\$\\{fleet\\.vars\\." }),
    };
  });
}
