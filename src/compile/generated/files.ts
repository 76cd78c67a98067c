import { Project } from "../../base/project.js";
import { type Schema } from "../../base/schema/schema.js";
import { settingsSchema } from "../../config/settings.js";
import { chartFolders, valuesSchemaOf, type ChartFolder } from "../../sources/chart-folders.js";
import { editorSchema } from "./editor-schema.js";
import { helmValuesOf } from "./helm-values.js";
import { generatedTypes } from "./types.js";

const EDITOR_SCHEMA = "config.schema.json";

/** The schema of a chart that declares its values with zod, and so needs no generated types. */
async function schemaInCode(folder: ChartFolder): Promise<Schema | undefined> {
  const { importDefinition, schemaOfChart } = await import("../../sources/chart-definition.js");
  return schemaOfChart(await importDefinition(folder), folder);
}

/** What follows from the charts' schemas, by path within the project. */
export async function generatedFiles(project: Project): Promise<Map<string, string>> {
  const schemas = new Map<string, Schema>();
  for (const folder of chartFolders(project)) {
    const schema = valuesSchemaOf(folder) ?? (await schemaInCode(folder));
    if (schema) schemas.set(folder.name, schema);
  }
  const files = await generatedTypes(project);
  const schema = editorSchema(settingsSchema(project), schemas, await helmValuesOf(project));
  return files.set(EDITOR_SCHEMA, `${JSON.stringify(schema)}\n`);
}
