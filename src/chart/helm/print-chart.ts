import type { Schema } from "../../base/schema/schema.js";
import { writeYaml } from "../../base/yaml/write.js";
import { formatPosition } from "../../base/problem.js";
import { DEFAULT_VERSION, OPTIONAL_METADATA, type TypedChartProps } from "../definition.js";
import { ALL } from "../operators/logic.js";
import { concatenate } from "../operators/text.js";
import { idOf, isConstant, literal, operandsOf, type Part } from "../expression.js";
import { evaluateConstant } from "../evaluate.js";
import type { Template, TemplateObject } from "../template.js";
import type { Failure } from "../trace/state.js";
import { FunctionTemplates } from "./functions.js";
import { actionCode, operand } from "./go-code.js";
import type { Includes } from "./go-scope.js";
import { action, bare, goString, guarded } from "./go-syntax.js";
import { entry, scopeAt, templateFile } from "./go-template.js";
import { layOut } from "./layout.js";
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

function templateFiles(name: string, template: Template): Map<string, string> {
  const functions = new FunctionTemplates(name, template.results);
  const files = functions.print((includes) => ownFiles(name, template, includes));
  const own = functions.definitions();
  const helpers = [...own, namedTemplatesFor([...files.values(), ...own])].filter(Boolean).join("\n");
  return helpers ? files.set("templates/_helpers.tpl", helpers) : files;
}

function ownFiles(
  name: string,
  { objects, failures, notes }: Template,
  includes: Includes,
): Map<string, string> {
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
    else add(`templates/${namedStem(object)}`, objectFile(object, includes));
  }
  add("templates/checks", textCheck(name) + (failures.length > 0 ? checksFile(failures, includes) : ""));
  if (notes) {
    const text = templateFile([notes], includes, (leaf, place) => [
      action(bare(operand(leaf, scopeAt(place)).text)),
    ]);
    files.set("templates/NOTES.txt", text);
  }
  return files;
}

function objectFile({ body }: TemplateObject, includes: Includes): string {
  return templateFile(body.parts, includes, (document, place) => [
    ...(place.scope.outer ? ["---"] : []),
    ...entry("", document, place),
  ]);
}

/** fleetc refuses these characters in config. `toJson` writes them bare, and YAML then refuses or changes them. */
function textCheck(name: string): string {
  const message = `charts/${name}/chart.ts:1:1: a value holds a control character from U+007F to U+009F. Remove it.`;
  const test = String.raw`regexMatch "[\\x7f-\\x9f\\x{fffe}\\x{ffff}]" (toJson $.Values)`;
  return `${layOut([guarded(`if ${test}`, "", [action(`fail ${goString(message)}`)])], [])}\n`;
}

/** A function that is called under several tests has its checks under each. One that another includes is left out. */
function withoutRepeats(failures: readonly Failure[]): Failure[] {
  const testsOf = ({ message }: Failure) =>
    message.node === "when" ? (operandsOf(ALL, message.test) ?? [message.test]).map(idOf) : [];
  const insideOf = ({ message }: Failure) =>
    (message.node === "when" ? message.parts : [message]).map(idOf).join();
  const includes = (wide: Failure, narrow: Failure) =>
    insideOf(wide) === insideOf(narrow) &&
    JSON.stringify(wide.at) === JSON.stringify(narrow.at) &&
    testsOf(wide).length < testsOf(narrow).length &&
    testsOf(wide).every((test) => testsOf(narrow).includes(test));
  return failures.filter((one) => !failures.some((other) => includes(other, one)));
}

function checksFile(all: readonly Failure[], includes: Includes): string {
  const failures = withoutRepeats(all);
  const byMessage = new Map(failures.map((failure) => [leafOf(failure.message), failure]));
  return templateFile(
    failures.map(({ message }) => message),
    includes,
    (message, place) => {
      const { at, remedy = "" } = byMessage.get(message) ?? {};
      const parts = [literal(at ? `${formatPosition(at)}: ` : ""), message, literal(`. ${remedy}`)];
      return [action(`fail ${actionCode(concatenate(parts), scopeAt(place), "message")}`)];
    },
  );
}

function leafOf(part: Part): Part {
  return (part.node === "when" || part.node === "each") && part.parts[0] ? leafOf(part.parts[0]) : part;
}
