// `status` and `--if-healthy` against a mock of the API server. test/argocd/live/status.ts has the real Argo CD.
import { join } from "node:path";
import { expect, it } from "vitest";
import { Project } from "../../src/base/project.js";
import { judgeApplication } from "../../src/api-server/status/judge.js";
import { compile } from "../../src/compile/compile.js";
import { promoteTo } from "../../src/promote/promote.js";
import { openRollout } from "../../src/promote/rollout.js";
import { listen } from "../api-server/relay.js";
import { writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc, freePorts } from "../support/processes.js";
import { project } from "../support/project.js";
import { publish } from "../support/publish.js";

const application = (id, app, revision, status = {}, name = app) => ({
  metadata: { name },
  spec: { source: { path: `dist/clusters/${id}/${app}`, targetRevision: "main" } },
  status: { sync: { status: "Synced", revision }, health: { status: "Healthy" }, ...status },
});

async function fleet(files, argocd = { context: "${fleet.environment}-${fleet.cluster}" }) {
  const dir = project({
    "config/defaults.yaml": {
      git: { repo: "https://git.example.com/fleet.git", revision: "main" },
      argocd,
      rollout: { waves: ["test", "prod"] },
      apps: { web: { chart: { manifests: "m" } } },
    },
    "config/test/us.yaml": "clusters: {a: {}}",
    "config/prod/us.yaml": "clusters: {a: {}}",
    ...files,
  });
  git(dir, "init", "--initial-branch=main");
  async function release(version) {
    writeTree(dir, {
      "m/a.yaml": `{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {v: "${version}"}}`,
    });
    await publish(join(dir, "dist"), (await compile(dir)).files);
    return commit(dir);
  }
  return { dir, release, first: await release(1) };
}

/** Serves each context's Applications, one to a page. `answers` may hold a function, or a URL to use instead. */
async function serve(dir, answers) {
  const requests = [];
  const { server } = await listen(({ url, method }, response) => {
    const { pathname, searchParams } = new URL(url, "http://localhost");
    requests.push(`${method} ${pathname}`);
    const answer = answers[pathname.split("/")[1]];
    const items = typeof answer === "function" ? answer() : answer;
    const page = Number(searchParams.get("continue"));
    const metadata = page + 1 < items?.length ? { continue: String(page + 1) } : {};
    if (items) response.end(JSON.stringify({ metadata, items: items.slice(page, page + 1) }));
  });
  const entries = Object.entries(answers);
  const kubeconfig = JSON.stringify({
    "current-context": entries[0][0],
    contexts: entries.map(([name]) => ({ name, context: { cluster: name } })),
    clusters: entries.map(([name, url]) => ({
      name,
      cluster: { server: typeof url === "string" ? url : `${server}/${name}` },
    })),
  });
  writeTree(dir, { kubeconfig });
  return {
    requests,
    status: (...flags) => fleetc(["-C", dir, "status", "--kubeconfig=kubeconfig", ...flags]),
  };
}

it("shows each wave, and names what is not well", async () => {
  const { dir, first, release } = await fleet({
    "config/prod/us.yaml":
      "clusters: {a: {}, down: {}, empty: {}, hung: {}, lost: {}, unset: {argocd: {context: null}}}",
    "config/spare/us.yaml": "clusters: {a: {git: {revision: 0123456789abcdef}}}",
  });
  const second = await release(2);
  const { status } = await serve(dir, {
    "test-a": [
      { metadata: { name: "fleet.test.us" } },
      { metadata: { name: "by-hand" } },
      application("test/us/a", "web", second),
    ],
    "prod-a": [application("prod/us/a", "web", first), application("prod/us/a", "old", first)],
    "prod-down": `http://127.0.0.1:${await freePorts(1)}`,
    "prod-empty": [],
    "prod-hung": undefined,
    "spare-a": [],
  });
  const { code, stdout } = await status("--timeout=3s");
  const [old, tip] = [first, second].map((id) => id.slice(0, 12));
  expect(code).toBe(1);
  expect(
    stdout
      .split("\n")
      .filter(Boolean)
      .map((line) => line.split(/ {2,}/)),
  ).toEqual([
    ["WAVE", "EXPECTED", "CLUSTERS WELL", "APPS WELL"],
    ["test", tip, "1 of 1", "1 of 1"],
    ["prod", tip, "0 of 6", "0 of 3"],
    ["(no wave)", "-", "0 of 1", "-"],
    ["CLUSTER", "APP", "STATE", "MESSAGE"],
    ["prod/us/a", "web", "behind", `at ${old}, not ${tip}`],
    ["prod/us/a", "old", "not-in-config", `${tip} does not have it`],
    ["prod/us/down", "-", "unknown", expect.stringMatching(/cannot reach .*refused/)],
    ["prod/us/empty", "web", "missing", "Argo CD has no such Application"],
    ["prod/us/hung", "-", "unknown", expect.stringContaining("no answer in time")],
    ["prod/us/lost", "-", "unknown", expect.stringContaining('has no context "prod-lost"')],
    ["prod/us/unset", "-", "unknown", "argocd.context is not set"],
    ["spare/us/a", "-", "unknown", "this clone lacks 0123456789abcdef. Fetch it."],
    ["Not in the config, and not judged, in the context test-a: by-hand"],
    ["1 of 8 clusters are well."],
  ]);
  expect(await status("--only=test")).toMatchObject({ code: 0 });
  expect(await status("--only=tset")).toMatchObject({ code: 2, stderr: expect.stringContaining('"test"') });
});

it("asks a hub once for all its clusters, in its namespace, and again with --wait", async () => {
  const { dir, first } = await fleet({}, { context: "hub", topology: "hub", namespace: "gitops" });
  const all = ["test/us/a", "prod/us/a"].map((id) =>
    application(id, "web", first, {}, `web.${id.replaceAll("/", ".")}`),
  );
  const { status, requests } = await serve(dir, { hub: () => (requests.length === 1 ? [] : all) });
  const { code, stdout } = await status("--wait=1m", "--format=json");
  expect([code, JSON.parse(stdout)]).toMatchObject([
    0,
    { well: true, waves: [{ wave: "test" }, { wave: "prod" }] },
  ]);
  expect(requests).toEqual(
    Array(3).fill("GET /hub/apis/argoproj.io/v1alpha1/namespaces/gitops/applications"),
  );
});

it("--if-healthy takes a later commit as evidence only if it deploys the same", async () => {
  const { dir, first, release } = await fleet({});
  writeTree(dir, { "config/prod/defaults.yaml": `git: {revision: "${first}"}` });
  const [second, unrelated, third] = [await release(2), commit(dir), await release(3)];
  const promoteWith = async (...live) =>
    promoteTo(await openRollout(new Project(dir)), second, {
      ifHealthy: async () => [application("test/us/a", "web", ...live)],
    });
  await expect(promoteWith(first)).rejects.toThrow("web: behind");
  await expect(promoteWith(third)).rejects.toThrow("web: other-revision");
  await expect(promoteWith(second, { health: { status: "Degraded" } })).rejects.toThrow("web: degraded");
  expect(git(dir, "status", "--short", "config", "dist")).toBe("");
  expect((await promoteWith(unrelated)).notices[0]).toMatch(/^Pinned prod/);
});

const judge = (found, more = {}) =>
  judgeApplication(found, {
    clusterId: "e/r/c",
    judgeRevision: (at) => (at === "new" ? undefined : { state: "behind" }),
    ...more,
  });
const failed = (revision) => ({
  operationState: { phase: "Failed", message: "why", syncResult: { revision } },
});

it.each([
  [failed("reverted"), "well", undefined],
  [{ operationState: { phase: "Running", retryCount: 2, message: "why" } }, "sync-failing", "why"],
  [
    { operationState: { phase: "Running", message: "waiting for a hook" } },
    "progressing",
    "waiting for a hook",
  ],
  [{ conditions: [{ type: "ComparisonError", message: "why" }] }, "sync-failing", "why"],
  [{ conditions: [{ type: "SharedResourceWarning", message: "why" }] }, "well", undefined],
  [
    {
      sync: { status: "OutOfSync", revision: "new" },
      resources: [{ kind: "Job", name: "a", status: "OutOfSync" }],
    },
    "out-of-sync",
    "Job a",
  ],
  [
    {
      health: { status: "Degraded" },
      resources: [{ kind: "Job", name: "a", health: { status: "Degraded", message: "why" } }],
    },
    "degraded",
    "Job a: why",
  ],
  [{ sync: {} }, "progressing", "Argo CD has not compared it yet"],
])("an Application with %j is %s", (status, state, message) => {
  expect(judge(application("e/r/c", "web", "new", status))).toEqual({ state, message });
});

it("names the command that restarts a sync which has given up, or which holds an earlier pin for ever", () => {
  const gaveUp = {
    state: "sync-failing",
    message: "Argo CD has given up: why",
    command: "argocd app sync web",
  };
  expect(judge(application("e/r/c", "web", "new", failed("new")))).toEqual(gaveUp);

  const retrying = application("e/r/c", "web", "new", {
    operationState: { phase: "Running", retryCount: 2, message: "why" },
  });
  const holding = (targetRevision, limit) => ({
    ...retrying,
    operation: { retry: { limit }, sync: { source: { ...retrying.spec.source, targetRevision } } },
  });
  expect(judge(holding("old", -1))).toMatchObject({
    state: "sync-failing",
    command: "argocd app terminate-op web",
  });
  for (const endsByItself of [holding("old", 10), holding("main", -1)])
    expect(judge(endsByItself)).toEqual({ state: "sync-failing", message: "why" });
});

it("does not take another cluster's Application, or an old chart with new values", () => {
  expect(judge(application("e/r/other", "web", "new")).message).toContain("is for e/r/other");
  const sources = [
    {
      chart: "web",
      targetRevision: "1.0.0",
      helm: { valueFiles: ["$fleet/sub/dist/values/e/r/c/web.yaml"] },
    },
    { ref: "fleet" },
  ];
  const sync = { status: "Synced", revisions: ["1.0.0", "new"], comparedTo: { sources } };
  const found = { ...application("", "web", "", { sync }), spec: { sources } };
  const stateAt = (targetRevision) => judge(found, { settings: { chart: { targetRevision } } }).state;
  expect(["1.0.0", "1.1.0"].map(stateAt)).toEqual(["well", "behind"]);
});

it("does not take an Application that has the new commit and other settings", () => {
  const settings = {
    namespace: "new",
    project: "default",
    guard: "0123456789ab",
    syncPolicy: { syncOptions: ["A=b"] },
  };
  const verdictWith = ({ guard = settings.guard, ...changes } = {}, status = {}) => {
    const found = application("e/r/c", "web", "new", status);
    const source = {
      ...found.spec.source,
      directory: { jsonnet: { tlas: [{ name: "settings", value: guard }] } },
    };
    const spec = {
      source,
      destination: { namespace: "new" },
      project: "default",
      syncPolicy: settings.syncPolicy,
    };
    return judge({ ...found, spec: { ...spec, ...changes } }, { settings });
  };
  expect(verdictWith()).toEqual({ state: "well" });
  expect(verdictWith({ destination: { namespace: "old" } })).toEqual({
    state: "behind",
    message: "its namespace is old, not new",
  });
  const uncompared = {
    sync: { status: "Synced", revision: "new", comparedTo: { destination: { namespace: "old" } } },
  };
  const stopped = { conditions: [{ type: "ComparisonError", message: "its guard" }] };
  const verdicts = [
    ...[{ project: "other" }, { syncPolicy: {} }, { guard: "ba9876543210" }].map((changes) =>
      verdictWith(changes),
    ),
    verdictWith({}, uncompared),
    verdictWith({ guard: "ba9876543210" }, stopped),
  ];
  expect(verdicts.map(({ state }) => state)).toEqual(Array(5).fill("behind"));
  expect(verdictWith({}, stopped).state).toBe("sync-failing");
});

const ago = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

it("knows nothing of an app that is paused, or that Argo CD has not looked at for long", () => {
  const seen = (minutes) => application("e/r/c", "web", "new", { reconciledAt: ago(minutes) });
  const paused = {
    ...seen(1),
    metadata: { name: "web", annotations: { "argocd.argoproj.io/skip-reconcile": "true" } },
  };
  const verdicts = [judge(seen(5)), judge(seen(45)), judge(seen(45), { maxAge: 3_600_000 }), judge(paused)];
  expect(verdicts.map(({ state }) => state)).toEqual(["well", "unknown", "well", "unknown"]);
});

it("--healthy-for counts from the last sync or change of health until Argo CD last looked", async () => {
  const { dir, first, release } = await fleet({});
  writeTree(dir, { "config/prod/defaults.yaml": `git: {revision: "${first}"}` });
  const second = await release(2);
  const promoteWith = async (healthy, synced, seen) => {
    const status = {
      health: { status: "Healthy", lastTransitionTime: healthy && ago(healthy) },
      operationState: { phase: "Succeeded", finishedAt: ago(synced) },
      reconciledAt: ago(seen),
    };
    const ifHealthy = async () => [application("test/us/a", "web", second, status)];
    return promoteTo(await openRollout(new Project(dir)), second, { ifHealthy, healthyFor: 30 * 60_000 });
  };
  for (const times of [
    [10, 600, 0],
    [600, 10, 0],
    [35, 35, 25],
  ])
    await expect(promoteWith(...times)).rejects.toThrow(/well for only (?:10m0s|9m59s)/);
  await expect(promoteWith(undefined, 600, 0)).rejects.toThrow("does not say since when");
  expect((await promoteWith(35, 35, 1)).notices[0]).toMatch(/^Pinned prod/);
});

it("a failed sync is the last word until the app's files change", async () => {
  const { dir, first, release } = await fleet({});
  let live;
  const { status } = await serve(dir, { "test-a": () => [live] });
  const codeAt = async (revision) => {
    live = application("test/us/a", "web", revision, failed(first));
    return status("--only=test");
  };
  expect(await codeAt(commit(dir))).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("To restart web on test/us/a: argocd app sync web"),
  });
  expect((await codeAt(await release(2))).code).toBe(0);
});

it("starts a list again when the server has forgotten it", async () => {
  const { dir, first } = await fleet({});
  const asked = [];
  const { server } = await listen(({ url }, response) => {
    const token = new URL(url, "http://localhost").searchParams.get("continue");
    asked.push(token);
    response.statusCode = token === "1" ? 410 : 200;
    const items =
      asked.length === 1
        ? [application("test/us/a", "gone", first)]
        : token
          ? [application("test/us/a", "web", first)]
          : [];
    response.end(JSON.stringify({ items, metadata: token ? {} : { continue: String(asked.length) } }));
  });
  const { status } = await serve(dir, { "test-a": server });
  expect([(await status("--only=test")).code, asked]).toEqual([0, [null, "1", null, "3"]]);
});

it("repeats no credential from Argo CD's message", () => {
  const conditions = [{ type: "SyncError", message: "invalid value: postgres://app:made-up@db/x" }];
  const failing = application("test/us/a", "web", "abc", { conditions });
  const { message } = judgeApplication(failing, { clusterId: "test/us/a", judgeRevision: () => undefined });
  expect(message).toContain("postgres://app:(hidden)@db/x");
});
