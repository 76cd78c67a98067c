// Generated from schemas/config by `npm run generate`. Do not edit.

/**
 * One layer of a fleet's config.
 */
export interface Settings {
  /**
   * What the cluster is for: regional or management.
   */
  role: "regional" | "management";
  /**
   * Labels that an app's `where` can select.
   */
  labels?: {
    [k: string]: string;
  };
  /**
   * The cloud that the cluster runs in.
   */
  cloud?: "aws" | "azure";
  /**
   * Where Argo CD finds this repository.
   */
  git: {
    /**
     * The URL that Argo CD clones this repository from.
     */
    repo: string;
    /**
     * The branch, tag or commit that the clusters deploy.
     */
    revision: string;
    /**
     * The revision that each region's root Application follows.
     */
    bootstrapRevision: string;
    /**
     * The project's folder within the repository, when it is not the root.
     */
    path?: string;
  };
  /**
   * The API server that manifests are rendered and checked for.
   */
  kubernetes?: {
    /**
     * The Kubernetes version that third-party charts are rendered for.
     */
    version?: string;
    /**
     * The APIs that third-party charts may count on, such as monitoring.coreos.com/v1.
     */
    apiVersions?: string[];
    /**
     * Files or folders of CRDs to validate custom resources against, relative to the project.
     */
    crds?: string[];
  };
  /**
   * How Argo CD delivers the apps.
   */
  argocd: {
    /**
     * What Argo CD reads: rendered manifests, or a Helm chart and its values.
     */
    delivery: "rendered" | "helm";
    /**
     * Whether each cluster runs its own Argo CD, or one hub serves them all.
     */
    topology: "per-cluster" | "hub";
  };
  /**
   * The cluster's place in AWS.
   */
  aws: {
    /**
     * The cluster's own account.
     */
    accountId?: string;
    /**
     * The account that holds the region's tables. Defaults to that of the region's regional cluster.
     */
    regionalAccountId?: string;
    /**
     * How controllers hear of changes: DynamoDB streams, or SQS queues.
     */
    messaging: "streams" | "sqs";
    /**
     * The tables of a management cluster.
     */
    dynamodb?: {
      /**
       * Whether AWS refuses to delete the tables.
       */
      deletionProtection?: boolean;
    };
  };
  /**
   * The cluster's place in Azure.
   */
  azure?: {
    /**
     * The Entra tenant.
     */
    tenantId?: string;
  };
  /**
   * The stacks under dist/cloud.
   */
  terraform: {
    /**
     * False writes no stacks, for teams that keep their own Terraform.
     */
    enabled: boolean;
  };
  /**
   * What the rules allow.
   */
  policy: {
    /**
     * Which images may ship.
     */
    images?: {
      /**
       * Allowed registries and repositories, matched at path boundaries. Unset allows all.
       */
      allow?: string[];
      /**
       * Whether every image needs a digest.
       */
      requireDigest?: boolean;
      /**
       * Whether every image needs its source commit.
       */
      requireSource?: boolean;
    };
    /**
     * A severity for each rule id.
     */
    rules?: {
      [k: string]: "error" | "warning" | "off";
    };
  };
  /**
   * What runs, by release name.
   */
  apps?: {
    /**
     * An app.
     */
    [k: string]: {
      /**
       * The chart to deploy. Defaults to the app's name.
       */
      chart?: string | {};
      /**
       * The namespace to deploy into. Defaults to the app's name.
       */
      namespace?: string;
      /**
       * The clusters that get the app. Every condition must hold.
       */
      where?: {
        /**
         * Only clusters with this role.
         */
        role?: "regional" | "management";
        /**
         * Only clusters in this cloud.
         */
        cloud?: "aws" | "azure";
        /**
         * Only clusters with these labels.
         */
        labels?: {
          [k: string]: string;
        };
      };
      /**
       * False leaves the app out, as if it were not listed. Defaults to true.
       */
      enabled?: boolean;
      /**
       * True empties the app, so that Argo CD deletes its objects. Remove the entry afterwards.
       */
      decommission?: boolean;
      /**
       * The chart's values.
       */
      values?: {
        [k: string]: unknown;
      };
      /**
       * Rules to silence for this app: the rule's id, and the reason.
       */
      suppress?: {
        [k: string]: string;
      };
      /**
       * Argo CD settings for this app alone.
       */
      argocd?: {
        /**
         * Overrides `argocd.delivery`.
         */
        delivery?: "rendered" | "helm";
      };
    };
  };
}
