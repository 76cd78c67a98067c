import { InputError, throwIfErrors } from "../base/errors.js";
import { isList, isMap, valueAt, type Json, type Path } from "../base/json.js";
import { byIdentity } from "../base/memo.js";
import { error, formatPosition, type Problem } from "../base/problem.js";
import { isManifest, type Manifest } from "../kubernetes/manifest.js";
import { capabilitiesFor, type CrdUse, type Rendering, type ResolvedApp } from "../model/app.js";
import { latestPositionOf } from "../model/layer.js";
import { evaluate, runLoop, type Bindings } from "./evaluate.js";
import {
  carriedFor,
  freeVariables,
  isTrue,
  valuePathsIn,
  type Expression,
  type Field,
  type Part,
  type Variable,
} from "./expression.js";
import { textOf } from "./go-json.js";
import { listOf, type HelmNeed, type Template } from "./template.js";
import type { Failure } from "./trace/state.js";

export const bindingsOf = (chart: Bindings["Chart"], app: ResolvedApp): Bindings => ({
  Values: app.values,
  Release: { Name: app.name, Namespace: app.namespace, Service: "Helm", IsUpgrade: false },
  Chart: chart,
  Capabilities: capabilitiesFor(app),
});

export function evaluateList(list: Expression, scope: Bindings): readonly Json[] {
  const items = evaluate(list, scope);
  return isList(items) ? items : [];
}

export const helmNeedsOf = (template: Template, app: ResolvedApp) =>
  evaluateList(template.helmNeeds, bindingsOf(template.chartInfo, app)) as readonly HelmNeed[];

const messagesOf = byIdentity(({ message }: Failure) => listOf(message));

export function refusalsOf(failures: readonly Failure[], app: ResolvedApp, scope: Bindings): Problem[] {
  const problems: Problem[] = [];
  for (const failure of failures) {
    const [text] = evaluateList(messagesOf(failure), scope);
    if (text === undefined) continue;
    const line = latestPositionOf(app.valueLayers, valuePathsIn(failure.message));
    const { at, remedy } = failure;
    // The code stops at what it throws, so what it would find later means nothing.
    if (at && problems.length > 0) break;
    const source = at && line ? ` The value is set at ${formatPosition(line)}.` : "";
    problems.push(error(at ?? line ?? app.at, `${app.name}: ${textOf(text)}`, remedy + source));
  }
  return problems;
}

/** Fills a built chart's holes with one app's values. */
export function fillTemplate(
  template: Template,
  app: ResolvedApp,
  scope = bindingsOf(template.chartInfo, app),
): Rendering {
  const lineOf = (paths: readonly Path[]) => latestPositionOf(app.valueLayers, paths);
  throwIfErrors(refusalsOf(template.failures, app, scope));

  const origins = new Map<Manifest, { expression: Expression; step: string | number }>();
  const keep = (value: unknown, expression: Expression, step: string | number): Manifest => {
    if (!isManifest(value)) {
      const at = lineOf(valuesBehind(expression, [step], scope)) ?? app.at;
      throw InputError.of(
        at,
        `${app.name} has an object without an apiVersion, a kind or a name`,
        "Set all three.",
      );
    }
    origins.set(value, { expression, step });
    return value;
  };

  const objects = template.objects.flatMap(({ body }) =>
    evaluateList(body, scope).map((value, index) => keep(value, body, index)),
  );
  const bootstrap = template.bootstrap.flatMap(({ folder, files }) => {
    const byName = evaluate(files, scope);
    const entries = isMap(byName) ? Object.entries(byName) : [];
    return entries.map(([name, value]) => [`${folder}/${name}`, keep(value, files, name)] as const);
  });

  return {
    objects,
    bootstrap: new Map(bootstrap),
    crds: evaluateList(template.crds, scope) as unknown as readonly CrdUse[],
    blame(object, path) {
      const origin = origins.get(object);
      return origin && lineOf(valuesBehind(origin.expression, [origin.step, ...path], scope));
    },
  };
}

/** Where in the values each loop's item is. */
type ItemPaths = ReadonlyMap<Variable, Path>;

interface ActivePart {
  readonly part: Expression | Field;
  readonly scope: Bindings;
  readonly items: ItemPaths;
}

function pathOf(expression: Expression, items: ItemPaths): Path | undefined {
  if (expression.node === "variable") return expression.name === "Values" ? [] : items.get(expression);
  // A fallback for a list that is not set.
  if (expression.node === "call" && !expression.operator.type && expression.operands.length === 1)
    return expression.operands.map((operand) => pathOf(operand, items))[0];
  const parent = expression.node === "member" ? pathOf(expression.of, items) : undefined;
  return parent && expression.node === "member" ? [...parent, expression.key] : undefined;
}

/** The items, fields and spreads that some values leave of a list's or map's parts. */
function activeParts(parts: readonly Part[], scope: Bindings, items: ItemPaths): ActivePart[] {
  return parts.flatMap((part): ActivePart[] => {
    if (part.node === "when")
      return isTrue(evaluate(part.test, scope)) ? activeParts(part.parts, scope, items) : [];
    if (part.node !== "each") return [{ part, scope, items }];
    const [{ loop }, active] = [part, [] as ActivePart[]];
    const list = pathOf(loop.over, items);
    runLoop(loop, carriedFor(loop, part.parts), scope, (round) => {
      const key = evaluate(loop.key, round) as string | number;
      active.push(
        ...activeParts(part.parts, round, list ? new Map(items).set(loop.item, [...list, key]) : items),
      );
    });
    return active;
  });
}

/** The values that made the field at `path` of a rendered object. None if the chart itself wrote it. */
function valuesBehind(
  expression: Expression,
  path: Path,
  scope: Bindings,
  items: ItemPaths = new Map(),
): Path[] {
  const reference = pathOf(expression, items);
  if (reference) return [[...reference, ...path]];
  const [step, ...rest] = path;

  switch (expression.node) {
    case "choice":
      return valuesBehind(
        isTrue(evaluate(expression.test, scope)) ? expression.yes : expression.no,
        path,
        scope,
        items,
      );
    case "spread":
      return valuesBehind(expression.of, path, scope, items);
    case "map": {
      if (step === undefined) return [];
      const last = activeParts(expression.parts, scope, items).findLast(({ part, scope: at }) =>
        part.node === "field"
          ? evaluate(part.key, at) === step && part.value && evaluate(part.value, at) !== undefined
          : valueAt(evaluate(part, at), [step]) !== undefined,
      );
      const source = last?.part.node === "field" ? last.part.value : last?.part;
      return last && source
        ? valuesBehind(source, last.part.node === "field" ? rest : path, last.scope, last.items)
        : [];
    }
    case "list": {
      let index = Number(step);
      for (const { part, ...at } of activeParts(expression.parts, scope, items)) {
        if (part.node === "field") continue;
        const value = evaluate(part, at.scope);
        const length =
          part.node === "spread" ? (isList(value) ? value.length : 0) : Number(value !== undefined);
        if (index < length)
          return valuesBehind(part, part.node === "spread" ? [index, ...rest] : rest, at.scope, at.items);
        index -= length;
      }
      return [];
    }
    default:
      return [
        ...valuePathsIn(expression),
        ...[...freeVariables(expression)].flatMap((variable) =>
          [items.get(variable) ?? []].filter(({ length }) => length > 0),
        ),
      ];
  }
}
