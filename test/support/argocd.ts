// A real Argo CD on a real API server: the ApplicationSet and application controllers, the repo server, the API server and redis.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { pathWith } from "./chart-repository.js";
import { CLUSTER_PROGRAMS, installCrds, schemalessCrd } from "./cluster.js";
import { folder, REFERENCE } from "./files.js";
import { parseObjects } from "./helm.js";
import { cannotIsolate, startIsolated } from "./isolated.js";
import { eventually, freePorts, start } from "./processes.js";
import { missing } from "./programs.js";

export const IN_CLUSTER = "https://kubernetes.default.svc";

/** For `describe.skipIf`. */
export function noArgoCd() {
  return (
    missing(
      ...CLUSTER_PROGRAMS,
      "kube-controller-manager",
      "argocd",
      "redis-server",
      "helm",
      "helm3",
      "git",
      "openssl",
    ) || cannotIsolate()
  );
}

/** Runs Argo CD in `cluster`. It can also reach the clusters in `spokes`. */
export async function startArgoCd(cluster, spokes = []) {
  await installCrds(cluster, argoCrds());
  await cluster.apply(installation());

  const [redisPort, repoPort, apiPort, ...unused] = await freePorts(8);
  const [redis, repoServer] = [`127.0.0.1:${redisPort}`, `127.0.0.1:${repoPort}`];
  const home = folder();
  const as = (component) => ({
    ARGOCD_BINARY_NAME: `argocd-${component}`,
    // Argo CD's image has Helm 3.
    PATH: pathWith("helm3"),
    KUBECONFIG: cluster.kubeconfig,
    // Makes IN_CLUSTER mean the server of KUBECONFIG.
    ARGOCD_FAKE_IN_CLUSTER: "true",
    ARGOCD_GPG_ENABLED: "false",
    ARGOCD_SYNC_WAVE_DELAY: "0",
    ...{
      HOME: home,
      TMPDIR: home,
      ARGOCD_TLS_DATA_PATH: home,
      ARGOCD_SSH_DATA_PATH: home,
      ARGOCD_PLUGINSOCKFILEPATH: home,
    },
  });

  const servers = {};
  const stop = () => Promise.all(Object.values(servers).map((server) => server.stop()));
  const log = () =>
    Object.entries(servers)
      .map(([name, server]) => `--- ${name}\n${server.log().slice(-2000)}`)
      .join("\n");
  async function restartSets() {
    await servers.applicationSets?.stop();
    servers.applicationSets = start(
      "argocd",
      [
        ...["--namespace=argocd", `--argocd-repo-server=${repoServer}`, "--repo-server-plaintext"],
        "--enable-progressive-syncs",
        ...["metrics", "probe", "webhook"].map(
          (use, index) => `--${use}-addr=127.0.0.1:${unused[index + 1]}`,
        ),
      ],
      { env: as("applicationset-controller") },
    );
  }
  try {
    servers.redis = start("redis-server", ["--bind", "127.0.0.1", "--port", `${redisPort}`, "--save", ""], {
      cwd: home,
    });
    servers.repo = start(
      "argocd",
      [
        ...["--address=127.0.0.1", `--port=${repoPort}`, "--disable-tls", `--redis=${redis}`],
        ...["--metrics-address=127.0.0.1", `--metrics-port=${unused[0]}`],
      ],
      { env: as("repo-server") },
    );
    // Without these two controllers, nothing that Argo CD deletes ever goes.
    servers.collector = start("kube-controller-manager", [
      `--kubeconfig=${cluster.kubeconfig}`,
      ...["--controllers=garbagecollector,namespace", "--secure-port=0", "--leader-elect=false"],
    ]);
    await eventually(() => Promise.all([redisPort, repoPort].map(knock)), { explain: log });

    await restartSets();
    servers.api = start(
      "argocd",
      [
        ...["--namespace=argocd", "--insecure", "--disable-auth", "--address=127.0.0.1", `--port=${apiPort}`],
        ...["--metrics-address=127.0.0.1", `--metrics-port=${unused[4]}`],
        ...[`--repo-server=${repoServer}`, "--repo-server-plaintext", `--redis=${redis}`],
      ],
      { env: as("server") },
    );
    // No flag keeps this one's metrics port off the network.
    const apiPorts = [cluster, ...spokes].map(({ server }) => new URL(server).port);
    servers.applications = await startIsolated(
      "argocd",
      ["--namespace=argocd", `--repo-server=${repoServer}`, "--repo-server-plaintext", `--redis=${redis}`],
      { ports: [redisPort, repoPort, ...apiPorts], env: as("application-controller") },
    );
    await eventually(() => knock(apiPort), { explain: log });
  } catch (failure) {
    await stop();
    throw failure;
  }
  const cli = { ARGOCD_OPTS: `--server 127.0.0.1:${apiPort} --plaintext --config ${join(home, "cli")}` };
  return { stop, log, cli, restartSets };
}

async function knock(port) {
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  socket.destroy();
}

/** Argo CD's own CRDs validate strictly. Where they are not at hand, schemaless ones run the controllers as well. */
function argoCrds() {
  return ["Application", "ApplicationSet", "AppProject"].flatMap((kind) => {
    const upstream = join(REFERENCE, `crds/${kind.toLowerCase()}-crd.yaml`);
    if (existsSync(upstream)) return parseObjects(readFileSync(upstream, "utf8"));
    console.warn(`Argo CD's own CRD for ${kind} is not at hand, so this suite uses one without a schema.`);
    return schemalessCrd("argoproj.io/v1alpha1", kind, `${kind.toLowerCase()}s`, {
      status: kind === "ApplicationSet",
    });
  });
}

function installation() {
  const part = (name) => ({ name, namespace: "argocd", labels: { "app.kubernetes.io/part-of": "argocd" } });
  return [
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "argocd" } },
    { apiVersion: "v1", kind: "ConfigMap", metadata: part("argocd-cm") },
    {
      apiVersion: "v1",
      kind: "Secret",
      metadata: part("argocd-secret"),
      stringData: { "server.secretkey": randomUUID() },
    },
    appProject("default"),
  ];
}

/** A project that allows everything. */
export function appProject(name) {
  return {
    apiVersion: "argoproj.io/v1alpha1",
    kind: "AppProject",
    metadata: { name, namespace: "argocd" },
    spec: {
      sourceRepos: ["*"],
      destinations: [{ server: "*", namespace: "*" }],
      clusterResourceWhitelist: [{ group: "*", kind: "*" }],
    },
  };
}

/** The Secret for the cluster `<environment>/<region>/<name>`: Argo CD's own cluster, or else `spoke`. */
export function clusterSecret(id, { annotations, labels, spoke } = {}) {
  const [environment, region, name] = id.split("/");
  const config = spoke && {
    bearerToken: spoke.token,
    tlsClientConfig: { caData: readFileSync(spoke.caFile, "base64") },
  };
  return {
    apiVersion: "v1",
    kind: "Secret",
    metadata: {
      name: id.replaceAll("/", "."),
      namespace: "argocd",
      labels: {
        "argocd.argoproj.io/secret-type": "cluster",
        environment,
        region_deployment: region,
        cluster_name: name,
        ...labels,
      },
      annotations,
    },
    stringData: { name: id, server: spoke?.server ?? IN_CLUSTER, config: JSON.stringify(config ?? {}) },
  };
}
