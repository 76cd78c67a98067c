// A TypeScript chart's definition and the schema of its values, each checked.
import valid from "semver/functions/valid.js";
import validRange from "semver/ranges/valid.js";
import { errorMessage, InputError } from "../base/errors.js";
import { isMap, type Path } from "../base/json.js";
import { startOf, type Position } from "../base/problem.js";
import { standAloneSchema } from "../base/schema/load.js";
import type { Schema } from "../base/schema/schema.js";
import { validatorOf } from "../base/schema/validate.js";
import { escapeRegExp, suggest } from "../base/text.js";
import { locate } from "../base/yaml/node.js";
import { DEFINITION_KEYS, type ChartDefinition } from "../chart/definition.js";
import { withDependencyValues } from "../chart/values/dependencies.js";
import { jsonSchemaOfZod } from "../chart/values/from-zod.js";
import { refuseForeignPatterns } from "../chart/values/patterns.js";
import { ValuesSchemaError } from "../chart/values/subschemas.js";
import { valuesSchemaOf, type ChartFolder } from "./chart-folders.js";
import { importChart } from "./import-chart.js";

const NO_VALUES: Schema = { type: "object", properties: {}, additionalProperties: false };

export async function importDefinition(folder: ChartFolder): Promise<ChartDefinition> {
  const exported = await importChart(folder);
  if (!isDefinition(exported)) {
    const remedy = "Write `export default f.chart({ … })`.";
    throw InputError.of(
      startOf(`charts/${folder.name}/chart.ts`),
      "the default export is not a chart",
      remedy,
    );
  }
  refuseUnknownKeys(exported, folder);
  if (exported.kind !== "concrete") refuseBadMetadata(exported, folder);
  return exported;
}

function isDefinition(value: unknown): value is ChartDefinition {
  return isMap(value) && ["typed", "concrete"].includes(value.kind as string) && "build" in value;
}

/** Where a chart's code writes a key below some others. The code has no positions, so this searches its text. */
export function positionOfKey({ name, root }: ChartFolder, keys: Path): Position {
  const others = root.names(`charts/${name}`).filter((file) => /(?<!\.gen|\.test|^chart)\.ts$/.test(file));
  for (const file of ["chart.ts", ...others].map((one) => `charts/${name}/${one}`)) {
    const text = root.text(file);
    let index = -1;
    for (const key of keys) {
      const from = index + 1;
      const written = escapeRegExp(String(key));
      const found = text.slice(from).search(new RegExp(`(?<![\\w$])${written}["']?\\s*[:(]`));
      if (found >= 0) index = from + found;
      else if (key === keys.at(-1)) index = -1;
    }
    if (index < 0) continue;
    const lines = text.slice(0, index).split("\n");
    return { file, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  }
  return startOf(`charts/${name}/chart.ts`);
}

/** Charts are loaded without a type check, and a misspelt key would do nothing. */
function refuseUnknownKeys(definition: ChartDefinition, folder: ChartFolder): void {
  const known = DEFINITION_KEYS[definition.kind];
  const key = Object.keys(definition).find((one) => one !== "kind" && !known.includes(one));
  if (key === undefined) return;
  throw InputError.of(
    positionOfKey(folder, [key]),
    `a ${definition.kind} chart has no key "${key}"`,
    suggest(key, known),
  );
}

const isText = (value: unknown): value is string => typeof value === "string";
const isListOf = (test: (item: unknown) => boolean) => (value: unknown) =>
  Array.isArray(value) && value.every(test);

function isDependency(value: unknown): boolean {
  if (!isMap(value)) return false;
  const { name, version, repository, condition = "", alias = "", tags = [], ...others } = value;
  const texts = [name, version, repository, condition, alias];
  return (
    texts.every(isText) && repository !== "" && isListOf(isText)(tags) && Object.keys(others).length === 0
  );
}

/** Charts are loaded without a type check, and Helm refuses a Chart.yaml with a field of the wrong form. */
function refuseBadMetadata(definition: ChartDefinition, folder: ChartFolder): void {
  const isVersion = (value: unknown) => isText(value) && valid(value) !== null;
  const isRange = (value: unknown) => isText(value) && validRange(value.replace(/,|!=\s*\S+/g, " ")) !== null;
  const forms = [
    ["version", isVersion, "semver", '"1.4.0"'],
    ["appVersion", isText, "text", '"1.30"'],
    ["kubeVersion", isRange, "a range of versions", '">=1.29.0-0"'],
    ["home", isText, "text", '"https://example.com"'],
    ["icon", isText, "text", '"https://example.com/icon.svg"'],
    ["sources", isListOf(isText), "a list of URLs", '["https://example.com/repo"]'],
    ["keywords", isListOf(isText), "a list of texts", '["web"]'],
    [
      "maintainers",
      isListOf((one) => isMap(one) && isText(one.name)),
      "a list of maps with a name",
      '[{ name: "Platform team" }]',
    ],
    [
      "annotations",
      (value: unknown) => isMap(value) && Object.values(value).every(isText),
      "a map of texts",
      '{ category: "Database" }',
    ],
    [
      "dependencies",
      isListOf(isDependency),
      "a list of maps with a name, a version and a repository, and at most a condition, tags and an alias",
      '[{ name: "redis", version: "1.4.2", repository: "https://charts.example.com" }]',
    ],
  ] as const;
  for (const [key, isValid, form, example] of forms) {
    const value: unknown = Reflect.get(definition, key);
    if (value === undefined || isValid(value)) continue;
    const message = `the chart's ${key} ${JSON.stringify(value)} is not ${form}`;
    throw InputError.of(positionOfKey(folder, [key]), message, `Write it as in ${example}.`);
  }
}

/** The schema from `values` in the definition, or else from values.schema.json. */
export function schemaOfChart(definition: ChartDefinition, folder: ChartFolder): Schema | undefined {
  const { values } = definition;
  const file = `charts/${folder.name}/values.schema.json`;
  if (values !== undefined && folder.root.has(file)) {
    const message = `the chart has both values and ${file}`;
    throw InputError.of(positionOfKey(folder, ["values"]), message, "Remove one of them.");
  }
  try {
    const refuse = (_: Path, message: string, remedy: string) =>
      InputError.of(positionOfKey(folder, ["values"]), message, remedy);
    const written =
      values === undefined ? valuesSchemaOf(folder) : standAloneSchema(jsonSchemaOfZod(values), refuse);
    const schema =
      definition.kind === "typed"
        ? withDependencyValues(written ?? NO_VALUES, definition.dependencies)
        : written;
    if (schema) validatorOf(schema);
    if (schema && definition.kind === "typed") refuseForeignPatterns(schema);
    return schema;
  } catch (thrown) {
    if (thrown instanceof InputError) throw thrown;
    if (thrown instanceof ValuesSchemaError) {
      const written = values === undefined ? folder.root.document(file) : undefined;
      const at = written
        ? locate(
            written,
            thrown.keys.flatMap((key) => ["properties", key]),
          ).at
        : positionOfKey(folder, ["values", ...thrown.keys]);
      throw InputError.of(at, thrown.message, thrown.remedy);
    }
    throw InputError.of(
      values === undefined ? startOf(file) : positionOfKey(folder, ["values"]),
      `the schema is not valid: ${errorMessage(thrown)}`,
      values === undefined
        ? "Write it in JSON Schema draft 7."
        : "Use only what JSON Schema draft 7 can express.",
    );
  }
}
