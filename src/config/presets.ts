// An app's presets become layers beneath the cluster's own, in which each preset stands under the app's name. So the
// later stages need not know of presets, and every value keeps its line.
import { formatPath, isList, own, put, valueAt, type Json } from "../base/json.js";
import { entry } from "../base/memo.js";
import { error, type Problem } from "../base/problem.js";
import { suggest } from "../base/text.js";
import { locate, mapNode, type YamlEntry } from "../base/yaml/node.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import type { AppSettings } from "../model/cluster.js";
import { decidingLayer, positionOf, type Layer } from "../model/layer.js";
import { mergedSetting } from "./merge.js";
import { isSelected, type Traits } from "./placement.js";

/** What one layer says of one preset. */
interface Piece {
  readonly data: Json;
  readonly entry: YamlEntry;
}

export function withPresets(layers: readonly Layer[], problems: Problem[]): readonly Layer[] {
  if (!layers.some(({ data }) => Object.values(mapOf(data.apps)).some((app) => valueAt(app, ["extends"]))))
    return layers;
  const [apps, presets] = [mapOf(mergedSetting(layers, "apps")), mapOf(mergedSetting(layers, "presets"))];
  const traits = {
    role: mergedSetting(layers, "role"),
    cloud: mergedSetting(layers, "cloud"),
    labels: mergedSetting(layers, "labels"),
  };

  /** The presets that an app or a preset extends, each after those that it extends itself, and each once. */
  function ancestorsOf(path: readonly [string, string], open: readonly string[], found: Problem[]): string[] {
    const key = [...path, "extends"];
    const written = valueAt(decidingLayer(layers, key)?.data, key) ?? [];
    const names = (isList(written) ? written : [written]).flatMap((name) => textOf(name) ?? []);
    const ancestors = names.flatMap((name) => {
      const refuse = (fact: string, remedy: string) => {
        found.push(error(positionOf(layers, key), `${formatPath(key)} ${fact}`, remedy));
        return [];
      };
      if (own(presets, name) === undefined)
        return refuse(
          `names the preset ${name}, which no layer of the cluster has`,
          suggest(name, Object.keys(presets)),
        );
      if (open.includes(name))
        return refuse(`is in a cycle: ${[...open, name].join(" → ")}`, "Remove one of these.");
      return [...ancestorsOf(["presets", name], [...open, name], found), name];
    });
    return [...new Set(ancestors)];
  }

  const pieces = new Map<string, Piece[]>();
  // By the index of the layer that they go beneath, and then in their own order.
  const added = new Map<number, Map<string, Piece>[]>();
  for (const [app, settings] of Object.entries(apps)) {
    // An app that runs elsewhere may extend what only those clusters have.
    const found = isSelected(settings as AppSettings, traits as Traits) ? problems : [];
    const inherited = ancestorsOf(["apps", app], [], found).flatMap((name) =>
      entry(pieces, name, () => piecesOf(layers, name)),
    );
    const slots = entry(added, afterRemoval(layers, "apps", app), () => []);
    for (const [index, piece] of inherited.entries()) (slots[index] ??= new Map()).set(app, piece);
  }
  return layers.flatMap((layer, index) => [...(added.get(index) ?? []).flatMap(layerOfPieces), layer]);
}

/** A `null` in place of an app or a preset drops what the earlier layers said of it. */
function afterRemoval(layers: readonly Layer[], section: string, name: string): number {
  return (
    layers.findLastIndex(({ data }) => data[section] === null || valueAt(data, [section, name]) === null) + 1
  );
}

function piecesOf(layers: readonly Layer[], name: string): Piece[] {
  return layers.slice(afterRemoval(layers, "presets", name)).flatMap(({ data, node }) => {
    const section = node && locate(node, ["presets"]).node;
    const [written, found] = [
      valueAt(data, ["presets", name]),
      section?.kind === "map" && section.entries.get(name),
    ];
    if (written === undefined || !found) return [];
    const keys = Object.entries(mapOf(written)).filter(([key]) => key !== "extends");
    return [{ data: Object.fromEntries(keys), entry: found }];
  });
}

function layerOfPieces(byApp: ReadonlyMap<string, Piece>): Layer[] {
  const [first] = byApp.values();
  if (first === undefined) return [];
  const { key } = first.entry;
  const apps: Record<string, Json> = {};
  for (const [app, { data }] of byApp) put(apps, app, data);
  const value = mapNode(
    key.at,
    [...byApp].map(([app, piece]) => [app, piece.entry] as const),
  );
  const node = mapNode(key.at, [["apps", { key: { ...key, text: "apps" }, value }]]);
  return [{ kind: "file", data: { apps }, node, isOfPresets: true }];
}
