// Calls into code that was not rewritten. Under a test or loop on values such a call runs once, whatever the values,
// so it must not change anything that exists outside that test or loop.
import { inspect } from "node:util";
import { Construct, Node } from "constructs";
import { ChartError } from "../../model/chart-error.js";
import { birthOf, hasBirth, state, stepsSince, type Route } from "./state.js";
import { isObject, isRecord } from "./values.js";

export const REWRITE_REMEDY =
  'If it is a package of chart helpers, list "fleetc" under peerDependencies in its package.json, and fleetc will follow its code.';

/** Functions of Node and cdk8s, which keep no state that a chart could see. */
const stateless = new WeakSet<object>();

export function declareStateless(exports: unknown): void {
  const members = (owner: unknown) =>
    Object.values(Object.getOwnPropertyDescriptors(isObject(owner) ? owner : {})).map(
      ({ value }): unknown => value,
    );
  for (const code of [exports, ...members(exports), ...members(exports).flatMap(members)])
    if (typeof code === "function") stateless.add(code);
}

const isNative = (code: { name: string }) =>
  Function.prototype.toString.call(code).endsWith("{ [native code] }") && !code.name.startsWith("bound ");

const isTree = (value: unknown) => Construct.isConstruct(value) || value instanceof Node;

/** An object's keys and values, without running its getters. */
function contentOf(object: object): unknown[] {
  if (object instanceof Map || object instanceof Set) return [...object.entries()].flat();
  if (object instanceof Date) return [object.getTime()];
  return Object.entries(Object.getOwnPropertyDescriptors(object)).flatMap(([key, { value }]): unknown[] => [
    key,
    value,
  ]);
}

/** Everything that a call can reach, each with its content and whether it is older than the condition. */
function reachableFrom(roots: readonly unknown[]): Map<object, { content: unknown[]; isOlder: boolean }> {
  const found = new Map<object, { content: unknown[]; isOlder: boolean }>();
  const visit = (value: unknown, parentBirth: Route) => {
    if (typeof value !== "object" || value === null || found.has(value) || isTree(value)) return;
    const [birth, content] = [hasBirth(value) ? birthOf(value) : parentBirth, contentOf(value)];
    found.set(value, { content, isOlder: stepsSince(birth).length > 0 });
    for (const child of content) visit(child, birth);
  };
  for (const root of roots) visit(root, []);
  return found;
}

const nameOfCall = ({ name }: { readonly name: string }) => (name ? `${name}()` : "this call");

interface ForeignCall {
  readonly code: { readonly name: string };
  readonly self?: unknown;
  readonly parameters: readonly unknown[];
  /** Whether the call is a statement of its own. */
  readonly unused?: boolean;
}

/** Runs a call, and refuses it if it is conditional and has an effect that outlasts the condition. */
export function withoutLastingEffect({ code, self, parameters, unused }: ForeignCall, run: () => unknown) {
  if (stepsSince([]).length === 0 || isNative(code) || isTree(self)) return run();
  const refusal = (effect: string) =>
    new ChartError(
      `${nameOfCall(code)} ${effect} under a test or loop that depends on values, and fleetc cannot follow the package that it is from`,
      `Call it for all values, or make the change in the chart's own code. ${REWRITE_REMEDY}`,
    );

  const before = reachableFrom([self, ...parameters]);
  const result = run();
  const changed = [...before].filter(([object, { content }]) => {
    const now = contentOf(object);
    return now.length !== content.length || now.some((part, index) => !Object.is(part, content[index]));
  });
  if (changed.some(([, { isOlder }]) => isOlder)) throw refusal("changes an object");

  const isOwnInstance = isObject(self) && !isRecord(self) && before.get(self)?.isOlder === false;
  const isExplained =
    changed.length > 0 || isOwnInstance || parameters.some((one) => typeof one === "function");
  if (isExplained || stateless.has(code) || parameters.some(isTree)) return result;
  // What remains is state that the package keeps to itself.
  if (unused) throw refusal("is called for its effect");
  const spelt = (value: unknown) => inspect(value, { depth: 8 });
  if (spelt(result) !== spelt(run())) throw refusal("gives another result each time");
  return result;
}

/** Remembers a call that a second run may answer differently, in case the plain run disagrees with the template. */
export function noteSuspect({ code, self }: ForeignCall): void {
  if (!state.site || isNative(code) || stateless.has(code) || isTree(self)) return;
  const reason = `${nameOfCall(code)} is from a package that fleetc cannot follow, and may keep state between calls.`;
  state.suspects.push({ at: state.site, isLikely: false, reason });
}
