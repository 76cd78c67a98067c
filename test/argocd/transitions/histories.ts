// The law: after each step that fleetc allows, every app is Synced, the cluster has the objects of dist/, and no data is lost.
import fc from "fast-check";
import { expect, test } from "vitest";
import { configMap } from "../../sources/fleet.js";
import { SEED } from "../../support/arbitraries.js";
import { find } from "../live/world.js";
import { claimsIn, fleetIn, shop } from "./fleet.js";

const HISTORIES = 4 * Number(process.env.PROPERTY_SCALE ?? 1);
/** How many commits a history has after its first. An edit that fleetc refuses makes none. */
const COMMITS = 5;
const MOST_EDITS = 8 * COMMITS;

/** Another app, so that the cluster stays in dist/ when the first goes. */
const NEIGHBOUR = { "neighbour/note.yaml": configMap("note", "{a: b}") };

const value = (key, change) => (app) => ({
  ...app,
  values: { ...app.values, [key]: change(app.values[key]) },
});
const setting = (key, change) => (app) => ({ ...app, [key]: change(app[key], app) });
const toggle = (item) => (list) =>
  list.includes(item) ? list.filter((one) => one !== item) : [...list, item];
const not = (was) => !was;
const next = (tag) => String(Number(tag || 0) + 1);

const EDITS = {
  greeting: value("greeting", (was) => `${was}o`),
  hashedConfig: value("hashedConfig", not),
  dropClaim: value("claim", (was) => (was ? "" : "data")),
  renameClaim: value("claim", (was) => `${was || "data"}x`),
  ownNamespace: value("ownNamespace", not),
  secretKey: value("keys", toggle("token")),
  strategy: value("strategy", (was) => (was ? "" : "Recreate")),
  autoscaler: value("autoscaled", not),
  crdField: value("fields", (was) => [...was, `field${was.length}`]),
  listDefault: value("racks", not),
  migration: value("migrate", next),
  seed: value("seed", next),
  report: value("report", next),
  typo: value("enabled", not),
  namespace: setting("namespace", (was) => `${was}x`),
  delivery: setting("delivery", (was) => (was === "helm" ? "rendered" : "helm")),
  rename: setting("key", (was) => `${was}x`),
  decommission: setting("decommission", not),
  removal: setting("isListed", not),
};
const ENDINGS = ["typo", "decommission", "removal"];

const edit = fc.oneof(
  { weight: 7, arbitrary: fc.constantFrom(...Object.keys(EDITS).filter((name) => !ENDINGS.includes(name))) },
  { weight: 1, arbitrary: fc.constantFrom(...ENDINGS) },
);
const step = fc.record({
  edits: fc.uniqueArray(edit, { minLength: 1, maxLength: 2 }),
  seenFirstBy: fc.constantFrom("application", "set"),
  /** How many commits behind the newest a pin then moves to, if it moves. */
  pinBehind: fc.constantFrom(0, 0, 0, 1, 2, 3, undefined),
});

const seed = Number(process.env.PROPERTY_SEED ?? SEED);
const histories = fc
  .sample(fc.array(step, { minLength: MOST_EDITS, maxLength: MOST_EDITS }), {
    seed,
    numRuns: HISTORIES,
    unbiased: true,
  })
  .map((steps, index) => ({
    name: `history${index}`,
    delivery: index % 2 === 0 ? "rendered" : "helm",
    isPinned: index % 4 >= 2,
    steps,
  }));

function regionOf(name, { key, isListed, delivery, values, ...settings }, revision) {
  const app = shop(values, { ...settings, releaseName: name, argocd: { name, delivery } });
  // Taking a CRD's field back is the one loss that these histories accept, so that a pin can go back over it.
  const fields = Array.from({ length: 2 * COMMITS }, (_, index) => `spec.field${index + 1}`);
  const object = `CustomResourceDefinition shelfs.${values.group}`;
  return {
    git: { revision },
    policy: { accept: [{ risk: "crd-field-removed", app: key, object, fields, reason: "A rollback" }] },
    apps: {
      ...(isListed && { [key]: app }),
      [`${name}-neighbour`]: { chart: { manifests: "./neighbour" } },
    },
  };
}

async function play({ name, delivery, isPinned, steps }) {
  const fleet = await fleetIn(name);
  const isRendered = delivery === "rendered";
  const values = {
    ...{
      group: `${name}.example.com`,
      enabled: true,
      greeting: "hello",
      claim: "data",
      keys: ["user", "token"],
    },
    ...{ fields: ["field0"], password: !isRendered, migrate: "1", seed: isRendered ? "1" : "" },
  };
  let app = { key: name, isListed: true, namespace: name, delivery, values };
  const commits = [await fleet.deploy(regionOf(name, app, "main"), NEIGHBOUR)];
  let revision = isPinned ? commits[0].id : "main";

  const namespaces = new Set([name]);
  const claims = await claimsIn(name);
  const first = await find("secret", "login", name);
  const log = [];
  async function expectLaw(deployed) {
    await fleet.settled(deployed);
    namespaces.add(deployed.expected.get(name)?.settings.namespace ?? name);
    const now = await claimsIn(...namespaces);
    expect(now).toMatchObject(claims);
    Object.assign(claims, now);
    const secret = await find("secret", "login", name);
    if (secret?.metadata.uid === first.metadata.uid) expect(secret.data.password).toBe(first.data.password);
    const { spec } = (await find("deployment", "web", name)) ?? { spec: { replicas: 3 } };
    expect(spec.replicas).toBe(3);
  }

  try {
    if (isPinned) {
      await fleet.commit(regionOf(name, app, revision));
      await fleet.applySet();
    }
    for (const { edits, seenFirstBy, pinBehind } of steps) {
      if (commits.length > COMMITS) break;
      const edited = edits.reduce((result, one) => EDITS[one](result), app);
      const made = await fleet.commit(regionOf(name, edited, revision));
      log.push(`${edits.join(" + ")}: ${made.refusal?.split("\n")[0] ?? `commit ${commits.length}`}`);
      if (made.refusal) continue;
      app = edited;
      commits.push(made);
      if (!isPinned) {
        if (seenFirstBy === "application") await fleet.aheadOfSet();
        await expectLaw(made);
      }
      const target = isPinned && pinBehind !== undefined && commits.at(-1 - pinBehind);
      if (!target || target.id === revision) continue;
      const moved = await fleet.commit(regionOf(name, app, target.id));
      log.push(`pin to ${commits.indexOf(target)}: ${moved.refusal?.split("\n")[0] ?? "moved"}`);
      if (moved.refusal) continue;
      revision = target.id;
      await fleet.applySet();
      await expectLaw(target);
    }
  } catch (cause) {
    throw new Error(`with PROPERTY_SEED=${seed}:\n${log.join("\n")}\n${cause.message}`, { cause });
  }
  return log;
}

export function theLaw() {
  // Each takes minutes, so an ordinary run plays one that follows a branch, and one behind a pin.
  const played = process.env.PROPERTY_SCALE ? histories : [histories[0], histories[3]];
  test.each(played)("$name, under $delivery delivery, pinned: $isPinned", async (history) => {
    const log = await play(history);
    if (process.env.PROPERTY_SEED) console.log(`${history.name}\n${log.join("\n")}`);
    // A fleetc that refused everything would hold the law too.
    expect(log.filter((line) => /: commit \d+$/.test(line))).toHaveLength(COMMITS);
  });
}
