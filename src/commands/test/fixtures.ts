import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createTwoFilesPatch } from "diff";
import { InputError, UsageError } from "../../base/errors.js";
import { formatPath } from "../../base/json.js";
import { entry } from "../../base/memo.js";
import { consolidate, error, hasErrors, startOf, type Problem } from "../../base/problem.js";
import { Project } from "../../base/project.js";
import { compareText, suggest } from "../../base/text.js";
import { nodeAt, type YamlNode } from "../../base/yaml/node.js";
import { writeDocuments, writeYaml } from "../../base/yaml/write.js";
import { firstDifference } from "../../chart/plain-run.js";
import { inApplyOrder, resolveSample, SAMPLE_CLUSTER, sampleLayer } from "../../compile/sample-app.js";
import { outputReader } from "../../helm/output.js";
import { HelmError, oneLine, withHelm } from "../../helm/program.js";
import { identityOf, isManifest } from "../../kubernetes/manifest.js";
import type { App, Source } from "../../model/app.js";
import { checkFleet } from "../../rules/check-fleet.js";
import { chartFolders } from "../../sources/chart-folders.js";
import { openTypeScriptChart } from "../../sources/typescript.js";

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

/** The fixtures of the named charts, or of all of the project's own. */
export function fixturesOf(project: Project, wanted: readonly string[]): Fixture[] {
  const own = chartFolders(project).flatMap(({ name, own }) => (own ? [name] : []));
  const unknown = wanted.find((name) => !own.includes(name));
  if (unknown !== undefined)
    throw new UsageError(`the project has no chart named "${unknown}". ${suggest(unknown, own)}`);
  return own
    .filter((chart) => wanted.length === 0 || wanted.includes(chart))
    .flatMap((chart) => {
      const folder = `charts/${chart}/fixtures`;
      const names = project.names(folder);
      const cases = names.filter((name) => /^(?!\.).*(?<!\.snapshot)\.ya?ml$/.test(name)).sort(compareText);
      return cases.map((name) => ({ chart, file: `${folder}/${name}` }));
    });
}

const sources = new Map<string, Promise<Source>>();

export async function testFixture(
  project: Project,
  fixture: Fixture,
  options: { readonly update: boolean; readonly withHelm: boolean },
): Promise<FixtureResult> {
  try {
    const source = await entry(sources, fixture.chart, () =>
      openTypeScriptChart(project, fixture.chart, undefined),
    );
    const resolved = resolveSample(project, source, SAMPLE_CLUSTER, layersOf(project, fixture));
    const app: App = { ...resolved, ...(await source.render(resolved)) };
    source.compareWithPlainRun?.(resolved);

    const fleet = { project, clusters: [app.cluster], apps: [app], decommissioned: [], stacks: [] };
    const findings = checkFleet({ ...fleet, delivery: { objects: [], applications: [] } }, { partial: true });
    const problems = consolidate([
      ...findings,
      ...(options.withHelm ? await helmProblems(app, fixture) : []),
    ]).map(withoutReach);
    if (hasErrors(problems)) return { fixture, outcome: "failed", problems };
    const snapshot = checkSnapshot(project, fixture, snapshotOf(app), options.update);
    return { ...snapshot, fixture, problems: [...problems, ...snapshot.problems] };
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    return { fixture, outcome: "failed", problems: thrown.problems.map(withoutReach) };
  }
}

/** The cluster is made up, so its name says nothing. */
const withoutReach = (problem: Problem): Problem => ({ ...problem, clusters: undefined });

/** A fixture's values, on top of what the fleet's defaults say about rules. Which images may ship is the fleet's matter. */
function layersOf(project: Project, { chart, file }: Fixture): YamlNode[] {
  const settings = {
    terraform: { enabled: false },
    policy: { images: { requireDigest: false } },
    apps: { [chart]: {} },
  };
  const defaultsFile = ["config/defaults.yaml", "config/defaults.yml"].find((name) => project.has(name));
  const defaults = defaultsFile && project.document(defaultsFile);
  const inherited = [["kubernetes"], ["policy", "rules"], ["apps", chart, "suppress"]].flatMap((path) =>
    nested(path, defaults ? nodeAt(defaults, path) : undefined),
  );
  return [
    ...sampleLayer(file, settings),
    ...inherited,
    ...nested(["apps", chart, "values"], project.document(file)),
  ];
}

/** A layer that holds a node at a path. */
function nested(path: readonly string[], node: YamlNode | undefined): YamlNode[] {
  const wrap = (value: YamlNode, text: string): YamlNode => {
    const key = { kind: "scalar", at: value.at, text, plain: false } as const;
    return { kind: "map", at: value.at, entries: new Map([[text, { key, value }]]) };
  };
  return node ? [path.reduceRight(wrap, node)] : [];
}

async function helmProblems(app: App, { file }: Fixture): Promise<Problem[]> {
  const chart = app.source.printHelmChart?.();
  if (!chart) return [];
  const problem = (message: string) =>
    error(
      startOf(file),
      message,
      "Helm's users would meet this too. Use Helm 3.19 or later, and check the values against the schema.",
    );
  try {
    const output = await withHelm((run, folder) => {
      for (const [path, content] of chart) {
        mkdirSync(dirname(join(folder, "chart", path)), { recursive: true });
        writeFileSync(join(folder, "chart", path), content);
      }
      const args = [
        "template",
        app.name,
        join(folder, "chart"),
        `--namespace=${app.namespace}`,
        "--include-crds",
        "--values=-",
      ];
      return run(args, { task: `helm template of ${file}`, input: writeYaml(app.helmValues) });
    });
    const theirs = outputReader()(output)
      .map(({ value }) => value)
      .filter(isManifest);
    const [ours, helms] = [app.objects, theirs].map(
      (objects) => new Map(objects.map((one) => [identityOf(one), one])),
    );
    return [...new Map([...(helms ?? []), ...(ours ?? [])])].flatMap(([id, { kind, metadata }]) => {
      const path = firstDifference(ours?.get(id), helms?.get(id));
      return path
        ? [
            problem(
              `Helm renders ${kind} ${metadata.name} differently: ${formatPath(path) || "whether it exists"}`,
            ),
          ]
        : [];
    });
  } catch (thrown) {
    if (!(thrown instanceof HelmError)) throw thrown;
    return [problem(`Helm refuses these values: ${oneLine(thrown)}`)];
  }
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
  const name = file.replace(/\.ya?ml$/, ".snapshot.yaml");
  const path = project.absolute(name);
  const stored = project.has(name) ? project.text(name) : undefined;
  if (stored === rendered) return { outcome: "passed", problems: [] };
  if (update) {
    writeFileSync(path, rendered);
    return { outcome: "updated", problems: [] };
  }
  const message = stored === undefined ? `${name} is missing` : `the objects differ from ${name}`;
  const remedy = "If the diff is what you meant, run `fleetc test --update` and commit the snapshot.";
  const diff = createTwoFilesPatch(name, "rendered", stored ?? "", rendered).replace(/^=+\n/, "");
  return { outcome: "failed", problems: [error(startOf(file), message, remedy)], diff };
}
