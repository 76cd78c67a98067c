import { Project } from "../../src/base/project.js";
import { readFileSync } from "node:fs";
import { packagePath } from "../../src/base/package.js";
import { kubernetesForms } from "../../src/chart/values/forms.js";
import { generatedFiles } from "../../src/compile/generated/files.js";
import { typesFor } from "../../src/compile/generated/types.js";
import { coreSettingsSchema, settingsDeclarations, withDeclarations } from "../../src/config/settings.js";

/** The Kubernetes types by name, since TypeScript cannot map over the types of a namespace. */
function kubernetesTypes() {
  const declarations = readFileSync(packagePath("imports/kubernetes.d.ts"), "utf8");
  const names = [...declarations.matchAll(/^export (?:interface|type) (\w+)/gm)].map(([, name]) => name);
  const fields = names
    .filter((name) => kubernetesForms().has(name))
    .sort()
    .map((name) => `  ${name}: k8s.${name};\n`);
  return `// Generated from imports/kubernetes.d.ts by \`npm run generate\`. Do not edit.
import type * as k8s from "../../../imports/kubernetes.js";

export interface KubernetesTypes {
${fields.join("")}}
`;
}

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
    "src/chart/values/kubernetes.gen.ts": kubernetesTypes(),
    "src/model/settings.gen.ts": await typesFor(
      coreSettingsSchema(),
      "Settings",
      "schemas/config by `npm run generate`",
    ),
  };
}
