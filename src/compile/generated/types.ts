import type { JSONSchema } from "json-schema-to-typescript";
import type { Project } from "../../base/project.js";
import { mapSchema, without, type Schema } from "../../base/schema/schema.js";
import { settingsDeclarations } from "../../config/settings.js";
import { chartFolders, valuesSchemaOf } from "../../sources/chart-folders.js";

/** The types of the JSON schemas of the project's charts, by path within the project. No chart's code runs. */
export async function generatedTypes(project: Project): Promise<Map<string, string>> {
  const files = new Map<string, string>();
  for (const folder of chartFolders(project).filter(({ own }) => own)) {
    const schema = valuesSchemaOf(folder);
    const source = "values.schema.json by `fleetc generate`";
    if (schema) files.set(`charts/${folder.name}/values.gen.ts`, await typesFor(schema, "Values", source));
  }
  for (const { chart, builtIn, schema } of settingsDeclarations(project)) {
    if (!builtIn) files.set(`charts/${chart}/settings.gen.ts`, await settingsTypes(chart, schema));
  }
  return files;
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
