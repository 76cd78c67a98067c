import { valueAt, type Json, type JsonMap, type Path } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { hideSecrets } from "../../base/secrets.js";
import { mapOf, type Item } from "../../kubernetes/fields.js";
import * as formats from "../../kubernetes/name-formats.js";
import type { Finding } from "../../model/finding.js";

/** Collects the names in one object that break their format. */
export class Names {
  readonly findings: Finding<{ path: Path }>[] = [];

  constructor(private readonly object: JsonMap) {}

  /** An empty or absent name is either allowed or the schema's business. */
  check(what: string, format: formats.NameFormat, name: Json | undefined, path: Path, key?: string): void {
    if (typeof name !== "string" || name === "" || format.accepts(name)) return;
    const safe = hideSecrets(name);
    const shown = safe.length > 80 ? `${safe.slice(0, 40)}…" (${name.length} characters)` : `${safe}"`;
    const message = `"${shown} is not a valid ${what}`;
    this.findings.push({
      path: key === undefined ? path : [...path, key],
      message,
      remedy: `Use ${format.advice}.`,
    });
  }

  /** The `name` of each item, which must also differ from the others. */
  list(what: string, format: formats.NameFormat, items: readonly Item[]): void {
    const seen = new Set<Json | undefined>();
    for (const { value, path } of items) {
      this.check(what, format, value.name, path, "name");
      if (typeof value.name === "string" && value.name !== "" && seen.has(value.name)) {
        const message = `the ${what} "${value.name}" is used twice`;
        this.findings.push({ path: [...path, "name"], message, remedy: "Give each its own name." });
      }
      seen.add(value.name);
    }
  }

  map(findingsOf: (map: JsonMap) => readonly Finding<{ path: Path }>[], ...path: Path): void {
    for (const finding of findingsOf(mapOf(valueAt(this.object, path))))
      this.findings.push({ ...finding, path: [...path, ...finding.path] });
  }

  metadata(...path: Path): void {
    this.map(labels, ...path, "metadata", "labels");
    this.map(annotations, ...path, "metadata", "annotations");
  }
}

function keyed(what: string, keys: formats.NameFormat, values?: formats.NameFormat) {
  return byIdentity((map: JsonMap) => {
    const names = new Names(map);
    for (const [key, value] of Object.entries(map)) {
      names.check(`${what} key`, keys, key, [key]);
      if (values) names.check(`${what} value`, values, value, [key]);
    }
    return names.findings;
  });
}

export const labels = keyed("label", formats.LABEL_KEY, formats.LABEL_VALUE);
const annotations = keyed("annotation", formats.ANNOTATION_KEY);
export const data = keyed("data", formats.DATA_KEY);
