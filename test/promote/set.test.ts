import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, test, vi } from "vitest";
import { Project } from "../../src/base/project.js";
import { parseSelection } from "../../src/model/selection.js";
import { setValues } from "../../src/promote/set.js";
import { SHOP, workplace } from "../push/fleet.js";
import { readTree, writeTree } from "../support/files.js";
import { missing, program } from "../support/programs.js";
import { project } from "../support/project.js";

const DEFAULTS = "config/defaults.yaml";
const withValues = (lines) => SHOP[DEFAULTS].replace(/ {4}values:[^]*/, `${lines}\n`);

/** The files beside dist/ that `set` changes, with their new text. */
async function edits(files, items, { only, from, ...options } = {}) {
  const dir = project({ ...SHOP, ...files });
  const before = readTree(dir);
  await setValues(new Project(dir), "shop", items, {
    only: only && [parseSelection(only)],
    from: from && parseSelection(from),
    ...options,
  });
  const changed = ([path, text]) => !/^(?:dist|\.fleetc)\//.test(path) && before[path] !== text;
  return Object.fromEntries(Object.entries(readTree(dir)).filter(changed));
}

describe.skipIf(missing("helm"))("set", () => {
  beforeEach(() => (vi.stubEnv("FLEETC_HELM", program("helm")), vi.unstubAllEnvs));

  test("edits the line that sets the value, and keeps its type and its comment", async () => {
    expect(await edits({}, ["image.tag=1.10"])).toEqual({
      [DEFAULTS]: SHOP[DEFAULTS].replace("v1", '"1.10"'),
    });
  });

  test("adds a line to a narrower layer when that line reaches other clusters", async () => {
    expect(await edits({}, ["image.tag=v2"], { only: "staging" })).toEqual({
      "config/staging/us.yaml":
        "clusters: {a: {}}\napps:\n  shop:\n    values:\n      image:\n        tag: v2\n",
    });
  });

  test("edits a file of values, unless another app reads it too", async () => {
    const listed = "    valuesFiles: ['tags/${fleet.environment}.yaml']";
    const files = {
      "tags/staging.yaml": "image:\n  tag: v1\n",
      "tags/production.yaml": "image:\n  tag: v1\n",
    };
    const set = (lines) =>
      edits({ ...files, [DEFAULTS]: withValues(lines) }, ["image.tag=v2"], { only: "staging" });
    expect(await set(listed)).toEqual({ "tags/staging.yaml": "image:\n  tag: v2\n" });
    expect(Object.keys(await set(`${listed}\n  cart:\n    chart: {helm: ./chart}\n${listed}`))).toEqual([
      "config/staging/us.yaml",
    ]);
  });

  test("takes several keys: a number, a key with dots, an item of a list and a setting", async () => {
    const files = {
      "chart/templates/more.yaml": "# {{ .Values.replicas }} {{ .Values.env }}",
      [DEFAULTS]: withValues(
        "    namespace: a\n    values: {replicas: 1, image: {example.com: x}, env: [{value: a}]}",
      ),
    };
    expect(
      await edits(files, ["replicas=3", "image.example.com=it's", "env[0].value=b=c", "namespace=b"]),
    ).toEqual({
      [DEFAULTS]: withValues(
        `    namespace: b\n    values: {replicas: 3, image: {example.com: "it's"}, env: [{value: "b=c"}]}`,
      ),
    });
  });

  test("--from copies a value, and refuses if its clusters disagree", async () => {
    const staging = (other) => ({
      "config/staging/us.yaml": `clusters: {a: {apps: {shop: {values: {image: {tag: v2}}}}}, b: {apps: {shop: {values: {image: {tag: ${other}}}}}}}`,
    });
    const options = { from: "staging", only: "production" };
    expect(await edits(staging("v2"), ["image.tag"], options)).toEqual({
      [DEFAULTS]: SHOP[DEFAULTS].replace("v1", "v2"),
    });
    await expect(edits(staging("v3"), ["image.tag"], options)).rejects.toThrow(
      "staging/us/a and staging/us/b disagree on image.tag",
    );
  });

  test("--if-healthy wants the app well, at a commit that has the value", async () => {
    const place = workplace(project({ ...SHOP, [DEFAULTS]: `${SHOP[DEFAULTS]}argocd: {context: hub}\n` }));
    place.git("init", "--initial-branch=main");
    await place.run("set", "shop", "image.tag=v2", "--only", "staging");
    const promote = (revision, health) => {
      const source = { path: "dist/clusters/staging/us/a/shop", targetRevision: "main" };
      const status = {
        sync: { status: "Synced", revision },
        health: { status: health },
        reconciledAt: new Date().toISOString(),
      };
      const ifHealthy = async () => [{ metadata: { name: "shop" }, spec: { source }, status }];
      return setValues(new Project(place.cwd), "shop", ["image.tag"], {
        from: ["staging"],
        only: [["production"]],
        ifHealthy,
      });
    };
    const rendered = place.commit();
    await expect(promote(rendered, "Degraded")).rejects.toThrow("shop on staging/us/a is not well");
    const staging = join(place.cwd, "config/staging/us.yaml");
    const text = readFileSync(staging, "utf8");
    await expect(
      promote(place.commit({ "config/staging/us.yaml": text.replace("v2", "v3") }), "Healthy"),
    ).rejects.toThrow("does not run these values yet");
    await expect(promote(place.commit({ "config/staging/us.yaml": text }), "Healthy")).resolves.toMatchObject(
      { edited: [DEFAULTS] },
    );
  });

  test.each([
    ["nothing=1", /never reads nothing/],
    ["image=1", /image is a map/],
    ["image.tag", /give image.tag a value/],
  ])("refuses %s", async (item, said) => {
    const place = workplace(project(SHOP));
    await place.run("synth");
    await expect(setValues(new Project(place.cwd), "shop", [item], {})).rejects.toThrow(said);
    expect(readFileSync(join(place.cwd, DEFAULTS), "utf8")).toBe(SHOP[DEFAULTS]);
  });

  test("does not overwrite a line that is saved while it runs", async () => {
    const dir = project(SHOP);
    const saved = `${SHOP[DEFAULTS]}vars: {saved: meanwhile}\n`;
    const progress = () => writeTree(dir, { [DEFAULTS]: saved });
    await expect(setValues(new Project(dir), "shop", ["image.tag=v2"], { progress })).rejects.toThrow(
      "was changed while this command ran",
    );
    expect(readFileSync(join(dir, DEFAULTS), "utf8")).toBe(saved);
  });
});
