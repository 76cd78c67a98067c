import { InputError } from "../base/errors.js";
import { groupBy } from "../base/memo.js";
import { error, type Problem } from "../base/problem.js";
import type { Cluster } from "../model/cluster.js";
import type { RenderedFleet } from "../model/fleet.js";
import type { Stack } from "../model/stack.js";
import { declareStacks, type StackDraft } from "./declare.js";
import { completeStack } from "./settings.js";

/** The stacks that the fleet's charts declare. */
export function planCloud({ apps }: RenderedFleet, problems: Problem[]): Stack[] {
  const regionOf = ({ environment, region }: Cluster) => `${environment}/${region}`;
  const regionalApps = groupBy(
    apps.filter(({ cluster }) => cluster.name === cluster.regionalCluster),
    ({ cluster }) => regionOf(cluster),
  );

  const drafts = new Map<string, StackDraft>();
  for (const app of apps) {
    if (!app.cluster.settings.terraform.enabled || !app.source.cloud) continue;
    try {
      for (const draft of declareStacks(app, regionalApps.get(regionOf(app.cluster)) ?? [])) {
        const earlier = drafts.get(draft.id);
        if (earlier) absorb(earlier, draft);
        else drafts.set(draft.id, draft);
      }
    } catch (thrown) {
      if (!(thrown instanceof InputError)) throw thrown;
      for (const problem of thrown.problems) problems.push({ ...problem, clusters: [app.cluster.id] });
    }
  }

  return [...drafts.values()].map((draft) => completeStack(draft, problems));
}

/** Adds one app's part to a stack that another has opened. Where they overlap they must agree. */
function absorb(stack: StackDraft, part: StackDraft): void {
  const disagree = (subject: string) => {
    const [first, second] = [stack, part].map(({ app }) => `${app.name} on ${app.cluster.name}`);
    const message = `${first ?? ""} and ${second ?? ""} disagree about ${subject} of the stack ${stack.name}`;
    const remedy = "Give both the same settings, or have the chart put them in stacks of their own.";
    return new InputError([error(part.app.cluster.at, message, remedy)]);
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
