import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readBundle } from "../../src/api-server/bootstrap/bundle.js";
import { mergeEntries } from "../../src/api-server/bootstrap/feature-gate.js";
import { parseDuration } from "../../src/commands/options.js";
import { describeConnection, readKubeconfig } from "../../src/kubernetes/client/kubeconfig.js";
import { send } from "../../src/kubernetes/client/request.js";
import { folder } from "../support/files.js";
import { parseObjects } from "../support/helm.js";
import { renderHosted } from "../support/hosted.js";
import { fleetc } from "../support/processes.js";
import { BINDING_FILE, bundle, configMap, GATE_FILE } from "./bootstrapping.js";
import { kubeconfigFor, listen } from "./relay.js";

const names = (sources) => sources.map(({ manifest }) => manifest.metadata.name);

describe("a bundle", () => {
  it("is ordered by code unit, with the admin's part apart", async () => {
    const files = {
      "a.yaml": configMap("lower"),
      "B.YML": configMap("upper"),
      "README.md": "# Notes",
      "e.yaml": "# Empty",
    };
    const dir = await bundle({ files });
    const { grants, rest } = readBundle(dir, "b");
    expect(names(grants)).toEqual(["kas-bootstrap-container-cluster-admin"]);
    expect(names(rest).slice(1)).toEqual(["hcco-cluster-admin", "cluster", "upper", "lower"]);
    expect(names(readBundle(dir, "b", { impersonate: true }).grants)).toEqual([
      ...names(grants),
      "hcco-cluster-admin",
    ]);
  });

  it("can be a mounted ConfigMap, and warns of any other folder", async () => {
    const dir = folder({ "more/a.yaml": "" });
    symlinkSync(await bundle(), join(dir, "..data"));
    symlinkSync(join("..data", BINDING_FILE), join(dir, BINDING_FILE));
    const { grants, warnings } = readBundle(dir, "b");
    expect(grants).toHaveLength(1);
    expect(warnings.map(({ message }) => message)).toEqual(["the folder b/more is not applied"]);
  });

  it("reads the same from Windows", async () => {
    const text = (await renderHosted()).manifests[BINDING_FILE];
    const dir = folder({ [BINDING_FILE]: Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le") });
    expect(readBundle(dir, "b").grants.map(({ manifest }) => manifest)).toEqual(parseObjects(text));
  });

  it.each([
    [{ "a.yaml": "just text" }, "b/a.yaml:1:1: the document is not a Kubernetes object"],
    [{ "a.yaml": configMap("..") }, 'b/a.yaml:5:5: metadata.name cannot be ".."'],
    [{ "a.yaml": configMap("a", {}, "x/y") }, 'b/a.yaml:6:5: metadata.namespace cannot be "x/y"'],
    [{ "a.yaml": configMap("a", {}, 7) }, "b/a.yaml:6:5: metadata.namespace cannot be 7"],
    [{ "a.yaml": { ...configMap("a"), apiVersion: "v1?x" } }, "b/a.yaml:2:3: apiVersion cannot be"],
    [
      { "a.yaml": configMap("a"), "c.yaml": configMap("a") },
      "b/c.yaml:1:1: ConfigMap kube-system/a is also at b/a.yaml:1:1",
    ],
    [{ [BINDING_FILE]: "" }, "has no ClusterRoleBinding for the user system:kas-bootstrap-container"],
    [{ [BINDING_FILE]: null, "manifests/a.yaml": "" }, "Give the folder b/manifests."],
    [
      { "98_hcco-rolebinding.yaml": null },
      "has no ClusterRoleBinding for the user system:hosted-cluster-config",
    ],
  ])("is refused with %j", async (files, message) => {
    const dir = await bundle({ files });
    expect(() => readBundle(dir, "b", { impersonate: true })).toThrow(message);
  });

  it.each([{}, [null], [{ version: 4.2 }]])(
    "is refused when status.featureGates is %j",
    async (featureGates) => {
      const dir = await bundle({ status: { featureGates } });
      expect(() => readBundle(dir, "b")).toThrow(new RegExp(`${GATE_FILE}:.*an entry that has a version`));
    },
  );
});

describe("merging status", () => {
  const partial = (version) => ({ version, state: "Partial" });
  it.each([
    [{}, ["3"]],
    [{ status: { desired: { version: "1" } } }, ["3", "1"]],
    [{ status: { history: [partial("2"), partial("1")] } }, ["3", "1", "2"]],
    [{ status: { history: [{ version: "2", state: "Completed" }, partial("1")] } }, ["3", "2"]],
  ])("under the ClusterVersion %j keeps %j", (clusterVersion, kept) => {
    const entries = (versions) => versions.map((version) => ({ version }));
    expect(mergeEntries({ version: "3" }, entries(["1", "2", "3"]), clusterVersion)).toEqual(entries(kept));
  });
});

describe("a kubeconfig", () => {
  const text = `current-context: 1.10
contexts:
  - {name: 1.10, context: {cluster: a, namespace: team}}
  - {name: staging, context: {cluster: b, user: u}}
clusters:
  - {name: a, cluster: {server: "https://me:secret@a.example.com/prefix/"}}
  - {name: b, cluster: {server: "https://b.example.com", certificate-authority: ca.crt}}
users:
  - {name: u, user: {client-key: tls.key}}
`;
  const read = (content, context = undefined) =>
    readKubeconfig(join(folder({ k: content }), "k"), "k", context);

  it("is described by server and context, without a password, whatever other contexts lack", () => {
    expect(describeConnection(read(text))).toBe("https://a.example.com/prefix (context 1.10 of k)");
    expect(read(text).namespace).toBe("team");
  });

  it.each([
    ["", undefined, "k:1:1: the file is not a kubeconfig"],
    [text.replace("1.10", '""'), undefined, /selects no context\n.*1.10, staging/],
    [text, "stagin", /has no context "stagin"\n.*Did you mean "staging"/],
    [text.replace("cluster: a", "cluster: c"), undefined, 'k:3:37: the kubeconfig has no cluster "c"'],
    [text.replace("https://me:secret@", ""), undefined, "k:6:33: the cluster's server is not a URL"],
    [text, "staging", /k:7:\d+: certificate-authority ca.crt: the file does not exist.*k:9:\d+: client-key/s],
  ])("is refused, case %#", (content, context, message) => {
    expect(() => read(content, context)).toThrow(message);
  });

  const plugin = (script) => ({ exec: { command: process.execPath, args: ["-e", script] } });
  async function ask(user, answer = ({ headers }) => JSON.stringify(headers)) {
    const cluster = await listen((request, response) => response.end(answer(request)));
    const target = readKubeconfig(kubeconfigFor(cluster, user, { token: "t\n" }), "k");
    return (await send(target, { method: "GET", path: "/" }, new AbortController().signal)).body;
  }

  it.each([{ token: "t" }, { tokenFile: "token" }, plugin(`console.log('{"status": {"token": "t"}}')`)])(
    "can authenticate with %j",
    async (user) => expect((await ask(user)).authorization).toBe("Bearer t"),
  );

  it("passes on what a failing credential plugin says", async () => {
    await expect(ask(plugin("console.error('log in first'); process.exit(1)"))).rejects.toThrow(
      "log in first",
    );
  });

  it("is to blame when it leads to some other server", async () => {
    await expect(ask({}, () => "<html>")).rejects.toThrow("not a Kubernetes API server");
  });
});

describe("the command line", () => {
  it.each([
    [["bootstrap", "."], "--admin-kubeconfig"],
    [["bootstrap", ".", "--admin-kubeconfig=", "--impersonate"], "--admin-kubeconfig needs a file"],
    [["bootstrap", ".", "--admin-kubeconfig=a"], "or --impersonate"],
    [["bootstrap", ".", "--admin-kubeconfig=a", "--kubeconfig=b", "--impersonate"], "cannot be used with"],
    [["bootstrap", "absent", "--admin-kubeconfig=a", "--impersonate"], "absent: no such folder"],
    [["bootstrap", ".", "--timeout=soon"], "such as 30s"],
    [["verify", "a/b/c"], "--kubeconfig"],
    [["verify", "a/b/c", "--kubeconfig="], "--kubeconfig needs a file"],
  ])("refuses %j, and turns to no other kubeconfig", async (args, message) => {
    let requests = 0;
    const KUBECONFIG = kubeconfigFor(await listen((_, response) => response.end(String(++requests))));
    const { code, stderr } = await fleetc(args, { cwd: await bundle(), env: { KUBECONFIG } });
    expect({ code, stderr, requests }).toEqual({
      code: 2,
      stderr: expect.stringContaining(message),
      requests: 0,
    });
  });

  it("reads times", () => {
    expect(["5", "1.5s", "250ms", "1m30s", "1h"].map(parseDuration)).toEqual([
      5000, 1500, 250, 90_000, 3_600_000,
    ]);
    for (const text of ["", "0", "-1s", "5x", "s", "1 m"]) expect(() => parseDuration(text)).toThrow();
  });
});
