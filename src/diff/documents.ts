import { isMap, withoutField, type Json, type JsonMap } from "../base/json.js";
import { mapOf, textOf } from "../kubernetes/fields.js";
import { describeObject, identityOf, isManifest, unwrapLists } from "../kubernetes/manifest.js";
import { dataFileName, type Scope } from "../model/layout.js";
import { pathsIn, pathsNotIn, type Output, type Sides } from "../model/output.js";
import { parseFile } from "../stored/parse.js";
import type { Document, Pair } from "./differences.js";
import { splitGenerators } from "./generators.js";
import { normalManifest, normalStack } from "./normalize.js";

export function manifestDocuments(scope: Scope, values: readonly Json[]): Document[] | undefined {
  const objects = values.flatMap((value) => unwrapLists(value)).map(({ value }) => value);
  if (!objects.every(isManifest)) return undefined;
  return objects.map((object) => ({
    ...scope,
    id: identityOf(object),
    object: describeObject(object),
    value: normalManifest(object),
  }));
}

function terraformDocuments(scope: Scope, file: JsonMap): Document[] {
  const blocks = (value: Json, address: readonly string[], labels: number): Document[] => {
    if (labels > 0 && isMap(value))
      return Object.entries(value).flatMap(([key, child]) => blocks(child, [...address, key], labels - 1));
    const object = address.join(".").replace(/^resource\./, "");
    return [{ ...scope, id: object, object, value }];
  };
  const labelsOf = (kind: string) =>
    /^(?:resource|data)$/.test(kind) ? 2 : /^(?:variable|output|module|provider|locals)$/.test(kind) ? 1 : 0;
  return Object.entries(normalStack(file)).flatMap(([kind, value]) => blocks(value, [kind], labelsOf(kind)));
}

function structuredDocuments(scope: Scope, path: string, values: readonly Json[]): Document[] | undefined {
  const only = values.length === 1 ? values[0] : undefined;
  if (scope.area === "values") return [{ ...scope, id: "values", object: "values", value: only ?? values }];
  if (path.endsWith(".tf.json")) return isMap(only) ? terraformDocuments(scope, only) : undefined;
  if (
    scope.area === "argocd" &&
    scope.app !== "" &&
    isMap(only) &&
    isMap(only.app) &&
    Object.keys(only).length === 1
  ) {
    const object = `Application ${textOf(mapOf(only.app).name) ?? scope.app}`;
    return [{ ...scope, id: "application", object, value: withoutField(only.app, ["guard"]) }];
  }
  const manifests = manifestDocuments(scope, values);
  return scope.area === "argocd" ? manifests?.flatMap(splitGenerators) : manifests;
}

function documentsOf(output: Output, scope: Scope, path: string): Document[] {
  const values = /\.(?:ya?ml|json)$/.test(path) ? parseFile(output, path) : undefined;
  // A data file has the same name on every cluster.
  const object = scope.app === "" ? dataFileName(path) : (path.split("/").at(-1) ?? path);
  const value = values?.length === 1 ? values[0] : output.files.get(path);
  return (
    (values && structuredDocuments(scope, path, values)) ?? [
      { ...scope, id: path, object, value: value ?? "" },
    ]
  );
}

export function documentsIn(output: Output, scope: Scope, paths = pathsIn(output, scope)): Document[] {
  return paths.flatMap((path) => documentsOf(output, scope, path));
}

/** The documents of the files whose bytes differ. */
export function changedPairs({ before, after }: Sides, scope: Scope): Pair[] {
  return pairUp(
    documentsIn(before, scope, pathsNotIn(before, after, scope)),
    documentsIn(after, scope, pathsNotIn(after, before, scope)),
  );
}

export function pairUp(before: readonly Document[], after: readonly Document[]): Pair[] {
  const pairs = new Map<string, Pair>();
  for (const [side, documents] of [["before", before] as const, ["after", after] as const]) {
    for (const { id, value, area, target, app, object } of documents) {
      let key = `${target}\0${id}`;
      // A second copy of an object is a mistake, but no reason to lose its changes.
      while (pairs.get(key)?.[side] !== undefined) key += "\0";
      pairs.set(key, { ...pairs.get(key), place: { area, target, app, object }, [side]: value });
    }
  }
  return [...pairs.values()];
}
