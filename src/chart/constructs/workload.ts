import type { ApiObject } from "cdk8s";
import type { Construct } from "constructs";
import type * as k8s from "../../../imports/kubernetes.js";
import { text, textIf } from "../helpers/text.js";
import { allOf, negation } from "../operators/logic.js";
import {
  field,
  hasItem,
  ifGiven,
  joined,
  mapped,
  merged,
  mergedEach,
  nameOf,
  take,
  withKey,
} from "../props.js";
import { unlessEmpty } from "../trace/cdk8s.js";
import { branch, branchOn } from "../trace/control.js";
import { someItem } from "../trace/lists.js";
import { boolean, truthOf } from "../trace/values.js";
import type { Written, WrittenObject } from "../types.js";
import type { ContainerProps } from "./container.js";
import { manifest, type Labels } from "./manifest.js";
import type { Account } from "./rbac.js";

/** A pod as in YAML. It meets the `restricted` Pod Security level unless its security contexts say otherwise. */
export type PodProps = WrittenObject<
  Omit<
    k8s.PodSpec,
    "containers" | "initContainers" | "volumes" | "securityContext" | "serviceAccount" | "serviceAccountName"
  >
> & {
  /**
   * What `serviceAccount()` returned, or the name of an account that exists.
   * @default - the namespace's default account
   */
  readonly serviceAccount?: Account | string;
  /** The selector's labels are added to these. */
  readonly labels?: Labels;
  readonly annotations?: Labels;
  readonly containers: readonly ContainerProps[];
  readonly initContainers?: readonly ContainerProps[];
  /** An empty one named `tmp` is added, unless there is one, or every container mounts its own `/tmp`. */
  readonly volumes?: readonly Written<k8s.Volume | undefined>[];
  readonly securityContext?: WrittenObject<k8s.PodSecurityContext>;
};

export type WorkloadProps<Spec> = WrittenObject<Omit<Spec, "selector" | "template">> & {
  readonly name: string;
  /** Labels for the workload itself. */
  readonly labels?: Labels;
  /** Annotations for the workload itself. */
  readonly annotations?: Labels;
  /** The labels that select its pods. The server never lets them change. */
  readonly selector: Labels;
  readonly pod: PodProps;
};

export function deployment(scope: Construct, props: WorkloadProps<k8s.DeploymentSpec>): ApiObject {
  return workload(scope, "Deployment", props);
}

export function statefulSet(scope: Construct, props: WorkloadProps<k8s.StatefulSetSpec>): ApiObject {
  return workload(scope, "StatefulSet", props);
}

function workload(scope: Construct, kind: string, props: WorkloadProps<object>): ApiObject {
  const [{ selector, pod, ...metadata }, others] = take(
    props,
    "name",
    "labels",
    "annotations",
    "selector",
    "pod",
  );
  const spec = merged(others, { selector: { matchLabels: selector }, template: podTemplate(pod, selector) });
  return manifest(scope, { apiVersion: "apps/v1", kind, metadata, spec });
}

/** A hardened pod template, for a kind that has no construct of its own, such as a Job. */
export function podTemplate(pod: PodProps, selector: Labels = {}): WrittenObject<k8s.PodTemplateSpec> {
  const [
    { serviceAccount, labels, annotations, containers, initContainers, volumes, securityContext },
    spec,
  ] = take(
    pod,
    "serviceAccount",
    "labels",
    "annotations",
    "containers",
    "initContainers",
    "volumes",
    "securityContext",
  );
  const all = joined(initContainers, containers);
  const needsTmp = someItem(all, (container) =>
    boolean(negation(truthOf(mountsTmp(container as ContainerProps)))),
  );
  const tmp = branchOn(
    allOf([truthOf(needsTmp), negation(truthOf(hasItem(volumes, "name", "tmp")))]),
    () => [{ name: "tmp", emptyDir: {} }],
    () => [],
  ) as unknown[];
  return {
    metadata: {
      labels: merged<Labels>(labels, selector),
      annotations: unlessEmpty(merged(annotations, sourceAnnotations(all))) as Labels,
    },
    spec: merged<WrittenObject<k8s.PodSpec>>(spec, {
      serviceAccountName: ifGiven(serviceAccount, nameOf),
      securityContext: merged(
        { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
        securityContext,
      ),
      initContainers: ifGiven(initContainers, (given) => mapped(given, hardened)),
      containers: mapped(containers, hardened),
      volumes: joined<unknown>(tmp, volumes),
    }),
  };
}

const mountsTmp = (container: ContainerProps) =>
  hasItem(field(container, "volumeMounts"), "mountPath", "/tmp");

const HARDENED = {
  allowPrivilegeEscalation: false,
  capabilities: { drop: ["ALL"] },
  readOnlyRootFilesystem: true,
};

function hardened(props: ContainerProps): WrittenObject<k8s.Container> {
  const [{ securityContext, volumeMounts }, container] = take(
    props,
    "securityContext",
    "volumeMounts",
    "imageSource",
  );
  const tmp = branch(
    mountsTmp(props),
    () => [],
    () => [{ name: "tmp", mountPath: "/tmp" }],
  ) as unknown[];
  return merged<WrittenObject<k8s.Container>>(container, {
    securityContext: merged(HARDENED, securityContext),
    volumeMounts: joined<unknown>(tmp, volumeMounts),
  });
}

function sourceAnnotations(containers: readonly ContainerProps[]): object {
  return mergedEach(containers, (container) =>
    ifGiven(field(container, "imageSource"), (source) => {
      const [commit, date] = [field(source, "commit"), field(source, "date")];
      const note = text`${commit}${textIf(date, text` ${date}`)}`;
      return withKey(text`source.fleetc.dev/${field(container, "name")}`, note);
    }),
  );
}

export type DisruptionBudgetProps = WrittenObject<Omit<k8s.PodDisruptionBudgetSpec, "selector">> & {
  readonly name: string;
  readonly selector: Labels;
};

/** Adds a PodDisruptionBudget that lets a drain evict pods that are already broken. */
export function disruptionBudget(scope: Construct, props: DisruptionBudgetProps): ApiObject {
  const [{ name, selector }, spec] = take(props, "name", "selector");
  return manifest(scope, {
    apiVersion: "policy/v1",
    kind: "PodDisruptionBudget",
    metadata: { name },
    spec: merged({ unhealthyPodEvictionPolicy: "AlwaysAllow" }, spec, {
      selector: { matchLabels: selector },
    }),
  });
}

/** Topology constraints that spread the selected pods over zones and nodes, where there is room. */
export function spreadAcrossZones(selector: Labels): WrittenObject<k8s.TopologySpreadConstraint>[] {
  return ["topology.kubernetes.io/zone", "kubernetes.io/hostname"].map((topologyKey) => ({
    topologyKey,
    maxSkew: 1,
    whenUnsatisfiable: "ScheduleAnyway",
    labelSelector: { matchLabels: selector },
  }));
}
