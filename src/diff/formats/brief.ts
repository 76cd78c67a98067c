// What people are shown of each change. The JSON has them all in full.
import { isMap, withoutField, type Json } from "../../base/json.js";
import { byIdentity, groupBy } from "../../base/memo.js";
import { count, listSome } from "../../base/text.js";
import { mapOf, textOf } from "../../kubernetes/fields.js";
import { isCrd } from "../../kubernetes/manifest.js";
import { isCluster } from "../../model/layout.js";
import type { Diff } from "../diff.js";
import type { Change } from "../differences.js";
import { servedVersions } from "../schemas.js";
import type { Cuts } from "./lines.js";

const placeOf = ({ target, app, waiting, promotion }: Change) =>
  JSON.stringify([target, app, waiting, promotion]);

const isDescription = ({ schema }: Change) =>
  schema !== undefined && /(?:^|\.)description(?:\[lines\])?$/.test(schema.keyword);

export function inBrief({ changes, sides }: Diff, cuts: Cuts): Change[] {
  // All of a new cluster is new, and nearly all of it is what the others have.
  const isKnown = (target: string) =>
    isCluster(target) ? sides.before.byTarget.has(target) : sides.before.scopes.size > 0;
  const shown = changes.filter((change) => !change.helmInput && !change.unstable && !isDescription(change));
  const objectOf = (change: Change) => placeOf(change) + change.object;
  const described = groupBy(changes.filter(isDescription), objectOf);
  for (const change of described.size > 0 ? shown : []) if (change.schema) described.delete(objectOf(change));

  return [
    ...[
      ...groupBy(
        changes.filter(({ helmInput }) => helmInput),
        placeOf,
      ).values(),
    ].flatMap((same) => inputNote(same, cuts)),
    ...[
      ...groupBy(
        changes.filter(({ unstable }) => unstable),
        placeOf,
      ).values(),
    ].flatMap((same) => unstableNote(same, cuts)),
    ...shown.map((change) => shortened(change, isKnown(change.target))),
    ...[...described.values()].flatMap((same) =>
      same.slice(0, 1).map((one): Change => ({
        ...named(one),
        action: "changed",
        field: "descriptions",
        schema: undefined,
      })),
    ),
  ];
}

const named = (change: Change): Change => ({
  ...change,
  before: undefined,
  after: undefined,
  hidden: undefined,
});

/** One line for all that changes in a release's values and chart. */
function inputNote(inputs: readonly Change[], cuts: Cuts): Change[] {
  const keys = [...new Set(inputs.filter(({ area }) => area === "values").map(({ field }) => field))];
  const files = inputs.filter(({ area }) => area === "chart");
  const version = files.find(
    ({ object, field }) => object === "chart file Chart.yaml" && field === "version",
  );
  const fileNames = [...new Set(files.map(({ object }) => object.replace("chart file ", "")))];
  const parts = [
    keys.length > 0 && `values ${listSome(keys.filter(Boolean), cuts.most(3))}`.trim(),
    version &&
      `chart ${[version.before, version.after].map((side) => textOf(side) ?? JSON.stringify(side)).join(" → ")}`,
    fileNames.length > cuts.most(2)
      ? count(fileNames.length, "chart file")
      : fileNames.length > 0 && `chart file ${fileNames.join(", ")}`,
  ];
  const object = `Helm's input: ${parts.filter(Boolean).join("; ")}`;
  return inputs
    .slice(0, 1)
    .map((one) => ({ ...named(one), area: "manifests", action: "changed", field: "", object }));
}

function unstableNote(changes: readonly Change[], cuts: Cuts): Change[] {
  const objects = listSome([...new Set(changes.map(({ object }) => object))], cuts.most(3));
  const object = `Made up anew at each render: ${count(changes.length, "field")} of ${objects}`;
  return changes.slice(0, 1).map((one) => ({ ...named(one), field: "", object, helmInput: true }));
}

function shortened(change: Change, withContent: boolean): Change {
  const { area, target, app, action, field, after, schema } = change;
  // A chart that changes for no running app is only named.
  if (area === "chart" && target === "")
    return { ...named(change), app: "", object: app, field: "", action: "changed" };
  if (schema) {
    const where =
      schema.field === "" ? `version ${schema.version}` : `field ${schema.field} of ${schema.version}`;
    return schema.keyword === ""
      ? { ...named(change), field: where }
      : { ...change, field: `${where}, ${schema.keyword}` };
  }
  if (field !== "" || action === "changed") return change;
  const isShown = withContent && after !== undefined && !["argocd", "values", "chart"].includes(area);
  return isShown ? { ...change, after: isMap(after) ? contentOf(after) : after } : named(change);
}

/** An object without what its name says already. A CRD is too long for more than its outline. */
const contentOf = byIdentity((object: Readonly<Record<string, Json>>): Json => {
  if (isCrd(object))
    return { scope: mapOf(object.spec).scope ?? null, versions: [...servedVersions(object).keys()] };
  if (object.kind === undefined || object.apiVersion === undefined) return object;
  const rest = [["kind"], ["metadata", "name"], ["metadata", "namespace"]].reduce<Json>(withoutField, object);
  return Object.keys(mapOf(mapOf(rest).metadata)).length > 0 ? rest : withoutField(rest, ["metadata"]);
});
