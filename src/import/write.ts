// Prints a file of config/ as a person would lay it out, or adds to one and leaves its lines as they are.
import { Document, isMap as isYamlMap, isPair, isScalar, Scalar, visit } from "yaml";
import { decodeText } from "../base/decode.js";
import { InputError } from "../base/errors.js";
import { formatPath, isMap, valueAt, type Json, type JsonMap } from "../base/json.js";
import { startOf } from "../base/problem.js";
import { compareText } from "../base/text.js";
import { withMap } from "../base/yaml/edit.js";
import { readData } from "../base/yaml/read.js";
import { mapOf } from "../kubernetes/fields.js";

/** Keys of fleetc's own, in the order in which they read best. */
const ORDER =
  "where enabled extends role labels git chart namespace releaseName partOf kubernetes argocd vars global patches valuesFiles values presets apps groups clusters".split(
    " ",
  );

function ordered(layer: JsonMap): JsonMap {
  const entries = Object.entries(layer).sort(([a], [b]) => ORDER.indexOf(a) - ORDER.indexOf(b));
  const within = (key: string, value: Json) =>
    ["presets", "apps", "groups", "clusters"].includes(key) && isMap(value)
      ? Object.fromEntries(
          Object.entries(value)
            .sort(([a], [b]) => (key === "groups" ? 0 : compareText(a, b)))
            .map(([name, one]) => [name, isMap(one) ? ordered(one) : one]),
        )
      : value;
  return Object.fromEntries(entries.map(([key, value]) => [key, within(key, value)]));
}

/** Text is quoted wherever either version of YAML would read it as something else. */
function documentOf(data: JsonMap): Document {
  return new Document(data, { schema: "yaml-1.1", compat: "core", aliasDuplicateObjects: false });
}

const PRINT = { lineWidth: 0, flowCollectionPadding: false };

export function printYaml(data: JsonMap): string {
  return documentOf(data).toString(PRINT);
}

/** The keys from a file's top to an app's entry. */
const APP = /^(?:(?:clusters|groups)\n.*\n)?(?:apps|presets)\n.*/;

/** A short named item, such as a variable, reads best on one line. */
function fitsOnALine(item: JsonMap): boolean {
  const text = JSON.stringify(item);
  return text.length <= 130 && !text.includes("\\n");
}

export function printConfig(data: JsonMap): string {
  const document = documentOf(ordered(data));
  visit(document, {
    Seq(_, list) {
      for (const item of list.items)
        if (isYamlMap(item) && item.has("name")) item.flow = fitsOnALine(item.toJSON() as JsonMap);
    },
    Pair(index, pair, ancestors) {
      const { key, value } = pair;
      if (!isScalar(key)) return;
      const keys = [...ancestors.filter(isPair), pair].map((one) => String(one.key));
      const below = APP.test(keys.join("\n")) ? keys.join("\n").replace(APP, "") : undefined;
      if (keys.length === 1) key.spaceBefore = index !== 0;
      if (!isYamlMap(value)) return;
      const [first, second] = value.items;
      const isOneScalar =
        second === undefined && isScalar(first?.value) && !String(first.value).includes("${");
      const isSwitch = below === "" && isOneScalar && String(first.key) === "enabled";
      const isWhere =
        below === "\nwhere" || (keys.length === 3 && keys[0] === "groups" && key.value === "where");
      value.flow = isWhere || isSwitch || (isOneScalar && ["\nchart", "\nargocd"].includes(below ?? ""));
      if (keys.length === 2 && ["apps", "clusters"].includes(keys[0] ?? ""))
        key.spaceBefore = index !== 0 && !isSwitch;
      // Unlike `{}`, a bare key can gain lines without being changed itself.
      if (keys.length === 2 && keys[0] === "clusters" && first === undefined)
        pair.value = Object.assign(new Scalar(null), { source: "" });
    },
  });
  return document.toString(PRINT);
}

/** A file with the apps and clusters of `data` added. It has none of them yet. */
export function withAdditions(name: string, file: Buffer, data: JsonMap): Buffer {
  const [existing] = readData(decodeText(file, name), name);
  const additions = Object.entries(mapOf(data.clusters)).flatMap(([cluster, layer]) =>
    valueAt(existing, ["clusters", cluster]) === undefined
      ? [["clusters", cluster]]
      : Object.keys(mapOf(valueAt(layer, ["apps"]))).map((app) => ["clusters", cluster, "apps", app]),
  );
  const paths = [...Object.keys(mapOf(data.apps)).map((app) => ["apps", app]), ...additions];
  return paths.reduce((bytes, path) => {
    const value = mapOf(valueAt(data, path));
    const [section = "", key = ""] = path.slice(-2);
    // The map's own lines are those below its two keys.
    const printed = printConfig({ [section]: { [key]: value } })
      .trimEnd()
      .split("\n");
    const lines = printed.slice(2).map((line) => line.slice(4));
    const edited = withMap(bytes, path, value, lines);
    if (edited) return edited;
    const remedy =
      "Nothing was written. Spell that map out, without an anchor or a placeholder, and try again.";
    throw InputError.of(
      startOf(name),
      `${formatPath(path)} cannot be added without changing other settings`,
      remedy,
    );
  }, file);
}
