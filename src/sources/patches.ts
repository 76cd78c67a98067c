// `apps.<name>.patches`, for what a chart has no value for.
import { isDeepStrictEqual } from "node:util";
import jsonPatch, { type Operation } from "fast-json-patch";
import { memoised } from "../base/digest.js";
import { InputError } from "../base/errors.js";
import { copyData, formatPath, valueAt, type Json, type JsonMap, type Path } from "../base/json.js";
import type { Position } from "../base/problem.js";
import { suggest } from "../base/text.js";
import { isLateBound } from "../config/placeholders.js";
import { expand, variablesOfApp } from "../config/variables.js";
import { listOf, mapOf } from "../kubernetes/fields.js";
import { describeObject, isCrd, type Manifest } from "../kubernetes/manifest.js";
import { isIdentified, normalizeObjects, UNIDENTIFIED } from "../kubernetes/normalize.js";
import { PatchError, strategicMerge } from "../kubernetes/strategic-merge.js";
import type { App } from "../model/app.js";
import type { AppSettings } from "../model/cluster.js";
import { decidingLayer, positionOf } from "../model/layer.js";

type Target = NonNullable<AppSettings["patches"]>[number]["target"];

/** An error at a path within one patch. */
type RefusePatch = (path: Path, message: string, remedy: string) => InputError;

/** Throws an InputError at the line of the first patch that cannot be applied. */
export function applyPatches(app: App): App {
  const { cluster, name, settings } = app;
  if (!settings.patches?.length) return app;
  const key = ["apps", name, "patches"];
  // Merging the layers drops each null, which in a patch removes a field.
  const layer = decidingLayer(cluster.layers, key);
  const written = listOf(expand(valueAt(layer?.data, key) ?? [], variablesOfApp(app), []));

  const earlier = new Map<Manifest, { object: Manifest; at: (path: Path) => Position }>();
  let objects = app.objects;
  for (const [index, { target }] of settings.patches.entries()) {
    const patch = mapOf(written[index]);
    const lineOf = (path: Path) => positionOf(cluster.layers, [...key, index, ...path]) ?? app.at;
    const refuse: RefusePatch = (path, message, remedy) =>
      InputError.of(lineOf(path), `${formatPath([...key, index])} ${message}`, remedy);

    const verb = verbOf(patch, app, refuse);
    if (!objects.some((object) => isTarget(object, target))) {
      const message = `matches no object: there is no ${describeTarget(target)}`;
      throw refuse(["target"], message, hintFor(target, objects));
    }

    const crds = [...objects.filter(isCrd), ...app.crds.map(({ definition }) => definition)];
    objects = objects.flatMap((object) => {
      if (!isTarget(object, target)) return [object];
      if (verb === "delete") return [];
      try {
        const result = patched(object, { patch, crds, namespace: app.namespace });
        earlier.set(result, {
          object,
          at: (path) => lineOf([verb, ...(verb === "merge" ? withinMaps(path) : [])]),
        });
        return [result];
      } catch (thrown) {
        if (!(thrown instanceof PatchError)) throw thrown;
        const remedy = `Compare it with the object, which \`fleetc render ${cluster.id} ${name}\` prints without the patch.`;
        throw refuse([verb], `does not apply to ${describeObject(object)}: ${thrown.message}`, remedy);
      }
    });
  }

  const blame: App["blame"] = (object, path) => {
    const before = earlier.get(object);
    if (before === undefined) return app.blame(object, path);
    const isSame = isDeepStrictEqual(valueAt(before.object, path), valueAt(object, path));
    return isSame ? blame(before.object, path) : before.at(path);
  };
  return { ...app, objects, blame };
}

/** Which of `merge`, `json` and `delete` a patch is. Throws for one that cannot apply to any object. */
function verbOf(patch: JsonMap, { name, delivery }: App, refuse: RefusePatch): string {
  const [verb, second] = ["merge", "json", "delete"].filter((key) => patch[key]);
  if (delivery === "helm")
    throw refuse([], "cannot apply where Argo CD renders", `Set apps.${name}.argocd.delivery: rendered.`);
  if (verb === undefined || second !== undefined)
    throw refuse([], "needs exactly one of merge, json and delete: true", "Write one patch for each.");
  if (isLateBound(patch))
    throw refuse([], "uses a value that comes from the cluster", "Write the value itself.");
  return verb;
}

/** An item's index in a patch is not its index in the object. */
function withinMaps(path: Path): Path {
  const list = path.findIndex((step) => typeof step === "number");
  return list < 0 ? path : path.slice(0, list);
}

interface PatchInput {
  readonly patch: JsonMap;
  readonly crds: readonly Manifest[];
  readonly namespace: string;
}

// An object that many clusters share stays one object.
const patched = memoised(applyPatch);

function applyPatch(object: Manifest, { patch, crds, namespace }: PatchInput): Manifest {
  const result = patch.merge
    ? strategicMerge(object, mapOf(patch.merge), crds)
    : withOperations(object, listOf(patch.json));
  const normal = isIdentified(result) && normalizeObjects([{ ...result }, ...crds], namespace)[0];
  if (!normal) throw new PatchError(`it leaves ${UNIDENTIFIED}`);
  return normal;
}

function withOperations(object: Manifest, operations: readonly Json[]): Json {
  let document: Json = copyData(object);
  for (const operation of copyData(operations) as unknown as Operation[]) {
    try {
      document = jsonPatch.applyOperation<Json>(document, operation, true).newDocument;
    } catch (thrown) {
      if (!(thrown instanceof Error)) throw thrown;
      // The lines after the first hold the whole object.
      const reason = (thrown.message.split("\n")[0] ?? "").replace(/^./, (first) => first.toLowerCase());
      throw new PatchError(`${operation.op} ${operation.path}: ${reason}`);
    }
  }
  return document;
}

function isTarget({ kind, metadata }: Manifest, target: Target): boolean {
  return (
    kind === target.kind &&
    (target.name ?? metadata.name) === metadata.name &&
    (target.namespace ?? metadata.namespace) === metadata.namespace
  );
}

function describeTarget({ kind, name, namespace }: Target): string {
  return [kind, name, namespace && `in ${namespace}`].filter(Boolean).join(" ");
}

function hintFor({ kind, name = "" }: Target, objects: readonly Manifest[]): string {
  const ofKind = objects.filter((object) => object.kind === kind);
  if (ofKind.length === 0) return suggest(kind, [...new Set(objects.map((object) => object.kind))]);
  const names = ofKind.map(({ metadata }) => metadata.name);
  return name === "" || names.includes(name)
    ? "Correct the namespace, or leave it out."
    : suggest(name, names);
}
