// What Helm gives a template beside the values: the release, the chart's own metadata, and the cluster's APIs.
import { InputError } from "../base/errors.js";
import { isList, valueAt } from "../base/json.js";
import { builtInApis, catalog, minorOf, VERSION_NOT_SET } from "../kubernetes/catalog.js";
import { ChartError } from "../model/chart-error.js";
import { evaluate } from "./evaluate.js";
import { operation, type Expression, type Operator, type Value, type Variable } from "./expression.js";
import { textOf } from "./go-json.js";
import { currentSession } from "./session.js";
import { toValue } from "./symbolic.js";
import { liftOutput } from "./trace/lift.js";
import { ASCII, BOOLEAN, COUNT, KIND, NEVER, TEXT } from "./value-type.js";

const RELEASE: Variable = {
  node: "variable",
  name: "Release",
  type: {
    kinds: KIND.map,
    fields: { Name: ASCII, Namespace: ASCII, Service: ASCII, IsUpgrade: BOOLEAN },
    rest: NEVER,
  },
};

const CHART: Variable = {
  node: "variable",
  name: "Chart",
  type: { kinds: KIND.map, fields: { Name: ASCII, Version: ASCII, AppVersion: TEXT }, rest: NEVER },
};

const CAPABILITIES: Variable = { node: "variable", name: "Capabilities", type: { kinds: KIND.map } };

const versionIn = (capabilities: Value) => textOf(valueAt(capabilities, ["version"]) ?? catalog().version);

const HAS_API: Operator = {
  type: BOOLEAN,
  value(capabilities, api) {
    const listed = valueAt(capabilities, ["apiVersions"]);
    return [...(isList(listed) ? listed : []), ...builtInApis(versionIn(capabilities))].includes(textOf(api));
  },
  go: (capabilities, api) => `${capabilities.code}.APIVersions.Has ${api.text}`,
};

/** Some providers report a minor version such as "33+". */
const MINOR: Operator = {
  type: COUNT,
  name: "minor",
  value(capabilities) {
    if (valueAt(capabilities, ["version"]) !== undefined) return minorOf(versionIn(capabilities));
    throw InputError.of(undefined, `the chart ${VERSION_NOT_SET.message}`, VERSION_NOT_SET.remedy);
  },
  go: (capabilities) => `atoi (regexFind "^[0-9]+" ${capabilities.code}.KubeVersion.Minor)`,
};

/** A plain value where the run is for one app, and otherwise a value that each app fills in. */
function read(name: string, expression: Expression): unknown {
  const session = currentSession();
  if (session?.bindings) return evaluate(expression, session.bindings);
  if (session) return toValue(expression);
  throw new ChartError(
    `${name} is read outside build()`,
    "Read it inside build(), or in a function that build() calls.",
  );
}

const releaseField = (key: string) =>
  read("release", { node: "member", of: RELEASE, key, schema: { type: "string", minLength: 1 } }) as string;

/** The app, which Helm calls the release. */
export const release: {
  readonly name: string;
  readonly namespace: string;
  /** `Helm`, in a fleet too. */
  readonly service: string;
  /** True only in `helm upgrade`. fleetc and Argo CD render every app as an install. */
  readonly isUpgrade: boolean;
} = {
  get name() {
    return releaseField("Name");
  },
  get namespace() {
    return releaseField("Namespace");
  },
  get service() {
    return releaseField("Service");
  },
  get isUpgrade() {
    return read("release", { node: "member", of: RELEASE, key: "IsUpgrade" }) as boolean;
  },
};

const chartField = (key: string) => read("chartInfo", { node: "member", of: CHART, key }) as string;

/** The chart's metadata as Helm sees it, after an alias or `helm package --version`. */
export const chartInfo: {
  readonly name: string;
  readonly version: string;
  /** Empty if the chart has none. */
  readonly appVersion: string;
} = {
  get name() {
    return chartField("Name");
  },
  get version() {
    return chartField("Version");
  },
  get appVersion() {
    return chartField("AppVersion");
  },
};

const has = (api: string): boolean =>
  read("capabilities", operation(HAS_API, [CAPABILITIES, liftOutput(api)])) as boolean;

/** What the cluster serves: `kubernetes` in the config, and Helm's `.Capabilities` in the Helm chart. */
export const capabilities: {
  /** Whether the cluster serves an API, such as `monitoring.coreos.com/v1` or `policy/v1/PodDisruptionBudget`. */
  readonly has: (api: string) => boolean;
  /** The minor version of Kubernetes: 33 for 1.33.5. */
  readonly minor: number;
} = {
  has,
  get minor() {
    return read("capabilities", operation(MINOR, [CAPABILITIES])) as number;
  },
};

/** The API that an expression asks `capabilities.has` about, if it is a fixed one. */
export function askedApi(expression: Expression): string | undefined {
  const api =
    expression.node === "call" && expression.operator === HAS_API ? expression.operands[1] : undefined;
  return api?.node === "literal" ? String(api.value) : undefined;
}

export const asksForApi = (expression: Expression) =>
  expression.node === "call" && expression.operator === HAS_API;

export const asksForMinor = (expression: Expression) =>
  expression.node === "call" && expression.operator === MINOR;
