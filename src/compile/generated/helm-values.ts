// What an editor can offer of a Helm chart's values. It demands nothing, since one layer holds only a part of them.
import { isMap as isYamlMap, isScalar, parseDocument } from "yaml";
import { decodeText } from "../../base/decode.js";
import { attempt } from "../../base/errors.js";
import { isMap, mapChildren, valueAt, type Json, type JsonMap } from "../../base/json.js";
import { entry } from "../../base/memo.js";
import type { Project } from "../../base/project.js";
import { nodeAt } from "../../base/yaml/node.js";
import { merge } from "../../config/merge.js";
import type { ChartFiles } from "../../helm/archive.js";
import { dataIn, subchartsOf } from "../../helm/chart.js";
import { listOf, mapOf } from "../../kubernetes/fields.js";
import type { Placement } from "../../model/app.js";
import { decidingLayer } from "../../model/layer.js";
import { resolveFleet } from "../resolve.js";

/** One chart's values, and the apps and presets that take them. */
export interface HelmValues {
  readonly schema: JsonMap;
  readonly apps: Set<string>;
  readonly presets: Set<string>;
}

/** An app whose config or chart has a problem is left out, for a compile to report. */
export async function helmValuesOf(project: Project): Promise<HelmValues[]> {
  if (project.kind("config") !== "folder") return [];
  const charts = new Map<ChartFiles, HelmValues>();
  const wanted = ({ settings }: Placement) => typeof settings.chart === "object";
  for (const { name, source, cluster } of (await resolveFleet(project, { wanted }, [])).apps) {
    const files = source.kind === "helm" ? source.chartFiles?.() : undefined;
    if (files === undefined) continue;
    const chart = entry(charts, files, () => ({
      schema: offeredBy(files, ""),
      apps: new Set<string>(),
      presets: new Set<string>(),
    }));
    chart.apps.add(name);
    // A preset that names no chart may serve apps of several.
    const path = ["apps", name, "chart"];
    const layer = decidingLayer(cluster.layers, path);
    const entries = layer?.isOfPresets && layer.node ? nodeAt(layer.node, ["apps"]) : undefined;
    const preset = entries?.kind === "map" ? entries.entries.get(name)?.key.text : undefined;
    if (preset !== undefined) chart.presets.add(preset);
  }
  return [...charts.values()];
}

function offeredBy(files: ChartFiles, folder: string): JsonMap {
  const subcharts = subchartsOf(files, folder).flatMap(({ keys, folder: inner }) =>
    keys.map((key) => [key, offeredBy(files, inner)] as const),
  );
  const text = attempt([], () => decodeText(files.get(`${folder}values.yaml`) ?? Buffer.of(), "")) ?? "";
  const { contents, commentBefore } = parseDocument(text, { uniqueKeys: false });
  const schema = dataIn(files, `${folder}values.schema.json`);
  const parts = [
    { properties: Object.fromEntries(subcharts) },
    fromDefaults(contents, commentBefore),
    fromSchema(schema, schema, []),
  ];
  return parts.reduce(merge);
}

/** The parser gives a map the comment above its first key. */
function fromDefaults(node: unknown, above?: string | null): JsonMap {
  if (isScalar(node)) return node.value === null ? {} : { default: node.value as Json };
  if (!isYamlMap(node)) return {};
  const properties = node.items.flatMap(({ key, value }, index) => {
    if (!isScalar(key)) return [];
    const comment =
      key.commentBefore ??
      (index === 0 ? (node.commentBefore ?? above) : undefined) ??
      (isScalar(value) ? value.comment : undefined);
    // Only the last paragraph is about this key. helm-docs starts it with two hyphens.
    const description = comment
      ?.split(/\n\s*\n/)
      .at(-1)
      ?.replace(/^[# ]*(?:-- )?/gm, "")
      .trim();
    return [[String(key.value), { ...(description && { description }), ...fromDefaults(value) }] as const];
  });
  return { properties: Object.fromEntries(properties) };
}

function fromSchema(schema: Json | undefined, document: Json | undefined, open: readonly string[]): JsonMap {
  if (!isMap(schema)) return {};
  const { $ref: reference, description, enum: examples, properties, items, allOf, anyOf, oneOf } = schema;
  const within = (part: Json | undefined) => fromSchema(part, document, open);
  const isLocal = typeof reference === "string" && reference.startsWith("#/") && !open.includes(reference);
  const referred = isLocal
    ? fromSchema(valueAt(document, reference.split("/").slice(1)), document, [...open, reference])
    : {};
  const own: JsonMap = {
    ...(typeof description === "string" && { description }),
    ...(examples !== undefined && { examples }),
    ...(isMap(items) && { items: within(items) }),
    ...(properties !== undefined && { properties: mapChildren(mapOf(properties), within) }),
  };
  return [referred, ...[allOf, anyOf, oneOf].flatMap(listOf).map(within), own].reduce(merge);
}
