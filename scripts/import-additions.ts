// What import-custom-kinds.ts adds to the schemas that it extracts.

/**
 * Fields that releases after the packages' have added or made optional, by the end of their parent's path.
 * A field that is new here takes any value.
 */
export const LATER_FIELDS = {
  // Argo CD, up to 3.4
  retry: "refresh",
  kustomize: "ignoreMissingComponents labelIncludeTemplates",
  drySource: "directory helm kustomize plugin",
  automated: "enabled",
  "git.files": "exclude",
  pullRequest: "continueOnRepoNotFoundError values",
  "pullRequest.filters": "titleMatch",
  "pullRequest.gitea": "labels",
  "spec.strategy": "deletionOrder",

  // cert-manager
  "Certificate.spec": "nameConstraints otherNames renewBeforePercentage signatureAlgorithm",
  jks: "alias password passwordSecretRef",
  pkcs12: "password passwordSecretRef profile",
  acme: "profile",
  "spec.ca": "issuingCertificateURLs",
  vault: "clientCertSecretRef clientKeySecretRef serverName",
  "vault.auth": "clientCertificate",
  "auth.kubernetes": "secretRef serviceAccountRef",
  tpp: "caBundleSecretRef",
  route53: "auth region",
  rfc2136: "protocol",
  "azureDNS.managedIdentity": "tenantID",
  "http01.ingress": "ingressClassName",
  gatewayHTTPRoute: "podTemplate",
  "podTemplate.spec": "imagePullSecrets resources securityContext",

  // Prometheus Operator
  "ServiceMonitor.spec":
    "bodySizeLimit convertClassicHistogramsToNHCB fallbackScrapeProtocol keepDroppedTargets " +
    "nativeHistogramBucketLimit nativeHistogramMinBucketFactor scrapeClass scrapeClassicHistograms " +
    "scrapeNativeHistograms scrapeProtocols selectorMechanism serviceDiscoveryRole",
  endpoints: "noProxy proxyConnectHeader proxyFromEnvironment trackTimestampsStaleness",
  oauth2: "noProxy proxyConnectHeader proxyFromEnvironment proxyUrl tlsConfig",
  tlsConfig: "maxVersion minVersion",
};

const text = { type: "string" };
const object = (properties, ...required) => ({
  type: "object",
  properties,
  ...(required.length > 0 && { required }),
});
const gates = { type: "array", items: { ...text, pattern: "^([A-Za-z0-9-]+\\.)*[A-Za-z0-9-]+\\.?$" } };

/** Kinds that no package covers. */
export const WRITTEN_KINDS = [
  {
    key: "config.openshift.io/v1/FeatureGate",
    release: "OpenShift 4",
    namespaced: false,
    // The rule feature-gate-invalid knows the feature sets.
    schema: object(
      {
        spec: object({ featureSet: text, customNoUpgrade: object({ enabled: gates, disabled: gates }) }),
        status: {},
      },
      "spec",
    ),
  },
  {
    key: "acrpull.microsoft.com/v1beta2/AcrPullBinding",
    release: "msi-acrpull",
    namespaced: true,
    schema: object({
      spec: object(
        {
          acr: object({ environment: text, server: text, scope: text, cloudConfig: {} }, "server", "scope"),
          auth: object({
            managedIdentity: object({ clientID: text, resourceID: text }),
            workloadIdentity: object({ serviceAccountRef: text, clientID: text, tenantID: text }),
          }),
          serviceAccountName: text,
        },
        "acr",
        "auth",
        "serviceAccountName",
      ),
      status: {},
    }),
  },
  {
    key: "acrpull.microsoft.com/v1beta1/AcrPullBinding",
    release: "msi-acrpull",
    namespaced: true,
    schema: object({
      spec: object({
        acrServer: text,
        scope: text,
        managedIdentityClientID: text,
        managedIdentityResourceID: text,
        serviceAccountName: text,
      }),
      status: {},
    }),
  },
];
