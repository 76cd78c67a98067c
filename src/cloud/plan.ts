import type { Cluster } from "../config/cluster.js";
import { groupBy } from "../data/memo.js";
import { error, type Problem } from "../problems/problem.js";
import { attempt, Refusal } from "../problems/refusal.js";
import type { RenderedFleet } from "../render/fleet.js";
import { chartFolders } from "../sources/chart-folders.js";
import { runChartCode } from "../sources/import-chart.js";
import type { RenderedApp } from "../sources/source.js";
import { sharedStates } from "./backend.js";
import { declareStacks, type Draft } from "./declare.js";
import { withSettings } from "./settings.js";
import type { Stack } from "./stack.js";

/** The stacks that the fleet's charts declare. */
export function planCloud({ project, apps }: RenderedFleet, problems: Problem[]): Stack[] {
  const regionOf = ({ environment, region }: Cluster) => `${environment}/${region}`;
  const regionalApps = groupBy(
    apps.filter(({ cluster }) => cluster.name === cluster.regionalCluster),
    ({ cluster }) => regionOf(cluster),
  );

  const drafts = new Map<string, Draft>();
  for (const app of apps) {
    if (!app.cluster.settings.terraform.enabled || !app.source.definition?.cloud) continue;
    try {
      for (const draft of declareStacks(app, regionalApps.get(regionOf(app.cluster)) ?? [])) {
        const earlier = drafts.get(draft.id);
        if (earlier) absorb(earlier, draft);
        else drafts.set(draft.id, draft);
      }
    } catch (thrown) {
      for (const problem of problemsOf(thrown, project, app))
        problems.push({ ...problem, clusters: [app.cluster.id] });
    }
  }

  const stacks = [...drafts.values()].map((draft) => withSettings(draft, problems));
  for (const problem of sharedStates(stacks)) problems.push(problem);
  return stacks;
}

/** Adds one app's part to a stack that another has opened. Where they overlap they must agree. */
function absorb(stack: Draft, part: Draft): void {
  const disagree = (subject: string) => {
    const [first, second] = [stack, part].map(({ app }) => `${app.name} on ${app.cluster.name}`);
    const message = `${first ?? ""} and ${second ?? ""} disagree about ${subject} of the stack ${stack.name}`;
    const remedy = "Give both the same settings, or have the chart put them in stacks of their own.";
    return new Refusal([error(part.app.cluster.at, message, remedy)]);
  };
  const join = <Value>(known: Map<string, Value>, more: Map<string, Value>) => {
    for (const [key, value] of more) {
      if (JSON.stringify(known.get(key) ?? value) !== JSON.stringify(value)) throw disagree(key);
      known.set(key, value);
    }
  };
  if (stack.account !== part.account) throw disagree("the account");
  join(stack.resources, part.resources);
  join(stack.outputs, part.outputs);
}

/** What a chart's code throws is reported at the chart's line. */
function problemsOf(thrown: unknown, project: string, { source }: RenderedApp): readonly Problem[] {
  if (thrown instanceof Refusal) return thrown.problems;
  const folder = chartFolders(project).find(({ name }) => name === source.name);
  if (folder === undefined) throw thrown;
  const problems: Problem[] = [];
  attempt(problems, () =>
    runChartCode(folder, () => {
      throw thrown;
    }),
  );
  return problems;
}
