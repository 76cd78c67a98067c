import type { JSONSchema } from "json-schema-to-typescript";
import { error, startOf, type Problem } from "../../base/problem.js";
import { Project } from "../../base/project.js";
import { mapSchema, without, type Schema } from "../../base/schema/schema.js";
import { settingsDeclarations, settingsSchema } from "../../config/settings.js";
import { chartFolders, valuesSchemaOf, type ChartFolder } from "../../sources/chart-folders.js";
import { editorSchema } from "./editor-schema.js";

const EDITOR_SCHEMA = "config.schema.json";

/** The schema of a chart that declares its values with zod, and so needs no generated types. */
async function schemaInCode(folder: ChartFolder): Promise<Schema | undefined> {
  const { importDefinition, schemaOfChart } = await import("../../sources/chart-definition.js");
  return schemaOfChart(await importDefinition(folder), folder);
}

/** What follows from the charts' schemas, by path within the project. Without `withCode`, no chart's code runs. */
export async function generatedFiles(
  project: Project,
  { withCode = true } = {},
): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const schemas = new Map<string, Schema>();
  for (const folder of chartFolders(project)) {
    const written = valuesSchemaOf(folder);
    const schema = written ?? (withCode ? await schemaInCode(folder) : undefined);
    if (schema === undefined) continue;
    schemas.set(folder.name, schema);
    if (folder.own && written) {
      files.set(
        `charts/${folder.name}/values.gen.ts`,
        await typesFor(schema, "Values", "values.schema.json by `fleetc generate`"),
      );
    }
  }
  for (const { chart, builtIn, schema } of settingsDeclarations(project)) {
    if (!builtIn) files.set(`charts/${chart}/settings.gen.ts`, await settingsTypes(chart, schema));
  }
  return files.set(EDITOR_SCHEMA, `${JSON.stringify(editorSchema(settingsSchema(project), schemas))}\n`);
}

/** The generated types that no longer say what their schema does. How a formatter left them does not count. */
export async function staleTypes(project: Project): Promise<Problem[]> {
  const hasTypes = chartFolders(project).some(
    ({ own, name }) =>
      own && ["values.gen.ts", "settings.gen.ts"].some((file) => project.has(`charts/${name}/${file}`)),
  );
  const essence = (code: string) => code.replace(/[\s"';,|]/g, "");
  return [...(hasTypes ? await generatedFiles(project, { withCode: false }) : [])].flatMap(
    ([file, content]) => {
      const stored = file !== EDITOR_SCHEMA && project.has(file) ? project.text(file) : undefined;
      if (stored === undefined || essence(stored) === essence(content)) return [];
      return [error(startOf(file), `${file} is stale`, "Run `fleetc generate`, and commit the result.")];
    },
  );
}

/** A module that adds a chart's settings to the facts that charts and rules get. */
async function settingsTypes(chart: string, schema: Schema): Promise<string> {
  const types = await typesFor(schema, "Settings", "settings.schema.json by `fleetc generate`");
  return `${types}
declare module "fleetc" {
  interface ChartSettings {
    ${JSON.stringify(`charts/${chart}`)}: Settings;
  }
}
`;
}

/** The TypeScript type of a schema's data, as a module that exports `name`. */
export async function typesFor(schema: Schema, name: string, source: string): Promise<string> {
  const forTypes = mapSchema(schema, (part): Schema => {
    if (part["x-type"] !== undefined)
      return { description: part.description, tsType: part["x-type"] } as Schema;
    // Beside `properties`, a choice only says which keys go together, and would blur the type.
    return part.properties ? without(part, "anyOf", "oneOf") : part;
  });
  const { compile } = await import("json-schema-to-typescript");
  const types = await compile({ ...forTypes, title: name } as JSONSchema, name, {
    bannerComment: "",
    additionalProperties: true,
    ignoreMinAndMaxItems: true,
    style: { printWidth: 110, bracketSpacing: true },
  });
  const imports = types.includes("k8s.") ? 'import type { k8s } from "fleetc";\n' : "";
  return `// Generated from ${source}. Do not edit.\n${imports}\n${types}`;
}
