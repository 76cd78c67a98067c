// Generated from values.schema.json by `fleetc generate`. Do not edit.
import type { k8s } from "fleetc";

export interface Values {
  /**
   * Replaces the chart's name in labels and object names.
   */
  nameOverride?: string;
  /**
   * Replaces the chart's name in object names.
   */
  fullnameOverride?: string;
  kubeApplier: {
    /**
     * The controller's image.
     */
    image: {
      /**
       * The registry's host.
       */
      registry: string;
      /**
       * The repository within the registry.
       */
      repository: string;
      /**
       * The image's tag. A tag or a digest is required.
       */
      tag?: string;
      /**
       * The image's digest. With a tag too, the digest decides what runs.
       */
      digest?: string;
      /**
       * When the node pulls the image.
       */
      pullPolicy?: "Always" | "IfNotPresent" | "Never";
      /**
       * What the image was built from. It becomes an annotation on the pods.
       */
      source?: {
        /**
         * The source commit.
         */
        commit: string;
        /**
         * The commit's date.
         */
        date?: string;
      };
    };
    deployment: {
      /**
       * One replica leads, and the others stand by.
       */
      replicas: number;
      /**
       * The container's requests and limits.
       */
      resources?: {
        requests?: {
          [k: string]: string | number;
        };
        limits?: {
          [k: string]: string | number;
        };
      };
      /**
       * More arguments, after the chart's own.
       */
      extraArgs?: string[];
      /**
       * More environment variables, after the chart's own.
       */
      extraEnv?: k8s.EnvVar[];
      /**
       * Labels that a node must have.
       */
      nodeSelector?: {
        [k: string]: string;
      };
      /**
       * Taints that the pods tolerate.
       */
      tolerations?: k8s.Toleration[];
      /**
       * Node and pod affinity.
       */
      affinity?: k8s.Affinity;
      /**
       * The pods' priority class.
       */
      priorityClassName?: string;
      /**
       * More annotations for the pods.
       */
      podAnnotations?: {
        [k: string]: string;
      };
      /**
       * More labels for the pods.
       */
      podLabels?: {
        [k: string]: string;
      };
      /**
       * Secrets that hold registry credentials.
       */
      imagePullSecrets?: k8s.LocalObjectReference[];
    };
    config: {
      /**
       * Where metrics are served. The container port and the Service follow it.
       */
      metricsListenAddress: string;
      /**
       * Where health is served. The container port, the probes and the Service follow it.
       */
      healthzListenAddress: string;
      /**
       * The name of the leader's Lease.
       */
      leaderElectionId: string;
      /**
       * The klog verbosity.
       */
      logVerbosity: number;
      /**
       * Whether a panic ends the process.
       */
      exitOnPanic: boolean;
      /**
       * The queue that announces changed specs. Derived when aws.messaging is sqs.
       */
      sqsQueueUrl?: string;
      /**
       * Replaces the AWS endpoints, for an emulator.
       */
      awsEndpointUrl?: string;
      /**
       * How often to scan the tables in full.
       */
      fullResyncPeriod?: string;
      /**
       * How often to poll the index. Only builds for aws.messaging: poll accept the flag that this adds.
       */
      dynamoPollInterval?: string;
      /**
       * How often to read the whole table. Only builds for aws.messaging: poll accept the flag that this adds.
       */
      dynamoRelistInterval?: string;
      /**
       * How far back a poll may look. Only builds for aws.messaging: poll accept the flag that this adds.
       */
      dynamoLookbackMax?: string;
      /**
       * Derived from aws.messaging. It becomes an annotation, by which diff sees that the image must change.
       */
      messaging?: "streams" | "sqs" | "poll";
      /**
       * Ignored. It is accepted because existing ApplicationSets pass it.
       */
      snsStatusTopicArn?: string;
    };
    serviceAccount: {
      /**
       * The ServiceAccount that the Pod Identity association names.
       */
      name: string;
    };
    metrics?: {
      serviceMonitor?: {
        /**
         * Whether to emit a ServiceMonitor for the Prometheus operator.
         */
        enabled?: boolean;
        /**
         * How often to scrape.
         */
        interval?: string;
        /**
         * How long a scrape may take.
         */
        scrapeTimeout?: string;
      };
    };
    rbac: {
      /**
       * What the controller may apply. Leases and events are always granted.
       */
      rules: k8s.PolicyRule[];
    };
  };
  global: {
    /**
     * The management cluster. Derived from the fleet.
     */
    cluster_name: string;
    /**
     * The tables' region. Derived from the name of the region's file.
     */
    aws_region: string;
    /**
     * The management cluster's account. Derived from aws.accountId.
     */
    aws_account_id?: string;
    /**
     * The account that holds the tables. Derived from aws.regionalAccountId, which defaults to the regional cluster's aws.accountId unless that is a fromCluster value.
     */
    rc_aws_account_id: string;
    /**
     * The environment. Derived from the fleet.
     */
    environment?: string;
    /**
     * Derived from the cluster's role.
     */
    cluster_type?: "management-cluster" | "regional-cluster";
  };
}
