import { Project } from "../../src/base/project.js";
import { packagePath } from "../../src/base/package.js";
import { generatedFiles, typesFor } from "../../src/compile/generated/files.js";
import { coreSettingsSchema, settingsDeclarations, withDeclarations } from "../../src/config/settings.js";

/** The types and the editor schema that follow from our JSON Schemas, by path. */
export async function generatedTypes() {
  const none = { type: "object", properties: {}, additionalProperties: false };
  return {
    ...Object.fromEntries(await generatedFiles(new Project(packagePath("")))),
    "imports/chart-settings.d.ts": await typesFor(
      withDeclarations(none, settingsDeclarations(new Project(packagePath("")))),
      "BuiltInSettings",
      "charts/*/settings.schema.json by `npm run generate`",
    ),
    "src/model/settings.gen.ts": await typesFor(
      coreSettingsSchema(),
      "Settings",
      "schemas/config by `npm run generate`",
    ),
  };
}
