// Refuses a step that loses something, until `policy.accept` has an entry for it.
import { someFiles } from "../base/files.js";
import { consolidate, error, type Problem } from "../base/problem.js";
import { groupBy } from "../base/memo.js";
import type { Project } from "../base/project.js";
import { compareText } from "../base/text.js";
import { writeScalar } from "../base/yaml/write.js";
import type { Acceptance } from "../config/accept.js";
import type { DiffWarning, Risk } from "../diff/differences.js";
import { isAppFile, scopeOf } from "../model/layout.js";
import { indexOutput } from "../model/output.js";
import { covers, parseSelection } from "../model/selection.js";
import { baseCommit, openHistory, openHistoryIfPossible, pinsAmong } from "../stored/git.js";
import { lossesOfStep, lossesSince, type NextOutput } from "./step.js";

export interface LossCheck extends Pick<NextOutput, "files" | "only"> {
  readonly accepted: readonly Acceptance[];
  /** The ref whose dist/ the step starts from. @default HEAD, and nothing is checked outside a repository */
  readonly base?: string;
}

/** An error for each loss that no entry accepts, and a warning for each entry that is no longer needed. */
export async function checkLosses(
  project: Project,
  { base, accepted, ...output }: LossCheck,
): Promise<Problem[]> {
  const history = await (base === undefined ? openHistoryIfPossible(project) : openHistory(project));
  const commit = history && (await baseCommit(history, base ?? "HEAD"));
  // Taking back what was never committed is no loss.
  if (history === undefined || commit === undefined) return [];

  const step = { ...output, project, history };
  const { losses, unchecked } = await lossesOfStep(commit, step);
  const warnings = unchecked.map(uncheckedWarning);
  if (losses.length + accepted.length === 0) return consolidate(warnings);

  const revisions = await revisionsOf(step);
  const staying = new Set([
    ...revisions.keys(),
    ...[...step.files.keys()].filter(isAppFile).map((path) => scopeOf(path).target),
  ]);
  // No layer reaches a cluster that has gone.
  const accepts = (entry: Acceptance, loss: Risk) =>
    isAbout(entry, loss) && (entry.clusters.includes(loss.target) || !staying.has(loss.target));
  const refused = losses
    // That a whole cluster goes has been confirmed with --allow-removal.
    .filter(({ id, target }) => id !== "orphaned" || staying.has(target))
    .filter((loss) => !accepted.some((entry) => accepts(entry, loss)));

  const isKnown = (id: string) => revisions.has(id) && covers(step.only, id.split("/"));
  const unused = accepted.filter(
    (entry) => entry.clusters.every(isKnown) && !losses.some((loss) => accepts(entry, loss)),
  );
  const needless =
    unused.length > 0 ? await notNeededLater(unused, await stepsToCome(step, revisions, base), step) : [];
  return consolidate([
    ...[...groupBy(refused, ({ id, app, object }) => [id, app, object].join("\n")).values()].flatMap(
      refusalOf,
    ),
    ...needless.map(needlessWarning),
    ...warnings,
  ]);
}

function isAbout({ risk, app, object, fields }: Acceptance, loss: Risk): boolean {
  const isSame = risk === loss.id && app === loss.app && object === loss.object;
  return isSame && (loss.fields ?? []).every((field) => fields.includes(field));
}

/** Each cluster of the new output, with the revisions that it and its apps follow. */
async function revisionsOf({ files }: NextOutput): Promise<Map<string, string[]>> {
  const { revisionsIn } = await import("../diff/revisions.js");
  const sets = someFiles(files, (path) => scopeOf(path).area === "argocd" && !isAppFile(path));
  return new Map([...revisionsIn(indexOutput(sets))].map(([id, byApp]) => [id, [...byApp.values()]]));
}

interface LaterStep {
  /** Undefined for a commit that this clone lacks. */
  readonly from: string | undefined;
  readonly clusters: readonly string[];
}

const TRUNKS = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/** The steps to the new output that are still to be taken: by a merge into the main branch, and by each pin. */
async function stepsToCome(
  { history, only }: NextOutput,
  revisions: ReadonlyMap<string, string[]>,
  base?: string,
) {
  const selected = [...revisions].filter(([id]) => covers(only, id.split("/")));
  const steps: LaterStep[] = [];
  const trunks = base === undefined ? await Promise.all(TRUNKS.map(history.commit)) : [];
  const trunk = trunks.find((commit) => commit !== undefined);
  if (trunk)
    steps.push({ from: await history.mergeBase(trunk, "HEAD"), clusters: selected.map(([id]) => id) });
  for (const pin of await pinsAmong(
    selected.flatMap(([, names]) => names),
    history,
  )) {
    const clusters = selected.flatMap(([id, names]) => (names.includes(pin) ? [id] : []));
    steps.push({ from: await history.commit(pin), clusters });
  }
  return steps;
}

async function notNeededLater(entries: readonly Acceptance[], later: readonly LaterStep[], step: NextOutput) {
  let rest = entries;
  for (const { from, clusters } of later) {
    const reaching = rest.filter((entry) => entry.clusters.some((id) => clusters.includes(id)));
    if (reaching.length === 0) continue;
    const coming = from
      ? await lossesSince(from, { ...step, only: clusters.map(parseSelection) })
      : undefined;
    const mayBeNeeded = (entry: Acceptance) =>
      coming?.some((loss) => isAbout(entry, loss) && entry.clusters.includes(loss.target)) ?? true;
    rest = rest.filter((entry) => !(reaching.includes(entry) && mayBeNeeded(entry)));
  }
  return rest;
}

function needlessWarning({ risk, object, at }: Acceptance): Problem {
  const message = `policy.accept: the entry for ${risk} of ${object} is no longer needed`;
  return { severity: "warning", at, message, remedy: "Remove it, so that it does not accept a later loss." };
}

function uncheckedWarning({ app, target, message }: DiffWarning): Problem {
  const remedy = "A loss there would not be refused.";
  return { severity: "warning", message: `${app} ${message}`.trim(), remedy, clusters: [target] };
}

/** `same` is one loss, on each cluster that has it. */
function refusalOf(same: readonly Risk[]): Problem[] {
  const [first] = same;
  if (first === undefined) return [];
  const { id, app, object, message, promotion } = first;
  const fields = [...new Set(same.flatMap((loss) => loss.fields ?? []))].sort(compareText);
  const text = (value: string) => writeScalar(value, "").trim();
  const remedy = [
    "If that is meant, add this to config/, with your reason:",
    "policy:",
    "  accept:",
    `    - risk: ${id}`,
    `      app: ${text(app)}`,
    `      object: ${text(object)}`,
    ...(fields.length > 0 ? [`      fields: ${JSON.stringify(fields)}`] : []),
    '      reason: ""',
  ];
  const when = promotion ? "when the pin moves, " : "";
  const problem = error(undefined, `${app}: ${when}${object} ${message}`, remedy.join("\n"));
  return [{ ...problem, clusters: [...new Set(same.map(({ target }) => target))] }];
}
