// cdk8s-plus, imported CRDs and libraries of constructs, in a chart(). Each render is compared with the plain run and Helm.
import { appendFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folder } from "../support/files.js";
import { output } from "../support/processes.js";
import { missing, ROOT } from "../support/programs.js";
import { openSample, sampleChart } from "./support.js";

function withPackages(files, ...names) {
  const project = folder(files);
  mkdirSync(join(project, "node_modules"), { recursive: true });
  for (const name of names)
    symlinkSync(join(ROOT, "node_modules", name), join(project, "node_modules", name));
  return project;
}

const APP = `
const config = new plus.ConfigMap(chart, "settings", { data: env });
if (tag) config.addData("tag", tag);
const registry = new plus.DockerConfigSecret(chart, "registry", { data: { auths: { [name]: { username: db?.user, password: db?.password } } } });
const web = new plus.Deployment(chart, "web", {
  replicas: tls ? undefined : limit,
  dockerRegistryAuth: registry,
  podMetadata: { labels },
  containers: [{
    image: \`example.com/web:\${tag ?? "v1"}\`,
    args: words,
    portNumber: port,
    ports: numbers.map((number, index) => ({ number, name: \`extra-\${index}\` })),
    envVariables: { MODE: plus.EnvValue.fromValue(name), ...Object.fromEntries(Object.entries(env).map(([key, value]) => [key, plus.EnvValue.fromValue(value)])) },
    resources: { cpu: { request: plus.Cpu.millis(replicas * 500) }, memory: { limit: cdk8s.Size.mebibytes(replicas * 512) } },
    readiness: plus.Probe.fromHttpGet("/ready", { periodSeconds: cdk8s.Duration.seconds(replicas) }),
  }],
});
web.containers[0].mount("/etc/web", plus.Volume.fromConfigMap(chart, "settings-volume", config));
for (const word of extra ?? []) web.containers[0].mount(\`/data/\${word}\`, plus.Volume.fromEmptyDir(chart, \`data-\${word}\`, word));
if (debug) {
  web.addContainer({ name: "debug", image: "example.com/debug:1" });
  web.metadata.addAnnotation("debug", name);
}
if (tls) new plus.HorizontalPodAutoscaler(chart, "scaler", { target: web, minReplicas: replicas, maxReplicas: 4 });
const service = web.exposeViaService({ ports: [{ port: 80, targetPort: port }] });
const store = new plus.Deployment(chart, "store", { containers: [{ image: "example.com/store:1", portNumber: 5432 }] });
store.exposeViaService();
web.connections.allowTo(store);
for (const host of hosts.filter((one) => one.public)) {
  new plus.Ingress(chart, host.name).addHostRule(\`\${host.name}.example.com\`, "/", plus.IngressBackend.fromService(service));
}
const account = new plus.ServiceAccount(chart, "account");
config.permissions.grantRead(account);`;

const FULL = {
  ...{
    tag: "v2",
    replicas: 2,
    limit: 5,
    port: 8080,
    debug: true,
    words: ["--a", "b"],
    extra: ["x", "y"],
    numbers: [81, 82],
  },
  ...{ env: { B: "1", MODE: "own", 7: "" }, labels: { team: "a" }, db: { user: "me", password: '<"é>' } },
  hosts: [{ name: "one", public: true }, { name: "two" }, { name: "three", public: true }],
};

describe.skipIf(missing("helm"))("cdk8s", () => {
  it.each(["cdk8s-plus-28", "cdk8s-plus-34"])("%s takes lists, maps and conditions", async (version) => {
    const files = sampleChart(APP, { imports: `import * as plus from "${version}";` });
    const { render, fill, inHelm } = await openSample(withPackages(files, "cdk8s-plus-34"));

    const least = await render();
    expect(least.names).toEqual([
      "ConfigMap app-settings",
      "Deployment app-store",
      "Deployment app-web",
      "NetworkPolicy app-web-allowegress-store",
      "NetworkPolicy app-web-allowingressteam-store",
      "Role app-settings-role-account",
      "RoleBinding app-settings-role-account-rolebinding-account",
      "Secret app-registry",
      "Service app-store-service",
      "Service app-web-service",
      "ServiceAccount app-account",
    ]);
    expect(least.get("Deployment", "app-web").spec.replicas).toBe(2);
    expect(least.get("Service", "app-web-service").spec.selector).toEqual({
      "fleetc.dev/workload": "app-web",
    });

    const full = await render(FULL);
    const { replicas, template } = full.get("Deployment", "app-web").spec;
    expect(replicas).toBe(5);
    expect(template.spec.volumes.map(({ name }) => name)).toEqual(["configmap-app-settings", "x", "y"]);
    expect(template.spec.containers).toMatchObject([
      {
        env: [{ name: "7" }, { name: "MODE", value: "own" }, { name: "B" }],
        ports: [{ containerPort: 8080 }, { containerPort: 81 }, { containerPort: 82 }],
        resources: { limits: { memory: "1Gi" }, requests: { cpu: "1" } },
      },
      { name: "debug" },
    ]);
    expect(full.get("Secret").stringData[".dockerconfigjson"]).toBe(
      JSON.stringify({ auths: { a: { username: "me", password: '<"é>' } } }),
    );
    expect(full.names.filter((name) => name.startsWith("Ingress"))).toEqual([
      "Ingress app-one",
      "Ingress app-three",
    ]);

    const scaled = await render({ tls: true });
    expect(scaled.get("Deployment", "app-web").spec).not.toHaveProperty("replicas");
    expect(scaled.get("HorizontalPodAutoscaler").spec.scaleTargetRef.name).toBe("app-web");

    // The library's own checks hold in Helm too.
    for (const [values, message] of [
      [{ tls: true, replicas: 5 }, /'minReplicas' \(5\) must be less/],
      [{ numbers: [81, 81] }, /Port with number 81 and protocol TCP already exists/],
    ]) {
      expect(() => fill(values)).toThrow(message);
      await expect(inHelm(values)).rejects.toThrow(message);
    }
  });

  it("create() leaves out the defaults of cdk8s-plus, and patches follow conditions", async () => {
    const body = `
      const account = f.serviceAccount(chart, { name, annotations: labels });
      const web = f.create(chart, kplus.Deployment, { serviceAccount: account, containers: [{ image: "a:1", portNumber: port }] });
      web.exposeViaService();
      if (debug) f.patch(web, "/spec/template/spec/nodeSelector", env);
      const config = configMap(chart, env);
      if (tag) config.addJsonPatch(cdk8s.JsonPatch.add("/data/tag", tag), cdk8s.JsonPatch.remove("/data/B"));
      for (const object of chart.node.findAll()) if (object instanceof cdk8s.ApiObject && object.kind !== "ServiceAccount") object.metadata.addLabel("by", slug);`;
    const { render } = await openSample(folder(sampleChart(body)));
    expect(JSON.stringify((await render()).objects)).not.toMatch(
      /automount|imagePullPolicy|cpu|nodeSelector|annotations/,
    );
    const { get } = await render(FULL);
    expect(get("Deployment").spec.template.spec).toMatchObject({
      serviceAccountName: "a",
      nodeSelector: FULL.env,
    });
    expect(get("ConfigMap")).toMatchObject({ metadata: { labels: { by: "a" } } });
    expect(get("ConfigMap").data).toEqual({ MODE: "own", 7: "", tag: "v2" });
    expect(get("ServiceAccount").metadata.annotations).toEqual({ team: "a" });
  });

  it.each([0, 2000])(
    "classes from `cdk8s import` take values whole and in parts, among %i comments",
    async (comments) => {
      const text = { type: "string" };
      const route = {
        type: "object",
        properties: { name: text, port: { type: "integer" }, paths: { type: "array", items: text } },
      };
      const properties = {
        routes: { type: "array", items: route },
        settings: { type: "object", additionalProperties: text },
        size: { "x-kubernetes-int-or-string": true, anyOf: [{ type: "integer" }, text] },
        "dashed-name": text,
      };
      const schema = {
        openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } },
      };
      const crd = {
        ...{
          apiVersion: "apiextensions.k8s.io/v1",
          kind: "CustomResourceDefinition",
          metadata: { name: "widgets.example.com" },
        },
        spec: {
          group: "example.com",
          scope: "Namespaced",
          names: { kind: "Widget", plural: "widgets" },
          versions: [{ name: "v1", served: true, storage: true, schema }],
        },
      };
      const body = `new Widget(chart, "main", { metadata: { labels }, spec: { routes: hosts, settings: env, size: WidgetSpecSize.fromNumber(port), dashedName: tag } });`;
      const imports = 'import { Widget, WidgetSpecSize } from "../../imports/example.com";';
      const project = folder({ ...sampleChart(body, { imports }), "crd.json": JSON.stringify(crd) });
      const cli = join(ROOT, "node_modules/.bin/cdk8s");
      await output(cli, ["import", "crd.json", "--language=typescript", "--no-save"], { cwd: project });
      // A large file is compiled by esbuild, and its converters are rewritten as they are called.
      appendFileSync(
        join(project, "imports/example.com.ts"),
        "// A line of a large CRD's description.\n".repeat(comments),
      );

      const { render } = await openSample(project);
      expect((await render()).get("Widget", "app-main").spec).toEqual({ routes: [], settings: {}, size: 80 });
      expect((await render(FULL)).get("Widget").spec).toEqual({
        routes: [{ name: "one" }, { name: "two" }, { name: "three" }],
        settings: FULL.env,
        size: 8080,
        "dashed-name": "v2",
      });
    },
  );

  it("a library of constructs may compute with what it is given", async () => {
    const library = `
      const { ApiObject } = require("cdk8s");
      const { Construct } = require("constructs");
      exports.Cache = class extends Construct {
        constructor(scope, id, { name, size = 1, users }) {
          super(scope, id);
          for (var i = 0, all = []; i < 2; i++) all.push(name.slice(0, 3) + i);
          new ApiObject(this, "config", { apiVersion: "v1", kind: "ConfigMap", data: { all: all.join(), size: String(size * 2), users: users.length ? "some" : "none" } });
        }
      };`;
    const files = {
      ...sampleChart('if (!tls) new Cache(chart, "cache", { name, size: limit, users: words });', {
        imports: 'import { Cache } from "caches";',
      }),
      "node_modules/caches/index.js": library,
    };
    const { render } = await openSample(withPackages(files, "cdk8s", "constructs"));
    expect((await render({ name: "abcdef" })).get("ConfigMap", "app-cache-config").data).toEqual({
      all: "abc0,abc1",
      size: "2",
      users: "none",
    });
    expect((await render(FULL)).get("ConfigMap").data).toMatchObject({ size: "10", users: "some" });
    expect((await render({ tls: true })).objects).toEqual([]);
  });

  it("an existing Chart keeps its names and selectors", async () => {
    const body = `class Old extends cdk8s.Chart {
        constructor(scope) { super(scope, "old", { namespace: slug, labels }); new kplus.Deployment(this, "web", { replicas, containers: [{ image: "a:1" }] }); }
      }
      new Old(chart.node.root);`;
    const { get } = await (await openSample(folder(sampleChart(body)))).render(FULL);
    expect(get("Deployment").metadata).toEqual({
      name: expect.stringMatching(/^old-web-c8/),
      namespace: "a",
      labels: { team: "a" },
    });
    expect(Object.keys(get("Deployment").spec.selector.matchLabels)).toEqual(["cdk8s.io/metadata.addr"]);
  });
});

it.skipIf(missing("helm"))("a class of a compiled CommonJS file keeps its static methods", async () => {
  const units = `class Amount { static fromString(value) { return { value }; } }
    module.exports = Object.defineProperties({}, { __esModule: { value: true }, Amount: { enumerable: true, get: () => Amount } });`;
  const body =
    "configMap(chart, { a: units.Amount.fromString(name).value, b: Amount.fromString(slug).value });";
  const imports = 'import * as units from "../../lib/units.js"; import { Amount } from "../../lib/units.js";';
  const files = { "lib/units.js": units, "lib/package.json": '{"type": "commonjs"}' };
  const { render } = await openSample(folder({ ...sampleChart(body, { imports }), ...files }));
  expect((await render({ name: "1" })).get("ConfigMap").data).toEqual({ a: "1", b: "a" });
});

it.skipIf(missing("helm"))("addJsonPatch keeps the fields that a generated class does not know", async () => {
  const body = `const web = new kplus.Deployment(chart, "web", { containers: [{ image: "a:1" }] });
    const at = (path, value) => cdk8s.JsonPatch.add("/spec/template/spec/containers/0/" + path, value);
    web.apiObject.addJsonPatch(at("resources/limits/example.com~1gpu", "1"), at("resources/limits/cpu", kplus.k8s.Quantity.fromString("2")));
    if (debug) web.apiObject.addJsonPatch(at("lifecycle", { preStop: { sleep: { seconds: port } } }));`;
  const { render } = await openSample(folder(sampleChart(body)));
  const [container] = (await render({ debug: true })).get("Deployment").spec.template.spec.containers;
  expect(container.resources.limits).toMatchObject({ "example.com/gpu": "1", cpu: "2" });
  expect(container.lifecycle).toEqual({ preStop: { sleep: { seconds: 80 } } });
  expect((await render()).get("Deployment").spec.template.spec.containers[0].lifecycle).toBeUndefined();
});
