import type { Construct } from "constructs";
import * as f from "fleetc";
import { AGGREGATOR_USER, BOOTSTRAP_USER, KUBELET_CLIENT_USER } from "./hosted-objects.js";
import type { OptionalSecrets } from "./secrets.js";
import type { Values } from "./values.js";

const TEN_YEARS = "87600h0m0s";

/** The cert-manager objects that write every Secret in `pki.secrets`. Each is named after its Secret. */
export function certificates(
  scope: Construct,
  { secrets, dnsNames = [], ipAddresses = [] }: Values["pki"],
  { kubeletClient, aggregatorCa, aggregatorClient }: OptionalSecrets,
  service: string,
): void {
  const add = (kind: "Issuer" | "Certificate", name: string, spec: object) => {
    f.manifest(scope, {
      apiVersion: "cert-manager.io/v1",
      kind,
      metadata: { name, annotations: f.SKIP_DRY_RUN },
      spec,
    });
    return { kind, name };
  };
  const certificate = (secretName: string, issuerRef: object, spec: object) =>
    add("Certificate", secretName, { secretName, issuerRef, ...spec });

  const selfSigned = add("Issuer", "kas-self-signed", { selfSigned: {} });
  // A new key on renewal would void every certificate, or token, that the old one signed.
  const lasting = {
    duration: TEN_YEARS,
    privateKey: { algorithm: "RSA", size: 2048, rotationPolicy: "Never" },
  };
  const authority = (secretName: string, commonName: string) => {
    certificate(secretName, selfSigned, { commonName, isCA: true, ...lasting });
    return add("Issuer", secretName, { ca: { secretName } });
  };
  const serverCa = authority(secrets.serverCa, "kas-server-ca");
  const clientCa = authority(secrets.clientCa, "kas-client-ca");

  certificate(secrets.serving, serverCa, {
    commonName: service,
    dnsNames: [
      "localhost",
      service,
      `${service}.${f.release.namespace}.svc`,
      ...["kubernetes", "kubernetes.default", "kubernetes.default.svc"],
      ...dnsNames,
    ],
    ipAddresses: ["127.0.0.1", ...ipAddresses],
    usages: ["digital signature", "key encipherment", "server auth"],
  });

  const client = (commonName: string, organization: string) => ({
    commonName,
    subject: { organizations: [organization] },
    usages: ["digital signature", "client auth"],
  });
  certificate(secrets.admin, clientCa, client("system:admin", "system:masters"));
  certificate(secrets.bootstrap, clientCa, client(BOOTSTRAP_USER, "kubernetes"));
  certificate(secrets.serviceAccountKey, selfSigned, { commonName: "service-account-signer", ...lasting });

  certificate(kubeletClient, clientCa, client(KUBELET_CLIENT_USER, "kubernetes"));
  // Whoever this CA signs may speak for any user, so it signs nothing else.
  certificate(
    aggregatorClient,
    authority(aggregatorCa, "kas-aggregator-ca"),
    client(AGGREGATOR_USER, "kubernetes"),
  );
}
