import { groupBy, once } from "../base/memo.js";
import { isCrdFile, paths, type Scope } from "../model/layout.js";
import { differs, pathsIn, scopesOfEither, type Sides } from "../model/output.js";
import { chartFiles } from "../stored/apps.js";
import type { ReleaseRenderer } from "../stored/releases.js";
import { APP_AREAS, applicationRisks, appPair, type AppPair } from "./apps.js";
import { changesOf, isChanged } from "./changes.js";
import { joinDifferences, noDifferences, type Differences, type Pair } from "./differences.js";
import { changedPairs, documentsIn, pairUp } from "./documents.js";
import { chartPairs } from "./helm/charts.js";
import { compareReleases } from "./helm/compare.js";
import { keptOldConfig } from "./old-config.js";
import { assess, assessApp } from "./risks/assess.js";
import { withDepartures } from "./risks/departures.js";
import { unmetNeeds } from "./risks/needs.js";
import { comesFromSecretValue, landsInSecret } from "./secret-values.js";
import { anyOf, leavesSecret, type IsSecret } from "./secrets.js";

export interface Comparer {
  readonly render: ReleaseRenderer;
  /** Leaves out the work that cannot find a loss. */
  readonly isForLosses?: boolean;
}

/** All that differs between two outputs within the wanted scopes, as if no cluster were pinned. */
export async function compareOutputs(
  sides: Sides,
  wanted: (scope: Scope) => boolean,
  { render, isForLosses }: Comparer,
): Promise<Differences> {
  const found: Differences[] = [];
  const scopes = scopesOfEither(sides).filter(wanted);
  const ofApp = ({ area, app }: Scope) => app !== "" && APP_AREAS.some((one) => one === area);
  const charts = scopes.filter((scope) => scope.area === "chart" && differs(sides, scope));

  // A changed chart reaches apps whose own files are as they were.
  const touched = scopes.filter((scope) => ofApp(scope) && (charts.length > 0 || differs(sides, scope)));
  const apps = [...groupBy(touched, ({ target, app }) => `${target}/${app}`).values()].flatMap(([scope]) =>
    scope ? [appPair(sides, scope)] : [],
  );
  const byHelm = ({ before, after }: AppPair) => before?.delivery === "helm" || after?.delivery === "helm";
  for (const app of apps) {
    found.push({ ...changesIn(changedPairs(sides, app.scope("argocd"))), risks: applicationRisks(app) });
    if (!byHelm(app)) found.push(compareRendered(app, sides));
  }
  const releases = await compareReleases(apps.filter(byHelm), sides, render);

  const installed = new Set(apps.flatMap(({ before, after }) => (before && after?.chart) ?? []));
  for (const scope of charts) {
    const folder = paths.helmChart(scope.app);
    if (installed.has(folder)) continue;
    const pairs = chartPairs(chartFiles(sides.before, folder))(chartFiles(sides.after, folder));
    found.push(changesIn(pairs.map((pair) => ({ ...pair, place: { ...pair.place, ...scope } }))));
  }

  for (const scope of scopes) {
    if (ofApp(scope) || scope.area === "chart") continue;
    const pairs = changedPairs(sides, scope);
    if (pairs.length > 0)
      found.push(changesIn(pairs), assess(pairs, sides, { earlier: earlierIn(sides, scope) }));
  }
  const updates = [...found, ...releases].flatMap((part) => part.updates);
  const needs = isForLosses
    ? []
    : [...(await unmetNeeds(updates, sides, render)), await keptOldConfig(updates, sides, render)];
  return withDepartures(joinDifferences([...found, ...releases, ...needs]), sides);
}

function compareRendered(app: AppPair, sides: Sides): Differences {
  const scope = app.scope("manifests");
  const objects = changedPairs(sides, scope).filter(isChanged);
  // An app with no objects has at most the file that says so.
  const isEmptied = pathsIn(sides.after, scope).length <= 1 && documentsIn(sides.after, scope).length === 0;
  // Manifests show what a value does. It is reported itself only where they show nothing.
  const { changes } =
    objects.length > 0
      ? changesIn(objects, comesFromSecretValue(sides, app.scope("values")))
      : valueChanges(app, sides);
  return { ...assessApp(app, objects, sides, { earlier: earlierIn(sides, scope), isEmptied }), changes };
}

function valueChanges(app: AppPair, sides: Sides): Differences {
  const values = changedPairs(sides, app.scope("values")).filter(isChanged);
  const objects = values.length > 0 ? earlierIn(sides, app.scope("manifests"))() : [];
  return changesIn(values, landsInSecret(values, pairUp(objects, [])));
}

/** No risk asks about a CRD that stays as it is, and those are most of the bytes. */
function earlierIn({ before }: Sides, scope: Scope) {
  return once(() =>
    documentsIn(
      before,
      scope,
      pathsIn(before, scope).filter((path) => !isCrdFile(path)),
    ),
  );
}

function changesIn(pairs: readonly Pair[], known?: IsSecret): Differences {
  const isSecret = anyOf(leavesSecret(pairs), known);
  return { ...noDifferences(), changes: pairs.flatMap((pair) => changesOf(pair, isSecret)) };
}
