import type { Schema } from "../../base/schema/schema.js";
import { writeYaml } from "../../base/yaml/write.js";
import { formatPosition } from "../../base/problem.js";
import { DEFAULT_VERSION, OPTIONAL_METADATA, type TypedChartProps } from "../definition.js";
import { concatenate } from "../operators/text.js";
import { isConstant, literal, type Part } from "../expression.js";
import { evaluateConstant } from "../evaluate.js";
import type { Template, TemplateObject } from "../template.js";
import type { Failure } from "../trace/state.js";
import { codeOf, operand } from "./go-code.js";
import { action, bare, goString, guarded } from "./go-syntax.js";
import { entry, templateFile } from "./go-template.js";
import { namedTemplatesFor } from "./named-templates.js";
import { readmeOf } from "./readme.js";
import { schemaFile } from "./schema-file.js";
import { namedStem } from "./template-names.js";
import { valuesFile } from "./values-file.js";

/** The files of an installable Helm chart, by path. */
export function printHelmChart(
  name: string,
  definition: TypedChartProps<unknown>,
  schema: Schema,
  template: Template,
): Map<string, string> {
  const { description, version = DEFAULT_VERSION } = definition;
  const stated = OPTIONAL_METADATA.flatMap((key) =>
    definition[key] ? [[key, definition[key]] as const] : [],
  );
  const about = {
    apiVersion: "v2",
    name,
    description,
    type: "application",
    version,
    ...Object.fromEntries(stated),
  };
  return new Map([
    ["Chart.yaml", writeYaml(about)],
    ["README.md", readmeOf(name, description, schema)],
    ["values.yaml", valuesFile(schema)],
    ["values.schema.json", schemaFile(schema)],
    ...templateFiles(name, template),
  ]);
}

function templateFiles(name: string, { objects, failures, notes }: Template): Map<string, string> {
  const files = new Map<string, string>();
  const add = (stem: string, content: string) => {
    let path = `${stem}.yaml`;
    for (let copy = 2; files.has(path); copy++) path = `${stem}-${copy}.yaml`;
    files.set(path, content);
  };

  for (const object of objects) {
    // Helm installs crds/ first, and lets another release have installed the same CRD already.
    const [only] = object.body.parts;
    const crd =
      object.kind === "CustomResourceDefinition" &&
      only?.node === "map" &&
      isConstant(only) &&
      evaluateConstant(only);
    if (crd) add(`crds/${object.name ?? ""}`, writeYaml(crd));
    else add(`templates/${namedStem(object)}`, objectFile(object));
  }
  add("templates/checks", textCheck(name) + (failures.length > 0 ? checksFile(failures) : ""));
  if (notes) {
    const text = templateFile([notes], (leaf, { scope }) => [action(bare(operand(leaf, scope).text))]);
    files.set("templates/NOTES.txt", text);
  }
  const helpers = namedTemplatesFor([...files.values()]);
  if (helpers) files.set("templates/_helpers.tpl", helpers);
  return files;
}

function objectFile({ body }: TemplateObject): string {
  return templateFile(body.parts, (document, place) => [
    ...(place.scope.outer ? ["---"] : []),
    ...entry("", document, place),
  ]);
}

/** fleetc refuses these characters in config. `toJson` writes them bare, and YAML then refuses or changes them. */
function textCheck(name: string): string {
  const message = `charts/${name}/chart.ts:1:1: a value holds a control character from U+007F to U+009F. Remove it.`;
  const test = String.raw`regexMatch "[\\x7f-\\x9f\\x{fffe}\\x{ffff}]" (toJson $.Values)`;
  return `${guarded(`if ${test}`, "", [action(`fail ${goString(message)}`)]).join("\n")}\n`;
}

function checksFile(failures: readonly Failure[]): string {
  const byMessage = new Map(failures.map((failure) => [leafOf(failure.message), failure]));
  return templateFile(
    failures.map(({ message }) => message),
    (message, { scope }) => {
      const { at, remedy = "" } = byMessage.get(message) ?? {};
      const parts = [literal(at ? `${formatPosition(at)}: ` : ""), message, literal(`. ${remedy}`)];
      return [action(`fail ${codeOf(concatenate(parts), scope, "message", Infinity)}`)];
    },
  );
}

function leafOf(part: Part): Part {
  return (part.node === "when" || part.node === "each") && part.parts[0] ? leafOf(part.parts[0]) : part;
}
