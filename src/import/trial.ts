// Compiles config/ as it stands, for the proof and for the rules.
import { InputError } from "../base/errors.js";
import { entry } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { loadProjectRules } from "../compile/check.js";
import { planFleet } from "../compile/region.js";
import { renderApps } from "../compile/render.js";
import { resolveFleet, type CompileOptions } from "../compile/resolve.js";
import { NeedsHelmDelivery } from "../helm/repeatable.js";
import type { ResolvedApp } from "../model/app.js";
import type { Application } from "../model/fleet.js";
import { checkFleet } from "../rules/check-fleet.js";
import { printYaml } from "./write.js";

export type TrialCompile = Awaited<ReturnType<typeof compileTrial>>;

/** An app that is refused is left out, and is among the problems. */
export async function compileTrial(project: string, options: CompileOptions) {
  const problems: Problem[] = [];
  const resolved = await resolveFleet(project, options, problems);
  const apps = await renderApps(resolved, problems, options.progress);
  const fleet = planFleet({ ...resolved, apps }, problems);

  const idOf = ({ cluster, name }: ResolvedApp) => `${cluster.id}/${name}`;
  const done = new Set(apps.map(idOf));
  const refused = resolved.apps.filter((app) => !done.has(idOf(app)));
  const random = await Promise.all(refused.map(async (app) => ((await needsHelm(app)) ? [idOf(app)] : [])));
  const byName = new Map(
    fleet.delivery.applications.map((one) => [`${one.app.cluster.id}/${one.name}`, one]),
  );
  return {
    fleet,
    problems,
    /** `<cluster id>/<app>` for each app whose chart cannot be rendered ahead. */
    needsHelm: random.flat(),
    application: (cluster: string, name: string): Application | undefined => byName.get(`${cluster}/${name}`),
  };
}

async function needsHelm(app: ResolvedApp): Promise<boolean> {
  try {
    await app.source.render(app);
    return false;
  } catch (thrown) {
    return thrown instanceof InputError && thrown.cause instanceof NeedsHelmDelivery;
  }
}

/** The rules' errors. Those of an app come as `suppressions`, a block of YAML to paste, and any others as `problems`. */
export async function runRules({
  fleet,
}: TrialCompile): Promise<{ suppressions?: string; problems: Problem[] }> {
  const problems: Problem[] = [];
  const rules = await loadProjectRules(fleet.project, problems);
  const found = new Map<string, Map<string, Set<string>>>();
  for (const problem of checkFleet(fleet, rules).problems.filter(({ severity }) => severity === "error")) {
    const { app, rule, message } = fleet.hideCredentials(problem);
    if (app === undefined || rule === undefined) problems.push(problem);
    else
      entry(
        entry(found, app, () => new Map<string, Set<string>>()),
        rule,
        () => new Set<string>(),
      ).add(message);
  }
  if (found.size === 0) return { problems };

  const reason = ([first = "", ...others]: Set<string>) =>
    // Config would read a placeholder in the message.
    `As it ran before fleetc. ${first.replaceAll("${fleet.", "{fleet.")}${others.length > 0 ? `, and ${others.length} more` : ""}`;
  const suppress = [...found.keys()].sort().map((app) => {
    const reasons = [...(found.get(app) ?? [])].map(([rule, messages]) => [rule, reason(messages)] as const);
    return [app, Object.fromEntries(reasons)] as const;
  });
  return { suppressions: printYaml({ policy: { suppress: Object.fromEntries(suppress) } }), problems };
}
