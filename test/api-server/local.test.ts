// `fleetc verify --local`, through the command line. A server takes seconds to start, so each run asks many things.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import {
  configMap,
  container,
  deployment,
  object,
  service,
  template,
  widget,
  widgetCrd,
  yamlOf,
} from "../rules/support.js";
import { packageChart, startHttpRepository } from "../support/chart-repository.js";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { BIN, eventually, fleetc } from "../support/processes.js";
import { missing, PATH, program, ROOT } from "../support/programs.js";
import { project } from "../support/project.js";

const SYNC_OPTIONS = "argocd.argoproj.io/sync-options";
const ADMISSION = "admissionregistration.k8s.io/v1";

/** One cluster for each entry, with the app `agents`: a folder of these objects. */
function fleetOf(clusters, settings = {}) {
  const entries = Object.entries(clusters);
  const clusterOf = (name) => ({
    role: "management",
    aws: { accountId: "111111111111" },
    apps: { agents: { chart: { manifests: `manifests/${name}` } } },
    ...settings[name],
  });
  const files = entries
    .filter(([, objects]) => objects.length > 0)
    .map(([name, objects]) => [
      `manifests/${name}/all.yaml`,
      typeof objects === "string" ? objects : yamlOf(objects),
    ]);
  return {
    "config/defaults.yaml": { git: { repo: "https://git.example.com/fleet.git", revision: "main" } },
    "config/test/us-east-1.yaml": {
      clusters: Object.fromEntries(entries.map(([name]) => [name, clusterOf(name)])),
    },
    ...Object.fromEntries(files),
  };
}

async function verified(cwd, ...flags) {
  // If the user's kubeconfig were read, this one would fail the run.
  const env = { KUBECONFIG: join(folder({ config: "not: [a kubeconfig" }), "config") };
  const run = await fleetc(["verify", "--local", "--format", "json", ...flags], { cwd, env });
  expect(run.stdout, run.stderr).toMatch(/^\{/);
  const result = JSON.parse(run.stdout);
  const on = (list, cluster) => list.filter(({ clusters }) => clusters.includes(`test/us-east-1/${cluster}`));
  return {
    ...run,
    ...result,
    cwd,
    refusals: (cluster) => on(result.findings, cluster).filter(({ severity }) => severity === "error"),
    gaps: (cluster) => on(result.notChecked, cluster).map(({ reason }) => reason),
  };
}

const saying = (words) => [{ message: expect.stringContaining(words) }];
const named = (name, source) => ({ ...source, metadata: { ...source.metadata, name } });
const annotated = (source, annotations) => ({ ...source, metadata: { ...source.metadata, annotations } });
const clusterScoped = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name }, ...rest });
const namespace = (labels) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name: "agents", labels } });
const nodePort = (port, name = "agent") =>
  service({ type: "NodePort", ports: [{ port: 80, nodePort: port }] }, { name });
const rule = (group, resource, operations = ["CREATE", "UPDATE"]) => ({
  apiGroups: [group],
  apiVersions: ["*"],
  operations,
  resources: [resource],
});
const policy = (name, covers, expression, { spec = {}, binding = {} } = {}) => [
  clusterScoped(ADMISSION, "ValidatingAdmissionPolicy", name, {
    spec: { matchConstraints: { resourceRules: [covers] }, validations: [{ expression }], ...spec },
  }),
  clusterScoped(ADMISSION, "ValidatingAdmissionPolicyBinding", name, {
    spec: { policyName: name, validationActions: ["Deny"], ...binding },
  }),
];
const helmChart = (text) => ({
  "vendor/web/Chart.yaml": "{apiVersion: v2, name: web, version: 1.0.0}",
  "vendor/web/templates/all.yaml": text,
});
const helmApp = (values, chart = { helm: "./vendor/web" }) => ({
  apps: { agents: { chart, argocd: { delivery: "helm" }, values } },
});

describe.skipIf(missing("etcd", "kube-apiserver", "helm"))("verify --local", () => {
  describe("on clusters that can share a server", () => {
    const CASES = Object.entries(readTree(join(ROOT, "test/api-server/cases/refusals"))).map(
      ([file, text]) => [file.replace(".yaml", ""), text],
    );
    const twice = deployment({ env: ["a", "b"].map((value) => ({ name: "LEVEL", value })) });
    let result;
    let calls = 0;

    beforeAll(async () => {
      const listener = createServer((socket) => (calls++, socket.destroy())).listen(0, "127.0.0.1");
      await once(listener, "listening");
      const clientConfig = { url: `https://127.0.0.1:${listener.address().port}/` };
      const hook = {
        name: "check.example.com",
        clientConfig,
        sideEffects: "None",
        admissionReviewVersions: ["v1"],
      };
      const converted = widgetCrd();
      converted.spec.versions.push({ ...converted.spec.versions[0], name: "v2", storage: false });
      converted.spec.conversion = {
        strategy: "Webhook",
        webhook: { clientConfig, conversionReviewVersions: ["v1"] },
      };
      const apiService = {
        group: "metrics.example.com",
        version: "v1",
        groupPriorityMinimum: 1,
        versionPriority: 1,
      };

      const clusters = {
        ...Object.fromEntries(CASES),
        "low-port": [nodePort(80)],
        "port-taken": [nodePort(30080), nodePort(30080, "other")],
        "port-a": [nodePort(30080, "a")],
        "port-b": [nodePort(30080, "b")],
        address: [service({ clusterIP: "172.20.0.10" }), service({ ipFamilies: ["IPv6"] }, { name: "six" })],
        "too-large": [
          object("rbac.authorization.k8s.io/v1", "Role", {
            rules: [{ apiGroups: [""], verbs: ["get"], resources: ["x".repeat(2_500_000)] }],
          }),
        ],
        controllers: [
          object("v1", "ResourceQuota", { spec: { hard: { pods: "5" } } }),
          object("v1", "Pod", {
            spec: {
              serviceAccountName: "later",
              containers: [container({ securityContext: { privileged: true } })],
            },
          }),
        ],
        webhooks: [
          clusterScoped(ADMISSION, "ValidatingWebhookConfiguration", "check", {
            webhooks: [{ ...hook, rules: [rule("", "configmaps")] }],
          }),
          configMap(),
          converted,
          { ...widget({}), apiVersion: "example.com/v2" },
          clusterScoped("apiregistration.k8s.io/v1", "APIService", "v1.metrics.example.com", {
            spec: { ...apiService, service: { name: "agent", namespace: "agents" } },
          }),
          object("metrics.example.com/v1", "Sample"),
        ],
        "no-crd": [widget({ unknown: 1 })],
        "client-side": [annotated(twice, { [SYNC_OPTIONS]: "ServerSideApply=false" })],
        "client-side-large": [
          annotated(configMap({ a: "x".repeat(300_000) }), { [SYNC_OPTIONS]: "ServerSideApply=false" }),
        ],
        skipped: [annotated(twice, { "argocd.argoproj.io/hook": "Skip" })],
        suppressed: [
          annotated(nodePort(81), { "suppress.fleetc.dev/server-refused": "Our range starts at 80." }),
        ],
        removed: [object("policy/v1beta1", "PodDisruptionBudget")],
        newer: [clusterScoped(ADMISSION, "MutatingAdmissionPolicy", "later", {})],
        ...Object.fromEntries(["helm", "helm-late", "low-port-too"].map((name) => [name, []])),
      };
      const cwd = project({
        ...fleetOf(clusters, {
          helm: helmApp({ port: 79 }),
          "low-port-too": { apps: { agents: { chart: { manifests: "manifests/low-port" } } } },
          "helm-late": helmApp({ port: 30079, policy: { fromCluster: "policy" } }),
          newer: { kubernetes: { version: "1.36" } },
        }),
        ...helmChart(
          yamlOf(nodePort("PORT")).replace("PORT", "{{ .Values.port }}") +
            '  externalTrafficPolicy: {{ .Values.policy | default "Local" }}\n',
        ),
      });
      result = await verified(cwd);
      listener.close();
    });

    test.each(CASES)("%s is refused, at a line of its file", (name) => {
      expect(result.refusals(name)).toMatchObject([
        { rule: "server-refused", app: "agents", file: `manifests/${name}/all.yaml` },
      ]);
    });

    test("a refusal is exit code 1, in the server's words, at the field", () => {
      expect(result.code).toBe(1);
      expect(result.refusals("cron-schedule")).toMatchObject([
        { line: 5, field: "spec.schedule", ...saying("above maximum (23)")[0] },
      ]);
    });

    test.each([
      ["low-port", "not in the valid range"],
      ["port-taken", "already allocated"],
      ["too-large", "large"],
      ["client-side-large", "Too long"],
      ["removed", "does not serve policy/v1beta1"],
    ])("%s is refused", (cluster, words) => expect(result.refusals(cluster)).toMatchObject(saying(words)));

    test.each(["port-a", "port-b", "address", "controllers", "client-side", "skipped", "suppressed"])(
      "%s is not",
      (cluster) => expect([...result.refusals(cluster), ...result.gaps(cluster)]).toEqual([]),
    );

    test("one cause is one finding", () =>
      expect(result.refusals("low-port")).toMatchObject([
        { clusters: ["test/us-east-1/low-port", "test/us-east-1/low-port-too"] },
      ]));

    test("under helm delivery, the value is blamed", () => {
      const [{ file, line }] = result.refusals("helm");
      expect(readFileSync(join(result.cwd, file), "utf8").split("\n")[line - 1].trim()).toBe("port: 79");
    });

    test.each([
      ["webhooks", ["webhook check.example.com", "conversion webhook", "aggregated API"]],
      ["no-crd", ["the CRD of Widget.example.com is in no app"]],
      ["helm-late", ["known only on the cluster"]],
      ["newer", ["does not serve admissionregistration.k8s.io/v1 MutatingAdmissionPolicy"]],
    ])("%s is not checked", (cluster, reasons) => {
      expect(result.refusals(cluster)).toEqual([]);
      expect(result.gaps(cluster)).toEqual(reasons.map((words) => expect.stringContaining(words)));
    });

    test("no webhook is called", () => expect(calls).toBe(0));

    test("another version is named", () =>
      expect(result.stderr).toMatch(
        /us-east-1\.yaml:\d+:\d+: warning: kubernetes\.version is 1\.36, but the verdict is that of kube-apiserver 1\.34/,
      ));
  });

  test("a cluster's policies, labels and CRDs hold there, and only there", async () => {
    const sized = (maximum) => widgetCrd({ properties: { size: { type: "integer", maximum } } });
    const common = [widget({ size: 5 }), deployment(), named("settings", configMap({ size: "5" }))];
    const parameters = { spec: { paramKind: { apiVersion: "v1", kind: "ConfigMap" } } };
    const withParameter = (name) => ({
      ...parameters,
      binding: { paramRef: { name, namespace: "agents", parameterNotFoundAction: "Deny" } },
    });
    const strict = [
      sized(3),
      namespace({ "pod-security.kubernetes.io/enforce": "restricted" }),
      named("most", configMap({ size: "3" })),
      ...policy(
        "size",
        rule("", "configmaps"),
        "int(object.data.size) <= int(params.data.size)",
        withParameter("most"),
      ),
      ...policy("unseen", rule("", "secrets"), "params.data.on == 'yes'", withParameter("elsewhere")),
      ...policy("who", rule("", "serviceaccounts"), "request.userInfo.username == 'deployer'"),
      object("v1", "Secret"),
      object("v1", "ServiceAccount"),
    ];
    const gadgets = widgetCrd();
    gadgets.metadata.name = "gadgets.example.com";
    gadgets.spec.names = { kind: "Gadget", plural: "gadgets", shortNames: ["widgets"] };
    const lax = (name) => [sized(9), namespace({ cluster: name }), ...common];
    const clusters = { a: lax("a"), alone: [gadgets], strict: [...strict, ...common, gadgets], z: lax("z") };
    const result = await verified(project(fleetOf(clusters)));

    expect(result.refusals("strict")).toMatchObject([
      ...saying("should be less than or equal to 3"),
      ...saying('refuses its pods: violates PodSecurity "restricted:latest": seccompProfile'),
      ...saying("ValidatingAdmissionPolicy 'size'"),
      ...saying('"widgets" is already in use'),
    ]);
    expect(result.gaps("strict")).toEqual([
      "no app has the parameters of the admission policy unseen",
      "an admission policy asks who Argo CD is",
    ]);
    expect(["a", "alone", "z"].flatMap((name) => [...result.refusals(name), ...result.gaps(name)])).toEqual(
      [],
    );
    // The second lax cluster adds only its Namespace.
    expect(result.summary.sent).toBe(clusters.a.length + 1 + clusters.alone.length + clusters.strict.length);
  });

  test("--base finds the updates that the server refuses", async () => {
    const claim = (storage) =>
      object("v1", "PersistentVolumeClaim", {
        spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } },
      });
    const job = (word, annotations) =>
      annotated(
        object("batch/v1", "Job", {
          spec: { template: template({ args: [word], pod: { restartPolicy: "Never" } }) },
        }),
        annotations,
      );
    const both = (make) => [make("old"), make("new")];
    const sides = {
      selector: both((app) => deployment({ labels: { app } })),
      strategy: [deployment(), deployment({ spec: { strategy: { type: "Recreate" } } })],
      shrink: [claim("2Gi"), claim("1Gi")],
      job: both((word) => job(word)),
      scope: [widgetCrd(), widgetCrd({}, { scope: "Cluster" })],
      grow: [claim("1Gi"), claim("2Gi")],
      flag: both((word) => deployment({ args: [word] })),
      hook: both((word) => job(word, { "argocd.argoproj.io/hook": "PreSync" })),
      forced: both((word) => job(word, { [SYNC_OPTIONS]: "Replace=true,Force=true" })),
      untouched: both(() => deployment({ labels: { app: "new" } })),
    };
    const versions = ["1.0.0", "2.0.0"];
    const published = (version) =>
      packageChart({
        "Chart.yaml": `{apiVersion: v2, name: web, version: ${version}}`,
        "templates/all.yaml": yamlOf(deployment({ labels: { version } })),
      });
    const repository = await startHttpRepository(await Promise.all(versions.map(published)));
    onTestFinished(repository.stop);
    const side = (index) => ({
      ...fleetOf(
        {
          ...Object.fromEntries(Object.entries(sides).map(([name, pair]) => [name, [pair[index]]])),
          helm: [],
          upgrade: [],
        },
        {
          helm: helmApp({ label: ["old", "new"][index] }),
          upgrade: helmApp({}, { helm: "web", repo: repository.url, version: versions[index] }),
        },
      ),
      ...helmChart(
        yamlOf(deployment({ labels: { app: "LABEL" } })).replaceAll("LABEL", "{{ .Values.label }}"),
      ),
    });
    const cwd = project(side(0));
    expect(await fleetc(["synth"], { cwd })).toMatchObject({ code: 0 });
    git(cwd, "init");
    commit(cwd);
    writeTree(cwd, readTree(project(side(1))));

    const result = await verified(cwd, "--base", "HEAD");
    const refused = [...Object.keys(sides), "helm", "upgrade"].filter(
      (name) => result.refusals(name).length > 0,
    );
    // The default rollingUpdate is written out, so a change to Recreate removes it.
    expect(refused).toEqual(["selector", "shrink", "job", "scope", "helm", "upgrade"]);
    expect(result.refusals("selector")[0].message).toMatch(/refuses the update: spec\.selector: .*immutable/);
    expect(result.notChecked).toEqual([]);
  });

  test("a sound fleet passes, with programs from KUBEBUILDER_ASSETS", async () => {
    const assets = folder();
    for (const name of ["etcd", "kube-apiserver"]) symlinkSync(program(name), join(assets, name));
    const cwd = project(fleetOf({ good: [deployment()], bad: [nodePort(80)] }));
    const env = { PATH: folder(), KUBEBUILDER_ASSETS: assets, ETCD_DATA_DIR: "elsewhere" };
    expect(
      await fleetc(["verify", "--local", "--only", "test/us-east-1/good", "--format", "github"], {
        cwd,
        env,
      }),
    ).toEqual({
      code: 0,
      stdout: "",
      stderr:
        "1 object on 1 cluster: 1 accepted, 0 refused, 0 not checked (1 sent to kube-apiserver 1.34.3).\n",
    });
  });

  test("an interruption leaves no process and no file", async () => {
    const [assets, scratch] = [folder(), folder()];
    for (const name of ["etcd", "kube-apiserver"])
      writeFileSync(
        join(assets, name),
        `#!/bin/sh\necho $$ > ${assets}/${name}.pid\nexec ${program(name)} "$@"\n`,
        { mode: 0o755 },
      );
    const env = { PATH, KUBEBUILDER_ASSETS: assets, TMPDIR: scratch };
    const child = spawn(process.execPath, [BIN, "verify", "--local"], {
      cwd: project(fleetOf({ a: [deployment()] })),
      env,
    });
    const pidOf = (name) => /\d+/.exec(readFileSync(join(assets, `${name}.pid`), "utf8"))[0];
    const pids = await eventually(() => ["etcd", "kube-apiserver"].map(pidOf), { interval: 20 });
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    const isRunning = (pid) =>
      existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
    await eventually(() => expect(pids.filter(isRunning)).toEqual([]), { timeout: 10_000 });
    expect(readdirSync(scratch).filter((name) => name.startsWith("fleetc-"))).toEqual([]);
  });

  test("a program that stops is reported with its last words", async () => {
    const assets = folder();
    writeFileSync(join(assets, "kube-apiserver"), "#!/bin/sh\necho unknown flag >&2\nexit 1\n", {
      mode: 0o755,
    });
    const cwd = project(fleetOf({ a: [deployment()] }));
    const { code, stderr } = await fleetc(["verify", "--local"], {
      cwd,
      env: { KUBEBUILDER_ASSETS: assets },
    });
    expect([code, stderr]).toEqual([1, expect.stringMatching(/kube-apiserver stopped\n {2}unknown flag/)]);
  });
});

test("without the programs, it says how to get them", async () => {
  const { code, stderr } = await fleetc(["verify", "--local"], {
    env: { PATH: folder(), KUBEBUILDER_ASSETS: "" },
  });
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/cannot find etcd and kube-apiserver.*\n.*micromamba/),
  ]);
});

test.each([
  ["--local a/b/c", "--only a/b/c"],
  ["--local --kubeconfig x", "cannot be used with"],
  ["a/b/c --kubeconfig x --base HEAD", "cannot be used with"],
  ["", "give --local"],
])("verify %s is a wrong call", async (flags, words) => {
  const { code, stderr } = await fleetc(["verify", ...flags.split(" ").filter(Boolean)]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
});
