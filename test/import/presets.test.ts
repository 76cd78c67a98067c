// What import makes of many apps on one chart, and of hubs.
import { describe, expect, test } from "vitest";
import { configMap, demoChart, under } from "../sources/fleet.js";
import { missing } from "../support/programs.js";
import { application, imported, own, repository } from "./support.js";

const CHART = under("service", demoChart());
const variable = (name, value) => ({ name, value });
const helmApp = (name, valuesObject, more = {}) =>
  application(name, own("service", { helm: { valuesObject, ...more } }), {
    destination: { server: "https://kubernetes.default.svc", namespace: "apps" },
  });
const onHub = (name, cluster) =>
  application(name, own("notes"), {
    destination: { server: `https://${cluster}.example.com`, namespace: "notes" },
  });
const NOTES = { "notes/a.yaml": configMap("a", "{}") };

describe.skipIf(missing("helm"))("import", () => {
  test("gives a large fleet a preset, merged lists and a file for each app", async () => {
    const names = Array.from({ length: 21 }, (_, index) => `app${index}x`);
    const apps = (level, major, ...more) =>
      names.map((name, index) => {
        const tag = `${major}.${index}`;
        const env = [variable("A", `${index}`), variable("LEVEL", level), variable("B", "b"), ...more];
        const app = helmApp(name, { image: { repository: `example.com/${name}`, tag }, memory: "1Gi", env });
        return { ...app, metadata: { ...app.metadata, annotations: { imageTag: tag } } };
      });
    const clusters = { "dev/eu/a": apps("debug", "v2", variable("C", "c")), "prod/eu/a": apps("info", "v1") };
    const { code, said, config } = await imported(repository(CHART), clusters);
    expect(code, said).toBe(0);
    expect(config("defaults.yaml").presets.service).toEqual({
      chart: { helm: "./service" },
      namespace: "apps",
      argocd: { annotations: { imageTag: "${fleet.vars.tag}" } },
      values: { image: { repository: "example.com/${fleet.app}", tag: "${fleet.vars.tag}" }, memory: "1Gi" },
    });
    expect(config("defaults.d/app3x.yaml").apps.app3x).toEqual({
      extends: "service",
      values: { env: [variable("A", "3"), { name: "LEVEL" }, variable("B", "b")] },
    });
    expect(config("dev/defaults.d/app3x.yaml").apps.app3x).toEqual({
      vars: { tag: "v2.3" },
      values: { env: { $merge: [variable("LEVEL", "debug"), variable("C", "c")] } },
    });
  });

  test("leaves what a few apps happen to share in each of them", async () => {
    const values = { memory: "1Gi", tag: "v12" };
    const apps = ["mail", "shop", "wiki"].map((name) => helmApp(name, values));
    const { vars, apps: entries } = (await imported(repository(CHART), { "prod/eu/a": apps })).config(
      "defaults.yaml",
    );
    expect([vars, entries.shop]).toEqual([undefined, { extends: "service", values }]);
  });

  test("writes a shared value once, though one environment has a file of values", async () => {
    const dir = repository({ ...CHART, "service/prod.yaml": "size: large\n" });
    const clusters = {
      "dev/eu/a": [helmApp("shop", { team: "web" })],
      "prod/eu/a": [helmApp("shop", { team: "web" }, { valueFiles: ["prod.yaml"] })],
    };
    const { config } = await imported(dir, clusters);
    expect([config("defaults.yaml").apps.shop.values, config("prod/defaults.yaml").apps.shop.values]).toEqual(
      [{ team: "web" }, undefined],
    );
  });

  test("takes one app under a name for each cluster for one app", async () => {
    const clusters = Object.fromEntries(
      ["east", "west"].map((side) => [`prod/eu/site-${side}`, [onHub(`notes-${side}`, side)]]),
    );
    const { config } = await imported(repository(NOTES), clusters);
    expect(Object.keys(config("defaults.yaml").apps)).toEqual(["notes"]);
    expect(config("prod/eu.yaml").clusters["site-west"].apps.notes.argocd.name).toBe("notes-west");
  });

  test("finds two hubs where two Applications have one name", async () => {
    const clusters = { "dev/eu/a": [onHub("notes", "dev")], "prod/eu/a": [onHub("notes", "prod")] };
    const { config, said } = await imported(repository(NOTES), clusters);
    expect([config("defaults.yaml").argocd.hub, said.includes("application-name")]).toEqual([
      "${fleet.environment}",
      false,
    ]);
  });

  test("names the files that only the old root read", async () => {
    const child = helmApp("shop", { image: { tag: "v7" } });
    const root = under(
      "root",
      demoChart({ "templates/values.yaml": JSON.stringify(child), "tags/shop": "tag: v7\n" }),
    );
    const { said } = await imported(repository({ ...CHART, ...root }), {
      "prod/eu/a": [application("root", own("root")), child],
    });
    expect(said).toMatch(/alone reads root\/tags\/shop[^]*fleetc set shop image.tag=VALUE --push/);
  });
});
