import { groupBy } from "../data/memo.js";
import { paths } from "../output/layout.js";
import { applicationRisks, appPair, isOrphaned, type AppPair } from "./apps.js";
import { changesOf, isChanged } from "./changes.js";
import { changedPairs, type Pair } from "./documents.js";
import { noFindings, type Findings, type Scope } from "./findings.js";
import { chartFiles, chartPairs } from "./helm/charts.js";
import { compareReleases } from "./helm/compare.js";
import { assess } from "./risks/assess.js";
import { leavesSecret } from "./secrets.js";
import { differs, scopesOfEither, type Sides } from "./trees/output.js";

const APP_AREAS = ["manifests", "values", "argocd"] as const;

/** All that differs between two outputs within the wanted scopes, as if no cluster were pinned. */
export function compareOutputs(sides: Sides, wanted: (scope: Scope) => boolean): Findings {
  const findings = noFindings();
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
    findings.risks.push(...applicationRisks(app));
    addChanges(changedPairs(sides, app.scope("argocd")), findings);
    if (!byHelm(app)) compareRendered(app, sides, findings);
  }
  compareReleases(apps.filter(byHelm), sides, findings);

  const installed = new Set(apps.flatMap(({ before, after }) => (before && after?.chart) ?? []));
  for (const scope of charts) {
    const folder = paths.helmChart(scope.app);
    if (installed.has(folder)) continue;
    const pairs = chartPairs(chartFiles(sides.before, folder))(chartFiles(sides.after, folder));
    addChanges(
      pairs.map((pair) => ({ ...pair, place: { ...pair.place, ...scope } })),
      findings,
    );
  }

  for (const scope of scopes) {
    if (ofApp(scope) || scope.area === "chart") continue;
    const pairs = changedPairs(sides, scope);
    addChanges(pairs, findings);
    addRisks(pairs, sides, findings);
  }
  return findings;
}

function compareRendered(app: AppPair, sides: Sides, findings: Findings): void {
  const objects = changedPairs(sides, app.scope("manifests")).filter(isChanged);
  // Manifests show what a value does. It is reported itself only where they show nothing.
  addChanges(objects.length > 0 ? objects : changedPairs(sides, app.scope("values")), findings);
  if (!isOrphaned(app)) addRisks(objects, sides, findings);
}

function addChanges(pairs: readonly Pair[], { changes }: Findings): void {
  const isSecret = leavesSecret(pairs);
  for (const pair of pairs) for (const change of changesOf(pair, isSecret)) changes.push(change);
}

function addRisks(pairs: readonly Pair[], sides: Sides, findings: Findings): void {
  const { risks, restarts } = assess(pairs, sides);
  findings.risks.push(...risks);
  findings.restarts.push(...restarts);
}
