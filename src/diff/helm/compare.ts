import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../base/memo.js";
import { textOf } from "../../kubernetes/fields.js";
import type { Output, Sides } from "../../model/output.js";
import { chartFiles, type AppState } from "../../stored/apps.js";
import { valuesTextOf, withoutStandIns, type ReleaseRenderer } from "../../stored/releases.js";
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
import { generalize, namesOf, reworded, specialize, type OwnNames } from "../own-names.js";
import { assessApp } from "../risks/assess.js";
import { leavesSecret, type IsSecret } from "../secrets.js";
import { chartPairs } from "./charts.js";
import { comesFromSecretValue, landsInSecret, mentionedBySecrets } from "./secret-values.js";

/** Up to this many releases are each rendered. Beyond it, two stand for all that differ only by their own names. */
const RENDER_EACH = 20;
/** Helm takes a tenth of a second or more for each side. */
const MOST_RENDERED = 100;

interface Job {
  readonly app: AppPair;
  readonly names: OwnNames;
  readonly values: readonly Pair[];
  readonly chart: readonly Pair[];
}

/** What rendering both sides of a release showed, or why they could not be rendered. */
type Outcome = { readonly found: Differences; readonly isSecret: IsSecret } | string;

/** Apps that Helm delivers on either side. Their values and charts change, and rendering shows what that does. */
export async function compareReleases(
  apps: readonly AppPair[],
  sides: Sides,
  render: ReleaseRenderer,
): Promise<Differences[]> {
  const jobs = apps.map((app) => jobOf(app, sides)).filter(hasNewInput);
  const likeness = (job: Job) => (jobs.length > RENDER_EACH ? inputsOf(job, sides) : job);
  const groups = [...groupBy(jobs, likeness).values()].sort((a, b) => b.length - a.length);

  async function compareAlike([first, ...others]: readonly Job[], rank: number): Promise<Differences[]> {
    if (first === undefined) return [];
    const outcomeOf = async (job: Job): Promise<Outcome> =>
      rank < MOST_RENDERED
        ? compareObjects(job, sides, render)
        : `only ${MOST_RENDERED} releases are rendered; --only picks which`;
    const [second] = others.toSorted((a, b) => sharedNames(a, first) - sharedNames(b, first));
    const [one, other] = await Promise.all([outcomeOf(first), second && outcomeOf(second)]);
    if (second === undefined || other === undefined) return [withInputs(first, one, sides)];
    const common = commonOutcome([first, one], [second, other]);
    return [first, ...others].map((job) =>
      withInputs(job, job === first ? one : job === second ? other : common(job), sides),
    );
  }
  return (await Promise.all(groups.map(compareAlike))).flat();
}

const sharedNames = (a: Job, b: Job) =>
  [...a.names].filter(([key, name]) => b.names.get(key) === name).length;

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
    return typeof objects === "string" ? objects : (manifestDocuments(scope, objects) ?? []);
  };
  const [before, after] = await Promise.all([
    objectsIn(sides.before, app.before),
    objectsIn(sides.after, app.after),
  ]);
  if (typeof before === "string") return before;
  if (typeof after === "string") return after;

  const pairs = pairUp(before, after);
  const changed = pairs.filter(isChanged);
  const tests = [leavesSecret(pairs), comesFromSecretValue(sides, app.scope("values"))].filter(
    (test) => !!test,
  );
  const isSecret: IsSecret = (text, path) => tests.some((test) => test(text, path));
  const spelt = <Item extends Place>(item: Item) =>
    reworded(item, (text) => withoutStandIns(text, [app.before, app.after]));
  const found = assessApp(app, changed, sides, { earlier: () => before, isEmptied: after.length === 0 });
  const changes = changed.flatMap((pair) => changesOf(pair, tests.length > 0 ? isSecret : undefined));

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
    isSecret: landsInSecret([...values, ...chart], pairs),
  };
}

/** Stands for a value, such as a checksum, that the two rendered releases show to differ by more than their names. */
const VARIES = "(varies by release)";

/** The outcome for a release that was not rendered, from two that differ from it only by their own names. */
function commonOutcome([a, ofA]: [Job, Outcome], [b, ofB]: [Job, Outcome]): (job: Job) => Outcome {
  if (typeof ofA === "string" || typeof ofB === "string") return () => (typeof ofA === "string" ? ofA : ofB);
  const general = <Item extends Place>(item: Item, { names }: Job) =>
    reworded({ ...item, target: "", app: "" }, (text) => generalize(text, names));
  const exact = <Item extends Place>(item: Item) => ({ ...item, target: "", app: "" });

  /** Part by part, the form in which the two agree. */
  function agreed<Item extends Place>(ones: readonly Item[], others: readonly Item[]): Item[] | undefined {
    const items = ones.flatMap((one, index) => {
      const other = others[index];
      if (other === undefined) return [];
      const forms = [
        [general(one, a), general(other, b)],
        [exact(one), exact(other)],
      ] as const;
      const parts = (Object.keys(one) as (keyof Item)[]).map((key) => {
        const form = forms.find(([x, y]) => isDeepStrictEqual(x[key], y[key]));
        return form ? [key, form[0][key]] : key === "before" || key === "after" ? [key, VARIES] : undefined;
      });
      return parts.every((part) => part !== undefined) ? [Object.fromEntries(parts) as Item] : [];
    });
    return items.length === ones.length && ones.length === others.length ? items : undefined;
  }

  const [changes, risks, restarts] = [
    agreed(ofA.found.changes, ofB.found.changes),
    agreed(ofA.found.risks, ofB.found.risks),
    agreed(ofA.found.restarts, ofB.found.restarts),
  ];
  if (!changes || !risks || !restarts)
    return () => "releases with the same values render differently; --only picks which are rendered";
  return ({ app, names }) => {
    const { target, app: name } = app.scope("manifests");
    const own = <Item extends Place>(item: Item) =>
      reworded({ ...item, target, app: name }, (text) => specialize(text, names));
    const found = {
      changes: changes.map(own),
      risks: risks.map(own),
      restarts: restarts.map(own),
      warnings: ofA.found.warnings.map((warning) => ({ ...warning, target, app: name })),
      updates: [{ scope: app.scope("manifests") }],
    };
    return { found, isSecret: (text, path) => ofA.isSecret(text, path) || ofB.isSecret(text, path) };
  };
}

/** Adds the changes to a release's values and chart, which are all that there is to show if it was not rendered. */
function withInputs({ app, values, chart }: Job, outcome: Outcome, sides: Sides): Differences {
  const inChart = chart.map((pair) => ({ ...pair, place: { ...pair.place, ...app.scope("chart") } }));
  const inputs = (isSecret: IsSecret) => [...values, ...inChart].flatMap((pair) => changesOf(pair, isSecret));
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
  const names = namesOf(scope("values"), sides, textOf((after ?? before)?.settings.namespace));
  const stays = before !== undefined && after !== undefined && after.settings.decommission !== true;
  if (!stays) return { app, names, values, chart: [] };
  const old = chartFiles(sides.before, before.delivery === "helm" ? before.chart : after.chart);
  const now = chartFiles(sides.after, after.delivery === "helm" ? after.chart : before.chart);
  return { app, names, values, chart: old.size > 0 && now.size > 0 ? chartPairs(old)(now) : [] };
}

/** The parts of an Application that decide what Helm renders. */
function helmSettings(state: AppState | undefined) {
  return ["path", "chart", "helm", "namespace", "fromCluster"].map((key) => state?.settings[key]);
}

function hasNewInput({ app, values, chart }: Job): boolean {
  const sameSettings = isDeepStrictEqual(helmSettings(app.before), helmSettings(app.after));
  return values.length + chart.length > 0 || !sameSettings || app.before?.delivery !== app.after?.delivery;
}

function inputsOf({ app, names }: Job, sides: Sides): string {
  const scope = app.scope("values");
  const states = [app.before, app.after];
  const settings = states.map((state) => [
    helmSettings(state),
    state?.settings.finalizers,
    state?.settings.syncPolicy,
  ]);
  // A rendered side has manifests, which its values do not tell.
  const manifests = states.some((state) => state?.delivery === "rendered") ? scope.app : "";
  const charts = states.map((state) => state?.delivery === "helm" && (state.chart ?? state.settings.chart));
  const text = [
    JSON.stringify(settings),
    valuesTextOf(sides.before, scope),
    valuesTextOf(sides.after, scope),
  ];
  // What is a risk also depends on the environment, and on whether the cluster is new.
  const context = [manifests, charts, scope.target.split("/")[0], sides.before.byTarget.has(scope.target)];
  return JSON.stringify([context, text.map((part) => generalize(part, names))]);
}
