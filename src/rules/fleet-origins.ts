// Tells the engine whom to blame for a compiled object, and what that app is excused from.
import { posix } from "node:path";
import { selfHeals, syncPolicyOf } from "../argocd/sync-policy.js";
import { own, stringsIn, valueAt, type Json, type JsonMap, type Path } from "../base/json.js";
import { byIdentity, entry } from "../base/memo.js";
import { formatPosition, type Position } from "../base/problem.js";
import { compareText } from "../base/text.js";
import { TEXT_STAND_IN } from "../config/stand-ins.js";
import { listOf } from "../kubernetes/fields.js";
import { parseImage } from "../kubernetes/images.js";
import { identityOf, isManifest } from "../kubernetes/manifest.js";
import { chartLine, isThirdParty, type App } from "../model/app.js";
import type { Cluster } from "../model/cluster.js";
import { latestPositionOf, positionOf } from "../model/layer.js";
import { holdsSecret } from "./manifest/secret-material.js";
import type { InputObject, Origin } from "./objects.js";
import type { Suppression } from "./policy.js";

/** `apps.<app>.suppress` and `policy.suppress.<app>`. The clusters that get an entry from one line share one suppression. */
export function suppressionsIn(cluster: Cluster, app: string): Suppression[] {
  const { apps, policy } = cluster.settings;
  const places = [
    { path: ["apps", app, "suppress"], reasons: own(apps, app)?.suppress },
    { path: ["policy", "suppress", app], reasons: own(policy.suppress, app) },
  ];
  return places.flatMap(({ path, reasons = {} }) =>
    Object.entries(reasons).map(([rule, reason]) => {
      const at = positionOf(cluster.layers, [...path, rule]) ?? cluster.at;
      return { rule, reason, key: `${formatPosition(at)} ${rule}`, locate: () => at };
    }),
  );
}

/** The line that set an image's repository, whole or as registry and name. A later layer may set its tag. */
function lineOfRepository({ values, valueLayers }: App, repository: string): Position | undefined {
  const holders = [...stringsIn(values)]
    .filter(
      ({ text }) =>
        /[./]/.test(text) &&
        (`/${repository}/`.includes(`/${text}/`) || parseImage(text).repository === repository),
    )
    .sort((a, b) => b.text.length - a.text.length);
  return latestPositionOf(
    valueLayers,
    holders.map(({ path }) => path),
  );
}

const spelling = (value: Json) => (typeof value === "string" ? value : JSON.stringify(value));

/** The paths of each part of some values, by its content as text. */
const partsOf = byIdentity((values: JsonMap) => {
  const parts = new Map<string, Path[]>();
  const visit = (value: Json, path: Path) => {
    if (path.length > 0) entry(parts, spelling(value), (): Path[] => []).push(path);
    if (typeof value !== "object" || value === null) return;
    for (const [key, child] of Object.entries(value))
      visit(child, [...path, Array.isArray(value) ? Number(key) : key]);
  };
  visit(values, []);
  return parts;
});

/** Helm does not say which value filled a field. Blame a value if it is the only one with this content and a similar key. */
function lineOfValue(
  { source, values, valueLayers }: App,
  object: JsonMap,
  path: Path,
): Position | undefined {
  const content = source.kind === "helm" && path.length > 0 ? valueAt(object, path) : undefined;
  if (content === undefined) return undefined;
  const nameOf = (way: Path) => String(way.findLast((step) => typeof step === "string")).toLowerCase();
  const equal = partsOf(values).get(spelling(content)) ?? [];
  const alike = equal.filter(
    (way) => nameOf(way).includes(nameOf(path)) || nameOf(path).includes(nameOf(way)),
  );
  const isTelling = typeof content !== "boolean" && spelling(content).length > 4;
  const [found, ...others] = alike.length > 0 || !isTelling ? alike : equal;
  return found && others.length === 0 ? positionOf(valueLayers, found) : undefined;
}

export function appOrigin(app: App): Origin {
  return {
    name: `app ${app.name}`,
    isApp: true,
    app: app.name,
    namespace: app.namespace,
    thirdParty: isThirdParty(app.source),
    delivery: app.delivery,
    selfHeals: () => selfHeals(app),
    templatesOf: (object) => (isManifest(object) ? own(app.repeated, identityOf(object)) : undefined),
    syncOptions: () => listOf(syncPolicyOf(app, false).syncOptions),
    suppressions: suppressionsIn(app.cluster, app.name),
    // Helm delivery is the remedy for a chart that generates its own keys.
    uncommitted:
      (app.source.kind === "helm" || Object.keys(app.madeUp ?? {}).length > 0) &&
      app.delivery === "helm" &&
      !holdsSecret(app.values),
    standIn: app.delivery === "helm" ? TEXT_STAND_IN : undefined,
    locate: (object, path, repository) =>
      (repository === undefined ? undefined : lineOfRepository(app, repository)) ??
      (isManifest(object) ? app.blame(object, path) : undefined) ??
      lineOfValue(app, object, path) ??
      // No value is behind the field, so the user's line is the one that asked for the chart.
      chartLine(app),
  };
}

/** An app's bootstrap bundle, in the order in which it is applied. */
export function hostedEntries({ bootstrap }: App, origin: Origin): InputObject[] {
  return [...bootstrap]
    .sort(([a], [b]) => compareText(a, b))
    .map(([path, object]) => ({
      object,
      origin: {
        ...origin,
        namespace: undefined,
        delivery: undefined,
        selfHeals: undefined,
        folder: posix.dirname(path),
      },
    }));
}

/** fleetc writes the Argo CD objects itself, so a problem in one comes from the `argocd` settings. */
export function deliveryOrigin({ layers, at }: Cluster): Origin {
  // secret-material reads those settings itself, and so has the exact line.
  return {
    name: "the Argo CD objects",
    uncommitted: true,
    locate: () => positionOf(layers, ["argocd"]) ?? at,
  };
}
