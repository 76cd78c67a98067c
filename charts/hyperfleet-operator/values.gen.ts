// Generated from values.schema.json by `fleetc generate`. Do not edit.
import type { k8s } from "fleetc";

export interface Values {
  /**
   * The image of the operator and the compactor.
   */
  image: {
    /**
     * The repository, with its registry.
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
  /**
   * The number of shards. Each has one pod and, with sqs messaging, one status queue. More than 10 need poll.
   */
  replicaCount: number;
  /**
   * The tables' region. Derived from the name of the region's file.
   */
  awsRegion: string;
  /**
   * The DNS domain under which hosted clusters are named.
   */
  baseDomain: string;
  /**
   * Derived from aws.messaging. It becomes an annotation, by which diff sees that the image must change.
   */
  messaging?: "streams" | "sqs" | "poll";
  /**
   * A pod's queue URL without its ordinal. Derived when aws.messaging is sqs. Only operator builds with SQS support accept the flag that this adds.
   */
  sqsQueueUrlPrefix?: string;
  dynamodb?: {
    /**
     * How often to poll the index. Only builds for aws.messaging: poll accept the flag that this adds.
     */
    pollInterval?: string;
    /**
     * How often to read the whole table. Only builds for aws.messaging: poll accept the flag that this adds.
     */
    relistInterval?: string;
    /**
     * How far back a poll may look. Only builds for aws.messaging: poll accept the flag that this adds.
     */
    maxLookback?: string;
  };
  postgres: {
    /**
     * The Secret that holds the connection string. It is created elsewhere.
     */
    secretName: string;
    /**
     * The connection string's key in that Secret.
     */
    secretKey: string;
  };
  serviceAccount: {
    /**
     * False uses a ServiceAccount that is created elsewhere.
     */
    create: boolean;
    /**
     * The ServiceAccount that the Pod Identity association names.
     */
    name: string;
    /**
     * Annotations for the ServiceAccount.
     */
    annotations?: {
      [k: string]: string;
    };
  };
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
  compactor: {
    /**
     * Whether to run the database compactor.
     */
    enabled: boolean;
    /**
     * How often to compact.
     */
    interval: string;
    /**
     * How much history to keep.
     */
    retention: string;
    /**
     * More arguments, after the chart's own.
     */
    extraArgs?: string[];
    /**
     * More environment variables, after the chart's own.
     */
    extraEnv?: k8s.EnvVar[];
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
  };
}
