// Regenerates imports/custom-kinds.json: schemas for the custom kinds that fleetc emits. The types of the
// @kubernetes-models packages (MIT) come from each project's own CRDs (Apache-2.0).
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { ROOT } from "../test/support/programs.js";
import { LATER_FIELDS, WRITTEN_KINDS } from "./import-additions.js";

const PACKAGES = [
  {
    name: "argo-cd",
    release: "Argo CD 3.4",
    kinds: ["argoproj.io/v1alpha1/Application", "argoproj.io/v1alpha1/ApplicationSet"],
  },
  {
    name: "cert-manager",
    release: "cert-manager 1.11",
    kinds: [
      "cert-manager.io/v1/Certificate",
      "cert-manager.io/v1/ClusterIssuer",
      "cert-manager.io/v1/Issuer",
    ],
  },
  {
    name: "prometheus-operator",
    release: "Prometheus Operator 0.65",
    kinds: ["monitoring.coreos.com/v1/ServiceMonitor"],
  },
];

const ANY = {};
const OPEN = { type: "object", "x-kubernetes-preserve-unknown-fields": true };

/** Only the shape carries over: the types have no patterns, and enums grow from release to release. */
function schemaOf(node) {
  if (ts.isTypeLiteralNode(node) || ts.isInterfaceDeclaration(node)) {
    const index = node.members.find(ts.isIndexSignatureDeclaration);
    if (index)
      return index.type.kind === ts.SyntaxKind.AnyKeyword
        ? OPEN
        : { type: "object", additionalProperties: schemaOf(index.type) };
    if (node.members.length === 0) return OPEN;
    const properties = Object.fromEntries(
      node.members.map((member) => [member.name.text, schemaOf(member.type)]),
    );
    const required = node.members.filter((member) => !member.questionToken).map((member) => member.name.text);
    return { type: "object", properties, ...(required.length > 0 && { required }) };
  }
  if (ts.isTypeReferenceNode(node)) {
    return node.typeName.text === "Array" ? { type: "array", items: schemaOf(node.typeArguments[0]) } : ANY;
  }
  if (ts.isUnionTypeNode(node)) {
    const types = [...new Set(node.types.map((member) => schemaOf(member).type))];
    return types.includes(undefined) ? ANY : { type: types.length === 1 ? types[0] : types };
  }
  if (ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal)) return { type: "string" };
  const type = { StringKeyword: "string", NumberKeyword: "number", BooleanKeyword: "boolean" }[
    ts.SyntaxKind[node.kind]
  ];
  return type ? { type } : ANY;
}

function readKind(folder, key) {
  const source = ts.createSourceFile(
    "kind.d.ts",
    readFileSync(join(folder, `${key}.d.ts`), "utf8"),
    ts.ScriptTarget.Latest,
  );
  const schema = schemaOf(source.statements.find(ts.isInterfaceDeclaration));
  // cert-manager has stopped requiring `spec`, and the validator checks the rest of the root itself.
  const required = key.startsWith("cert-manager") ? undefined : ["spec"];
  return { ...schema, required, properties: { ...schema.properties, status: ANY } };
}

/** Applies `LATER_FIELDS` to every object whose path ends as an entry says. */
function updated(schema, path) {
  if (schema.items) return { ...schema, items: updated(schema.items, path) };
  if (!schema.properties) return schema;
  const properties = Object.fromEntries(
    Object.entries(schema.properties).map(([key, field]) => [key, updated(field, `${path}.${key}`)]),
  );
  const later = Object.entries(LATER_FIELDS).flatMap(([end, fields]) =>
    path.endsWith(`.${end}`) ? fields.split(" ") : [],
  );
  for (const field of later) properties[field] ??= ANY;
  return { ...schema, properties, required: schema.required?.filter((field) => !later.includes(field)) };
}

/** Stores each distinct object schema once: an ApplicationSet repeats its template twenty times. */
function shared(schema, name, definitions) {
  if (schema.items) return { ...schema, items: shared(schema.items, name, definitions) };
  if (!schema.properties) return schema;
  const fields = Object.entries(schema.properties).map(([key, field]) => [
    key,
    shared(field, `${name}.${key}`, definitions),
  ]);
  const text = JSON.stringify({ ...schema, properties: Object.fromEntries(fields) });
  if (!definitions.has(text)) definitions.set(text, name);
  return { $ref: definitions.get(text) };
}

export function importCustomKinds() {
  const imported = PACKAGES.flatMap(({ name, release, kinds }) =>
    kinds.map((key) => {
      const schema = readKind(join(ROOT, "node_modules/@kubernetes-models", name), key);
      return { key, release, namespaced: !key.includes("/Cluster"), schema };
    }),
  );
  const definitions = new Map();
  const kinds = [...imported, ...WRITTEN_KINDS].map(({ key, schema, ...rest }) => {
    const kind = key.split("/").at(-1);
    const definition = shared(updated(schema, `.${kind}`), key, definitions).$ref;
    return `    "${key}": ${JSON.stringify({ definition, ...rest })}`;
  });
  const lines = [...definitions].map(([text, name]) => `    "${name}": ${text}`);
  const credit =
    "Derived from the @kubernetes-models packages (MIT), which are generated from the CRDs of Argo CD, cert-manager and Prometheus Operator (Apache-2.0).";
  return `{\n  "credit": "${credit}",\n  "kinds": {\n${kinds.join(",\n")}\n  },\n  "definitions": {\n${lines.join(",\n")}\n  }\n}\n`;
}

export function writeCustomKinds() {
  writeFileSync(join(ROOT, "imports/custom-kinds.json"), importCustomKinds());
}
