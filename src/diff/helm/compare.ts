import { isDeepStrictEqual } from "node:util";
import { lastCopies } from "../../kubernetes/manifest.js";
import type { Output, Sides } from "../../model/output.js";
import { chartFiles, type AppState } from "../../stored/apps.js";
import { withoutStandIns, type ReleaseRenderer } from "../../stored/releases.js";
import type { AppPair } from "../apps.js";
import { changesOf, isChanged } from "../changes.js";
import {
  noDifferences,
  type Change,
  type Differences,
  type Document,
  type Pair,
  type Place,
} from "../differences.js";
import { changedPairs, documentsIn, manifestDocuments, pairUp } from "../documents.js";
import { reworded } from "../own-names.js";
import { assessApp } from "../risks/assess.js";
import {
  comesFromSecretValue,
  landsInSecret,
  mentionedBySecrets,
  spelledInSecret,
} from "../secret-values.js";
import { anyOf, leavesSecret, type IsSecret } from "../secrets.js";
import { chartPairs } from "./charts.js";

interface Job {
  readonly app: AppPair;
  readonly values: readonly Pair[];
  readonly chart: readonly Pair[];
}

/** What rendering both sides of a release showed, or why they could not be rendered. */
type Outcome = { readonly found: Differences; readonly isSecret?: IsSecret } | string;

/** Renders both sides of each app under helm delivery whose chart, values or settings change. */
export async function compareReleases(
  apps: readonly AppPair[],
  sides: Sides,
  render: ReleaseRenderer,
): Promise<Differences[]> {
  const jobs = apps.map((app) => jobOf(app, sides)).filter(hasNewInput);
  return Promise.all(
    jobs.map(async (job) => withInputs(job, await compareObjects(job, sides, render), sides)),
  );
}

const fieldOf = ({ object, field }: Change) => `${object}\0${field}`;

/** Whether a change is worth rendering both sides again: charts make up passwords and certificates. */
function mayBeMadeUp({ action, object, field }: Change): boolean {
  return action === "changed" && (object.startsWith("Secret ") || field.endsWith("caBundle"));
}

async function compareObjects(job: Job, sides: Sides, render: ReleaseRenderer): Promise<Outcome> {
  const { app, values, chart } = job;
  const scope = app.scope("manifests");
  const objectsIn = async (output: Output, state: AppState | undefined, again = false) => {
    if (state?.delivery !== "helm") return documentsIn(output, scope);
    const objects = await render({ output, scope, state, again });
    return typeof objects === "string" ? objects : (manifestDocuments(scope, lastCopies(objects)) ?? []);
  };
  const [before, after] = await Promise.all([
    objectsIn(sides.before, app.before),
    objectsIn(sides.after, app.after),
  ]);
  if (typeof before === "string") return before;
  if (typeof after === "string") return after;

  const pairs = pairUp(before, after);
  const changed = pairs.filter(isChanged);
  const isSecret = anyOf(leavesSecret(pairs), comesFromSecretValue(sides, app.scope("values")));
  const spelt = <Item extends Place>(item: Item) =>
    reworded(item, (text) => withoutStandIns(text, [app.before, app.after]));
  const found = assessApp(app, changed, sides, { earlier: () => before, isEmptied: after.length === 0 });
  const changes = changed.flatMap((pair) => changesOf(pair, isSecret));

  // Only a field that differs between two renders of each side says nothing about the change.
  const unstableIn = async (first: readonly Document[], output: Output, state: AppState | undefined) => {
    const second = changes.some(mayBeMadeUp) ? await objectsIn(output, state, true) : first;
    const differing = typeof second === "string" ? [] : pairUp(first, second).filter(isChanged);
    return new Set(differing.flatMap((pair) => changesOf(pair)).map(fieldOf));
  };
  const unstable = await Promise.all([
    unstableIn(before, sides.before, app.before),
    unstableIn(after, sides.after, app.after),
  ]);
  const settled = (change: Change): Change =>
    unstable.every((fields) => fields.has(fieldOf(change)))
      ? { ...change, before: undefined, after: undefined, unstable: true }
      : change;
  return {
    found: {
      ...found,
      risks: found.risks.map(spelt),
      restarts: found.restarts.map(spelt),
      changes: changes.map(settled).map(spelt),
    },
    isSecret: anyOf(landsInSecret(values, pairs), spelledInSecret(chart, pairs)),
  };
}

/** Adds the changes to a release's values and chart, which are all that there is to show if it was not rendered. */
function withInputs({ app, values, chart }: Job, outcome: Outcome, sides: Sides): Differences {
  const inChart = chart.map((pair) => ({ ...pair, place: { ...pair.place, ...app.scope("chart") } }));
  const inputs = (isSecret: IsSecret | undefined) =>
    [...values, ...inChart].flatMap((pair) => changesOf(pair, isSecret));
  if (typeof outcome === "string") {
    const charts = [chartFiles(sides.before, app.before?.chart), chartFiles(sides.after, app.after?.chart)];
    const message = `was not checked for risks, restarts or values that end in a Secret: ${outcome}`;
    return {
      ...noDifferences(),
      changes: inputs(mentionedBySecrets(charts)),
      warnings: [{ ...app.scope("values"), id: "not-checked", message }],
      updates: [{ scope: app.scope("manifests") }],
    };
  }
  const { found, isSecret } = outcome;
  // As with rendered delivery, a value is shown in full only where the objects show nothing.
  const marked = (change: Change): Change =>
    change.area === "chart" || found.changes.some(({ unstable }) => !unstable)
      ? { ...change, helmInput: true }
      : change;
  return { ...found, changes: [...found.changes, ...inputs(isSecret).map(marked)] };
}

function jobOf(app: AppPair, sides: Sides): Job {
  const { before, after, scope } = app;
  const values = changedPairs(sides, scope("values")).filter(isChanged);
  const stays = before !== undefined && after !== undefined && after.settings.decommission !== true;
  if (!stays) return { app, values, chart: [] };
  const old = chartFiles(sides.before, before.delivery === "helm" ? before.chart : after.chart);
  const now = chartFiles(sides.after, after.delivery === "helm" ? after.chart : before.chart);
  return { app, values, chart: old.size > 0 && now.size > 0 ? chartPairs(old)(now) : [] };
}

/** The parts of an Application that decide what Helm renders. */
function helmSettings(state: AppState | undefined) {
  return ["path", "chart", "helm", "namespace", "fromCluster"].map((key) => state?.settings[key]);
}

function hasNewInput({ app, values, chart }: Job): boolean {
  const sameSettings = isDeepStrictEqual(helmSettings(app.before), helmSettings(app.after));
  return values.length + chart.length > 0 || !sameSettings || app.before?.delivery !== app.after?.delivery;
}
