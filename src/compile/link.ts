// The checks that need more than one region. They work on the regions' summaries. Only regions that are tied to each
// other, by a name that both claim or by a resource that one looks up, are loaded and checked together.
import { overlappingSelectors } from "../argocd/selector.js";
import { hasErrors, causeOf, consolidate, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { listSome } from "../base/text.js";
import { roleWarnings } from "../config/roles.js";
import { fillWaves } from "../config/rollout.js";
import { regionIdOf } from "../model/layout.js";
import { linkedRegions, shortKey } from "../model/links.js";
import { unusedInAll } from "../model/usage.js";
import type { RulesVerdict } from "../rules/check-fleet.js";
import { unusedChartWarnings } from "../sources/unused-charts.js";
import type { RegionResult, RegionSummary } from "./result.js";

type Linkable = Pick<RegionResult, "id" | "problems" | "clusters" | "summary">;

export interface LinkOptions {
  /** Runs the rules on some regions at once. */
  readonly checkTogether: (ids: readonly string[]) => Promise<RulesVerdict>;
  /** Whether every region of the fleet is among the results. */
  readonly isWhole: boolean;
  /** The regions that the run is for. What is wrong within any other is not its business. */
  readonly selected: ReadonlySet<string>;
}

/** Every problem of a fleet: those of each region, and those between them. */
export async function link(
  project: Project,
  results: readonly Linkable[],
  options: LinkOptions,
): Promise<Problem[]> {
  const { isWhole, selected } = options;
  const summaries = new Map(results.flatMap(({ id, summary }) => (summary ? [[id, summary] as const] : [])));
  const refused = results.filter(({ problems }) => hasErrors(problems));
  const own = results.filter(({ id }) => selected.has(id)).flatMap(({ problems }) => problems);
  // A rule that looks at other regions would take one that was refused for one that is missing.
  if (refused.some(({ id, summary }) => selected.has(id) && !summary)) return consolidate(own);

  const verdicts = await settleVerdicts(summaries, options);
  const others = [...summaries].filter(([id]) => !selected.has(id));
  const ofRules = withoutOthers(
    verdicts.flatMap(({ problems }) => problems),
    others.map(([, one]) => one),
    selected,
  );
  const selectors = [...summaries.values()].flatMap(({ selectorsOnHub }) => selectorsOnHub);
  const problems = [...own, ...ofRules, ...overlappingSelectors(selectors)];

  const unknown = results.filter(({ summary }) => summary === undefined).map(({ id }) => id);
  if (unknown.length > 0) problems.push(notCompared(unknown));
  else if (isWhole)
    problems.push(
      ...unusedInAll(verdicts.map(({ suppressions }) => suppressions)),
      ...configWarnings(project, results),
    );
  return consolidate(problems);
}

/** Each region's own verdict, and one in place of those of the regions that are tied. */
async function settleVerdicts(summaries: ReadonlyMap<string, RegionSummary>, { checkTogether }: LinkOptions) {
  const links = new Map([...summaries].map(([id, summary]) => [id, summary.links]));
  let together: string[] = [];
  let joint: RulesVerdict | undefined;
  for (let tied = linkedRegions(links); tied.size > together.length; tied = linkedRegions(links)) {
    together = [...links.keys()].filter((id) => tied.has(id));
    joint = await checkTogether(together);
    // A rule that sees more may ask for more.
    for (const [id, known] of links)
      if (tied.has(id)) links.set(id, { ...known, asks: [...known.asks, ...joint.asked.map(shortKey)] });
  }
  const apart = [...summaries].filter(([id]) => !together.includes(id)).map(([, { verdict }]) => verdict);
  return joint ? [...apart, joint] : apart;
}

/** Leaves out what the regions that are not selected have by themselves. */
function withoutOthers(
  problems: Problem[],
  others: readonly RegionSummary[],
  selected: ReadonlySet<string>,
): Problem[] {
  const theirs = new Set(others.flatMap(({ verdict }) => verdict.problems.map(causeOf)));
  return problems.flatMap((problem) => {
    if (problem.clusters === undefined || !theirs.has(causeOf(problem))) return [problem];
    const clusters = problem.clusters.filter((id) => selected.has(regionIdOf(id)));
    return clusters.length > 0 ? [{ ...problem, clusters }] : [];
  });
}

function notCompared(ids: readonly string[]): Problem {
  const message = `names and references were not checked against ${listSome(ids)}, which cannot be compiled`;
  return { severity: "warning", message, remedy: "Run without --only to see why." };
}

/** What only the whole fleet's config shows. */
function configWarnings(project: Project, results: readonly Linkable[]): Problem[] {
  const summaries = results.flatMap(({ summary }) => summary ?? []);
  const clusters = results.flatMap(({ id, clusters: names = [] }) =>
    names.map((name) => ({ id: `${id}/${name}` })),
  );
  const warnings = [
    ...unusedInAll(summaries.map(({ groups }) => groups)),
    ...roleWarnings(summaries.flatMap(({ roles }) => roles)),
  ];
  if (clusters.length === 0) {
    const remedy = "Add `clusters` to a file config/<environment>/<region>.yaml.";
    return [
      ...warnings,
      { severity: "warning", message: "the fleet has no clusters, so nothing is deployed", remedy },
    ];
  }
  fillWaves(summaries.find(({ waves }) => waves.length > 0)?.waves ?? [], clusters, warnings);
  return [...warnings, ...unusedChartWarnings(project, new Set(summaries.flatMap(({ charts }) => charts)))];
}
