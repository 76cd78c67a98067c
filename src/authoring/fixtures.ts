import { createTwoFilesPatch } from "diff";
import { attempt, InputError, UsageError } from "../base/errors.js";
import { formatPath, type JsonMap } from "../base/json.js";
import { consolidate, error, hasErrors, startOf, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { compareText, suggest } from "../base/text.js";
import { replaceFile } from "../base/transaction.js";
import { nodeAt, type YamlNode } from "../base/yaml/node.js";
import { writeDocuments, writeYaml } from "../base/yaml/write.js";
import { inApplyOrder, resolveSample, SAMPLE_CLUSTER, sampleLayer } from "../compile/sample-app.js";
import { mergeKeepingNulls } from "../config/merge.js";
import type { App, ResolvedApp, Source } from "../model/app.js";
import { checkFleet } from "../rules/check-fleet.js";
import { chartFolders } from "../sources/chart-folders.js";
import type { TypeScriptChart } from "../sources/typescript.js";
import { helmDisagreements, helmRemedy } from "./in-helm.js";

export interface Fixture {
  readonly chart: string;
  /** Within the project. */
  readonly file: string;
}

export interface FixtureResult {
  readonly fixture: Fixture;
  readonly outcome: "passed" | "updated" | "failed";
  readonly problems: readonly Problem[];
  /** From the snapshot to what was rendered. */
  readonly diff?: string;
}

/** The named charts, which may be built-in ones, or else all of the project's own. */
export function chartsNamed(project: Project, wanted: readonly string[]): string[] {
  const folders = chartFolders(project);
  const own = folders.flatMap(({ name, own }) => (own ? [name] : []));
  const unknown = wanted.find((name) => !folders.some((folder) => folder.name === name));
  if (unknown !== undefined)
    throw new UsageError(`the project has no chart named "${unknown}". ${suggest(unknown, own)}`);
  return wanted.length === 0 ? own : [...new Set(wanted)].sort(compareText);
}

export function fixturesOf(project: Project, chart: string): Fixture[] {
  const folder = `charts/${chart}/fixtures`;
  const cases = project.names(folder).filter((name) => /^(?!\.).*(?<!\.snapshot)\.ya?ml$/i.test(name));
  return cases.map((name) => ({ chart, file: `${folder}/${name}` }));
}

export function resolveFixture(project: Project, source: Source, { chart, file }: Fixture): ResolvedApp {
  const values = nested(["apps", chart, "values"], project.document(file));
  return resolveSample(project, source, SAMPLE_CLUSTER, [...layersOf(project, chart, file), ...values]);
}

/** The chart's app on the made-up cluster, for a caller that brings the values. */
export function appWithoutValues(project: Project, source: Source): ResolvedApp {
  const unchecked = { ...source, schema: undefined, defaults: {}, derive: () => ({}), check: () => [] };
  const layers = layersOf(project, source.name, `charts/${source.name}/chart.ts`);
  return { ...resolveSample(project, unchecked, SAMPLE_CLUSTER, layers), source };
}

/** What Helm is given for each fixture whose values are valid. */
export function valuesOfFixtures(project: Project, source: Source): JsonMap[] {
  return fixturesOf(project, source.name)
    .flatMap((fixture) => attempt([], () => resolveFixture(project, source, fixture)) ?? [])
    .map(({ helmValues }) => helmValues);
}

export async function testFixture(
  project: Project,
  source: TypeScriptChart,
  fixture: Fixture,
  options: { readonly update: boolean; readonly helmVersion: string | undefined },
): Promise<FixtureResult> {
  try {
    const resolved = resolveFixture(project, source, fixture);
    const app: App = { ...resolved, ...(await source.renderSample(resolved)) };
    source.compareWithPlainRun?.(resolved);

    const fleet = { project, clusters: [app.cluster], apps: [app], decommissioned: [], stacks: [] };
    const findings = checkFleet({ ...fleet, delivery: { objects: [], applications: [] } }).problems;
    const problems = consolidate([
      ...findings,
      ...(await helmProblems(source, resolved, fixture, options.helmVersion)),
    ]).map((problem) => inFixtureTerms(problem, fixture));
    if (hasErrors(problems)) return { fixture, outcome: "failed", problems };
    const snapshot = checkSnapshot(project, fixture, snapshotOf(app), options.update);
    return { ...snapshot, fixture, problems: [...problems, ...snapshot.problems] };
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    return {
      fixture,
      outcome: "failed",
      problems: thrown.problems.map((problem) => inFixtureTerms(problem, fixture)),
    };
  }
}

/** The cluster and its config are made up, so neither the cluster's name nor the path to the values says anything. */
export function inFixtureTerms(problem: Problem, { chart }: Fixture): Problem {
  const { message } = problem;
  const values = formatPath(["apps", chart, "values"]);
  const short = message.startsWith(values)
    ? `values${message.slice(values.length)}`.replace(/^values\./, "")
    : message;
  return { ...problem, message: short, clusters: undefined };
}

/** The made-up cluster, with what the fleet's defaults say about Kubernetes and rules. Which images may ship is the fleet's matter. */
function layersOf(project: Project, chart: string, file: string): YamlNode[] {
  const settings = {
    terraform: { enabled: false },
    policy: { images: { requireDigest: false } },
    apps: { [chart]: {} },
  };
  const defaultsFile = ["config/defaults.yaml", "config/defaults.yml"].find((name) => project.has(name));
  const defaults = defaultsFile && project.document(defaultsFile);
  const paths = [
    ["kubernetes"],
    ["policy", "rules"],
    ["policy", "suppress", chart],
    ["apps", chart, "suppress"],
  ];
  const inherited = paths.flatMap((path) => nested(path, defaults ? nodeAt(defaults, path) : undefined));
  return [...sampleLayer(file, settings), ...inherited];
}

/** A layer that holds a node at a path. */
function nested(path: readonly string[], node: YamlNode | undefined): YamlNode[] {
  const wrap = (value: YamlNode, text: string): YamlNode => {
    const key = { kind: "scalar", at: value.at, text, plain: false } as const;
    return { kind: "map", at: value.at, entries: new Map([[text, { key, value }]]) };
  };
  return node ? [path.reduceRight(wrap, node)] : [];
}

async function helmProblems(
  { template }: TypeScriptChart,
  app: ResolvedApp,
  { file }: Fixture,
  helmVersion: string | undefined,
): Promise<Problem[]> {
  if (!template || helmVersion === undefined) return [];
  // Helm gets the fixture's own nulls too, as it would from a stranger.
  const values = mergeKeepingNulls(app.valueLayers.at(-1)?.data ?? {}, app.helmValues);
  const messages = await helmDisagreements(template, app, writeYaml(values));
  return messages.map((message) => error(startOf(file), message, helmRemedy(helmVersion)));
}

function snapshotOf(app: App): string {
  const hosted = [...app.bootstrap].sort(([a], [b]) => compareText(a, b));
  const bundle = hosted.map(([path, object]) => `---\n# For a hosted cluster: ${path}\n${writeYaml(object)}`);
  return writeDocuments(inApplyOrder(app.objects, app)) + bundle.join("");
}

function checkSnapshot(
  project: Project,
  { file }: Fixture,
  rendered: string,
  update: boolean,
): Omit<FixtureResult, "fixture"> {
  const name = file.replace(/\.ya?ml$/i, ".snapshot.yaml");
  const stored = project.has(name) ? project.text(name) : undefined;
  if (stored === rendered) return { outcome: "passed", problems: [] };
  if (update) {
    replaceFile(project.absolute(name), rendered);
    return { outcome: "updated", problems: [] };
  }
  const message = stored === undefined ? `${name} is missing` : `the objects differ from ${name}`;
  const remedy = "If the diff is what you meant, run `fleetc test --update` and commit the snapshot.";
  const diff = createTwoFilesPatch(name, "rendered", stored ?? "", rendered).replace(/^=+\n/, "");
  return { outcome: "failed", problems: [error(startOf(file), message, remedy)], diff };
}
