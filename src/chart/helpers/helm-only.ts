// What only Helm can compute. An app that needs one of these is rendered by Helm, from the emitted chart.
import { ChartError } from "../../model/chart-error.js";
import { isPresent, typeOf } from "../analysis.js";
import { evaluateConstant } from "../evaluate.js";
import { literal, operation, TRUE, type Expression, type Operator, type Variable } from "../expression.js";
import { goJson } from "../go-json.js";
import { helper } from "../helm/go-syntax.js";
import { withSortedKeys } from "../operators/documents.js";
import { GUARDED } from "../operators/logic.js";
import { currentSession, isTraced } from "../session.js";
import type { HelmNeed } from "../template.js";
import { branchOn } from "../trace/control.js";
import { liftOutput } from "../trace/lift.js";
import { along, facts, onUndo, state, stepsSince, testOf } from "../trace/state.js";
import { Unknown } from "../trace/values.js";
import { BOOLEAN, COLLECTION, KIND, NIL, TEXT, withKinds, type ValueType } from "../value-type.js";
import { runningChart } from "./chart.js";

const ROOT: Variable = { node: "variable", name: "Root", type: { kinds: KIND.map } };

function refuseConcrete(caller: string): void {
  runningChart(caller);
  if (currentSession()?.isConcrete)
    throw new ChartError(
      `${caller}() needs Helm, and a concrete chart has no Helm chart`,
      "Define it with f.chart().",
    );
}

function noteNeed(need: HelmNeed, test: Expression): void {
  state.helmNeeds.push(along(state.route, { node: "when", test, parts: [literal(need)] }));
  onUndo(() => state.helmNeeds.pop());
}

/** Helm's `tpl` gives any other text back as it is. No template asks this. */
const HOLDS_TEMPLATE: Operator = {
  type: BOOLEAN,
  value: (document) => /\{\{|\\u003cno value\\u003e/.test(goJson(document)),
  go: () => "true",
};

const rendering = (go: Operator["go"]): Operator => ({
  isHelms: true,
  value: (document) => withSortedKeys(document ?? null),
  go,
});

const TPL_BY_KIND = new Map<number | undefined, Operator>([
  [KIND.string, rendering((text, root) => `tpl ${text.code} ${root.code}`)],
  [KIND.map, rendering((map, root) => `${helper("tpl", root.code, map.code)} | fromJson`)],
  [KIND.list, rendering((list, root) => `${helper("tpl", root.code, list.code)} | fromJsonArray`)],
]);
const TPL = rendering(
  (value, root) => `${helper("tpl", root.code, `(list ${value.code})`)} | fromJsonArray | first`,
);

/** The type of a value whose texts may have become any text, and whose keys are in Helm's order. */
function renderedType({ fields = {}, item, rest, ...type }: ValueType): ValueType {
  const inside = Object.entries(fields).map(([key, child]) => [key, renderedType(child)] as const);
  return {
    ...type,
    ascii: false,
    quantity: false,
    built: false,
    fields: Object.fromEntries(inside),
    item: item && renderedType(item),
    rest: rest && renderedType(rest),
  };
}

/** Helm's `tpl`: runs a text as a Go template, or every text in a map or list, keys included. */
export function tpl<Value>(value: Value): Value {
  refuseConcrete("tpl");
  const given = liftOutput(value);
  if (!isTraced()) return (withSortedKeys(evaluateConstant(given) ?? null) ?? undefined) as Value;
  if (!(facts().kindsOf(given) & (KIND.string | COLLECTION))) return value;
  return branchOn(isPresent(given), () => {
    noteNeed("tpl", operation(HOLDS_TEMPLATE, [given]));
    const type = renderedType(withKinds(typeOf(given), facts().kindsOf(given) & ~NIL));
    const operator = TPL_BY_KIND.get(type.kinds) ?? TPL;
    // A template in a value may fail, so it runs only for the values that get here.
    const test = testOf(stepsSince([]));
    const operand = test.node === "literal" ? given : operation(GUARDED, [test, given], typeOf(given));
    return new Unknown(operation(operator, [operand, ROOT], type));
  }) as Value;
}

/** What `generatedPassword` gives in tests, whose results must repeat. No rule takes it for a credential. */
export const STAND_IN_PASSWORD = "__generated__";

const PASSWORD: Operator = {
  type: TEXT,
  name: "password",
  isHelms: true,
  value: () => STAND_IN_PASSWORD,
  go: (secret, key, root) => helper("password", root.code, secret.text, key.text),
};

/** What a Secret in the release's namespace has under a key on the cluster, or else 32 random letters and digits. */
export function generatedPassword(secret: string, key: string): string {
  refuseConcrete("generatedPassword");
  const names = [secret, key].map(liftOutput);
  if (names.some((name) => !(typeOf(name).kinds & KIND.string)))
    throw new ChartError(
      "generatedPassword() takes two texts",
      "Give it the Secret's name, and the key in its data.",
    );
  if (!isTraced()) return STAND_IN_PASSWORD;
  noteNeed("password", TRUE);
  return new Unknown(operation(PASSWORD, [...names, ROOT])) as unknown as string;
}
