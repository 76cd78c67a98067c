// The names that the chart's code gives things, for the variables and named templates of its Helm chart.
import { ChartError } from "../../model/chart-error.js";
import { givenNames, idOf, valuePathOf, type Expression } from "../expression.js";
import { isTraced } from "../session.js";
import { liftOutput, objectNames } from "./lift.js";
import { onUndo, state } from "./state.js";
import { Fork, isRecord, isSymbolic, Picked, scalarOf, Unknown } from "./values.js";

/** The name of a parameter says less of its argument than that of a variable does. */
const namedAsParameter = new WeakSet<object>();

export function giveName(name: string, value: unknown, isParameter = false): unknown {
  const thing = isSymbolic(value)
    ? value.expression
    : Array.isArray(value) || isRecord(value)
      ? value
      : undefined;
  const names: WeakMap<object, string> = isSymbolic(value) ? givenNames : objectNames;
  if (!thing || (names.has(thing) && (isParameter || !namedAsParameter.has(thing)))) return value;
  names.set(thing, name);
  namedAsParameter[isParameter ? "add" : "delete"](thing);
  return value;
}

/** The calls that are running. Each has its parameters once its function has bound them. */
const calls: { parameters?: Readonly<Record<string, unknown>> }[] = [];

export function noteParameters(parameters: Readonly<Record<string, unknown>>): void {
  const call = calls.at(-1);
  if (call) call.parameters ??= parameters;
}

/** A list or map without the test that it is there. */
function whenPresent(value: unknown): unknown {
  if (!(value instanceof Fork) || value.expression) return value;
  return value.no === undefined
    ? whenPresent(value.yes)
    : value.yes === undefined
      ? whenPresent(value.no)
      : value;
}

function argumentOf(given: unknown): Expression | undefined {
  const value = whenPresent(given);
  const isPlain =
    (typeof value === "string" && value !== "") || typeof value === "number" || isSymbolic(value);
  const expression =
    value instanceof Unknown && !(value instanceof Picked)
      ? value.expression
      : isPlain
        ? scalarOf(value)
        : undefined;
  return expression && valuePathOf(expression)?.length !== 0 ? expression : undefined;
}

/** A value as it would be in a manifest, without any effect on the trace. Undefined if it could not be in one. */
function peek(value: unknown): Expression | undefined {
  const [{ route }, passes] = [state, state.passes.splice(0)];
  try {
    return liftOutput(value);
  } catch (thrown) {
    if (thrown instanceof ChartError) return undefined;
    throw thrown;
  } finally {
    state.route = route;
    state.passes.push(...passes);
  }
}

export function noteResult(
  name: string,
  result: unknown,
  given: Readonly<Record<string, unknown>> = {},
): void {
  const value =
    isSymbolic(result) || Array.isArray(result) || isRecord(result) ? peek(whenPresent(result)) : undefined;
  if (!value || value.node === "member" || value.node === "variable") return;
  // A function of fixed lists, such as one that spells an RBAC rule, reads better where it is used.
  const isFixedList = (one: unknown) => Array.isArray(one) && one.every((item) => typeof item === "string");
  if (Object.values(given).some(isFixedList)) return;
  const parameters = Object.entries(given).flatMap(([parameter, one]) => {
    const argument = /^[a-z]\w*$/.test(parameter) ? argumentOf(one) : undefined;
    return argument ? [[parameter, argument] as const] : [];
  });
  if (parameters.some(([, argument]) => idOf(argument) === idOf(value))) return;
  state.results.push({ name, value, parameters });
  onUndo(() => state.results.pop());
}

/** Runs a call of a function from the chart's own code, and remembers what it gave. */
export function recorded(code: unknown, run: () => unknown): unknown {
  if (!isTraced() || typeof code !== "function" || !/^[A-Za-z]\w*$/.test(code.name)) return run();
  const call: (typeof calls)[number] = {};
  calls.push(call);
  try {
    const result = run();
    if (call.parameters) noteResult(code.name, result, call.parameters);
    return result;
  } finally {
    calls.pop();
  }
}
