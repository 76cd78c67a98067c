import { isMap, mapChildren, valueAt, type Json, type JsonMap } from "../base/json.js";
import { listOf, mapOf, textOf } from "../kubernetes/fields.js";
import type { Document } from "./differences.js";

/**
 * A region's ApplicationSet has a generator for each revision in use, so pinning one cluster rearranges them.
 * Giving each cluster a copy of its own turns that back into what it means: one cluster's revision changed.
 */
export function splitGenerators(set: Document): Document[] {
  const object = mapOf(set.value);
  if (object.kind !== "ApplicationSet") return [set];
  const { generators, ...spec } = mapOf(object.spec);
  const copies = listOf(generators).map(perCluster);
  if (copies.length === 0 || copies.some((some) => some.length === 0)) return [set];
  return [
    { ...set, value: { ...object, spec } },
    ...copies.flat().map(({ cluster, app, value }) => ({
      ...set,
      id: `${set.id}\0${app ?? ""}`,
      target: `${set.target}/${cluster}`,
      object: `generator${app === undefined ? "" : ` of ${app}`} in ${set.object}`,
      value,
    })),
  ];
}

/** Nothing for a generator that is not of the form that fleetc writes. */
function perCluster(generator: Json): { cluster: string; app?: string; value: Json }[] {
  const matrix = mapOf(mapOf(generator).matrix);
  const [first, second, ...others] = listOf(matrix.generators).map(mapOf);
  const selector = mapOf(valueAt(first, ["clusters", "selector"]));
  const [names, ...otherExpressions] = listOf(selector.matchExpressions).map(mapOf);
  const plain = [generator, matrix, first, second].every(
    (map) => isMap(map) && Object.keys(map).length === 1,
  );
  if (!plain || !second?.git || others.length + otherExpressions.length > 0) return [];
  const { folder, app } = filesReadBy(second.git);
  // What one generator excludes, another has.
  const git = {
    ...mapOf(second.git),
    files: listOf(mapOf(second.git).files).filter((one) => !mapOf(one).exclude),
  };
  // A cluster with a selector of its own has a generator to itself, which names it in the path.
  if (/^[a-z0-9-]+$/.test(folder)) return [{ cluster: folder, app, value: { ...first, git } }];
  if (names?.key !== "cluster_name" || names.operator !== "In") return [];

  const rest = mapChildren(selector, (child, key) => (key === "matchExpressions" ? undefined : child));
  const value = { clusters: { ...mapOf(first?.clusters), selector: rest }, git };
  return listOf(names.values).map((name) => ({ cluster: textOf(name) ?? JSON.stringify(name), app, value }));
}

function filesReadBy(git: Json | undefined): { folder: string; app?: string } {
  const path = textOf(valueAt(git, ["files", 0, "path"])) ?? "";
  const [, folder = "", app] = /([^/]+)\/(?:\*|([^/]+))\.yaml$/.exec(path) ?? [];
  return { folder, app };
}

/** The revision from which a cluster's generator reads its apps, or its one app. */
export function revisionOf({ value }: Document): { revision: string; app?: string } | undefined {
  const git = valueAt(value, ["git"]);
  const revision = textOf(valueAt(git, ["revision"]));
  return revision === undefined ? undefined : { revision, app: filesReadBy(git).app };
}

/** The labels by which a cluster's generator finds its Secret. */
export function secretLabelsOf({ target, value }: Document): JsonMap {
  const labels = mapOf(valueAt(value, ["clusters", "selector", "matchLabels"]));
  const isOwnSelector = !filesReadBy(valueAt(value, ["git"])).folder.includes("{{");
  return isOwnSelector ? labels : { ...labels, cluster_name: target.split("/").at(-1) ?? "" };
}
