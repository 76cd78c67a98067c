import type { Chart } from "cdk8s";
import type { CloudDeclaration } from "../model/cloud.js";
import type { FleetFacts } from "../model/cluster.js";

export type DeepPartial<T> = T extends readonly unknown[]
  ? T
  : T extends object
    ? { readonly [Key in keyof T]?: DeepPartial<T[Key]> }
    : T;

/** A value that does not fit the cluster it is for. */
export interface Mismatch {
  /** The value's dotted path, such as `config.queueUrl`. */
  readonly value: string;
  /** Follows the value's name in the error: "is empty, but the cluster is on AWS". */
  readonly message: string;
  readonly remedy: string;
}

interface Common<Values> {
  /** One sentence on what the chart runs. */
  readonly description: string;
  /** Values that follow from the fleet. They override the schema's defaults, and config overrides them. */
  readonly derive?: (fleet: FleetFacts) => NoInfer<DeepPartial<Values>>;
  /** Checks that need the fleet. Checks on the values alone belong in the schema or `failIf`, where Helm runs them too. */
  readonly check?: (values: Values, fleet: FleetFacts) => Mismatch | undefined;
  /** The cloud resources that the workload depends on. */
  readonly cloud?: CloudDeclaration<Values>;
}

/** The metadata of the Helm chart that a typed chart is printed as. */
export interface Published {
  /**
   * The Helm chart's version, in semver.
   * @default "0.1.0"
   */
  readonly version?: string;
  /**
   * The version of what the chart runs.
   * @default - none
   */
  readonly appVersion?: string;
  /**
   * The versions of Kubernetes that Helm may install it on, as a semver range such as `>=1.29.0-0`.
   * @default - any
   */
  readonly kubeVersion?: string;
  /** The URL of the project's home page. */
  readonly home?: string;
  /** The URL of the chart's icon. */
  readonly icon?: string;
  /** The URLs of the source code. */
  readonly sources?: readonly string[];
  readonly keywords?: readonly string[];
  readonly maintainers?: readonly { readonly name: string; readonly email?: string; readonly url?: string }[];
  /** Such as Artifact Hub's. */
  readonly annotations?: Readonly<Record<string, string>>;
  /** Other Helm charts that are installed with this one. Helm then renders each app of the chart. */
  readonly dependencies?: readonly ChartDependency[];
}

/** As in Chart.yaml. It gets the values under its alias or name, and those under `global`. */
export interface ChartDependency {
  readonly name: string;
  /** A version, or a range of them. */
  readonly version: string;
  /** An `https://` or `oci://` URL, or `file://` and a path from the chart's folder. */
  readonly repository: string;
  /** The dotted path of a boolean value that turns it on or off. */
  readonly condition?: string;
  /** Booleans under the value `tags` that turn it on or off. */
  readonly tags?: readonly string[];
  readonly alias?: string;
}

export const DEFAULT_VERSION = "0.1.0";

/** What goes into Chart.yaml only if the chart states it. */
export const OPTIONAL_METADATA = [
  "appVersion",
  "kubeVersion",
  "home",
  "icon",
  "sources",
  "keywords",
  "maintainers",
  "annotations",
  "dependencies",
] as const;

const COMMON_KEYS = ["description", "values", "build", "derive", "check", "cloud"];

export const DEFINITION_KEYS: Readonly<Record<ChartDefinition["kind"], readonly string[]>> = {
  typed: [...COMMON_KEYS, "version", ...OPTIONAL_METADATA, "notes"],
  concrete: COMMON_KEYS,
};

/** A zod 4 schema, by the part of it that carries its type. */
export interface ValuesSchema<Values> {
  readonly "~standard": { readonly types?: { readonly output: Values } | undefined };
}

interface WithValues<Values> {
  /**
   * The values, as a zod object.
   * @default - what values.schema.json in the chart's folder says
   */
  readonly values?: ValuesSchema<Values>;
}

export interface TypedChartProps<Values> extends Common<Values>, WithValues<Values>, Published {
  /** Plain TypeScript on the values. It runs once for the whole fleet, and becomes the Helm chart's templates too. */
  readonly build: (chart: Chart, values: Values) => void;
  /**
   * What Helm prints after an install.
   * @default - nothing
   */
  readonly notes?: string | ((values: Values) => string);
}

export interface ConcreteChartProps<Values> extends Common<Values>, WithValues<Values> {
  /** Runs once for each cluster, with plain values. Every object in `chart`'s cdk8s App is emitted. */
  readonly build: (chart: Chart, values: Values, fleet: FleetFacts) => void;
}

/** What a `chart.ts` exports by default. */
export type ChartDefinition<Values = unknown> =
  | (TypedChartProps<Values> & { readonly kind: "typed" })
  | (ConcreteChartProps<Values> & { readonly kind: "concrete" });

/** Defines a typed chart. It is rendered for each cluster, and also printed as a Helm chart. */
export function chart<Values>(props: TypedChartProps<Values>): ChartDefinition<Values> {
  return { ...props, kind: "typed" };
}

/** Defines a concrete chart, whose code runs for each cluster, so that it can do anything. It gets no Helm chart. */
export function defineConcreteChart<Values>(props: ConcreteChartProps<Values>): ChartDefinition<Values> {
  return { ...props, kind: "concrete" };
}
