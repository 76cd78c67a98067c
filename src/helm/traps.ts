// Where Helm succeeds with something else than the author of the values meant.
import {
  formatPath,
  isList,
  isMap,
  stringsIn,
  valueAt,
  type Json,
  type JsonMap,
  type Path,
} from "../base/json.js";
import { hideSecrets } from "../base/secrets.js";
import { credentialTexts } from "../config/credentials.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { Finding, InRender } from "../model/finding.js";
import type { ChartFiles } from "./archive.js";
import { dataIn, subchartsOf } from "./chart.js";

const EXPONENT = /(?<![\d.])\d(?:\.\d+)?e\+\d\d/g;

/** Helm holds every number from a file as a float, and a template prints one of a million or more with an exponent. */
export function misprintedNumbers(
  objects: readonly Manifest[],
  values: JsonMap,
  files: ChartFiles,
): Finding<InRender>[] {
  const texts = objects
    .filter(({ kind }) => kind !== "CustomResourceDefinition")
    .flatMap((object) => {
      const encoded =
        object.kind === "Secret"
          ? [...stringsIn(object.data ?? {})].map(({ text }) => Buffer.from(text, "base64").toString())
          : [];
      return [...[...stringsIn(object)].map(({ text }) => text), ...encoded].map((text) => ({
        text,
        isSecret: object.kind === "Secret",
      }));
    });
  const printed = new Map<number, string>();
  for (const { text, isSecret } of texts)
    for (const spelling of text.includes("e+") ? (text.match(EXPONENT) ?? []) : [])
      printed.set(Number(spelling), isSecret ? "with an exponent" : `as ${spelling}`);
  if (printed.size === 0) return [];

  const given = [...numbersIn(values)];
  const defaults = [...defaultNumbers(files, "", [])].filter(
    ({ path }) => valueAt(values, path) === undefined,
  );
  return [...printed].flatMap(([number, how]) => {
    const [own, fallback] = [given, defaults].map((some) =>
      some.filter(({ value }) => Math.abs(value) === number),
    );
    return (own?.length ? own : (fallback ?? [])).map(({ path }) => ({
      rule: "number-misprinted",
      message: `the chart prints the number ${formatPath(path)} ${how}`,
      path,
    }));
  });
}

function* numbersIn(value: Json | undefined, path: Path = []): Generator<{ value: number; path: Path }> {
  if (typeof value === "number") yield { value, path };
  if (isList(value)) for (const [index, item] of value.entries()) yield* numbersIn(item, [...path, index]);
  if (isMap(value)) for (const [key, child] of Object.entries(value)) yield* numbersIn(child, [...path, key]);
}

function* defaultNumbers(files: ChartFiles, folder: string, path: Path): ReturnType<typeof numbersIn> {
  yield* numbersIn(dataIn(files, `${folder}values.yaml`), path);
  for (const subchart of subchartsOf(files, folder))
    for (const key of subchart.keys) yield* defaultNumbers(files, subchart.folder, [...path, key]);
}

/** Helm 3 says the first, and Helm 4 the second. */
const NOT_BOOLEAN =
  /(Condition path|Tag) '(.*?)' for chart .* non-bool|non-bool value" (path|tag)="?([^\s"]+)/;

/** Each line that Helm printed beside a render, once. */
export function helmWarnings(said: string, values: JsonMap): Finding<InRender>[] {
  const notes = said.split("\n").flatMap((line): Finding<InRender>[] => {
    const [, kind3, name3, kind = kind3, name = name3] = NOT_BOOLEAN.exec(line) ?? [];
    if (name !== undefined) {
      const isTag = kind?.toLowerCase() === "tag";
      const path = isTag ? ["tags", name] : name.split(".");
      const message = `${formatPath(path)} is a dependency's ${isTag ? "tag" : "condition"} and no boolean, so Helm ignores it`;
      return [{ rule: "condition-not-boolean", message, path }];
    }
    const words = line
      .replace(/^(?:time=\S+ )?level=\w+ msg="((?:[^"\\]|\\.)*)"/, "$1")
      .replace(/^(?:[\d/]+ [\d:]+ )?(?:\w+\.go:\d+: )?(?:(?:warning|info): )?/i, "")
      // What follows is the value itself, which may be a secret.
      .replace(/\.? (?:Ignoring non-table value )?\(.*\)$/, "")
      .trim();
    if (words === "") return [];
    const [, key] = /(?:table for|destination for|skipped value for) [^\s.]+\.([^\s:]+)/.exec(words) ?? [];
    const message = `Helm warns: ${hideSecrets(words.slice(0, 500), credentialTexts([values]))}`;
    return [{ rule: "helm-warning", message, path: key?.split(".") }];
  });
  return [...new Map(notes.map((note) => [note.message, note])).values()];
}
