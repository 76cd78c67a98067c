import * as f from "fleetc";
import { AGGREGATOR_USER } from "./hosted-objects.js";
import type { serverFolders } from "./secrets.js";
import type { Values } from "./values.js";

/** The API server's arguments. A flag whose file is not mounted is left out. */
export function serverFlags(
  { apiServer, etcd, pki: { keys } }: Values,
  folders: ReturnType<typeof serverFolders>,
) {
  const { serving, clientCa, signer, etcdClient, etcdCa, kubeletClient, aggregatorCa, aggregatorClient } =
    folders;
  const withAggregator = (value: string) => (aggregatorCa.mount ? value : undefined);
  const gates = Object.entries(apiServer.featureGates ?? {}).map(([gate, isOn]) => `${gate}=${String(isOn)}`);
  const extraFlags = [...(apiServer.extraFlags ?? []), ...(apiServer.extraArgs ?? [])];
  // A repeated --authorization-mode adds to the list, and the server exits on a mode that is there twice.
  const addsNodeMode = /--authorization-mode=[A-Za-z,]*Node/.test(extraFlags.join(" "));

  return [
    ...f.flags({
      "secure-port": apiServer.port,
      "tls-cert-file": serving.file(keys.cert),
      "tls-private-key-file": serving.file(keys.key),
      "client-ca-file": clientCa.file(keys.ca),
      "authorization-mode": addsNodeMode ? "RBAC" : "Node,RBAC",

      "etcd-servers": etcd.servers.join(","),
      "etcd-cafile": etcdCa.file(etcd.keys.ca) ?? etcdClient.file(etcd.keys.ca),
      "etcd-certfile": etcdClient.file(etcd.keys.cert),
      "etcd-keyfile": etcdClient.file(etcd.keys.key),

      "service-account-issuer": apiServer.serviceAccountIssuer,
      "service-account-key-file": signer.file(keys.serviceAccountPublic),
      "service-account-signing-key-file": signer.file(keys.serviceAccountPrivate),
      "service-cluster-ip-range": apiServer.serviceCidr,

      // Network and storage plugins run privileged.
      "allow-privileged": true,
      // The Node authorizer alone lets a kubelet write any node and any pod.
      "enable-admission-plugins": "NodeRestriction",
      "kubelet-client-certificate": kubeletClient.file(keys.cert),
      "kubelet-client-key": kubeletClient.file(keys.key),
      // The management cluster's DNS does not know the nodes' host names.
      "kubelet-preferred-address-types": "InternalIP",

      "proxy-client-cert-file": aggregatorClient.file(keys.cert),
      "proxy-client-key-file": aggregatorClient.file(keys.key),
      "requestheader-client-ca-file": aggregatorCa.file(keys.ca),
      "requestheader-allowed-names": withAggregator(AGGREGATOR_USER),
      "requestheader-username-headers": withAggregator("X-Remote-User"),
      "requestheader-group-headers": withAggregator("X-Remote-Group"),
      "requestheader-extra-headers-prefix": withAggregator("X-Remote-Extra-"),
      // No kube-proxy of the hosted cluster runs here, so its Services' addresses lead nowhere.
      "enable-aggregator-routing": true,

      "feature-gates": gates.join(","),
      "shutdown-delay-duration": `${apiServer.shutdownDelaySeconds}s`,
      "shutdown-send-retry-after": true,
    }),
    ...extraFlags,
  ];
}
