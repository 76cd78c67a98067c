// The API for chart authors. docs/writing-a-chart.md describes each export.
export type * as k8s from "../imports/kubernetes.js";
export type { ChartSettings, FleetFacts } from "./model/cluster.js";

export { chart, defineConcreteChart } from "./chart/definition.js";
export type {
  ChartDefinition,
  ChartDependency,
  ConcreteChartProps,
  Mismatch,
  TypedChartProps,
} from "./chart/definition.js";
export { capabilities, chartInfo, release } from "./chart/context.js";
export { schema } from "./chart/values/forms.js";
export { failIf } from "./chart/scopes.js";
export { create, patch } from "./chart/plus.js";

export { file, fullName } from "./chart/helpers/chart.js";
export { flags } from "./chart/helpers/flags.js";
export { generatedPassword, tpl } from "./chart/helpers/helm-only.js";
export { merge } from "./chart/helpers/merge.js";
export { hash, json, listenPort, yaml } from "./chart/helpers/text.js";

export { bundle, type BundleEntry } from "./chart/constructs/bundle.js";
export { httpProbe, image, port, type ContainerProps, type Port } from "./chart/constructs/container.js";
export { crd, type CrdOptions } from "./chart/constructs/crd.js";
export {
  manifest,
  namespace,
  SKIP_DRY_RUN,
  standardLabels,
  type Labels,
} from "./chart/constructs/manifest.js";
export { allow, clusterRole, MANAGE, READ, role, serviceAccount } from "./chart/constructs/rbac.js";
export { service, serviceMonitor } from "./chart/constructs/service.js";
export {
  deployment,
  disruptionBudget,
  podTemplate,
  spreadAcrossZones,
  statefulSet,
} from "./chart/constructs/workload.js";

export { awsArn, awsPartition, sqsQueueUrl, type AwsLocation } from "./chart/helpers/aws.js";
export type { Cloud, CloudDeclaration, CloudResource, CloudStack } from "./model/cloud.js";
export { iamPolicy, iamRole, podIdentity, stableGuid, type Statement } from "./terraform/iam.js";

export { defineRule } from "./model/rule.js";
export type {
  AppFacts,
  ClusterFacts,
  RuleContext,
  RuleDefinition,
  RuleObject,
  StackResource,
} from "./model/rule.js";
