// The public form of a rule. src/rules/declared.ts runs it.
import type { JsonMap, Path } from "../base/json.js";
import type { Severity } from "../base/problem.js";
import type { Manifest } from "../kubernetes/manifest.js";
import type { FleetFacts } from "./cluster.js";
import type { Finding } from "./finding.js";

export interface RuleDefinition<Values = unknown> {
  /** What the rule demands, in one sentence. */
  readonly description: string;
  /** An error fails the run, and a warning does not. `policy.rules` overrides it. */
  readonly severity: Severity;
  /** Runs once for each cluster, or in a chart for each that has the chart. It must not change what it is given. */
  check(context: RuleContext<Values>): void;
}

/** Defines a rule, as the default export of a file that is named after its id. */
export function defineRule<Values = unknown>(rule: RuleDefinition<Values>): RuleDefinition<Values> {
  return rule;
}

/**
 * What a rule sees of one cluster. A chart's rule covers the apps of that chart, and a project's rule all apps. A
 * `fromCluster` value is the same made-up text wherever it appears, so two mentions of it are equal.
 */
export interface RuleContext<Values = unknown> {
  readonly cluster: ClusterFacts;
  /** The apps on the cluster that the rule covers. */
  readonly apps: readonly AppFacts<Values>[];
  /** The objects of those apps. */
  readonly objects: readonly RuleObject[];
  /** The resources of one type, such as `aws_sqs_queue`, in the stacks of those apps. */
  readonly resources: (type: string) => readonly StackResource[];
  /** The same for every app in the cluster's region, to compare with. */
  readonly region: FleetView;
  /** The same for the whole fleet. Regions that a rule looks at in this way are compiled again whenever one of them changes. */
  readonly fleet: FleetView;
  /**
   * Raises a finding about the cluster, or about one of its apps, objects or resources. For an object or a resource,
   * the message follows the name: "has no team label". `path` decides the line: an object's field, an app's value or a
   * cluster's setting. Write `"spec.replicas"`, or a list where there is an index or a key with a dot.
   */
  readonly report: (
    subject: RuleSubject,
    finding: Pick<Finding, "message" | "remedy" | "unsure"> & { readonly path?: string | Path },
  ) => void;
}

export interface FleetView {
  readonly apps: readonly AppFacts[];
  /** The apps of the cluster with an id. */
  readonly appsOn: (cluster: string) => readonly AppFacts[];
  readonly resources: (type: string) => readonly StackResource[];
}

export type RuleSubject = RuleObject | AppFacts | StackResource | ClusterFacts;

export interface ClusterFacts extends Omit<FleetFacts, "cluster" | "app" | "namespace"> {
  /** `<environment>/<region>/<name>` */
  readonly id: string;
  readonly name: string;
}

export interface AppFacts<Values = unknown> {
  readonly name: string;
  readonly namespace: string;
  readonly chart: string;
  readonly cluster: ClusterFacts;
  readonly values: Values;
  readonly objects: readonly RuleObject[];
}

export type RuleObject = Manifest & {
  readonly metadata: {
    readonly labels?: Readonly<Record<string, string>>;
    readonly annotations?: Readonly<Record<string, string>>;
  };
};

export interface StackResource {
  readonly type: string;
  readonly label: string;
  /** The name of its stack, such as `50-worker`. */
  readonly stack: string;
  /** The AWS account or Azure subscription of its stack. */
  readonly account: string;
  /** The app that declared it. In a shared stack, that is the first app to open the stack. */
  readonly app: AppFacts;
  /** Its arguments. A reference reads as the other resource's name or ARN. */
  readonly args: JsonMap;
}
