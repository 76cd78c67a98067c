// A throwaway etcd and kube-apiserver. No controller runs, and nothing here reads a kubeconfig.
import { generateKeyPairSync, randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { Agent } from "node:https";
import { createServer, type AddressInfo } from "node:net";
import { delimiter, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorMessage, InputError } from "../../../base/errors.js";
import { startOf } from "../../../base/problem.js";
import { startProgram, supervision } from "../../../base/programs.js";
import { withScratchFolder } from "../../../base/scratch.js";
import { connect, type Api } from "../../../kubernetes/client/api.js";
import { ApiError } from "../../../kubernetes/client/errors.js";
import type { Connection } from "../../../kubernetes/client/kubeconfig.js";
import { send } from "../../../kubernetes/client/request.js";
import { textOf } from "../../../kubernetes/fields.js";

const NAMES = ["etcd", "kube-apiserver"] as const;
export type ServerPrograms = Readonly<Record<(typeof NAMES)[number], string>>;

const HOW_TO_GET = `Get both with \`micromamba create -p DIR -c conda-forge kubernetes-server etcd\`, and put DIR/bin on the PATH.
Or set KUBEBUILDER_ASSETS to the folder that \`setup-envtest use -p path\` prints.`;

export function findServerPrograms(): ServerPrograms {
  const { KUBEBUILDER_ASSETS = "", PATH = "" } = process.env;
  const folders = [KUBEBUILDER_ASSETS, ...PATH.split(delimiter)].filter(Boolean);
  const isFile = (path: string) => existsSync(path) && statSync(path).isFile();
  const found = NAMES.map((name) => folders.map((folder) => resolve(folder, name)).find(isFile));
  const [etcd, apiServer] = found;
  if (etcd && apiServer) return { etcd, "kube-apiserver": apiServer };
  const absent = NAMES.filter((_, index) => !found[index]).join(" and ");
  throw InputError.of(undefined, `cannot find ${absent} on the PATH or in KUBEBUILDER_ASSETS`, HOW_TO_GET);
}

export interface LocalServer {
  /** Such as 1.34.3. */
  readonly version: string;
  /** Stands for Argo CD. */
  readonly argoCd: Api;
  /** Puts things in place and takes them away. The fleet's admission policies let it. */
  readonly setup: Api;
}

const ARGO_CD_USER = "system:serviceaccount:argocd:argocd-application-controller";
export const SETUP_USER = "fleetc-setup";
/** The first two parts of each IPv4 address that a Service can have. */
export const SERVICE_NETWORK = "10.0";

const WITHOUT_PLUGINS = [
  // These would call out.
  ...["MutatingAdmissionWebhook", "ValidatingAdmissionWebhook"],
  // These wait for a controller.
  ...["ServiceAccount", "ResourceQuota", "StorageObjectInUseProtection"],
  // These look for classes, which come with a real cluster.
  ...["DefaultStorageClass", "DefaultIngressClass", "PersistentVolumeClaimResize", "RuntimeClass"],
];

/** Lends `work` an empty server, which is gone afterwards, also when this process is interrupted. */
export function withLocalServer<Result>(
  programs: ServerPrograms,
  work: (server: LocalServer) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder(async (folder) => {
    const [client = "", peer = "", port = ""] = await freePorts(3);
    const tokens = { argoCd: randomUUID(), setup: randomUUID() };
    const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
    writeFileSync(join(folder, "signing.key"), privateKey.export({ type: "sec1", format: "pem" }));
    writeFileSync(
      join(folder, "tokens.csv"),
      `${tokens.argoCd},${ARGO_CD_USER},1,system:masters\n${tokens.setup},${SETUP_USER},2,system:masters\n`,
    );

    const running = [
      start(programs.etcd, etcdFlags(client, peer), folder),
      start(programs["kube-apiserver"], apiServerFlags(client, port), folder),
    ];
    const failure = () => running.map((program) => program.failure()).find(Boolean);
    try {
      const [argoCd, setup] = [tokens.argoCd, tokens.setup].map((token) =>
        connection(port, token, folder),
      ) as [Connection, Connection];
      const version = await versionOnceReady(setup, failure);
      return await work({ version, argoCd: connect(argoCd), setup: connect(setup) });
    } catch (thrown) {
      if (!(thrown instanceof ApiError)) throw thrown;
      const remedy = "Run this again, or raise --timeout if the machine is busy.";
      throw (
        failure() ?? InputError.of(undefined, `the local kube-apiserver failed: ${thrown.message}`, remedy)
      );
    } finally {
      await Promise.all(running.map((program) => program.stop()));
    }
  });
}

function etcdFlags(client: string, peer: string): string[] {
  return [
    "--data-dir=etcd",
    `--listen-client-urls=http://127.0.0.1:${client}`,
    `--advertise-client-urls=http://127.0.0.1:${client}`,
    `--listen-peer-urls=http://127.0.0.1:${peer}`,
    `--initial-advertise-peer-urls=http://127.0.0.1:${peer}`,
    `--initial-cluster=default=http://127.0.0.1:${peer}`,
    "--unsafe-no-fsync",
  ];
}

function apiServerFlags(etcdPort: string, port: string): string[] {
  return [
    `--etcd-servers=http://127.0.0.1:${etcdPort}`,
    "--bind-address=127.0.0.1",
    "--advertise-address=127.0.0.1",
    "--endpoint-reconciler-type=none",
    `--secure-port=${port}`,
    "--cert-dir=.",
    "--token-auth-file=tokens.csv",
    "--anonymous-auth=false",
    "--authorization-mode=RBAC",
    "--service-account-issuer=https://kubernetes.default.svc",
    "--service-account-key-file=signing.key",
    "--service-account-signing-key-file=signing.key",
    `--service-cluster-ip-range=${SERVICE_NETWORK}.0.0/16,fd00::/112`,
    "--allow-privileged",
    `--disable-admission-plugins=${WITHOUT_PLUGINS.join(",")}`,
  ];
}

function start(program: string, flags: readonly string[], cwd: string) {
  // etcd takes settings from ETCD_ variables, and Go takes a proxy from others.
  const env = { PATH: process.env.PATH, HOME: process.env.HOME };
  const { child, stop } = startProgram(program, flags, {
    cwd,
    env,
    stdio: ["ignore", "ignore", "pipe"],
    buffer: false,
  });
  let log = "";
  let ended = false;
  child.stderr.setEncoding("utf8").on("data", (text: string) => (log = (log + text).slice(-4000)));
  const closed = child.then(({ cause }) => {
    if (cause !== undefined) log += errorMessage(cause);
    ended = true;
  });
  return {
    failure() {
      const said = log.trim().split("\n").slice(-3).join("\n");
      return ended
        ? InputError.of(undefined, `${program} stopped`, `${said}\n${HOW_TO_GET}`.trim())
        : undefined;
    },
    async stop() {
      stop();
      await closed;
    },
  };
}

function connection(port: string, token: string, folder: string): Connection {
  let agent: Agent | undefined;
  return {
    server: new URL(`https://127.0.0.1:${port}`),
    context: "local",
    namespace: "default",
    at: startOf("kube-apiserver"),
    credentials: {
      applyToHTTPSOptions(options) {
        // The server writes its certificate, and then its key, as it starts.
        if (!agent && existsSync(join(folder, "apiserver.key")))
          agent = new Agent({ keepAlive: true, ca: readFileSync(join(folder, "apiserver.crt")) });
        Object.assign(options, { agent, headers: { Authorization: `Bearer ${token}` } });
        return Promise.resolve();
      },
    },
  };
}

async function versionOnceReady(target: Connection, failure: () => InputError | undefined): Promise<string> {
  const deadline = performance.now() + supervision.milliseconds;
  const get = (path: string) => send(target, { method: "GET", path }, AbortSignal.timeout(5000));
  for (;;) {
    try {
      // The server makes this Service last, once it can hand out addresses.
      await get("/api/v1/namespaces/default/services/kubernetes");
      const { gitVersion } = (await get("/version")).body;
      return /\d+\.\d+\.\d+/.exec(textOf(gitVersion) ?? "")?.[0] ?? "";
    } catch (thrown) {
      if (failure() || performance.now() > deadline) throw thrown;
    }
    await sleep(100);
  }
}

async function freePorts(amount: number): Promise<string[]> {
  const servers = Array.from({ length: amount }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => String((server.address() as AddressInfo).port));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}
