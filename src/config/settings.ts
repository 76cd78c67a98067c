// The keys that config takes: fleetc's own, and those that charts declare in a settings.schema.json.
import { resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { errorMessage, InputError } from "../base/errors.js";
import { Folder, PACKAGE } from "../base/folder.js";
import { formatPath, own, type JsonMap, type Path } from "../base/json.js";
import { byIdentity, once } from "../base/memo.js";
import { packagePath } from "../base/package.js";
import { startOf } from "../base/problem.js";
import { loadSchema } from "../base/schema/load.js";
import { childOf, defaultsOf, type Schema } from "../base/schema/schema.js";
import { validate, type ValueProblem } from "../base/schema/validate.js";
import { locate } from "../base/yaml/node.js";

/** The settings that one chart declares. */
export interface SettingsDeclaration {
  readonly chart: string;
  readonly builtIn: boolean;
  readonly schema: Schema;
  /** An error at the line that declares a setting. */
  readonly refuse: (setting: Path, message: string, remedy: string) => InputError;
}

/** fleetc's own keys. */
export const coreSettingsSchema = once(() => loadSchema(packagePath("schemas/config/fleet.schema.json")));

/** For reading one layer, in which a preset takes an app's keys. Merged settings have no presets. */
export const withPresetKeys = byIdentity((schema: Schema): Schema => {
  const { presets, apps } = schema.properties ?? {};
  const { additionalProperties } = apps ?? {};
  return { ...schema, properties: { ...schema.properties, presets: { ...presets, additionalProperties } } };
});

/** The conditions that select clusters, for an app and a group alike. */
export const whereSchema = once((): Schema => {
  const app = childOf(coreSettingsSchema().properties?.apps, "any") || undefined;
  return { ...app?.properties?.where, description: "The clusters in the group. Every condition must hold." };
});

/** Those of fleetc's own maps to which a chart may add keys. */
const OPEN = ["aws", "azure"];

/** A chart gets its settings beside these facts, and a region's file holds them beside its clusters. */
const RESERVED = /^(?:environment|region|clusters?|groups|where|regionalCluster|app|namespace|id|name|x-.*)$/;

/** Whether charts may declare settings under a top-level key. */
export function isChartKey(key: string): boolean {
  return OPEN.includes(key) || own(coreSettingsSchema().properties, key) === undefined;
}

/** The part of a cluster's settings that its charts get. */
export function chartSettingsIn(settings: object): JsonMap {
  return Object.fromEntries(Object.entries(settings).filter(([key]) => isChartKey(key)));
}

const builtInDeclarations = once(() => declarationsIn(PACKAGE));
const builtInSchema = once(() => withDeclarations(coreSettingsSchema(), builtInDeclarations()));

/** What each chart that a project can name declares, used or not. Its own file replaces a built-in namesake's. */
export function settingsDeclarations(project: Folder): readonly SettingsDeclaration[] {
  const added = resolve(project.root) === resolve(PACKAGE.root) ? [] : declarationsIn(project);
  const kept = builtInDeclarations().filter(({ chart }) => !added.some((one) => one.chart === chart));
  return [...kept, ...added];
}

/** The shape of every layer of a project. A region's file also has `clusters`, each of which is a layer. */
export function settingsSchema(project: Folder = PACKAGE): Schema {
  const declarations = settingsDeclarations(project);
  return declarations.every(({ builtIn }) => builtIn)
    ? builtInSchema()
    : withDeclarations(coreSettingsSchema(), declarations);
}

export function withDeclarations(base: Schema, declarations: readonly SettingsDeclaration[]): Schema {
  return declarations.reduce((known, one) => combine(known, one.schema, [], one), base);
}

function declarationsIn(folder: Folder): SettingsDeclaration[] {
  const builtIn = folder === PACKAGE;
  return folder.names("charts").flatMap((chart) => {
    const file = `charts/${chart}/settings.schema.json`;
    if (!folder.has(file) || !folder.has(`charts/${chart}/chart.ts`)) return [];
    const refuse: SettingsDeclaration["refuse"] = (setting, message, remedy) => {
      const document = folder.document(file);
      const steps = setting.flatMap((key) => ["properties", key]);
      return InputError.of(document ? locate(document, steps).at : startOf(file), message, remedy);
    };
    const declaration = { chart, builtIn, schema: loadSchema(file, file, folder), refuse };
    if (!builtIn) checkDeclaration(declaration);
    return [declaration];
  });
}

function checkDeclaration({ schema, refuse }: SettingsDeclaration): void {
  if (schema.properties === undefined)
    throw refuse([], "the schema lists no settings", 'Write {"type": "object", "properties": {…}}.');
  for (const key of Object.keys(schema.properties)) {
    if (isChartKey(key) && !RESERVED.test(key)) continue;
    const remedy = `Put the chart's settings under a key of its own, or under ${OPEN.join(" or ")}.`;
    throw refuse([key], `a chart cannot declare ${key}, which fleetc uses`, remedy);
  }

  // Every cluster gets the settings, whether or not it runs the chart.
  let unmet: ValueProblem | undefined;
  try {
    [unmet] = validate(schema, defaultsOf(schema));
  } catch (thrown) {
    throw refuse([], `the schema is not valid: ${errorMessage(thrown)}`, "Write it in JSON Schema draft 7.");
  }
  if (unmet === undefined) return;
  throw refuse(
    unmet.path,
    `${formatPath(unmet.path)} ${unmet.message}, which would fail every cluster that does not set it`,
    "Give it a valid default. Or make it optional, and demand it in the chart's check() or with cloud.setting().",
  );
}

/** All that a map may say when several schemas list its keys. */
const SHAREABLE = ["type", "title", "description", "properties", "required", "additionalProperties"];

function combine(known: Schema, added: Schema, path: Path, by: SettingsDeclaration): Schema {
  if (isDeepStrictEqual(known, added)) return known;
  if (known.properties === undefined || added.properties === undefined) {
    const message = `${formatPath(path)} is already declared in another way, by fleetc or by another chart`;
    throw by.refuse(path, message, "Rename it. A chart can read a setting without declaring it.");
  }
  const extra = Object.keys(added).find((keyword) => !SHAREABLE.includes(keyword));
  if (extra !== undefined || added.additionalProperties !== false) {
    const message = `${extra ?? "additionalProperties"} would also apply to settings that are not this chart's`;
    throw by.refuse(path, message, "Move it into a map that only this chart declares.");
  }

  const children = Object.entries(added.properties).map(([key, child]) => {
    const earlier = own(known.properties, key);
    return [key, earlier ? combine(earlier, child, [...path, key], by) : child] as const;
  });
  return {
    ...known,
    properties: { ...known.properties, ...Object.fromEntries(children) },
    ...(added.required && { required: [...new Set([...(known.required ?? []), ...added.required])] }),
  };
}
