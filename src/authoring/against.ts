// Proving a port: a chart's objects beside those of the Helm chart that it replaces.
import { createTwoFilesPatch } from "diff";
import { InputError } from "../base/errors.js";
import { formatPath, isList, isMap, mapChildren, valueAt, type Json, type Path } from "../base/json.js";
import { error, startOf, type Problem } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { writeYaml } from "../base/yaml/write.js";
import type { ChartFiles } from "../helm/archive.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { normalizeObjects } from "../kubernetes/normalize.js";
import { fieldSchema, objectSchema } from "../kubernetes/quantity.js";
import type { TypeScriptChart } from "../sources/typescript.js";
import {
  appWithoutValues,
  inFixtureTerms,
  resolveFixture,
  type Fixture,
  type FixtureResult,
} from "./fixtures.js";
import { asHelmSeesIt, differencesBetween, renderInHelm, type ObjectDifference } from "./in-helm.js";

export interface Original {
  /** As the user named it. */
  readonly label: string;
  readonly files: ChartFiles;
  /** Keys to leave out of the comparison, wherever they stand. */
  readonly ignored: readonly string[];
}

/**
 * Whether the server stores an empty field of a built-in kind as it does an absent one. It does for a list, a map
 * of free keys and a container's resources. Any other map may mean something by being there, as `emptyDir: {}` does.
 */
function dropsWhenEmpty(parent: Json | undefined, key: string | number): boolean {
  const field = valueAt(parent, ["properties", key]);
  const isContainer = valueAt(parent, ["properties", "image"]) !== undefined;
  return (
    valueAt(field, ["type"]) === "array" ||
    valueAt(field, ["additionalProperties"]) !== undefined ||
    (isContainer && key === "resources")
  );
}

/** The server refuses these lists when they are empty, and accepts them when they are absent. */
const REFUSED_WHEN_EMPTY = /(?:\.scale(?:Up|Down)\.policies|\bspec\.resources\.claims)$/;

/** An object without what the API server takes for absent: a null, an empty map in metadata and the fields above. */
function comparable(object: Manifest, ignored: readonly string[]): Manifest {
  const pruned = (value: Json, schema: Json | undefined, path: Path): Json =>
    mapChildren(value, (child, key) => {
      if (child === null || ignored.includes(String(key))) return undefined;
      const inner = pruned(child, fieldSchema(schema, key), [...path, key]);
      const isEmpty = (isMap(inner) || isList(inner)) && Object.keys(inner).length === 0;
      if (!isEmpty || REFUSED_WHEN_EMPTY.test(formatPath([...path, key]))) return inner;
      return (path.at(-1) === "metadata" && isMap(inner)) || dropsWhenEmpty(schema, key) ? undefined : inner;
    });
  return pruned(object, objectSchema(object.apiVersion, object.kind), []) as Manifest;
}

export async function compareFixture(
  project: Project,
  source: TypeScriptChart,
  fixture: Fixture,
  { label, files, ignored }: Original,
): Promise<FixtureResult> {
  const at = startOf(fixture.file);
  const failed = (problems: readonly Problem[], diff?: string): FixtureResult => ({
    fixture,
    outcome: "failed",
    problems,
    diff,
  });
  const release = appWithoutValues(project, source);
  const theirs = await renderInHelm(files, release, project.text(fixture.file));
  let ours: readonly Manifest[];
  try {
    ours = (
      await source.render(await asHelmSeesIt(resolveFixture(project, source, fixture), source.template))
    ).objects;
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    const refusals = thrown.problems.map((problem) => inFixtureTerms(problem, fixture));
    if (typeof theirs !== "string") return failed(refusals);
    // Two refusals prove nothing of the objects.
    return failed([
      ...refusals,
      error(at, `${label} refuses these values too: ${theirs}`, "Correct the fixture."),
    ]);
  }
  if (typeof theirs === "string")
    return failed([
      error(at, `${label} refuses these values: ${theirs}`, "Correct the fixture, or that chart."),
    ]);

  const normal = (objects: readonly Manifest[]) =>
    normalizeObjects(objects, release.namespace).map((object) => {
      // A custom resource without a namespace goes into the release's, if it has one at all.
      const { namespace, ...metadata } = object.metadata;
      return comparable(namespace === release.namespace ? { ...object, metadata } : object, ignored);
    });
  const differences = differencesBetween(normal(ours), normal(theirs));
  if (differences.length === 0) return { fixture, outcome: "passed", problems: [] };
  const remedy =
    "Change the chart. For a key that cannot match, such as a checksum of a template's text, pass --ignore KEY.";
  const problemWith = (difference: ObjectDifference) => {
    const name = `${difference.object.kind} ${difference.object.metadata.name}`;
    if (difference.ours === undefined)
      return error(at, `${name} is only in ${label}`, "Make it in the chart, with that name and namespace.");
    if (difference.theirs === undefined)
      return error(at, `${name} is not in ${label}`, "Leave it out, or correct its name or namespace.");
    return error(at, `${name} differs from ${label}: ${difference.what}`, remedy);
  };
  const textOf = (object: Json | undefined) => (object === undefined ? "" : writeYaml(object));
  return failed(
    differences.map(problemWith),
    differences
      .map((one) =>
        createTwoFilesPatch(label, `charts/${source.name}`, textOf(one.theirs), textOf(one.ours)).replace(
          /^=+\n/,
          "",
        ),
      )
      .join(""),
  );
}
