import picocolors from "picocolors";
import { writeYaml } from "../../src/base/yaml/write.js";
import { diffOutputs } from "../../src/diff/diff.js";
import { formatJson } from "../../src/diff/formats/json.js";
import { formatMarkdown } from "../../src/diff/formats/markdown.js";
import { formatText } from "../../src/diff/formats/text.js";
import { PATH } from "../support/programs.js";

// The diff runs Helm from PATH.
process.env.PATH = PATH;

export const APP = "clusters/prod/us/mc01/app";

/** An output tree. A file's content may be text, or data to write as YAML. */
export function tree(files) {
  const text = (path, value) => (path.endsWith(".json") ? JSON.stringify(value) : writeYaml(value));
  return new Map(
    Object.entries(files).map(([path, value]) => [
      path,
      typeof value === "string" ? value : text(path, value),
    ]),
  );
}

/** A diff in every format. */
export function formats(diff) {
  const [text, markdown, json] = [
    formatText(diff, picocolors.createColors(false)),
    formatMarkdown(diff),
    formatJson(diff),
  ];
  return { text, markdown, json, all: [text, markdown, json].join("\n"), ...JSON.parse(json) };
}

export async function diffOf(before, after, options = {}) {
  return formats(await diffOutputs(tree(before), tree(after), options));
}

/** The diff of one app's objects on one cluster that has another app too. */
export function diffObjects(before, after) {
  const files = (objects) => ({
    [`${APP}/stays.yaml`]: object("v1", "ServiceAccount", {}, "stays"),
    ...Object.fromEntries([objects].flat().map((one, index) => [`${APP}/${index}.yaml`, one])),
  });
  return diffOf(files(before), files(after));
}

export function object(apiVersion, kind, body = {}, name = "thing") {
  return { apiVersion, kind, metadata: { name }, ...body };
}

export function workload(container = {}, spec = {}, kind = "Deployment") {
  const labels = { app: "thing" };
  const containers = [{ name: "main", image: "registry.example.com/thing:v1", ...container }];
  return object("apps/v1", kind, {
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { containers } },
      ...spec,
    },
  });
}

/** A deep copy with a change made to it. */
export function edited(value, edit) {
  const copy = JSON.parse(JSON.stringify(value));
  edit(copy);
  return copy;
}

export const ids = (findings) => findings.map(({ id }) => id);
export const fields = (changes) => changes.map(({ field }) => field);

/** A CRD whose one version has these fields under `spec`. */
export function crd(properties, name = "things.example.com") {
  const schema = {
    openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } },
  };
  const spec = {
    group: "example.com",
    scope: "Namespaced",
    versions: [{ name: "v1", served: true, schema }],
  };
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", { spec }, name);
}
