// What users can name, one line each. It is read from what a built copy of the package ships, never from src/.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

const readJson = (...path) => JSON.parse(readFileSync(join(...path), "utf8"));

export const binOf = (root) => join(root, readJson(root, "package.json").bin.fleetc);

/** The declaration file of each module that the package exports, by the name that users import. */
export function declarationsOf(root) {
  return Object.entries(readJson(root, "package.json").exports)
    .filter(([, file]) => file.endsWith(".js"))
    .map(([path, file]) => [`fleetc${path.slice(1)}`, join(root, file.replace(/\.js$/, ".d.ts"))]);
}

export function surfaceOf(root) {
  const lines = [...commands(root), ...configKeys(root), ...chartValues(root), ...rules(root), ...api(root)];
  return [...new Set(lines)].sort();
}

function commands(root, words = []) {
  const help = execFileSync(process.execPath, [binOf(root), ...words, "--help"], { encoding: "utf8" });
  const entries = (title) => {
    const sections = help.matchAll(new RegExp(`^${title}:\\n((?: .*\\n)+)`, "gm"));
    return [...sections].flatMap(([, section]) => section.split(/^ {2}(?=\S)/m).slice(1));
  };
  const call = ["fleetc", ...words].join(" ");
  const flags = entries("Options").flatMap((entry) => {
    const names = entry.split(/ {2}|\n/)[0].match(/(?<=^| )--?[\w-]+/g);
    const choices = /choices:\s+((?:"[^"]+",?\s*)+)/.exec(entry)?.[1].match(/[\w-]+/g) ?? [];
    return [...names, ...choices.map((choice) => `${names.at(-1)} ${choice}`)];
  });
  // The commands stand under a heading for each task.
  const below = entries("(?!Options|Global|Arguments|Examples)[\\w ]+")
    .map((entry) => entry.split(/[ |]/)[0])
    .filter((name) => name !== "help");
  return [
    `command ${call}`,
    ...flags.map((flag) => `flag ${call} ${flag}`),
    ...below.flatMap((name) => commands(root, [...words, name])),
  ];
}

/** Each key that a schema takes, and each of its choices. A `$ref` to another file is recorded there. */
function keysOf(schema, root, path = "") {
  if (typeof schema !== "object") return [];
  const below = (key, child) => [path + key, ...keysOf(child, root, path + key)];
  const steps = schema.$ref?.startsWith("#/") ? schema.$ref.split("/").slice(1) : undefined;
  const target = steps?.reduce((part, step) => part[step], root);
  const parts = [target ?? [], schema.allOf ?? [], schema.anyOf ?? [], schema.oneOf ?? []].flat();
  return [
    ...parts.flatMap((part) => keysOf(part, root, path)),
    ...Object.entries(schema.properties ?? {}).flatMap(([key, child]) => below(`.${key}`, child)),
    ...keysOf(schema.additionalProperties, root, `${path}.*`),
    ...keysOf(schema.items, root, `${path}[]`),
    ...(schema.enum ?? schema.examples ?? [])
      .filter((choice) => choice !== null)
      .map((choice) => `${path}=${choice}`),
  ];
}

function configKeys(root) {
  const schema = readJson(root, "config.schema.json");
  // A cluster takes the keys of any layer, and an app with a chart's name those of any app.
  const repeats = /^\.clusters\.|^\.apps\.[^*]/;
  return keysOf(schema, schema)
    .filter((key) => !repeats.test(key))
    .map((key) => `config ${key.slice(1)}`);
}

function chartValues(root) {
  const shared = readJson(root, "schemas/values.schema.json");
  const ofCharts = readdirSync(join(root, "charts"), { recursive: true })
    .filter((path) => /^[^/]+\/values\.schema\.json$/.test(path))
    .flatMap((path) => {
      const schema = readJson(root, "charts", path);
      return keysOf(schema, schema).map((key) => `value ${path.split("/")[0]} ${key.slice(1)}`);
    });
  const forms = keysOf({ properties: shared.definitions }, shared);
  return [...ofCharts, ...forms.map((key) => `definition ${key.slice(1)}`)];
}

function rules(root) {
  const page = readFileSync(join(root, "docs/rules.md"), "utf8");
  return [...page.matchAll(/^### ([a-z0-9-]+)$/gm)].map(([, id]) => `rule ${id}`);
}

/** Each export, and each member of an exported interface. */
function api(root) {
  const modules = declarationsOf(root);
  const files = modules.map(([, file]) => file);
  const program = ts.createProgram(files, { module: ts.ModuleKind.NodeNext, types: [] });
  const checker = program.getTypeChecker();
  return modules.flatMap(([name, file]) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file))).flatMap((symbol) => {
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      const members = type.flags & ts.TypeFlags.Object ? type.getProperties() : [];
      const line = `export ${name} ${symbol.name}`;
      return [line, ...members.map((member) => `${line}.${member.name}`)];
    }),
  );
}
