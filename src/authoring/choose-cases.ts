// Which values to try. Filling a template is quick and Helm is not, so many are drawn and the most telling are kept.
import fc from "fast-check";
import satisfies from "semver/functions/satisfies.js";
import { attempt } from "../base/errors.js";
import {
  isList,
  isMap,
  mapChildren,
  own,
  valueAt,
  type Json,
  type JsonMap,
  type Path,
} from "../base/json.js";
import { formatPosition } from "../base/problem.js";
import { validate, type ValueProblem } from "../base/schema/validate.js";
import { compareText } from "../base/text.js";
import { asksForMinor } from "../chart/context.js";
import { walk, type Expression } from "../chart/expression.js";
import { bindingsOf, evaluateList, fillTemplate } from "../chart/fill.js";
import { goJson } from "../chart/go-json.js";
import { listOf, walkTemplate, type Template } from "../chart/template.js";
import type { BranchSide } from "../chart/trace/state.js";
import { merge } from "../config/merge.js";
import { normalize } from "../config/normalize.js";
import { catalog, minorOf } from "../kubernetes/catalog.js";
import type { ResolvedApp } from "../model/app.js";
import { arbitraryValues, type Mentioned } from "./arbitrary-values.js";
import { askedApis, withKubernetes } from "./in-helm.js";

export interface TestCase {
  /** The values file, as a stranger would write it: without the defaults, and with nulls. */
  readonly file: JsonMap;
  readonly app: ResolvedApp;
}

/** The case for a values file, or else what is wrong with the file. */
export function caseFor(app: ResolvedApp, file: JsonMap): TestCase | ValueProblem[] {
  const { schema = {}, defaults } = app.source;
  const problems: ValueProblem[] = [];
  const values = normalize(merge(merge({}, defaults), file), schema, problems);
  problems.push(...validate(schema, values));
  return problems.length > 0
    ? problems
    : { file, app: { ...app, values, helmValues: file, valueLayers: [] } };
}

/** A document with another value at a path. Undefined removes the key or the item. */
export function replacedAt(
  document: Json | undefined,
  [step, ...rest]: Path,
  value: Json | undefined,
): Json | undefined {
  if (step === undefined) return value;
  const child = replacedAt(valueAt(document, [step]), rest, value);
  if (isList(document)) return document.toSpliced(Number(step), 1, ...(child === undefined ? [] : [child]));
  const others = Object.entries(isMap(document) ? document : {}).filter(([key]) => key !== step);
  return Object.fromEntries(child === undefined ? others : [...others, [step, child]]);
}

/** Mends what the schema refuses, with what a valid file has there or by leaving it out. */
function repaired(app: ResolvedApp, file: JsonMap, valid: JsonMap): TestCase | undefined {
  for (let tries = 0; tries < 20; tries++) {
    const found = caseFor(app, file);
    if (!Array.isArray(found)) return found;
    const faulty = found[0]?.path ?? [];
    const paths = faulty.map((_, index) => faulty.slice(0, faulty.length - index));
    const fallbackAt = (path: Path) =>
      path.some((step) => typeof step === "number") ? undefined : valueAt(valid, path);
    const path = paths.find((one) => JSON.stringify(valueAt(file, one)) !== JSON.stringify(fallbackAt(one)));
    if (!path) return undefined;
    file = replacedAt(file, path, fallbackAt(path)) as JsonMap;
  }
  return undefined;
}

/** `base`, with some of its keys as `fresh` has them. */
function crossed(base: JsonMap, fresh: JsonMap, takes: () => boolean): JsonMap {
  const entries = [...new Set([...Object.keys(base), ...Object.keys(fresh)])].flatMap((key) => {
    const [old, next] = [own(base, key), own(fresh, key)];
    const value = takes() ? next : isMap(old) && isMap(next) ? crossed(old, next, takes) : old;
    return value === undefined ? [] : [[key, value] as const];
  });
  return Object.fromEntries(entries);
}

function thinned(map: JsonMap, omits: () => boolean): JsonMap {
  return mapChildren(map, (child) =>
    omits() ? undefined : isMap(child) ? thinned(child, omits) : child,
  ) as JsonMap;
}

function mentionedIn({ branches }: Template): Mentioned {
  const literals = new Set<unknown>();
  walk(
    branches.map(({ taken }) => taken),
    (part) => part.node !== "literal" || !literals.add(part.value),
  );
  const texts = [...literals].filter((one) => typeof one === "string" && one.length < 64) as string[];
  return {
    texts: texts.flatMap((text) => [text, `${text}a`, `a${text}`]),
    numbers: [...literals].filter((one) => typeof one === "number"),
  };
}

/** The clusters to try, if the chart asks what its cluster can do. */
function arbitraryKubernetes(
  template: Template,
  range = "*",
): fc.Arbitrary<{ version?: string; apiVersions?: string[] }> {
  let usesVersion = askedApis(template).length > 0;
  walkTemplate(template, (part) => (usesVersion ||= part.node === "call" && asksForMinor(part)));
  const versions = Array.from({ length: 16 }, (_, age) => `1.${minorOf(catalog().version) - age}.0`);
  const allowed = versions.filter((version) => satisfies(version, range.replaceAll(",", " ")));
  if (!usesVersion || allowed.length === 0) return fc.constant({});
  return fc.record({ version: fc.constantFrom(...allowed), apiVersions: fc.subarray(askedApis(template)) });
}

const nameOfSide = ({ at, side }: BranchSide) => `${formatPosition(at)} ${side}`;

export interface MeasuredCase extends TestCase {
  /** The branches, decisions and refusals that it takes. */
  readonly features: readonly string[];
  readonly isRefused: boolean;
}

function measurer(template: Template): (one: TestCase) => MeasuredCase | undefined {
  const sides = template.branches.map((side) => [nameOfSide(side), listOf(side.taken)] as const);
  const failures = template.failures
    .map(({ message, branchesBefore }) => ({ list: listOf(message), branchesBefore }))
    .sort((a, b) => a.branchesBefore - b.branchesBefore);
  return (one) => {
    const scope = bindingsOf(template.chartInfo, one.app);
    const holds = (list: Expression) => evaluateList(list, scope).length > 0;
    const refusal = failures.findIndex(({ list }) => holds(list));
    const isRefused = refusal >= 0;
    // An object without a name is for the rules to find, and gives nothing to compare.
    if (!isRefused && !attempt([], () => fillTemplate(template, one.app, scope))) return undefined;
    // A refused case counts only for the branches that lead up to its refusal.
    const taken = sides
      .slice(0, failures[refusal]?.branchesBefore)
      .flatMap(([name, list]) => (holds(list) ? [name] : []));
    const others = isRefused ? [`refusal ${refusal}`] : evaluateList(template.decisions, scope).map(goJson);
    return { ...one, features: [...taken, ...others], isRefused };
  };
}

export interface CasePlan {
  /** An app of the chart, whose values do not matter. */
  readonly app: ResolvedApp;
  readonly template: Template;
  readonly kubeVersion: string | undefined;
  /** Valid values to start from. */
  readonly fixtures: readonly JsonMap[];
  readonly count: number;
  readonly seed: number;
  /** Leaves out the texts and numbers that a hand-written template prints wrongly. */
  readonly isPlain?: boolean;
}

/** The cases to run, and the branches that neither they nor the fixtures take. */
export function chooseCases(plan: CasePlan): { cases: MeasuredCase[]; untaken: BranchSide[] } {
  const { app, template, count, seed } = plan;
  const measure = measurer(template);
  const measured = (one: TestCase | ValueProblem[] | undefined) =>
    one && !Array.isArray(one) ? (measure(one) ?? []) : [];
  const fixtures = plan.fixtures.flatMap((file) => measured(caseFor(app, file)));
  const pool = new Map(
    fixtures.length === 0 ? [measured(caseFor(app, {}))].flat().map((one) => ["{}", one]) : [],
  );

  const draws = fc.record({
    fresh: arbitraryValues(app.source.schema ?? {}, mentionedIn(template), plan.isPlain),
    kubernetes: arbitraryKubernetes(template, plan.kubeVersion),
    dice: fc.infiniteStream(fc.noBias(fc.nat(999))),
  });
  const seen = new Set<string>();
  const parents = [...fixtures, ...pool.values()].filter(({ isRefused }) => !isRefused);
  for (const { fresh, kubernetes, dice } of fc.sample(fc.noBias(draws), { seed, numRuns: 500 + 3 * count })) {
    const roll = () => dice.next().value as number;
    const parent = parents[roll() % Math.max(1, parents.length)]?.file ?? {};
    const share = parents.length === 0 ? 1000 : ([100, 300, 1000][roll() % 3] ?? 0);
    // Leaving keys out goes back to the defaults, which a chart is the least likely to refuse.
    const omitted = [0, 0, 150, 500][roll() % 4] ?? 0;
    const file = thinned(
      crossed(parent, fresh, () => roll() < share),
      () => roll() < omitted,
    );
    for (const one of [measured(repaired(withKubernetes(app, kubernetes), file, parent))].flat()) {
      pool.set(goJson([one.file, kubernetes]), one);
      const novel = one.features
        .map((feature) => `${one.isRefused} ${feature}`)
        .filter((one) => !seen.has(one));
      if (novel.length > 0) parents.push(one);
      for (const feature of novel) seen.add(feature);
    }
  }

  const covered = new Set(fixtures.flatMap(({ features }) => features));
  // Helm renders nothing for a refused case, so those that add nothing come last.
  const waiting = [...pool.values()].sort((a, b) => Number(a.isRefused) - Number(b.isRefused));
  const cases: MeasuredCase[] = [];
  for (let isGaining = true; cases.length < count && waiting.length > 0;) {
    const gainOf = ({ features }: MeasuredCase) =>
      features.reduce((sum, one) => sum + (covered.has(one) ? 0 : /^\d+$/.test(one) ? 1 : 10), 0);
    const gains: number[] = isGaining ? waiting.map(gainOf) : [0];
    isGaining = Math.max(...gains) > 0;
    for (const best of waiting.splice(gains.indexOf(Math.max(...gains)), 1)) {
      cases.push(best);
      for (const feature of best.features) covered.add(feature);
    }
  }
  const untaken = template.branches
    .filter((side) => !covered.has(nameOfSide(side)))
    .sort((a, b) => compareText(a.at.file, b.at.file) || a.at.line - b.at.line || a.at.column - b.at.column);
  return { cases, untaken: [...new Map(untaken.map((side) => [nameOfSide(side), side])).values()] };
}
