import { cachedData, type Cache } from "../base/cache.js";
import { decodeText } from "../base/decode.js";
import { digestOfFiles } from "../base/digest.js";
import { attempt, errorCode, InputError } from "../base/errors.js";
import { isMap, valueAt, type Json, type JsonMap } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import type { Position } from "../base/problem.js";
import { readData } from "../base/yaml/read.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import { unpackChart, type ChartFiles } from "./archive.js";

/** An archive, or the files of a folder. */
export type ChartContent = Buffer | ChartFiles;

export interface HelmChart {
  /** As Chart.yaml has it. */
  readonly name: string;
  readonly version: string;
  /** What Helm is given. */
  readonly content: ChartContent;
  readonly files: ChartFiles;
  /** A hash of the files. An archive's own would also cover the time at which it was packed. */
  readonly digest: string;
}

export interface PackedChart extends HelmChart {
  readonly archive: Buffer;
}

/** Unpacks the archive only when its files are asked for. `label` names it in messages. */
export function readChart(archive: Buffer, label: string, at: Position, cache: Cache): PackedChart {
  const facts = factsOfArchive(cache, archive);
  if (typeof facts === "string") {
    const remedy = "Name a chart's folder, or what `helm package` wrote.";
    throw InputError.of(at, `${label} is not a Helm chart: ${facts}`, remedy);
  }
  return {
    ...facts,
    archive,
    content: archive,
    get files() {
      return unpacked(archive);
    },
  };
}

const unpacked = byIdentity(unpackChart);

export function filesIn(content: ChartContent): ChartFiles {
  return Buffer.isBuffer(content) ? unpacked(content) : content;
}

/** A string says why the archive is no chart. */
const factsOfArchive = cachedData("chart facts", (archive: Buffer) => {
  try {
    const files = unpacked(archive);
    const { name, version } = mapOf(dataIn(files, "Chart.yaml"));
    if (typeof name !== "string") return "it has no Chart.yaml with a name";
    return { name, version: textOf(version) ?? "", digest: digestOfFiles(files) };
  } catch (thrown) {
    if (errorCode(thrown) === undefined) throw thrown;
    return "it is not a whole .tgz archive";
  }
});

export function chartOf(
  { name, version }: Pick<HelmChart, "name" | "version">,
  files: ChartFiles,
): HelmChart {
  return { name, version, content: files, files, digest: digestOfFiles(files) };
}

/** A YAML or JSON file of the chart. Undefined when it is absent or broken, which is for Helm to report. */
export function dataIn(files: ChartFiles, path: string): Json | undefined {
  const content = files.get(path);
  return content && attempt([], () => readData(decodeText(content, path), path)[0]);
}

/** A dependency that a chart holds. */
export interface Subchart {
  /** Within the chart, with a slash at its end. */
  readonly folder: string;
  /** The keys of the parent's values that it gets: its name, or its aliases. */
  readonly keys: readonly string[];
}

/** What Chart.yaml, or an older chart's requirements.yaml, lists. */
export function dependenciesOf(files: ChartFiles, folder = ""): JsonMap[] {
  return ["Chart.yaml", "requirements.yaml"].flatMap((file) =>
    listOf(valueAt(dataIn(files, folder + file), ["dependencies"])).filter(isMap),
  );
}

export function subchartsOf(files: ChartFiles, folder = ""): Subchart[] {
  const declared = dependenciesOf(files, folder);
  return [...files.keys()].flatMap((path) => {
    if (!path.startsWith(folder) || !/^charts\/[^/]+\/Chart\.yaml$/.test(path.slice(folder.length)))
      return [];
    const name = valueAt(dataIn(files, path), ["name"]);
    const uses = declared.filter((use) => use.name === name);
    const keys = uses.length > 0 ? uses.map((use) => use.alias ?? name) : [name];
    return [{ folder: path.slice(0, -"Chart.yaml".length), keys: keys.flatMap((key) => textOf(key) ?? []) }];
  });
}
