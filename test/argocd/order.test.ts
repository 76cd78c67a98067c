import fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { orderApps } from "../../src/argocd/order.js";
import { schemalessCrd } from "../support/cluster.js";
import { fleetc } from "../support/processes.js";
import { compiled, problemsOf, project } from "../support/project.js";
import { manifest, plainFleet } from "./support.js";

const note = [manifest("v1", "ConfigMap", "note")];
const crd = (kind) => schemalessCrd("example.com/v1", kind, `${kind.toLowerCase()}s`);
const resource = (kind) => manifest("example.com/v1", kind, "one");
const ORDERED = { argocd: { ordered: true } };

async function stepsOf(objects, settings = {}, region = ORDERED) {
  const files = Object.entries(await compiled(plainFleet(objects, settings, region)));
  const apps = files.filter(([path]) => path.startsWith("apps/")).map(([, text]) => parse(text).app);
  return Object.fromEntries(apps.map(({ name, step = 1 }) => [name, step]));
}

test("an app follows its dependsOn, and the apps that give it a CRD or a Namespace", async () => {
  const objects = {
    base: [manifest("v1", "Namespace", "operator")],
    operator: [crd("Db")],
    db: [resource("Db")],
    "own-copy": [crd("Db"), resource("Db")],
    web: note,
  };
  expect(await stepsOf(objects, { web: { dependsOn: ["db"] } })).toEqual({
    base: 1,
    operator: 2,
    "own-copy": 1,
    db: 3,
    web: 4,
  });
});

test("a part stands for the app that it is part of", async () => {
  const settings = {
    extra: { partOf: "db" },
    db: { dependsOn: ["extra"] },
    page: { partOf: "web", dependsOn: ["extra"] },
  };
  expect(await stepsOf({ db: note, extra: note, web: note, page: note }, settings)).toEqual({
    db: 1,
    web: 2,
  });
});

const CIRCLE = {
  base: note,
  certs: [crd("Cert"), resource("Monitor")],
  monitoring: [crd("Monitor"), resource("Cert")],
  web: [resource("Cert")],
};

test("apps in a circle share a step, in silence", async () => {
  const settings = { certs: { dependsOn: ["base"] } };
  expect(await stepsOf(CIRCLE, settings)).toEqual({ base: 1, certs: 2, monitoring: 2, web: 3 });
  expect(await problemsOf(plainFleet(CIRCLE, settings, ORDERED))).toEqual([]);
});

test("dependsOn wins over what is inferred, with a warning only where RollingSync would then hang", async () => {
  const settings = { monitoring: { dependsOn: ["certs"] } };
  expect(await stepsOf(CIRCLE, settings)).toMatchObject({ certs: 1, monitoring: 2 });
  expect(await problemsOf(plainFleet(CIRCLE, settings))).toEqual([]);
  expect(await problemsOf(plainFleet(CIRCLE, settings, ORDERED))).toMatchObject([
    {
      severity: "warning",
      message: expect.stringContaining("certs needs the CRD of Monitor.example.com from monitoring"),
    },
  ]);
});

test("no inferred need is met in a later step, and only one in a circle is met in the same step", () => {
  const pairs = fc.array(fc.tuple(fc.nat(6), fc.nat(6)), { maxLength: 12 });
  const property = fc.property(pairs, (needs) => {
    const apps = Array.from({ length: 7 }, (_, index) => ({
      name: `${index}`,
      namespace: "apps",
      crds: [],
      objects: [
        crd(`K${index}`),
        ...needs.filter(([user]) => user === index).map(([, on]) => resource(`K${on}`)),
      ],
    }));
    const { stepOf } = orderApps({ settings: {} }, apps);
    const reaches = (from, to, left = 7) =>
      from === to ||
      (left > 0 && needs.some(([user, on]) => user === from && user !== on && reaches(on, to, left - 1)));
    for (const [user, on] of needs)
      expect(Math.sign(stepOf(`${user}`) - stepOf(`${on}`))).toBe(reaches(on, user) ? 0 : 1);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("the order is off by default, and changes nothing in dist/", async () => {
  expect(Object.values(await compiled(plainFleet(CIRCLE))).join()).not.toMatch(/RollingSync|step/);
});

test.each([
  [{ web: { dependsOn: ["db", "dv"] } }, 'names "dv", which is no app of this cluster', "- dv"],
  [{ web: { dependsOn: ["web"] } }, "makes a cycle: web → web", "- web"],
  [{ db: { dependsOn: ["web"] }, web: { dependsOn: ["db"] } }, "makes a cycle: web → db → web", "- db"],
  [
    { db: { where: { role: "regional" } }, web: { dependsOn: ["db"] } },
    "does not run on this cluster",
    "- db",
  ],
  [{ db: { decommission: true }, web: { dependsOn: ["db"] } }, "is decommissioned", "- db"],
])("%j is an error at its line", async (settings, says, line) => {
  const files = plainFleet({ db: note, web: note }, settings);
  const problems = await problemsOf(files);
  expect(problems).toMatchObject([{ severity: "error", message: expect.stringContaining(says) }]);
  const [{ at }] = problems;
  expect(stringify(files[at.file]).split("\n")[at.line - 1].trim()).toBe(line);
});

test("what RollingSync cannot do is reported", async () => {
  const messages = async (...parts) => (await problemsOf(plainFleet(...parts))).map(({ message }) => message);
  const manual = { db: { argocd: { syncPolicy: { automated: null } } }, web: { dependsOn: ["db"] } };
  expect(await messages({ db: note, web: note }, manual, ORDERED)).toEqual([
    expect.stringContaining("web does not wait for db"),
  ]);

  const clusters = { a: ORDERED, b: {} };
  expect(await messages({ db: note }, {}, { clusters })).toEqual([
    "argocd.ordered is true for a and false for b",
  ]);

  const chain = Array.from({ length: 21 }, (_, index) => `app${index}`);
  const settings = Object.fromEntries(
    chain.slice(1).map((name, index) => [name, { dependsOn: [chain[index]] }]),
  );
  const objects = Object.fromEntries(chain.map((name) => [name, note]));
  expect(await messages(objects, settings, ORDERED)).toEqual([expect.stringContaining("app20 ends a chain")]);
});

test("explain shows what an app waits for, and why", async () => {
  const cwd = project(plainFleet(CIRCLE, { web: { dependsOn: ["base"] } }, ORDERED));
  const { stdout } = await fleetc(["explain", "test/one/mc01"], { cwd });
  expect(stdout).toMatch(
    /Order of web: step 2\n {2}waits for base {2}# dependsOn, at config\/test\/one.yaml:\d+\n {2}waits for certs {2}# it gives the CRD of Cert.example.com/,
  );
  expect(stdout).toContain("retries until monitoring has synced");
  const json = JSON.parse(
    (await fleetc(["explain", "test/one/mc01", "web", "--format=json"], { cwd })).stdout,
  );
  expect(json.apps).toMatchObject([
    { order: { step: 2, enforced: true, waitsFor: [{ app: "base" }, { app: "certs" }] } },
  ]);
});

test("a set has no empty step, unless a cluster is at a revision whose steps are unknown", async () => {
  const stepsIn = async (region) => {
    const files = plainFleet(
      { db: note, web: note },
      { web: { dependsOn: ["db"] } },
      { ...ORDERED, ...region },
    );
    const { spec } = parse((await compiled(files))["argocd/test/one/applicationset.yaml"]);
    return spec.strategy.rollingSync.steps.length;
  };
  expect([await stepsIn({}), await stepsIn({ git: { revision: "v1.0.0" } })]).toEqual([2, 20]);
});
