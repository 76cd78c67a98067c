import type { ApiObject } from "cdk8s";
import type { Construct } from "constructs";
import type * as k8s from "../../../imports/kubernetes.js";
import { when } from "../helpers/logic.js";
import { text } from "../helpers/text.js";
import { lower } from "../symbolic.js";
import type { Fields, Input } from "../types.js";
import type { ContainerProps } from "./container.js";
import { manifest, type Labels } from "./manifest.js";
import type { Account } from "./rbac.js";

/** A pod as in YAML. It meets the `restricted` Pod Security level unless its security contexts say otherwise. */
export type PodProps = Fields<
  Omit<
    k8s.PodSpec,
    "containers" | "initContainers" | "volumes" | "securityContext" | "serviceAccount" | "serviceAccountName"
  >
> & {
  readonly serviceAccount: Account;
  /** The selector's labels are added to these. */
  readonly labels?: Labels;
  readonly annotations?: Labels;
  readonly containers: readonly ContainerProps[];
  readonly initContainers?: readonly ContainerProps[];
  readonly volumes?: readonly Input<k8s.Volume | undefined>[];
  readonly securityContext?: Fields<k8s.PodSecurityContext>;
};

export type WorkloadProps<Spec> = Fields<Omit<Spec, "selector" | "template">> & {
  readonly name: Input<string>;
  /** Labels for the workload itself. */
  readonly labels?: Labels;
  /** The labels that select its pods. The server never lets them change. */
  readonly selector: Labels;
  readonly pod: PodProps;
};

export function deployment(scope: Construct, props: WorkloadProps<k8s.DeploymentSpec>): ApiObject {
  return manifest(scope, { apiVersion: "apps/v1", kind: "Deployment", ...workload(props) });
}

export function statefulSet(scope: Construct, props: WorkloadProps<k8s.StatefulSetSpec>): ApiObject {
  return manifest(scope, { apiVersion: "apps/v1", kind: "StatefulSet", ...workload(props) });
}

function workload<Props extends WorkloadProps<object>>({ name, labels, selector, pod, ...spec }: Props) {
  return {
    metadata: { name, labels },
    spec: { ...spec, selector: { matchLabels: selector }, template: podTemplate(pod, selector) },
  };
}

/** A hardened pod template, for a kind that has no construct of its own, such as a Job. */
export function podTemplate(pod: PodProps, selector: Labels = {}): Fields<k8s.PodTemplateSpec> {
  const {
    serviceAccount,
    labels,
    annotations,
    containers,
    initContainers,
    volumes = [],
    securityContext,
    ...spec
  } = pod;
  const notes = { ...annotations, ...sourceAnnotations([...(initContainers ?? []), ...containers]) };
  return {
    metadata: {
      labels: { ...labels, ...selector },
      annotations: Object.keys(notes).length > 0 ? notes : undefined,
    },
    spec: {
      ...spec,
      serviceAccountName: serviceAccount.name,
      securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" }, ...securityContext },
      initContainers: initContainers?.map(hardened),
      containers: containers.map(hardened),
      volumes: [{ name: "tmp", emptyDir: {} }, ...volumes],
    },
  };
}

function hardened(props: ContainerProps): Fields<k8s.Container> {
  const container = {
    ...props,
    securityContext: {
      allowPrivilegeEscalation: false,
      capabilities: { drop: ["ALL"] },
      readOnlyRootFilesystem: true,
      ...props.securityContext,
    },
    volumeMounts: [{ name: "tmp", mountPath: "/tmp" }, ...(props.volumeMounts ?? [])],
  };
  delete container.imageSource;
  return container;
}

function sourceAnnotations(containers: readonly ContainerProps[]): Labels {
  const entries = containers.flatMap(({ name, imageSource: source }) => {
    if (source === undefined) return [];
    const note = when(source, text`${source.commit}${when(source.date, text` ${source.date}`)}`);
    return [[lower<string>(text`source.fleetc.dev/${name}`), note] as const];
  });
  return Object.fromEntries(entries);
}

export type DisruptionBudgetProps = Fields<Omit<k8s.PodDisruptionBudgetSpec, "selector">> & {
  readonly name: Input<string>;
  readonly selector: Labels;
};

/** Adds a PodDisruptionBudget that lets a drain evict pods that are already broken. */
export function disruptionBudget(
  scope: Construct,
  { name, selector, ...spec }: DisruptionBudgetProps,
): ApiObject {
  return manifest(scope, {
    apiVersion: "policy/v1",
    kind: "PodDisruptionBudget",
    metadata: { name },
    spec: { unhealthyPodEvictionPolicy: "AlwaysAllow", ...spec, selector: { matchLabels: selector } },
  });
}

/** Topology constraints that spread the selected pods over zones and nodes, where there is room. */
export function spreadAcrossZones(selector: Labels): Fields<k8s.TopologySpreadConstraint>[] {
  return ["topology.kubernetes.io/zone", "kubernetes.io/hostname"].map((topologyKey) => ({
    topologyKey,
    maxSkew: 1,
    whenUnsatisfiable: "ScheduleAnyway",
    labelSelector: { matchLabels: selector },
  }));
}
