// Typed charts that use what only Helm can do.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it, vi } from "vitest";
import { parse } from "yaml";
import { renderChart } from "../../src/testing.js";
import { packageChart, pathWith, startHttpRepository } from "../support/chart-repository.js";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.js";
import { folder, writeTree } from "../support/files.js";
import { emitChart, HELMS, helmTemplate, parseObjects } from "../support/helm.js";
import { fleetc, output } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { compiled, project } from "../support/project.js";
import { appOf, demoChart, errorsOf, fleet, HELM_DELIVERY, under } from "./fleet.js";

/** `props` are on line 3, and the body on line 5. */
const web = (fields, body, props = "", define = "chart") => ({
  "charts/web/chart.ts": `import * as f from "fleetc"; import { z } from "zod";
export default f.${define}({ description: "A test.", values: z.object({ ${fields} }),
${props}
build(chart, v) { const add = (kind, rest) => f.manifest(chart, { apiVersion: "v1", kind, ...rest });
${body}
} });`,
});

beforeAll(() => void vi.stubEnv("PATH", pathWith()));
afterAll(() => void vi.unstubAllEnvs());

describe.skipIf(missing(...HELMS))("f.tpl", () => {
  const chart = web(
    "on: z.boolean().default(true), host: z.string().optional(), plain: z.string().optional(), more: z.any().optional()",
    `const host = v.on ? f.tpl(v.host) : "off";
    if (host === "no") throw new Error("not that host");
    add("ConfigMap", { data: { host, size: \`\${host?.length}\`, plain: v.plain, more: f.json(f.tpl({ more: v.more })) } });`,
  );
  const dataOf = async (values) => (await appOf({ ...fleet({ web: { values } }), ...chart })).objects[0].data;

  it("runs texts, and the texts in a map or list, and no others", async () => {
    const more = { "{{ .Chart.Name }}": ["{{ .Values.plain | upper }}", 25000000, false, {}] };
    expect(await dataOf({ host: "{{ .Release.Name }}: a", plain: "{{ x }}", more })).toEqual({
      host: "web: a",
      size: "6",
      plain: "{{ x }}",
      more: '{"more":{"web":["{{ X }}",25000000,false,{}]}}',
    });
  });

  it("needs Helm only for an app with a template in its values", async () => {
    const cwd = project({ ...fleet({ web: { values: { host: "a", plain: "{{ x }}" } } }), ...chart });
    const env = { FLEETC_HELM: join(cwd, "no-helm") };
    expect((await fleetc(["synth"], { cwd, env })).code).toBe(0);
    const templated = project({ ...fleet({ web: { values: { host: "{{ 1 }}" } } }), ...chart });
    expect((await fleetc(["synth"], { cwd: templated, env })).stderr).toMatch(
      /web has a template .* needs helm/,
    );
  });

  it.each(HELMS)("%s runs no template that the code does not reach", async (helm) => {
    const [{ data }] = await helmTemplate(
      await emitChart("web", folder(chart)),
      JSON.stringify({ on: false, host: "{{ fail 1 }}" }),
      { helm },
    );
    expect(data.host).toBe("off");
  });

  it("leaves a refusal to what the template gives", async () => {
    const [error] = await errorsOf({
      ...fleet({ web: { values: { host: '{{ print "n" "o" }}' } } }),
      ...chart,
    });
    expect(error).toMatch(/chart.ts:6:\d+: not that host/);
  });

  it.each([
    ['f.tpl("a");', "defineConcreteChart", /chart.ts:5:\d+: tpl\(\) needs Helm/],
    ['f.bundle(chart, "a", [{ name: "a", object: { a: f.tpl("a") } }]);', "chart", /is in a bundle/],
  ])("is refused where Helm does not render: %s", async (body, define, message) => {
    await expect(renderChart("web", { project: folder(web("", body, "", define)) })).rejects.toThrow(message);
  });
});

describe.skipIf(missing(...HELMS))("f.generatedPassword", () => {
  const chart = web(
    "password: z.string().optional()",
    `const password = v.password ?? f.generatedPassword("db", "password");
    add("Secret", { metadata: { name: "db" }, stringData: { password, token: password } });
    add("Secret", { metadata: { name: "url" }, stringData: { url: \`db://user:\${password}@db\`, upgrade: \`\${f.release.isUpgrade}\`, by: f.release.service } });`,
  );

  it("needs helm delivery, unless a value takes its place, and is fixed in tests", async () => {
    const [error] = await errorsOf({ ...fleet({ web: {} }), ...chart });
    expect(error).toMatch(/renders differently each time[^]*delivery: helm/);
    const dist = await compiled({ ...fleet({ web: HELM_DELIVERY }), ...chart });
    expect(await compiled({ ...fleet({ web: HELM_DELIVERY }), ...chart })).toEqual(dist);
    const { get } = await renderChart("web", { project: folder(chart) });
    expect(get("Secret", "url").stringData).toEqual({
      url: "db://user:__generated__@db",
      upgrade: "false",
      by: "Helm",
    });
    const cwd = folder({
      ...chart,
      "charts/web/fixtures/default.yaml": "{}",
    });
    expect(await fleetc(["test", "--update", "--cases=3"], { cwd })).toMatchObject({ code: 0 });
  });

  it.skipIf(missing(...CLUSTER_PROGRAMS))(
    "is random for each install, and stays through an upgrade",
    async () => {
      const [cluster, emitted] = await Promise.all([startCluster(), emitChart("web", folder(chart))]);
      try {
        const passwords = [];
        for (const helm of HELMS) {
          const run = (...args) =>
            output(program(helm), [...args, `--namespace=${helm}`], {
              env: { KUBECONFIG: cluster.kubeconfig },
            });
          const deploy = async () => {
            await run("upgrade", "--install", "--create-namespace", "web", emitted);
            return Object.assign(
              {},
              ...parseObjects(await run("get", "manifest", "web")).map((one) => one.stringData),
            );
          };
          const first = await deploy();
          expect(first).toMatchObject({
            password: expect.stringMatching(/^[A-Za-z0-9]{32}$/),
            url: `db://user:${first.password}@db`,
            upgrade: "false",
          });
          expect(await deploy()).toEqual({ ...first, upgrade: "true" });
          passwords.push(first.password);
        }
        expect(new Set(passwords).size).toBe(HELMS.length);
      } finally {
        await cluster.stop();
      }
    },
  );
});

describe.skipIf(missing(...HELMS))("dependencies", () => {
  let repository;
  beforeAll(async () => {
    const versions = ["1.0.0", "1.1.0"].map((version) => packageChart(demoChart({}, { version })));
    repository = await startHttpRepository(await Promise.all(versions));
  });
  afterAll(() => repository.stop());

  const chart = (version = "1.0.0") => ({
    ...web(
      "front: z.object({ port: z.int().default(80) }).prefault({})",
      'add("ConfigMap", { data: { port: `${v.front.port}` } });',
      `annotations: { category: "Web" }, dependencies: [{ name: "local", version: "*", repository: "file://../../vendor/local", condition: "local.enabled" }, { name: "demo", version: "${version}", repository: "${repository.url}", alias: "front" }],`,
    ),
    ...under("vendor/local", demoChart({}, { name: "local" })),
  });
  const seen = (objects) =>
    Object.fromEntries(
      objects.map(({ metadata, data }) => [metadata.name, data.values ? JSON.parse(data.values) : data]),
    );

  it("get their values, their conditions and the globals, with a default removed by null", async () => {
    const values = { front: { greeting: null, own: 1 }, local: { enabled: false }, global: { a: "1" } };
    const { objects } = await appOf({ ...fleet({ web: { values } }, { global: { b: "2" } }), ...chart() });
    expect(seen(objects)).toEqual({
      web: { port: "80" },
      "web-front": { port: 80, own: 1, global: { a: "1", b: "2" } },
    });
  });

  it("are locked, and copied into dist/ for helm delivery", async () => {
    const cwd = project({ ...fleet({ web: HELM_DELIVERY }), ...chart("~1.0") });
    expect(await fleetc(["synth"], { cwd })).toMatchObject({ code: 0 });
    expect(Object.values(parse(readFileSync(join(cwd, "fleetc.lock"), "utf8")).fetched)).toMatchObject([
      { version: "1.0.0" },
    ]);
    expect(
      Object.keys(seen(await helmTemplate(join(cwd, "dist/helm/web"), "", { name: "web" }))).sort(),
    ).toEqual(["web", "web-front", "web-local"]);
  });

  it("are tested and packaged with the chart", async () => {
    const cwd = folder({ ...chart(), "charts/web/fixtures/default.yaml": "{}" });
    expect(await fleetc(["test", "--update", "--cases=3"], { cwd })).toMatchObject({ code: 0 });
    expect(readFileSync(join(cwd, "charts/web/fixtures/default.snapshot.yaml"), "utf8")).toContain(
      "web-front",
    );
    expect(await fleetc(["package", "web"], { cwd })).toMatchObject({ code: 0 });
    const archive = join(cwd, "web-0.1.0.tgz");
    for (const helm of HELMS) expect(await helmTemplate(archive, "", { helm })).toHaveLength(3);
    expect(parse(await output(program("helm"), ["show", "chart", archive])).annotations).toEqual({
      category: "Web",
    });
  });

  it("are listed by outdated, and moved in the code by upgrade", async () => {
    const cwd = project({ ...fleet({ web: {} }), ...chart() });
    const read = (file) => readFileSync(join(cwd, file), "utf8");
    expect((await fleetc(["outdated"], { cwd })).stdout).toMatch(/front.*1\.0\.0.*1\.1\.0/);
    expect(await fleetc(["upgrade", "web"], { cwd })).toMatchObject({ code: 0 });
    expect(read("charts/web/chart.ts")).toBe(chart("1.1.0")["charts/web/chart.ts"]);
    expect(Object.keys(parse(read("fleetc.lock")).fetched)).toEqual([expect.stringContaining("1.1.0")]);
    expect(parse(read("dist/helm/web/Chart.yaml")).dependencies[1].version).toBe("1.1.0");
    writeTree(cwd, chart());
    expect(await fleetc(["synth"], { cwd })).toMatchObject({ code: 0 });
    expect(parse(read("dist/helm/web/Chart.yaml")).dependencies[1].version).toBe("1.0.0");
  });

  it("are not edited where the code computes a version", async () => {
    const cwd = project({ ...fleet({ web: {} }), ...chart('1.0" + ".0') });
    expect((await fleetc(["upgrade", "web"], { cwd })).stderr).toMatch(
      /chart.ts:3:\d+: the code computes the version of front/,
    );
  });

  it("are blamed at their line", async () => {
    const [error] = await errorsOf({ ...fleet({ web: {} }), ...chart("9.0.0") });
    expect(error).toMatch(/^charts\/web\/chart.ts:3:\d+: .*9\.0\.0/);
  });
});
