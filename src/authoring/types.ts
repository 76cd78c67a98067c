import { compile, type JSONSchema } from "json-schema-to-typescript";
import { mapSchema, without, type Schema } from "../schema/schema.js";

/** The TypeScript type of a schema's data, as a module that exports `name`. */
export async function typesFor(schema: Schema, name: string, source: string): Promise<string> {
  const forTypes = mapSchema(schema, (part): Schema => {
    if (part["x-type"] !== undefined)
      return { description: part.description, tsType: part["x-type"] } as Schema;
    // Beside `properties`, a choice only says which keys go together, and would blur the type.
    return part.properties ? without(part, "anyOf", "oneOf") : part;
  });
  const types = await compile({ ...forTypes, title: name } as JSONSchema, name, {
    bannerComment: "",
    additionalProperties: true,
    ignoreMinAndMaxItems: true,
    style: { printWidth: 110, bracketSpacing: true },
  });
  const imports = types.includes("k8s.") ? 'import type { k8s } from "fleetc";\n' : "";
  return `// Generated from ${source}. Do not edit.\n${imports}\n${types}`;
}
