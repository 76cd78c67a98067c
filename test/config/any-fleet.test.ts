// Roles, groups, variables, files of values and data files.
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { formatProblem } from "../../src/base/problem.js";
import { explainApp } from "../../src/inventory/explain.js";
import { compile } from "../../src/compile/compile.js";
import { ECHO_OFF, fleetFiles } from "../argocd/support.js";
import { compiled, problemsOf, project } from "../support/project.js";

const GIT = "git: {repo: https://git.example.com/fleet.git}\n";
const CLUSTERS = "clusters:\n  a: {role: edge, labels: {tier: gold}}\n  b: {}\n";

/** A fleet whose defaults start on line 1. */
const fleet = (defaults, region = CLUSTERS, more = {}) => ({
  ...fleetFiles({}),
  "config/defaults.yaml": `${defaults}\n${GIT}`,
  "config/test/one.yaml": region,
  ...more,
});
const lean = (defaults) => fleet(defaults, CLUSTERS, defaults.includes("echo") ? {} : ECHO_OFF);
const app = (values) => `apps: {echo: {values: ${values}}}`;
const valuesOf = (dist, cluster = "a") => parse(dist[`values/test/one/${cluster}/echo.yaml`]);
const messages = async (files) => (await problemsOf(files)).map((problem) => formatProblem(problem));

test("a group's where must be a map", async () => {
  expect(await messages(fleet("groups: {g: {where: false}}"))).toEqual([
    expect.stringMatching(/:1:\d+: groups.g.where must be a map/),
  ]);
});

describe("role", () => {
  test("is any name, or none", async () => {
    const files = fleet("apps: {echo: {where: {role: edge}, values: {data: {role: '${fleet.role}'}}}}");
    const dist = await compiled(files);
    expect(valuesOf(dist).data).toEqual({ role: "edge" });
    expect(dist["values/test/one/b/echo.yaml"]).toBeUndefined();
    expect(await messages(files)).toEqual([]);
  });

  test("warns of a slip, in a cluster and in a where", async () => {
    expect(
      await messages(
        fleet(
          "apps: {echo: {where: {role: egde}}}",
          "clusters:\n  a: {role: edge}\n  b: {role: managment}\n  c: {role: region}",
        ),
      ),
    ).toEqual([
      expect.stringMatching(/defaults.yaml:1:\d+: warning: .*"egde"[^]*Did you mean "edge"/),
      expect.stringMatching(/one.yaml:3:7: warning: .*"managment"[^]*Did you mean "management"/),
    ]);
  });
});

describe("a group", () => {
  const set =
    (...keys) =>
    (text) =>
      app(`{data: {${keys.map((key) => `${key}: ${text}`).join(", ")}}}`);

  test("applies after its file's top level, in order, and before clusters and the next file", async () => {
    const files = fleet(
      `groups:\n  z: {where: {role: edge}, ${set("k1", "k2", "k3", "k4", "k5")("z")}}\n  gold: {where: {labels: {tier: gold}}, ${set("k2", "k3", "k4", "k5")("gold")}}\n${set("k0", "k1")("top")}`,
      `${set("k3", "k4", "k5")("region")}\nclusters:\n  a: {role: edge, labels: {tier: gold}, ${set("k5")("own")}}\n  b: {}\ngroups:\n  z: {${set("k4", "k5")("again")}}`,
    );
    const dist = await compiled(files);
    expect(valuesOf(dist).data).toEqual({
      k0: "top",
      k1: "z",
      k2: "gold",
      k3: "region",
      k4: "again",
      k5: "own",
    });
    expect(valuesOf(dist, "b").data).toEqual({
      k0: "top",
      k1: "top",
      k3: "region",
      k4: "region",
      k5: "region",
    });
    const { values } = explainApp((await compile(project(files))).fleet.apps[0]);
    expect(values.find(({ key }) => key === "data.k2").setBy).toMatchObject({
      file: "config/defaults.yaml",
      line: 3,
    });
  });

  test("is removed by null", async () => {
    const files = fleet(
      `groups: {z: {where: {role: edge}, apps: {echo: {}}}}`,
      `groups: {z: null}\n${CLUSTERS}`,
    );
    expect(Object.keys(await compiled(files)).filter((path) => path.includes("echo"))).toEqual([]);
  });

  test.each([
    ["groups:\n  z: {where: {role: core}}", /:2:3: warning: groups.z matches no cluster/],
    ["groups:\n  z: {apps: {}}", /:2:3: groups.z has no where/],
    ["groups:\n  z: {where: {}, role: edge}", /:2:18: groups.z cannot have role[^]*under where/],
    ["groups:\n  z: {where: {}, groups: {}}", /:2:18: groups.z cannot have groups/],
    ["groups:\n  z: {where: {rol: edge}}", /:2:15: groups.z.where.rol is not a known key[^]*"role"/],
    ["groups:\n  z: {where: {cloud: gcp}}", /:2:15: groups.z.where.cloud must be one of/],
    ["groups:\n  z: {where: {}, app: {}}", /:2:18: groups.z.app is not a known key[^]*"apps"/],
    ["groups: [z]", /:1:9: groups must be a map/],
    [
      "labels: {x: '${fleet.vars.x}'}\nvars: {x: a}\ngroups:\n  z: {where: {role: edge}, vars: {x: b}}",
      /:4:3: a group sets a variable/,
    ],
  ])("%s is reported at its line", async (defaults, says) => {
    expect(await messages(lean(defaults))).toEqual([expect.stringMatching(says)]);
  });
});

describe("a variable", () => {
  test("takes its type when it stands alone, and keeps its characters in text", async () => {
    const vars =
      "vars: {size: 3, on: yes, tag: 1.10, zone: {name: '${fleet.region}-${fleet.labels.tier}'}, alias: '${fleet.vars.zone}'}";
    const values =
      "{data: {whole: '${fleet.vars.tag}', within: 'v${fleet.vars.tag}', zone: '${fleet.vars.alias.name}'}}";
    const data = "files: {x.json: {size: '${fleet.vars.size}', zone: '${fleet.vars.zone}'}}";
    const dist = await compiled(
      fleet([vars, app(values), data].join("\n"), "clusters:\n  a: {labels: {tier: gold}}"),
    );
    expect(valuesOf(dist).data).toEqual({ whole: "1.10", within: "v1.10", zone: "one-gold" });
    expect(JSON.parse(dist["files/test/one/a/x.json"])).toEqual({ size: 3, zone: { name: "one-gold" } });
  });

  test("is layered, and a map merges with later layers", async () => {
    const dist = await compiled(
      fleet(
        `vars: {data: {p: one, q: one, r: one}}\n${app("{data: '${fleet.vars.data}'}")}`,
        `clusters:\n  a: {vars: {data: {q: two}}, ${app("{data: {r: three}}")}}`,
      ),
    );
    expect(valuesOf(dist).data).toEqual({ p: "one", q: "two", r: "three" });
  });

  test("need not be set where nothing uses it", async () => {
    const defaults =
      "vars: {url: 'x.${fleet.labels.tier}'}\napps: {echo: {where: {role: edge}, namespace: '${fleet.labels.tier}', values: {data: {u: '${fleet.vars.url}'}}}}";
    expect(await messages(fleet(defaults))).toEqual([]);
  });

  test.each([
    ["vars:\n  a: x${fleet.vars.a}", /:2:3: vars.a is in a cycle: vars.a → vars.a/],
    [
      `vars: {domain: x}\n${app("{data: {a: '${fleet.vars.domian}'}}")}`,
      /:2:\d+: .*uses \$\{fleet.vars.domian\}, which is not set[^]*"domain"/,
    ],
    [
      `vars: {m: {k: v}}\n${app("{data: {a: 'x${fleet.vars.m}'}}")}`,
      /:2:\d+: .*inside a string, but it is a map/,
    ],
    [app("{data: {a: '${fleet.var.x}'}}"), /is not a known variable[^]*"fleet.vars.x"/],
    [app("{data: {a: {fromCluster: x, defualt: y}}}"), /defualt does not go with fromCluster/],
    [app("{data: {a: {fromCluster: x, default: [y]}}}"), /default of fromCluster must be text/],
    [app("{data: {a: 'https://${fleet.fromCluster.x}'}}"), /:1:\d+: echo has a fromCluster value/],
    [
      "files: {a.json: {k: '${fleet.fromCluster.x}'}}",
      /:1:9: files\["a.json"\] uses a value that comes from the cluster/,
    ],
    ["files: {../a.json: {}}", /:1:9: .* is not a valid name/],
    ["apps: {echo: {valuesFiles: [gone.yaml]}}", /:1:29: apps.echo.valuesFiles\[0\] names gone.yaml/],
  ])("%s is refused at its line", async (defaults, says) => {
    expect(await messages(lean(defaults))).toEqual([expect.stringMatching(says)]);
  });

  test("shows the whole of a longer cycle", async () => {
    const [first] = await messages(fleet("vars:\n  a: ${fleet.vars.b}\n  b: {c: '${fleet.vars.a}'}"));
    expect(first).toContain("vars.b → vars.a → vars.b");
  });
});

test("files of values lie beneath their own layer's values, and over earlier layers", async () => {
  const files = fleet(
    "apps: {echo: {valuesFiles: [v/base.yaml], values: {data: {k1: top, k2: top}}}}",
    "apps: {echo: {valuesFiles: ['v/${fleet.region}.yaml'], values: {data: {k3: region}}}}\nclusters: {a: {}}",
    {
      "v/base.yaml": "data: {k0: base, k1: base}",
      "v/one.yaml": "\ufeffdata:\r\n  k2: 012\r\n  k3: file\r\n",
    },
  );
  expect(valuesOf(await compiled(files)).data).toEqual({ k0: "base", k1: "top", k2: "012", k3: "region" });
  const { values } = explainApp((await compile(project(files))).fleet.apps[0]);
  expect(values.find(({ key }) => key === "data.k2").setBy).toMatchObject({ file: "v/one.yaml", line: 2 });
});

test("data files are layered, and written as their extension says", async () => {
  const dist = await compiled(
    fleet(
      "files: {in.json: {id: '${fleet.cluster}', size: 1}, tf/in.yml: [no, 'no']}",
      "clusters:\n  a: {files: {in.json: {size: 2}}}\n  b: {files: {tf/in.yml: null}}",
    ),
  );
  expect(Object.entries(dist).filter(([path]) => path.startsWith("files/"))).toEqual([
    ["files/test/one/a/in.json", '{\n  "id": "a",\n  "size": 2\n}\n'],
    ["files/test/one/a/tf/in.yml", '- false\n- "no"\n'],
    ["files/test/one/b/in.json", '{\n  "id": "b",\n  "size": 1\n}\n'],
  ]);
});

describe("argocd.clusterSelector", () => {
  const selector = (labels) => `argocd:\n  clusterSelector: ${labels}`;
  const ROLES = "clusters:\n  a: {role: edge}\n  b: {role: core}";

  test("is merged over the usual labels", async () => {
    const dist = await compiled(fleet(selector("{cluster_name: null, kind: '${fleet.role}'}"), ROLES));
    const { generators } = parse(dist["argocd/test/one/applicationset.yaml"]).spec;
    expect(
      generators.map(({ matrix }) => [
        matrix.generators[0].clusters.selector,
        matrix.generators[1].git.files,
      ]),
    ).toEqual(
      Object.entries({ a: "edge", b: "core" }).map(([name, kind]) => [
        { matchLabels: { environment: "test", region_deployment: "one", kind } },
        [{ path: `dist/apps/test/one/${name}/*.yaml` }],
      ]),
    );
  });

  test("cannot let two clusters match one Secret on one Argo CD", async () => {
    expect(await messages(fleet(selector("{cluster_name: null}"), ROLES, ECHO_OFF))).toEqual([
      expect.stringMatching(/:2:3: .*both test\/one\/a and test\/one\/b/),
    ]);
    const apart = (more) =>
      fleet(selector(`{region_deployment: null}${more}`), "clusters: {a: {}}", {
        ...ECHO_OFF,
        "config/test/two.yaml": "clusters: {a: {}}",
      });
    expect(await messages(apart(""))).toEqual([]);
    expect(await messages(apart("\n  topology: hub"))).toEqual([
      expect.stringContaining("both test/one/a and test/two/a"),
    ]);
  });
});
