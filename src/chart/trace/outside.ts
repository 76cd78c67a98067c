// What a chart's code takes from chance, the clock and the environment. A trace runs once, so the Helm chart would
// hold that one answer for everyone who installs it.
import crypto from "node:crypto";
import { unwatched } from "../../base/watch-process.js";
import { ChartError } from "../../model/chart-error.js";
import { isTraced } from "../session.js";
import { state, type Suspect } from "./state.js";

const methodsOf = (owner: object, names: string) =>
  names.split(" ").map((name): unknown => Reflect.get(owner, name));

const CHANCE = new Set([
  ...methodsOf(Math, "random"),
  ...methodsOf(crypto, "randomBytes randomInt randomUUID randomFillSync getRandomValues"),
  ...methodsOf(crypto, "generateKeySync generateKeyPairSync generatePrimeSync"),
  ...methodsOf(crypto.webcrypto, "randomUUID getRandomValues"),
]);

const CLOCK = new Set([
  ...methodsOf(Date, "now"),
  ...methodsOf(performance, "now"),
  ...methodsOf(process, "hrtime uptime"),
  ...methodsOf(process.hrtime, "bigint"),
]);

/** Unlike the state of a trace, these include what the code did as it was loaded. */
const reads: Suspect[] = [];

export const takeOutsideReads = (): Suspect[] => reads.splice(0);

function note(reason: string, isLikely: boolean): void {
  if (state.site) reads.push({ at: state.site, reason, isLikely });
}

/** Refuses chance and the clock in `build`. At a file's top level, they may be for `derive` or the chart's version. */
export function watchCall(code: { readonly name: string }, parameters: readonly unknown[]): void {
  const isClock = CLOCK.has(unwatched(code)) || (code === Date && parameters.length === 0);
  if (!isClock && !CHANCE.has(unwatched(code))) return;
  const message = `${code.name}() gives another result in each run`;
  note(`${message}.`, true);
  if (!isTraced()) return;
  throw new ChartError(
    `${message}, and the Helm chart would hold one of them for everyone`,
    isClock ? "Take the time from a value." : "Take it from a value, or use f.generatedPassword().",
  );
}

/** Sees what an operation of the runtime was given, and what it gave. */
export function watchEnvironment(operand: unknown, key: unknown, result: unknown): void {
  if (result === process.env) note("This reads the environment.", false);
  else if (operand === process.env && typeof result === "string") note(`This reads $${String(key)}.`, true);
}
