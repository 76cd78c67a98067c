// Values that nobody wrote: the plain run, the filled template and Helm must agree on each.
import { attempt } from "../base/errors.js";
import { isList, isMap, type Json, type JsonMap, type Path } from "../base/json.js";
import { error, startOf, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { writeYaml } from "../base/yaml/write.js";
import { bindingsOf, refusalsOf } from "../chart/fill.js";
import type { Template } from "../chart/template.js";
import type { BranchSide } from "../chart/trace/state.js";
import type { TypeScriptChart } from "../sources/typescript.js";
import { compareWithOriginal, type Original } from "./against.js";
import { caseFor, chooseCases, replacedAt, type TestCase } from "./choose-cases.js";
import { appWithoutValues, valuesOfFixtures, type FixtureResult } from "./fixtures.js";
import { helmDisagreements, helmRemedy } from "./in-helm.js";

export interface CaseOptions {
  readonly count: number;
  readonly seed: number;
  /** Undefined if Helm is not there to compare with. */
  readonly helmVersion: string | undefined;
  /** The Helm chart that this one is a port of. With it, the two charts are compared in place of the chart's own forms. */
  readonly original?: Original;
}

type CaseVerdict = Pick<FixtureResult, "problems" | "diff">;

export interface CasesResult {
  readonly tried: number;
  readonly refused: number;
  readonly untaken: readonly BranchSide[];
  /** For the first case that fails, with the smallest values that still do. */
  readonly failure?: CaseVerdict & { readonly fixture: string };
}

async function problemsOf(
  template: Template,
  { app, file }: TestCase,
  helmVersion: string | undefined,
): Promise<Problem[]> {
  const problems: Problem[] = [];
  if (refusalsOf(template.failures, app, bindingsOf(template.chartInfo, app)).length === 0)
    attempt(problems, () => app.source.compareWithPlainRun?.(app));
  if (problems.length > 0 || helmVersion === undefined) return problems;
  const at = startOf(`charts/${app.source.name}/chart.ts`);
  const messages = await helmDisagreements(template, app, writeYaml(file));
  return messages.map((message) => error(at, message, helmRemedy(helmVersion)));
}

/** Each way to make a document a little simpler, the largest steps first. */
function* simplifications(document: Json): Generator<readonly [Path, Json | undefined]> {
  const queue: (readonly [Path, Json])[] = [[[], document]];
  for (const [path, value] of queue) {
    if (path.length > 0) yield [path, undefined];
    if (typeof value === "string" && value.length > 1) yield [path, "a"];
    if (typeof value === "number" && value !== 0 && value !== 1) yield [path, 1];
    const children = isList(value) ? [...value.entries()] : isMap(value) ? Object.entries(value) : [];
    queue.push(...children.map(([step, child]) => [[...path, step], child] as const));
  }
}

const MOST_SHRINK_RUNS = 200;

async function shrunk(failing: TestCase, fails: (one: TestCase) => Promise<boolean>): Promise<TestCase> {
  const tried = new Set<string>();
  let [smallest, runs] = [failing, 0];
  for (let isShrinking = true; isShrinking && runs < MOST_SHRINK_RUNS;) {
    isShrinking = false;
    for (const [path, value] of simplifications(smallest.file)) {
      const step = JSON.stringify([path, value]);
      const simpler =
        !tried.has(step) && caseFor(smallest.app, replacedAt(smallest.file, path, value) as JsonMap);
      if (!simpler || Array.isArray(simpler) || runs++ >= MOST_SHRINK_RUNS) continue;
      isShrinking = await fails(simpler);
      if (isShrinking) {
        smallest = simpler;
        break;
      }
      // Removing an item moves the later ones, so only a step on a key is known to fail again.
      if (path.every((one) => typeof one === "string")) tried.add(step);
    }
  }
  return smallest;
}

/** Undefined for a concrete chart, which has one form only. */
export async function testCases(
  project: Project,
  source: TypeScriptChart,
  options: CaseOptions,
): Promise<CasesResult | undefined> {
  const { template, kubeVersion } = source;
  if (!template) return undefined;
  const { original } = options;
  const app = appWithoutValues(project, source);
  const fixtures = valuesOfFixtures(project, source);
  const { cases, untaken } = chooseCases({
    ...options,
    app,
    template,
    kubeVersion,
    fixtures,
    isPlain: original !== undefined,
  });
  const at = startOf(`charts/${source.name}/chart.ts`);
  const check = async (one: TestCase): Promise<CaseVerdict> =>
    original
      ? compareWithOriginal(source, original, {
          release: one.app,
          values: writeYaml(one.file),
          resolve: () => one.app,
          at,
        })
      : { problems: await problemsOf(template, one, options.helmVersion) };
  const results = await Promise.all(cases.map(check));
  const failing = cases.find((_, index) => results[index]?.problems.length);
  const counts = { tried: cases.length, refused: cases.filter(({ isRefused }) => isRefused).length, untaken };
  if (!failing) return counts;

  const smallest = await shrunk(failing, async (one) => (await check(one)).problems.length > 0);
  const { kubernetes } = smallest.app.cluster.settings;
  const isUsual = JSON.stringify(kubernetes ?? {}) === JSON.stringify(app.cluster.settings.kubernetes ?? {});
  const cluster = isUsual ? "" : `# With kubernetes: ${JSON.stringify(kubernetes)} in config/defaults.yaml\n`;
  const again = await check(smallest);
  // Code that depends on chance may pass the second time.
  const first = [again, ...results].find(({ problems }) => problems.length > 0) ?? again;
  return { ...counts, failure: { ...first, fixture: cluster + writeYaml(smallest.file) } };
}
