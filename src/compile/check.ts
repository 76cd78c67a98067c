// Runs the rules on one region, or on several together.
import { consolidate, type Problem } from "../base/problem.js";
import { sharedStep, type Project } from "../base/project.js";
import type { Fleet } from "../model/fleet.js";
import { checkFleet, type RulesVerdict } from "../rules/check-fleet.js";
import { projectRuleFiles } from "../sources/chart-folders.js";
import { sharedStates } from "../terraform/settings.js";

/** A fleet in memory, with the filter for what its messages may not quote. */
export interface BuiltFleet extends Fleet {
  readonly hideCredentials: (problem: Problem) => Problem;
}

export async function checkRegions(fleet: BuiltFleet): Promise<RulesVerdict> {
  // A rule that cannot be loaded does not keep the others from running.
  const unloaded: Problem[] = [];
  const verdict = checkFleet(fleet, await loadProjectRules(fleet.project, unloaded));
  const problems = [...unloaded, ...sharedStates(fleet.stacks), ...verdict.problems];
  return { ...verdict, problems: consolidate(problems).map(fleet.hideCredentials) };
}

export async function loadProjectRules(project: Project, problems: Problem[]) {
  const loaded = await sharedRules(project);
  problems.push(...loaded.problems);
  return loaded.rules;
}

const sharedRules = sharedStep(async (project) => {
  const problems: Problem[] = [];
  // A project without rules of its own does not pay for the loader of TypeScript.
  if (projectRuleFiles(project).length === 0) return { problems };
  return {
    problems,
    rules: await (await import("../sources/rules.js")).importProjectRules(project, problems),
  };
});

/** `project` gets the record of each part. */
export function joinFleets(project: Project, parts: readonly BuiltFleet[]): BuiltFleet {
  for (const part of parts) project.include(part.project);
  return {
    project,
    clusters: parts.flatMap(({ clusters }) => clusters),
    apps: parts.flatMap(({ apps }) => apps),
    decommissioned: parts.flatMap(({ decommissioned }) => decommissioned),
    stacks: parts.flatMap(({ stacks }) => stacks),
    delivery: {
      objects: parts.flatMap(({ delivery }) => delivery.objects),
      applications: parts.flatMap(({ delivery }) => delivery.applications),
    },
    hideCredentials: (problem) => parts.reduce((hidden, part) => part.hideCredentials(hidden), problem),
  };
}
