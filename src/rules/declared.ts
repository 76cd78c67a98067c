// Runs the rules that are declared with defineRule(), and gives their findings a line and a severity.
import { attempt } from "../base/errors.js";
import { frozen, mapChildren, type Json, type JsonMap, type Path } from "../base/json.js";
import { byIdentity, entry, groupBy, once } from "../base/memo.js";
import { error, startOf, type Position, type Problem } from "../base/problem.js";
import { withStandIns } from "../config/stand-ins.js";
import { mapOf } from "../kubernetes/fields.js";
import type { App } from "../model/app.js";
import { ChartError } from "../model/chart-error.js";
import { sharedFactsOf, type Cluster } from "../model/cluster.js";
import type { Finding } from "../model/finding.js";
import { appsByCluster, type Fleet } from "../model/fleet.js";
import { positionOf } from "../model/layer.js";
import { regionIdOf } from "../model/layout.js";
import { FLEET_KEYS } from "../model/links.js";
import type {
  AppFacts,
  ClusterFacts,
  FleetView,
  RuleContext,
  RuleDefinition,
  StackResource,
} from "../model/rule.js";
import { created, describeResource, type Created } from "../terraform/inventory.js";
import { withoutStandIns } from "../terraform/rendered.js";
import { RULES } from "./audit.js";
import { objectProblem, severityOf } from "./engine.js";
import { appOrigin, suppressionsIn } from "./fleet-origins.js";
import { policyOf } from "./fleet-policy.js";
import type { Rule } from "./rule.js";
import type { SuppressionLog } from "./suppressions.js";

/** One rule on one cluster. */
interface RuleRun extends RuleSetting {
  readonly rule: Rule;
  readonly cluster: Cluster;
  /** The apps that the rule covers there. */
  readonly covered: readonly App[];
}

/** What all the runs of one check share. */
export interface RuleSetting {
  readonly fleet: Fleet;
  readonly suppressionLog: SuppressionLog;
  /** Gets the keys of what the rules ask of the whole fleet. */
  readonly asked: Set<string>;
}

/** Runs each chart's rules on the clusters that have the chart. */
export function runChartRules(setting: RuleSetting): Problem[] {
  const problems: Problem[] = [];
  for (const [cluster, apps] of appsByCluster(setting.fleet)) {
    for (const [{ rules = [] }, covered] of groupBy(apps, ({ source }) => source)) {
      for (const [id, definition] of rules) {
        const run = { ...setting, rule: ruleOf(id, definition), cluster, covered };
        for (const problem of runRule(definition, run)) problems.push({ ...problem, clusters: [cluster.id] });
      }
    }
  }
  return problems;
}

/** Runs the project's own rules on every cluster. Each covers all of its apps. */
export function runProjectRules(setting: RuleSetting, rules: ReadonlyMap<string, RuleDefinition>): Problem[] {
  const { fleet } = setting;
  return [...rules].flatMap(([id, definition]) => {
    if (RULES.some((rule) => rule.id === id))
      return [
        error(
          startOf(`rules/${id}.ts`),
          `"${id}" is the id of a built-in rule`,
          "Give the file another name.",
        ),
      ];
    const rule = ruleOf(id, definition);
    return fleet.clusters.flatMap((cluster) => {
      const run = { ...setting, rule, cluster, covered: appsByCluster(fleet).get(cluster) ?? [] };
      return runRule(definition, run).map((problem) => ({ ...problem, clusters: [cluster.id] }));
    });
  });
}

function ruleOf(id: string, { description, severity }: RuleDefinition): Rule {
  return { id, severity, summary: description, reason: description, remedy: description };
}

function runRule(definition: RuleDefinition, run: RuleRun): Problem[] {
  const { cluster, covered, fleet, asked } = run;
  const problems: Problem[] = [];
  const view = viewOf(fleet);
  const { resourcesOf } = view;
  const context: RuleContext = {
    cluster: clusterFactsOf(cluster),
    apps: covered.map(appFactsOf),
    get objects() {
      return covered.flatMap((app) => appFactsOf(app).objects);
    },
    resources: (type) => covered.flatMap((app) => resourcesOf(type).byApp.get(appFactsOf(app)) ?? []),
    region: view.regionOf(cluster),
    fleet: notingQuestions(view.whole, asked),
    report(subject, finding) {
      const problem = problemOf(run, subject, finding);
      if (problem) problems.push(problem);
    },
  };
  attempt(problems, () => definition.check(context));
  return problems;
}

function notingQuestions({ apps, appsOn, resources }: FleetView, asked: Set<string>): FleetView {
  return {
    get apps() {
      asked.add(FLEET_KEYS.apps);
      return apps;
    },
    appsOn(id) {
      asked.add(FLEET_KEYS.appsOn(id));
      return appsOn(id);
    },
    resources(type) {
      asked.add(FLEET_KEYS.resources(type));
      return resources(type);
    },
  };
}

const clusterFactsOf = byIdentity((cluster: Cluster): ClusterFacts => {
  const chartSettings = withStandIns(cluster.chartSettings, cluster);
  return frozen({ id: cluster.id, name: cluster.name, ...sharedFactsOf(cluster), ...chartSettings });
});

/** Values and objects are shared between clusters, and are frozen when a rule first asks for them. */
const appFactsOf = byIdentity(({ name, namespace, source, cluster, values, objects }: App): AppFacts =>
  Object.freeze({
    name,
    namespace,
    chart: source.name,
    cluster: clusterFactsOf(cluster),
    get values() {
      return frozen(values);
    },
    get objects() {
      return frozen(objects);
    },
  }),
);

/** The whole fleet as rules see it. A type's resources are gathered when a rule first asks for them. */
const viewOf = byIdentity((fleet: Fleet) => {
  const byType = new Map<string, { all: readonly StackResource[]; byApp: Map<AppFacts, StackResource[]> }>();
  const gather = (type: string) => {
    const all = Object.freeze(created(fleet, type).map(stackResourceOf));
    return { all, byApp: groupBy(all, ({ app }) => app) };
  };
  const resourcesOf = (type: string) => entry(byType, type, () => gather(type));

  function viewWithin(isIn: (cluster: ClusterFacts) => boolean): FleetView {
    const apps = Object.freeze(fleet.apps.map(appFactsOf).filter(({ cluster }) => isIn(cluster)));
    const appsById = groupBy(apps, ({ cluster }) => cluster.id);
    const resources = new Map<string, readonly StackResource[]>();
    return {
      apps,
      appsOn: (id) => appsById.get(id) ?? [],
      resources: (type) =>
        entry(resources, type, () =>
          Object.freeze(resourcesOf(type).all.filter(({ app }) => isIn(app.cluster))),
        ),
    };
  }
  const regions = new Map<string, FleetView>();
  return {
    resourcesOf,
    whole: viewWithin(() => true),
    regionOf: ({ id }: Cluster) =>
      entry(regions, regionIdOf(id), () => viewWithin((other) => regionIdOf(other.id) === regionIdOf(id))),
  };
});

const resourceBehind = new WeakMap<object, Created>();

function stackResourceOf(resource: Created): StackResource {
  const { type, label, scope } = resource;
  const read = (value: Json): Json =>
    typeof value === "string" ? scope.read(value) : mapChildren(value, read);
  // A chart leaves an argument out by setting it to undefined.
  const args = once(() => frozen(mapOf(read(JSON.parse(JSON.stringify(resource.args)) as Json))));
  const facts = {
    type,
    label,
    stack: scope.stack.name,
    account: scope.account,
    app: appFactsOf(scope.stack.app),
    get args(): JsonMap {
      return args();
    },
  };
  resourceBehind.set(facts, resource);
  return facts;
}

/** Undefined when the finding is suppressed, or the rule is off. */
function problemOf(
  run: RuleRun,
  ...[subject, finding]: Parameters<RuleContext["report"]>
): Problem | undefined {
  const { rule, cluster, covered, fleet, suppressionLog } = run;
  if (typeof (finding as Partial<Finding> | undefined)?.message !== "string")
    throw new ChartError("a finding needs a message", 'Write report(subject, { message: "…" }).');
  const path: Path = typeof finding.path === "string" ? finding.path.split(".") : (finding.path ?? []);
  const lineIn = (layers: Cluster["layers"]) => (path.length > 0 ? positionOf(layers, path) : undefined);

  const problem = (apps: readonly App[], at: Position, message = finding.message): Problem | undefined => {
    const suppressions = apps.flatMap(({ name }) => suppressionsIn(cluster, name));
    if (suppressionLog.excuses(suppressions, rule.id)) return undefined;
    const severity = severityOf(rule, { ...finding, path }, policyOf(cluster));
    const remedy = finding.remedy ?? rule.remedy;
    return (
      severity && { rule: rule.id, severity, message: apps.reduce(withoutStandIns, message), remedy, at }
    );
  };

  if (subject === clusterFactsOf(cluster)) return problem(covered, lineIn(cluster.layers) ?? cluster.at);
  const resource = resourceBehind.get(subject);
  if (resource?.scope.stack.app.cluster === cluster) {
    const { app, locate } = resource.scope.stack;
    return problem([app], locate(), `${describeResource(resource)}: ${finding.message}`);
  }
  for (const app of [...covered, ...(appsByCluster(fleet).get(cluster) ?? [])]) {
    if (subject === appFactsOf(app)) return problem([app], lineIn(app.valueLayers) ?? app.at);
    const object = app.objects.find((one) => one === subject);
    if (object === undefined) continue;
    const input = { object, origin: appOrigin(app) };
    return objectProblem(rule, { ...finding, path }, input, policyOf(cluster), suppressionLog);
  }
  throw new ChartError(
    "report() was given something that is not on the cluster being checked",
    "Give it the cluster, or one of its apps, objects or resources. Name a part of one with `path`.",
  );
}
