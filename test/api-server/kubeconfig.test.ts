// The same kubeconfig is given to kubectl and to fleetc's client, and a mock server compares what they send.
import { once } from "node:events";
import { chmodSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { dryRun } from "../../src/api-server/verify/dry-run.js";
import { readKubeconfig } from "../../src/kubernetes/client/kubeconfig.js";
import { proxyFromEnvironment } from "../../src/kubernetes/client/proxy.js";
import { send } from "../../src/kubernetes/client/request.js";
import { retry } from "../../src/kubernetes/client/retry.js";
import { issue } from "../support/certificates.js";
import { output } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { kubeconfigFor, listen } from "./relay.js";

const get = (target, signal = AbortSignal.timeout(60_000)) =>
  send(target, { method: "GET", path: "/" }, signal);

/** A server with and one without TLS. The second is also a proxy that leads to the first. */
async function mirrors() {
  const pair = await issue({ commonName: "localhost", dnsNames: ["localhost"], isCA: true });
  const tunnels = [];
  const answer = ({ headersDistinct, socket }, response) => {
    const headers = Object.entries(headersDistinct).filter(([name]) =>
      /^(authorization|impersonate)/.test(name),
    );
    const client = socket.getPeerCertificate?.().subject?.CN;
    response.end(JSON.stringify({ ...Object.fromEntries(headers), client, tunnel: tunnels.pop() }));
  };
  const tls = createTlsServer(
    { key: pair["tls.key"], cert: pair["tls.crt"], requestCert: true, rejectUnauthorized: false },
    answer,
  );
  const plain = createServer(answer).on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.on("error", () => {}).write("HTTP/1.1 200 OK\r\n\r\n");
    tls.emit("connection", socket);
  });
  for (const server of [tls, plain]) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
  }
  const cluster = {
    server: `https://127.0.0.1:${tls.address().port}`,
    "tls-server-name": "localhost",
    "certificate-authority-data": btoa(pair["ca.crt"]),
  };
  return { pair, cluster, plain: `http://127.0.0.1:${plain.address().port}` };
}

async function sentByBoth(kubeconfig) {
  const expected = JSON.parse(
    await output(program("kubectl"), [`--kubeconfig=${kubeconfig}`, "get", "--raw=/"]),
  );
  expect((await get(readKubeconfig(kubeconfig, "k"))).body).toEqual(expected);
  return expected;
}

function withPlugin(cluster, status, user = {}) {
  const apiVersion = "client.authentication.k8s.io/v1";
  const exec = { apiVersion, command: "./plugin", interactiveMode: "Never", provideClusterInfo: true };
  const kubeconfig = kubeconfigFor(
    cluster,
    { exec, ...user },
    {
      plugin: '#!/bin/sh\ncd "$(dirname "$0")"\nprintf "%s\\n" "$KUBERNETES_EXEC_INFO" >> runs\ncat answer\n',
      answer: JSON.stringify({ apiVersion, kind: "ExecCredential", status }),
      runs: "",
    },
  );
  const beside = (name) => join(dirname(kubeconfig), name);
  chmodSync(beside("plugin"), 0o755);
  const runs = () =>
    readFileSync(beside("runs"), "utf8")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  return { kubeconfig, runs, remove: () => rmSync(beside("plugin")) };
}

describe.skipIf(missing("kubectl", "openssl"))("as kubectl does, fleetc", () => {
  it("runs a plugin beside the kubeconfig, tells it of the cluster, and takes its token or certificate", async () => {
    const { cluster, pair } = await mirrors();
    const { kubeconfig, runs } = withPlugin(cluster, { token: "t" });
    expect(await sentByBoth(kubeconfig)).toEqual({ authorization: ["Bearer t"] });
    expect(runs()[1]).toEqual(runs()[0]);
    const certified = withPlugin(cluster, {
      clientCertificateData: pair["tls.crt"],
      clientKeyData: pair["tls.key"],
    });
    expect(await sentByBoth(certified.kubeconfig)).toEqual({ client: "localhost" });
    const overruled = withPlugin(cluster, { token: "t" }, { token: "own" });
    expect(await sentByBoth(overruled.kubeconfig)).toEqual({ authorization: ["Bearer own"] });
  });

  it("impersonates, and sends no credentials without TLS", async () => {
    const { cluster, plain } = await mirrors();
    const user = {
      token: "t",
      as: "zoë",
      "as-uid": "7",
      "as-groups": ["ops", "a, b"],
      "as-user-extra": { "example.com/scope": ["x", "y"] },
    };
    expect(await sentByBoth(kubeconfigFor(cluster, user))).toMatchObject({
      "impersonate-group": ["ops", "a, b"],
    });
    expect(await sentByBoth(kubeconfigFor({ server: plain }, user))).not.toHaveProperty("authorization");
  });

  it("goes through HTTPS_PROXY, except to loopback", async () => {
    const { cluster, plain } = await mirrors();
    onTestFinished(() => void vi.unstubAllEnvs());
    vi.stubEnv("HTTPS_PROXY", plain.replace("http://", ""));
    vi.stubEnv("NO_PROXY", "other.invalid,.api.invalid");
    const proxied = kubeconfigFor({ ...cluster, server: "https://api.invalid:6443" }, { token: "t" });
    expect(await sentByBoth(proxied)).toMatchObject({ tunnel: "api.invalid:6443" });
    expect(await sentByBoth(kubeconfigFor(cluster, { token: "t" }))).not.toHaveProperty("tunnel");
  });
});

it.each([
  ["https://api.example.com", "example.com", false],
  ["https://api.example.com", "a, .EXAMPLE.com", false],
  ["https://api.example.com", "*.example.com", false],
  ["https://api.example.com", "*", false],
  ["https://api.example.com", "api.example.com:443", false],
  ["https://api.example.com:6443", "api.example.com:443", true],
  ["https://example.com", ".example.com", true],
  ["https://badexample.com", "example.com,", true],
  ["https://10.1.2.3:6443", "10.0.0.0/8", false],
  ["https://10.1.2.3:6443", "10.0.0.0/16,2.3,10.0.0.0/99", true],
  ["https://[fd00::1]", "fd00::/8", false],
  ["https://[fd00::1]:6443", "[fd00:0::1]:6443", false],
  ["https://localhost", "", false],
  ["http://api.example.com", "", false],
])("%s with NO_PROXY=%s is proxied: %s", (server, no_proxy, isProxied) => {
  const env = { https_proxy: "http://proxy.invalid", no_proxy };
  expect(proxyFromEnvironment(new URL(server), env)).toBe(isProxied ? env.https_proxy : undefined);
});

it("runs a plugin again only when its token has expired or was rejected", async () => {
  let code = 200;
  const cluster = await listen((_, response) => response.writeHead(code).end("{}"));
  const lasting = withPlugin(cluster, { token: "t" });
  const target = readKubeconfig(lasting.kubeconfig, "k");
  await Promise.all([get(target), get(target)]);
  await get(target);
  expect(lasting.runs()).toHaveLength(1);
  const expired = withPlugin(cluster, { token: "t", expirationTimestamp: "2020-01-01T00:00:00Z" });
  const other = readKubeconfig(expired.kubeconfig, "k");
  await get(other).then(() => get(other));
  expect(expired.runs()).toHaveLength(2);

  code = 401;
  await expect(get(target)).rejects.toThrow("401");
  lasting.remove();
  await expect(get(target)).rejects.toThrow("the credential plugin ./plugin was not found");
});

it("waits for Retry-After, and never calls a 429 a refusal", async () => {
  const times = [];
  const cluster = await listen((_, response) => {
    times.push(performance.now());
    response.writeHead(times.length === 2 ? 200 : 429, { "retry-after": "1" }).end("{}");
  });
  const target = readKubeconfig(kubeconfigFor(cluster), "k");
  await retry((signal) => get(target, signal), { milliseconds: 60_000, canHeal: () => false });
  expect(times[1] - times[0]).toBeGreaterThan(900);
  const manifest = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } };
  await expect(dryRun([{ manifest }], target, 950).next()).rejects.toThrow(
    /cannot use .*429\n.*limits the rate/,
  );
});
