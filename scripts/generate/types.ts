import { generatedFiles } from "../../src/authoring/generate.js";
import { typesFor } from "../../src/authoring/types.js";
import { settingsSchema } from "../../src/config/settings.js";
import { packagePath } from "../../src/data/package.js";

/** The types and the editor schema that follow from our JSON Schemas, by path. */
export async function generatedTypes() {
  return {
    ...Object.fromEntries(await generatedFiles(packagePath(""))),
    "src/config/settings.gen.ts": await typesFor(
      settingsSchema(),
      "Settings",
      "schemas/config by `npm run generate`",
    ),
  };
}
