// A typed chart: objects under conditions and in loops, the constructs, and what is refused. law.test.ts has the expressions.
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { writeYaml } from "../../src/base/yaml/write.js";
import { renderChart } from "../../src/testing.js";
import { SEED, trickyJson } from "../support/arbitraries.js";
import { folder } from "../support/files.js";
import { missing } from "../support/programs.js";
import { problemsOf } from "../support/project.js";
import { SCHEMA } from "./law/harness.js";
import { helmTemplate } from "../support/helm.js";
import { escapeCodeUnit } from "../../src/base/text.js";
import { LEAST, openSample, sampleChart } from "./support.js";

const open = (body, options, files = {}) => openSample(folder({ ...sampleChart(body, options), ...files }));
const withValues = (properties) => ({
  schema: { ...SCHEMA, properties: { ...SCHEMA.properties, ...properties } },
});
const listOf = (type) => ({
  type: "array",
  items: { $ref: `kubernetes#/definitions/io.k8s.api.core.v1.${type}` },
});

describe.skipIf(missing("helm"))("a typed chart", () => {
  it("makes objects in branches and loops, up to an early return, with helpers from other files", async () => {
    const helper =
      "await Promise.resolve(); export const short = (text: string, most = 8) => `${text}-web`.slice(0, most);";
    const body = `
      f.standardLabels(chart, slug);
      if (debug) configMap(chart, {}, { name: short(f.release.name + name) });
      for (const host of hosts.filter((one) => one.public))
        for (const [index, path] of (host.paths ?? ["/"]).entries()) configMap(chart, { path }, { name: \`\${host.name}-\${index}\` });
      if (replicas === 0) return;
      switch (tag) { case "secret": f.manifest(chart, { apiVersion: "v1", kind: "Secret" }); break; default: configMap(chart, env); }`;
    const { render } = await open(
      body,
      { imports: 'import { short } from "../../lib/names.js";' },
      { "lib/names.ts": helper },
    );
    const hosts = [
      { name: "a", public: true, paths: ["/x", "/y"] },
      { name: "b" },
      { name: "c", public: true },
    ];
    expect((await render()).names).toEqual(["ConfigMap app"]);
    expect((await render({ tag: "secret" })).names).toEqual(["Secret app"]);
    const { names, get } = await render({ debug: true, name: "long", replicas: 0, hosts });
    expect(names).toEqual(["ConfigMap a-0", "ConfigMap a-1", "ConfigMap applong-", "ConfigMap c-0"]);
    expect(get("ConfigMap", "a-1")).toMatchObject({
      data: { path: "/y" },
      metadata: { labels: { "app.kubernetes.io/name": "a" } },
    });
  });

  it("takes whole objects from the values", async () => {
    const body =
      'f.standardLabels(chart, "x"); for (const object of objects ?? []) f.manifest(chart, object);';
    const { render } = await open(
      body,
      withValues({ objects: { type: "array", items: { type: "object" } } }),
    );
    const objects = [
      {
        apiVersion: "v1",
        kind: "ConfigMap",
        metadata: { name: "a", labels: { b: "c" }, annotations: {} },
        data: { a: "b" },
      },
      { apiVersion: "v1", kind: "Namespace", metadata: { name: "other" } },
    ];
    const { get } = await render({ objects });
    expect(get("ConfigMap").metadata).toMatchObject({
      namespace: "team",
      labels: { b: "c", "app.kubernetes.io/name": "x" },
    });
    expect(get("Namespace").metadata).not.toHaveProperty("namespace");
  });

  it("gives a workload annotations, an existing account, sidecars, volumes and its own /tmp", async () => {
    const body = `
      const main = { name: "main", ...f.image({ repository: "nginx", registry: tag, tag: "1" }), volumeMounts: mounts, args: f.flags({ port, tag, ...env }) };
      if (debug) main.workingDir = "/debug";
      f.deployment(chart, { name: f.fullName(), annotations: labels, selector: { app: slug }, ...(tls && { paused: true }),
        pod: { serviceAccount: db?.user, containers: [main, ...(sidecars ?? [])], volumes } });`;
    const { render } = await open(
      body,
      withValues({ sidecars: listOf("Container"), volumes: listOf("Volume"), mounts: listOf("VolumeMount") }),
    );
    const podOf = async (values) => (await render(values)).get("Deployment", "app-sample").spec.template.spec;

    const plain = await podOf({ tag: "" });
    expect(plain).toMatchObject({
      containers: [{ image: "nginx:1", args: ["--port=80"] }],
      volumes: [{ name: "tmp" }],
    });
    expect(plain).not.toHaveProperty("serviceAccountName");

    const own = {
      mounts: [{ name: "scratch", mountPath: "/tmp" }],
      volumes: [{ name: "scratch", emptyDir: { medium: "Memory" } }],
    };
    expect(await podOf(own)).toMatchObject({
      containers: [{ volumeMounts: own.mounts }],
      volumes: own.volumes,
    });

    const sidecars = [{ name: "side", image: "a:1", securityContext: { readOnlyRootFilesystem: false } }];
    const values = {
      ...own,
      sidecars,
      db: { user: "existing" },
      labels: { a: "b" },
      env: { x: "1" },
      debug: true,
      tls: true,
    };
    const { metadata, spec } = (await render(values)).get("Deployment");
    expect([metadata.annotations, spec.paused]).toEqual([{ a: "b" }, true]);
    expect(spec.template.spec).toMatchObject({
      serviceAccountName: "existing",
      containers: [
        { workingDir: "/debug", args: ["--port=80", "--x=1"] },
        {
          securityContext: { readOnlyRootFilesystem: false, allowPrivilegeEscalation: false },
          volumeMounts: [{ mountPath: "/tmp" }],
        },
      ],
      volumes: [{ name: "tmp" }, { name: "scratch" }],
    });
  });

  it("merges deeply, embeds YAML and reads a file", async () => {
    const body = `
      const config = f.merge({ server: { port, tls: true }, words: ["kept"] }, anything, { server: { tls } });
      configMap(chart, { yaml: f.yaml(config), keys: Object.keys(config).join(), script: f.file("files/run.sh"), replaced: f.file("files/run.sh").replace("NAME", slug) });`;
    const script = "#!/bin/sh\necho NAME {{ not a template }}\n";
    const { render } = await open(body, withValues({ anything: { type: "object" } }), {
      "charts/sample/files/run.sh": `\ufeff${script.replaceAll("\n", "\r\n")}`,
    });
    const { data } = (
      await render({ tls: false, anything: { server: { port: 0, name: "no" }, words: [{ a: [] }, ["b"]] } })
    ).get("ConfigMap");
    expect(data).toEqual({
      yaml: 'server:\n  name: "no"\n  port: 0\n  tls: false\nwords:\n  - a: []\n  - - b\n',
      keys: "server,words",
      script,
      replaced: script.replace("NAME", "a"),
    });
    for (const document of fc.sample(trickyJson, { seed: SEED, numRuns: 12 })) {
      const { yaml } = (await render({ anything: { document } })).get("ConfigMap").data;
      expect(writeYaml(parse(yaml).document), yaml).toBe(writeYaml(document));
    }
  });

  it("changes a clone of untyped values at any depth", async () => {
    const body = `const copy = structuredClone(anything ?? {});
      copy.server ??= {};
      copy.server.tls ??= {};
      copy.server.tls.name = name;
      for (const route of copy.routes ?? []) route.port = port;
      configMap(chart, { copy: f.json(copy), original: f.json(anything ?? {}) });`;
    const { render } = await open(body);
    const anything = { routes: [{ path: "/" }], server: { port: 1 } };
    const { copy, original } = (await render({ anything })).get("ConfigMap").data;
    expect(JSON.parse(copy)).toEqual({
      routes: [{ path: "/", port: 80 }],
      server: { port: 1, tls: { name: "a" } },
    });
    expect(JSON.parse(original)).toEqual(anything);
    expect((await render()).get("ConfigMap").data.copy).toBe('{"server":{"tls":{"name":"a"}}}');
  });

  it.each(["\u007f", "\u0085"])("refuses %j in Helm, which would lose it", async (character) => {
    const { chart } = await open("configMap(chart, { name });");
    const values = JSON.stringify({ ...LEAST, name: "a?b" }).replace("?", escapeCodeUnit(character));
    await expect(helmTemplate(chart, values)).rejects.toThrow(
      /chart.ts:1:1: a value holds a control character/,
    );
  });

  it.each([
    [
      "if (replicas > 3) throw new Error(`${replicas} is too many`);",
      { replicas: 4 },
      "7:19: app: 4 is too many",
    ],
    ["configMap(chart, { a: db.user });", {}, "7:26: app: values.db is not set"],
    ["configMap(chart, { a: `${limit + 1}` });", {}, "undefined is used as a number|is not a number"],
    ["configMap(chart, { a: `${replicas / 3}` });", { replicas: 1 }, "a division leaves a fraction"],
    ["configMap(chart, { a: `${Math.floor(port / replicas)}` });", { replicas: 0 }, "divided by zero"],
    ["configMap(chart, { a: `${(ratio ?? 1) * 2}` });", { ratio: 0.1 }, "has a fraction"],
    ["configMap(chart, { a: `${replicas * replicas}` });", { replicas: 2 ** 31 }, "past 10\\^15"],
    ["configMap(chart, { a: name.slice(0, 1) });", { name: "😀" }, "cut in the middle of a character"],
    ["configMap(chart, { a: name.toLowerCase() });", { name: "ΑΣ" }, "special upper or lower case"],
    ["configMap(chart, { a: `${Number(name)}` });", { name: "1e3" }, "not an integer in plain digits"],
    [
      "configMap(chart, { a: `${name.split('.').map(Number)[1]}` });",
      { name: "1.x" },
      "not an integer in plain digits",
    ],
    ["configMap(chart, { a: env[name] ? 'a' : 'b' });", { name: "constructor" }, "every object inherits"],
    ["configMap(chart, { a: { a: 'x' }[name] });", { name: "toString" }, "every object inherits"],
    ["const own = {}; own[name] = 'x'; configMap(chart, own);", { name: "__proto__" }, "is assigned to"],
    [
      "configMap(chart, { a: (anything || 'a').slice(1) });",
      { anything: 5 },
      "values.anything is of a type that has no method slice",
    ],
  ])("refuses only some values, in Helm too: %s", async (body, values, message) => {
    const { fill, inHelm } = await open(body);
    expect(() => fill(values)).toThrow(new RegExp(`^charts/sample/chart.ts:(?=7:).*(${message})`));
    await expect(inHelm(values)).rejects.toThrow(
      new RegExp(`charts/sample/chart.ts:(?=7:).*(${message.replace("app: ", "")})`),
    );
  });
});

describe("code that Helm has no equal of is refused at its line and column", () => {
  // The ‸ marks the column.
  it.each([
    [
      "configMap(chart, { a: name.‸normalize() });",
      /normalize\(\) is given something that depends on values/,
    ],
    ["configMap(chart, { a: JSON.‸parse(name).a });", /parse\(\) is given/],
    ["configMap(chart, { a: ‸new URL(name).host });", /new URL\(\) is given/],
    ["configMap(chart, { a: `${‸replicas ** 2}` });", /the operator \*\*/],
    ["configMap(chart, { a: `${Math.floor(‸replicas * 0.7)}` });", /arithmetic with 0.7.*\n.*n \* 8\) \/ 10/],
    ["configMap(chart, { a: name.‸replace(/a(?=b)/, '') });", /look-ahead/],
    ["configMap(chart, { a: name.‸replace(/-*/g, '.') });", /can match nothing/],
    ["configMap(chart, { a: name.‸replace(/a/, (found) => found) });", /with a function/],
    ["configMap(chart, { a: [...numbers].‸sort().join() });", /without an argument/],
    ["let n = replicas; while (‸n > 1) n--;", /a loop whose end depends on values/],
    ["words.‸push('a');", /changing values.words/],
    ["‸env.A = 'a';", /changing values.env/],
    ["configMap(chart, { a: ‸`${env}` });", /a map, as text/],
    ["configMap(chart, { a: `${‸replicas == name}` });", /== between different types/],
    ["for (const word of words) ‸new kplus.ConfigMap(chart, 'same');", /the same id in each round/],
    ["‸function* each() { yield 1; } [...each()];", /a generator/],
    ["configMap(chart, { a: f.‸file('missing.txt') });", /missing.txt/],
    ["JSON.‸stringify({ toJSON: () => name });", /toJSON\(\) or a getter/],
    ["const url = new URL('http://a/'); if (debug) ‸url.port = '81';", /changing a URL by values/],
    ["const url = new URL('http://a/'); ‸url.host = name;", /changing a URL by values/],
    ["const own = {}; if (debug) Reflect.‸set(own, 'a', 1);", /set\(\) under a condition/],
    ["const pattern = /a/g; if (debug) pattern.‸test('a');", /test\(\) under a condition/],
    ["const items = 'ab'[Symbol.iterator](); if (debug) items.‸next();", /next\(\) under a condition/],
    ["‸throw new Error('no luck');", /no luck/],
    [
      "configMap(chart, { a: tag ?? `${Math.‸random()}` });",
      /random\(\) gives another result.*\n.*generatedPassword/,
    ],
    ["configMap(chart, { a: tag ?? crypto.‸randomUUID() });", /randomUUID\(\) gives another result/],
    ["configMap(chart, { a: `${‸new Date().getFullYear()}` });", /Date\(\) gives another result/],
  ])("%s", async (marked, message) => {
    const refusal = await open(marked.replace("‸", "")).catch((thrown) => thrown);
    expect(refusal.message).toMatch(message);
    expect(refusal.problems[0].at).toEqual({
      file: "charts/sample/chart.ts",
      line: 7,
      column: marked.indexOf("‸") + 1,
    });
  });

  it("in the file that holds it", async () => {
    const files = { "lib/names.ts": "\nexport const odd = (text: string): string => text.normalize();" };
    const opened = open(
      "configMap(chart, { a: odd(name) });",
      { imports: 'import { odd } from "../../lib/names.js";' },
      files,
    );
    await expect(opened).rejects.toThrow(/^lib\/names.ts:2:51: /);
  });

  it("where a package that is not traced would take a value for true", async () => {
    const files = { "node_modules/keep/index.js": "exports.keep = (list, test) => list.filter(test);" };
    const opened = open(
      'configMap(chart, { a: keep(["a"], () => debug).join() });',
      { imports: 'import { keep } from "keep";' },
      files,
    );
    await expect(opened).rejects.toThrow(/chart.ts:7:\d+: .* is given something that depends on values/);
  });

  it("where the release is read before there is one", async () => {
    await expect(open("", { imports: "const early = f.release.name;" })).rejects.toThrow(
      /chart.ts:3:\d+: release is read outside build/,
    );
  });

  it("where the code gives something else each time", async () => {
    const { fill } = await open("configMap(chart, { a: String(chance) });", {
      imports: "const chance = Math.random();",
    });
    expect(fill).toThrow(/chart.ts:3:\d+: ConfigMap app comes out differently .*: data.a/);
  });
});

describe("a chart's definition", () => {
  it("cannot have a key that fleetc would ignore", async () => {
    await expect(open("", { props: "dervie() {}," })).rejects.toThrow(
      /chart.ts:5:\d+: .* no key "dervie"\n.*"derive"/,
    );
  });

  it.each(['version: "one",', 'version: "1.2",', "appVersion: 1.3,"])("cannot have %s", async (props) => {
    await expect(open("", { props })).rejects.toThrow(
      /chart.ts:5:\d+: the chart's \w+ .* is not (semver|text)/,
    );
  });

  it("has the format of its values checked", async () => {
    const schema = {
      type: "object",
      properties: { mail: { type: "string", format: "email" }, note: { type: "string", format: "own" } },
    };
    const project = folder(sampleChart("", { schema }));
    await renderChart("sample", { project, values: { mail: "a@example.com", note: "anything" } });
    await expect(renderChart("sample", { project, values: { mail: "nobody" } })).rejects.toThrow(
      /values.mail must be a valid email, not "nobody"/,
    );
  });
});

it("a finding in an object from a loop points at the item's line", async () => {
  const schema = { type: "object", properties: { hosts: SCHEMA.properties.hosts } };
  const problems = await problemsOf({
    ...sampleChart("for (const host of hosts ?? []) configMap(chart, {}, { name: host.name });", { schema }),
    "config/defaults.yaml":
      "git: {repo: https://git.example.com/a.git}\napps:\n  sample:\n    values:\n      hosts:\n        - name: fine\n        - name: Not_Fine\n",
    "config/dev/local.yaml": { clusters: { a: { role: "regional" } } },
  });
  expect(problems).toMatchObject([{ rule: "name-invalid", at: { file: "config/defaults.yaml", line: 7 } }]);
});
