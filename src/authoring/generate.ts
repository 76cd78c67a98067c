import { chartFolders, valuesSchemaOf } from "../sources/chart-folders.js";
import type { Schema } from "../schema/schema.js";
import { editorSchema } from "./editor-schema.js";
import { typesFor } from "./types.js";

const EDITOR_SCHEMA = "config.schema.json";

/** What follows from the charts' schemas, by path within the project. */
export async function generatedFiles(project: string): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  const schemas = new Map<string, Schema>();
  for (const folder of chartFolders(project)) {
    const schema = valuesSchemaOf(folder);
    if (schema === undefined) continue;
    schemas.set(folder.name, schema);
    if (folder.own) {
      files.set(
        `charts/${folder.name}/values.gen.ts`,
        await typesFor(schema, "Values", "values.schema.json by `fleetc generate`"),
      );
    }
  }
  return files.set(EDITOR_SCHEMA, `${JSON.stringify(editorSchema(schemas))}\n`);
}
