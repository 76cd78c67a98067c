// Compares an app's objects with the best witness that the export has of its Application.
import { adaptToArgoCd } from "../argocd/adapt.js";
import { hookEventsOf, isHook } from "../argocd/annotations.js";
import {
  formatPath,
  mapChildren,
  valueAt,
  withoutField,
  type Json,
  type JsonMap,
  type Path,
} from "../base/json.js";
import { withoutCredentials } from "../base/secrets.js";
import { listSome } from "../base/text.js";
import { pathsThatDiffer } from "../helm/repeatable.js";
import { builtInKind } from "../kubernetes/catalog.js";
import { mapOf, namesOf } from "../kubernetes/fields.js";
import { describeObject, identityOf, isCrd, type Manifest } from "../kubernetes/manifest.js";
import { normalizeObjects } from "../kubernetes/normalize.js";
import type { App } from "../model/app.js";
import type { ImportedApplication } from "./applications.js";
import type { ExportedApplication } from "./export.js";
import { makesApplications } from "./roots.js";
import { destinationNamespace } from "./sources.js";
import { isExcluded, listedResources } from "./status.js";

/** An Application. It has no render of fleetc's own if its sources could not be imported. */
export type Witness = ExportedApplication & Partial<Pick<ImportedApplication, "render" | "repeats">>;

/**
 * - `proven`: it equals Argo CD's manifest in every field.
 * - `named`: Argo CD has an object of its name, and does not tell all of its content.
 * - `unproven`: it equals fleetc's own render, and Argo CD says nothing of it.
 * - `explained`: it differs for a known reason.
 * - `leftover`: it runs, and has left the Application's source already.
 * - `pruned`: Argo CD has it, and the app does not.
 * - `different`: it differs otherwise.
 */
export type ObjectOutcome =
  "proven" | "named" | "unproven" | "explained" | "leftover" | "pruned" | "different";

export interface ObjectVerdict {
  readonly outcome: ObjectOutcome;
  readonly object: string;
  /** How it differs. */
  readonly text?: string;
}

/** `isHandedOver` is set where the app has another Application, and so prunes none of this one's children. */
export async function compareObjects(
  witness: Witness,
  app: App,
  isHandedOver: boolean,
): Promise<ObjectVerdict[]> {
  const normal = (objects: readonly Manifest[]) =>
    normalizeObjects([...objects, ...app.objects.filter(isCrd)], destinationNamespace(witness))
      .slice(0, objects.length)
      .filter((object) => !isTest(object));
  const listed = listedResources(witness);
  const index = indexer(witness, listed?.map(({ object }) => object) ?? []);
  const ours = index(app.objects);
  const manifests = witness.manifests && index(normal(witness.manifests));
  const named =
    listed && index(normal(listed.filter((one) => !one.requiresPruning).map(({ object }) => object)));

  // Argo CD's manifests lack hooks and the values of Secrets. Only for those does fleetc's own render stand in.
  const rendered = await (manifests ? witness.render?.().catch(() => undefined) : witness.render?.());
  const own = rendered && index(normal(rendered));
  const isUnseen = (object: Manifest) => isHook(object) || isExcluded(witness, object);
  const theirs = manifests
    ? new Map([
        ...[...(own ?? ours)].filter(([, object]) => isUnseen(object)),
        ...[...manifests].map(([id, object]) => [id, revealed(object, (own ?? ours).get(id))] as const),
      ])
    : (own ?? ours);
  const expected = index(adaptToArgoCd({ ...app, objects: [...theirs.values()] }).objects);
  const repeats = app.delivery === "helm" ? await witness.repeats?.().catch(() => []) : [];
  const [firstRepeat, secondRepeat] = (repeats ?? []).map((objects) => index(normal(objects)));
  const leftovers = index(
    normal(listed?.filter((one) => one.requiresPruning).map(({ object }) => object) ?? []),
  );

  function judge(id: string, object: Manifest): Omit<ObjectVerdict, "object"> {
    const [before, after, wanted] = [theirs, ours, expected].map((objects) => objects.get(id));
    if (after === undefined && leftovers.has(id)) return { outcome: "leftover" };
    if (after === undefined && before && wanted === undefined)
      return { outcome: "explained", text: "is left out, as fleetc adapts it to Argo CD" };
    if (after === undefined) {
      const isOnCluster = named?.has(id) ?? manifests?.has(id);
      return isOnCluster
        ? { outcome: "pruned", text: "runs, and would be pruned" }
        : { outcome: "different", text: "is missing" };
    }
    if (before === undefined)
      return wanted
        ? { outcome: "explained", text: "is new, as fleetc adapts the app to Argo CD" }
        : { outcome: "different", text: "is new" };
    if (!manifests && named && !named.has(id) && !isUnseen(before))
      return { outcome: "different", text: "is new: the Application's status.resources lacks it" };

    const differences = (other: Manifest | undefined) => [
      ...pathsThatDiffer(other && untracked(other, before, witness), untracked(after, before, witness)),
    ];
    const paths = differences(before);
    if (paths.length === 0) {
      if (manifests?.has(id)) return { outcome: isSecret(object) && hasData(object) ? "named" : "proven" };
      return { outcome: named?.has(id) ? "named" : "unproven" };
    }
    const byChance = new Set(
      [secondRepeat, own].flatMap((other) =>
        firstRepeat?.has(id) && other?.has(id)
          ? [...pathsThatDiffer(firstRepeat.get(id), other.get(id))].map(formatPath)
          : [],
      ),
    );
    const unknown = differences(wanted).filter((path) => !byChance.has(formatPath(path)));
    if (unknown.length > 0)
      return { outcome: "different", text: listSome(unknown.map((path) => describe(path, wanted, after))) };
    const why = byChance.size > 0 ? "the chart makes it anew each time" : "fleetc adapts it to Argo CD";
    return { outcome: "explained", text: `differs in ${listSome(paths.map(formatPath))}, as ${why}` };
  }

  return [...new Map([...leftovers, ...(named ?? []), ...ours, ...theirs])]
    .filter(([id, object]) => !(isHandedOver && makesApplications(object) && !ours.has(id)))
    .map(([id, object]) => ({ ...judge(id, object), object: describeObject(object) }));
}

/** Argo CD renders Helm's tests, and never runs them. */
function isTest(object: Manifest): boolean {
  return isHook(object) && hookEventsOf(object).every((event) => /^test(?:-success)?$/i.test(event));
}

/** Makes an index by identity. fleetc leaves the namespace of a custom resource to Argo CD, whose status tells its scope. */
function indexer(witness: Witness, listed: readonly Manifest[]) {
  const unnamespaced = new Set(
    listed.filter(({ metadata }) => !metadata.namespace).map((object) => namesOf(object).type),
  );
  const placed = (object: Manifest): Manifest => {
    if (builtInKind(object.apiVersion, object.kind)) return object;
    const { namespace = destinationNamespace(witness), ...metadata } = object.metadata;
    return {
      ...object,
      metadata: unnamespaced.has(namesOf(object).type) ? metadata : { ...metadata, namespace },
    };
  };
  return (objects: readonly Manifest[]) =>
    new Map(objects.map(placed).map((object) => [identityOf(object), object]));
}

const TRACKING_ANNOTATIONS = ["argocd.argoproj.io/tracking-id", "argocd.argoproj.io/installation-id"];
const TRACKING_LABELS = ["app.kubernetes.io/instance", "argocd.argoproj.io/instance"];

/** An object without what Argo CD wrote into its manifest, `theirs`, to track it. That may replace a label of the chart's. */
function untracked(object: Manifest, theirs: Manifest, { name, manifests }: Witness): Json {
  const labels = TRACKING_LABELS.filter(
    (key) => manifests && valueAt(theirs, ["metadata", "labels", key]) === name,
  );
  const paths = [
    ...TRACKING_ANNOTATIONS.map((key) => ["annotations", key]),
    ...labels.map((key) => ["labels", key]),
  ];
  const metadata = mapChildren(paths.reduce<Json>(withoutField, object.metadata), (value, key) =>
    value === null || (/^(?:labels|annotations)$/.test(String(key)) && Object.keys(mapOf(value)).length === 0)
      ? undefined
      : value,
  );
  return { ...object, metadata };
}

const isSecret = (object: Manifest) => namesOf(object).type === "Secret";
const secretKeys = ({ data, stringData }: JsonMap) =>
  Object.keys({ ...mapOf(data), ...mapOf(stringData) })
    .sort()
    .join();
const hasData = (object: Manifest) => secretKeys(object) !== "";

/** Argo CD shows a Secret's keys, and hides its values. If the keys agree, the values are taken from another render. */
function revealed(object: Manifest, other: Manifest | undefined): Manifest {
  if (!isSecret(object) || other === undefined || secretKeys(object) !== secretKeys(other)) return object;
  const content = (secret: Manifest, wanted: boolean) =>
    Object.entries(secret).filter(([key]) => (key === "data" || key === "stringData") === wanted);
  return Object.fromEntries([...content(object, false), ...content(other, true)]) as Manifest;
}

const QUOTED = 80;

function describe(path: Path, before: Manifest | undefined, after: Manifest): string {
  if (before === undefined) return "is new";
  if (isSecret(before)) return `differs in ${formatPath(path)}`;
  const [was = "", is = ""] = [before, after].map((object) => {
    const value = valueAt(object, path);
    return value === undefined ? "absent" : JSON.stringify(withoutCredentials(value, path.at(-1)));
  });
  // A long value is quoted from just before the place where the two part.
  let same = 0;
  while (same < was.length && was[same] === is[same]) same++;
  const from = Math.max(was.length, is.length) > QUOTED ? Math.max(0, same - QUOTED / 4) : 0;
  const quote = (text: string) =>
    `${from > 0 ? "…" : ""}${text.slice(from, from + QUOTED)}${text.length > from + QUOTED ? "…" : ""}`;
  return `has ${formatPath(path)} ${quote(is)}, not ${quote(was)}`;
}
