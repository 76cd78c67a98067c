import * as f from "fleetc";
import { cloud } from "./cloud.js";
import { cosmosDatabase, cosmosEndpoint, managementClusterId, manifestsContainer } from "./names.js";
import { values } from "./values.js";

const name = "kube-applier";
const selector = { app: name };

export default f.chart({
  description: "Applies a management cluster's desired objects from Cosmos DB, and writes their status back.",
  version: "0.5.0",
  values,

  derive: ({ azure: { stamp, cosmos: { account } = {}, tenantId, kubeApplierIdentity } = {} }) => ({
    managementCluster: stamp && managementClusterId(stamp),
    cosmosDB: {
      endpoint: account && cosmosEndpoint(account),
      databaseName: account && cosmosDatabase(account),
      containerName: stamp && manifestsContainer(stamp),
    },
    serviceAccount: {
      workloadIdentityClientId: kubeApplierIdentity?.clientId,
      workloadIdentityTenantId: tenantId,
    },
    pullBinding: { workloadIdentityTenantId: tenantId },
  }),

  cloud,

  build(chart, { deployment, managementCluster, cosmosDB, serviceAccount, pullBinding }) {
    const account = f.serviceAccount(chart, {
      name: serviceAccount.name,
      annotations: {
        "azure.workload.identity/client-id": serviceAccount.workloadIdentityClientId,
        "azure.workload.identity/tenant-id": serviceAccount.workloadIdentityTenantId,
      },
    });
    f.clusterRole(chart, {
      name,
      boundTo: account,
      rules: [
        f.allow(f.MANAGE, "", "namespaces", "secrets", "configmaps"),
        f.allow(f.MANAGE, "hypershift.openshift.io", "*"),
        f.allow(f.MANAGE, "certificates.hypershift.openshift.io", "*", "certificatesigningrequestapprovals"),
        f.allow(f.MANAGE, "certificates.k8s.io", "certificatesigningrequests"),
        f.allow(f.MANAGE, "secrets-store.csi.x-k8s.io", "secretproviderclasses"),
        f.allow(f.MANAGE, "secret-sync.x-k8s.io", "secretsyncs"),
        f.allow(f.MANAGE, "cluster.open-cluster-management.io", "managedclusters"),
        f.allow(f.MANAGE, "velero.io", "schedules", "backups"),
        f.allow(f.READ, "mgmtagent.aro-hcp.azure.com", "capacityreports"),
      ],
    });
    f.role(chart, {
      name: "leader-election",
      bindingName: `${name}-leader-election`,
      boundTo: account,
      rules: [f.allow([...f.READ, "create", "update", "patch"], "coordination.k8s.io", "leases")],
    });

    const metrics = f.port("metrics", 8081);
    const healthz = f.port("healthz", 8083);
    const spread = f.spreadAcrossZones(selector);
    const overNodes = spread.filter(({ topologyKey }) => topologyKey === "kubernetes.io/hostname");
    f.deployment(chart, {
      name,
      labels: selector,
      selector,
      replicas: deployment.replicas,
      strategy: { type: "RollingUpdate", rollingUpdate: { maxSurge: "25%", maxUnavailable: "25%" } },
      progressDeadlineSeconds: 600,
      revisionHistoryLimit: 10,
      pod: {
        serviceAccount: account,
        labels: { "azure.workload.identity/use": "true" },
        priorityClassName: deployment.priorityClassName || undefined,
        topologySpreadConstraints: deployment.zoneCount ? spread : overNodes,
        restartPolicy: "Always",
        terminationGracePeriodSeconds: 30,
        containers: [
          {
            name,
            image: deployment.imageName,
            imagePullPolicy: "Always",
            imageSource: deployment.imageSource,
            args: [
              ...f.flags({
                "management-cluster": managementCluster,
                "cosmos-name": cosmosDB.databaseName,
                "cosmos-url": cosmosDB.endpoint,
                "cosmos-container": cosmosDB.containerName,
                namespace: f.release.namespace,
              }),
              ...(deployment.extraArgs ?? []),
            ],
            env: [
              { name: "AZURE_TOKEN_CREDENTIALS", value: "WorkloadIdentityCredential" },
              ...(deployment.extraEnv ?? []),
            ],
            ports: [healthz, metrics],
            readinessProbe: f.httpProbe(healthz, "/healthz", { initialDelaySeconds: 5, periodSeconds: 10 }),
            securityContext: {
              runAsNonRoot: true,
              runAsUser: 65532,
              runAsGroup: 65532,
              seccompProfile: { type: "RuntimeDefault" },
            },
            resources: deployment.resources,
          },
        ],
      },
    });
    // A budget that needs the only replica would block every drain.
    f.disruptionBudget(chart, {
      name,
      selector,
      minAvailable: deployment.replicas > 1 ? 1 : 0,
    });

    const scraped = { ...selector, port: metrics.name };
    const ports = [{ ...metrics, targetPort: metrics.containerPort }];
    f.service(chart, { name: `${name}-metrics`, labels: scraped, selector, ports });
    f.serviceMonitor(chart, { name, selector: scraped, port: metrics, interval: "30s" });

    const registry = deployment.imageName.replace(/\/.*/u, "");
    const repository = deployment.imageName.replace(/^[^/]*\/?/u, "").replace(/[@:].*/u, "");
    const scope = `repository:${repository}:pull`;
    for (const [key, needed] of [
      ["registry", registry],
      ["scope", scope],
    ] as const) {
      f.failIf(
        chart,
        pullBinding[key] && pullBinding[key] !== needed,
        `pullBinding.${key} is ${pullBinding[key] ?? ""}, but the image needs ${needed}`,
        "Leave it out, and it follows the image.",
      );
    }
    f.manifest(chart, {
      apiVersion: "acrpull.microsoft.com/v1beta2",
      kind: "AcrPullBinding",
      metadata: { name: `${name}-pull-binding`, annotations: f.SKIP_DRY_RUN },
      spec: {
        serviceAccountName: account.name,
        acr: { environment: "PublicCloud", server: registry, scope },
        auth: {
          workloadIdentity: {
            serviceAccountRef: account.name,
            clientID: pullBinding.workloadIdentityClientId,
            tenantID: pullBinding.workloadIdentityTenantId,
          },
        },
      },
    });
  },
});
