// Generated from values.schema.json by `fleetc generate`. Do not edit.
import type { k8s } from "fleetc";

export interface Values {
  deployment: {
    /**
     * The controller's image, with its registry.
     */
    imageName: string;
    /**
     * What the image was built from. It becomes an annotation on the pods.
     */
    imageSource?: {
      /**
       * The source commit.
       */
      commit: string;
      /**
       * The commit's date.
       */
      date?: string;
    };
    /**
     * One replica leads, and the others stand by.
     */
    replicas: number;
    /**
     * The region's availability zones. With 0, pods spread over nodes only.
     */
    zoneCount: number;
    /**
     * The pods' PriorityClass. No pod is created until the cluster has it. Empty for none.
     */
    priorityClassName?: string;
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
  /**
   * The management cluster's resource id. Derived from azure.stamp.
   */
  managementCluster: string;
  cosmosDB: {
    /**
     * The account's URL. Derived from azure.cosmos.account.
     */
    endpoint: string;
    /**
     * The database. Derived from azure.cosmos.account.
     */
    databaseName: string;
    /**
     * This cluster's container. Derived from azure.stamp.
     */
    containerName: string;
  };
  serviceAccount: {
    /**
     * The ServiceAccount that the identities' federated credentials name.
     */
    name: string;
    /**
     * The identity that reaches Cosmos DB. Derived from azure.kubeApplierIdentity.clientId.
     */
    workloadIdentityClientId: string;
    /**
     * Its tenant. Derived from azure.tenantId.
     */
    workloadIdentityTenantId: string;
  };
  pullBinding: {
    /**
     * Follows from the image. If set, it must agree.
     */
    registry?: string;
    /**
     * Follows from the image. If set, it must agree.
     */
    scope?: string;
    /**
     * The identity that pulls the image.
     */
    workloadIdentityClientId: string;
    /**
     * Its tenant. Derived from azure.tenantId.
     */
    workloadIdentityTenantId: string;
  };
}
