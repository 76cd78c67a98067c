// What a chart is told of its cluster.
import { beforeEach, describe, expect, test, vi } from "vitest";
import { stringify } from "yaml";
import { compile } from "../../src/compile/compile.js";
import { widgetCrd } from "../rules/support.js";
import { appOf, configMap, demoChart, errorsOf, fleet, under, vendored } from "../sources/fleet.js";
import { fleetc } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { project } from "../support/project.js";

const WIDGETS = "example.com/v1/Widget";
const GADGETS = "example.com/v1/Gadget";
const widgets = stringify(widgetCrd());
const gadgets = widgets.replaceAll("Widget", "Gadget").replaceAll("widget", "gadget");
const has = (api) => `(.Capabilities.APIVersions.Has "${api}")`;
const when = (condition, text) => `{{ if ${condition} }}\n${text}\n{{ end }}`;

/** A fleet with an app for each template. */
function apps(templates, settings = {}) {
  const names = Object.keys(templates);
  const charts = names.map((name) =>
    under(name, demoChart({ "templates/more.yaml": templates[name] }, { name })),
  );
  const entries = names.map((name) => [name, { chart: { helm: `./${name}` } }]);
  return Object.assign(fleet(Object.fromEntries(entries), settings), ...charts);
}

/** The objects of each app beside the one that every demo chart has. */
async function namesIn(files) {
  const { apps: compiled } = (await compile(project(files))).fleet;
  const more = ({ objects }) =>
    objects.filter(({ data }) => !data?.values).map(({ metadata }) => metadata.name);
  return Object.fromEntries(compiled.map((app) => [app.name, more(app).join()]));
}

describe.skipIf(missing("helm"))("capabilities", () => {
  beforeEach(() => (vi.stubEnv("FLEETC_HELM", program("helm")), vi.unstubAllEnvs));
  const seen = configMap("seen", "{}");

  test.each([
    ["by name", when(has(WIDGETS), seen)],
    [
      "by a name that it works out",
      when('.Capabilities.APIVersions.Has (printf "%s/v1" "example.com")', seen),
    ],
    ["and fails without it", `{{ if not ${has(WIDGETS)} }}{{ fail "no CRD" }}{{ end }}\n${seen}`],
  ])("a chart that asks %s hears of another app's CRD", async (_, template) => {
    expect((await namesIn(apps({ asker: template, operator: widgets }))).asker).toBe("seen");
  });

  test("it hears of kubernetes.crds, and of nothing that nobody has", async () => {
    const asker = { asker: when(has(WIDGETS), seen) };
    const named = { ...apps(asker, { kubernetes: { crds: ["crds"] } }), "crds/w.yaml": widgets };
    expect([await namesIn(named), await namesIn(apps(asker))]).toEqual([{ asker: "seen" }, { asker: "" }]);
  });

  test("a CRD that two apps ship while it is absent comes from the first, and a chain settles", async () => {
    const ifAbsent = when(`not ${has(WIDGETS)}`, widgets);
    const chain = { a: when(has(GADGETS), seen), b: when(has(WIDGETS), gadgets), c: ifAbsent, d: ifAbsent };
    expect(await namesIn(apps(chain))).toEqual({
      a: "seen",
      b: "gadgets.example.com",
      c: "widgets.example.com",
      d: "",
    });
  });

  test("apps that never settle are refused", async () => {
    const circle = { a: when(`not ${has(GADGETS)}`, widgets), b: when(has(WIDGETS), gadgets) };
    expect(await errorsOf(apps(circle))).toEqual([expect.stringContaining("the CRDs of a, b come and go")]);
  });

  test("an app that does not ask for a CRD is not told of it, and so keeps its render", async () => {
    const files = apps({
      other: when(has(GADGETS), seen),
      plain: seen.replace("seen", "b"),
      operator: widgets,
    });
    expect((await compile(project(files))).fleet.apps.map(({ servedApis }) => servedApis)).toEqual(
      Array(3).fill(undefined),
    );
  });

  test("`render` of one app gives what `synth` does", async () => {
    const cwd = project(apps({ asker: when(has(WIDGETS), seen), operator: widgets }));
    const { stdout } = await fleetc(["render", "test/us-east-1/one", "asker"], { cwd });
    expect([stdout.includes("name: seen"), stdout.includes("CustomResourceDefinition")]).toEqual([
      true,
      false,
    ]);
  });

  test("a typed chart hears of the same APIs, and needs the version too", async () => {
    const chart = (text) => `import * as f from "fleetc";
      export default f.chart({ description: "Asks.", build(chart) {
        f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "t" }, data: { a: ${text} } });
      } });`;
    const files = (text) => ({
      ...fleet({ typed: {}, operator: { chart: { manifests: "crds" } } }),
      "crds/w.yaml": widgets,
      "charts/typed/chart.ts": chart(text),
    });
    const { fleet: compiled } = await compile(
      project(files(`f.capabilities.has("${WIDGETS}") ? "served" : "absent"`)),
    );
    expect(compiled.apps.find(({ name }) => name === "typed").objects[0].data.a).toBe("served");
    expect(await errorsOf(files("`${f.capabilities.minor}`"))).toEqual([
      expect.stringContaining("kubernetes.version is not set"),
    ]);
  });

  test("a chart is refused where it reads a version that is not set, and only there", async () => {
    const reads = when(".Values.ingress", configMap("v", '{v: "{{ .Capabilities.KubeVersion.Minor }}"}'));
    const chart = demoChart({ "templates/v.yaml": reads });
    const on = "    values: {ingress: true}";
    expect((await appOf(vendored(chart))).objects).toHaveLength(1);
    expect(await errorsOf(vendored(chart, on))).toEqual([
      expect.stringMatching(
        /^config\/defaults.yaml:3:5: the chart demo reads .* kubernetes.version is not set/,
      ),
    ]);
    const { objects } = await appOf(vendored(chart, on, { kubernetes: { version: "1.31" } }));
    expect(objects.find(({ data }) => data.v).data.v).toBe("31");
  });
});
