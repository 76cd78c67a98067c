// Proving a port: a chart's objects beside those of the Helm chart that it replaces.
import { createTwoFilesPatch } from "diff";
import { InputError } from "../base/errors.js";
import { formatPath, isList, isMap, mapChildren, valueAt, type Json, type Path } from "../base/json.js";
import { error, startOf, type Position } from "../base/problem.js";
import type { Project } from "../base/project.js";
import { writeYaml } from "../base/yaml/write.js";
import type { ChartFiles } from "../helm/archive.js";
import type { Manifest } from "../kubernetes/manifest.js";
import { normalizeObjects } from "../kubernetes/normalize.js";
import { fieldSchema, objectSchema } from "../kubernetes/quantity.js";
import type { ResolvedApp } from "../model/app.js";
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

interface SharedInput {
  /** An app of the chart, whose values do not matter. */
  readonly release: ResolvedApp;
  /** The text of a values file. */
  readonly values: string;
  /** The app with those values. Throws if the chart's schema refuses them. */
  readonly resolve: () => ResolvedApp;
  readonly at: Position;
}

/** How the two charts differ on some values. Two that both refuse them agree. */
export async function compareWithOriginal(
  source: TypeScriptChart,
  { label, files, ignored }: Original,
  { release, values, resolve, at }: SharedInput,
): Promise<Pick<FixtureResult, "problems" | "diff">> {
  const theirs = await renderInHelm(files, release, values);
  let ours: readonly Manifest[];
  try {
    // With helm delivery, a dependency may render differently each time, as it does in the original.
    ours = (
      await source.renderSample(await asHelmSeesIt({ ...resolve(), delivery: "helm" }, source.template))
    ).objects;
  } catch (thrown) {
    if (!(thrown instanceof InputError)) throw thrown;
    return { problems: typeof theirs === "string" ? [] : thrown.problems };
  }
  if (typeof theirs === "string") {
    const remedy = "Refuse them in the chart too, with its schema or a throw.";
    return { problems: [error(at, `${label} refuses these values: ${theirs}`, remedy)] };
  }

  const normal = (objects: readonly Manifest[]) =>
    normalizeObjects(objects, release.namespace).map((object) => {
      // A custom resource without a namespace goes into the release's, if it has one at all.
      const { namespace, ...metadata } = object.metadata;
      return comparable(namespace === release.namespace ? { ...object, metadata } : object, ignored);
    });
  const differences = differencesBetween(normal(ours), normal(theirs));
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
  return {
    problems: differences.map(problemWith),
    diff: differences
      .map((one) =>
        createTwoFilesPatch(label, `charts/${source.name}`, textOf(one.theirs), textOf(one.ours)).replace(
          /^=+\n/,
          "",
        ),
      )
      .join(""),
  };
}

export async function compareFixture(
  project: Project,
  source: TypeScriptChart,
  fixture: Fixture,
  original: Original,
): Promise<FixtureResult> {
  const { problems, diff } = await compareWithOriginal(source, original, {
    release: appWithoutValues(project, source),
    values: project.text(fixture.file),
    resolve: () => resolveFixture(project, source, fixture),
    at: startOf(fixture.file),
  });
  const outcome = problems.length > 0 ? "failed" : "passed";
  return { fixture, outcome, problems: problems.map((problem) => inFixtureTerms(problem, fixture)), diff };
}
