// Emitted templates read as a Helm user would write them. Each render is compared with the plain run and Helm.
import { describe, expect, it } from "vitest";
import { folder } from "../../support/files.js";
import { missing } from "../../support/programs.js";
import { openSample, sampleChart } from "../support.js";

const open = (body, imports = "") => openSample(folder(sampleChart(body, { imports })));
const templatesOf = (files) =>
  Object.entries(files).flatMap(([path, text]) => (path.startsWith("templates/") ? [text] : []));

describe.skipIf(missing("helm"))("an emitted chart", () => {
  it("has a named template for each function that it uses several times", async () => {
    const functions = `const appName = (values) => values.tag || f.chartInfo.name;
      const common = (values) => ({ app: appName(values), release: f.release.name, ...values.env });
      const probe = (path, port) => ({ httpGet: { path, port }, timeoutSeconds: 5 });
      const once = (values) => ({ a: values.name, b: values.slug });`;
    const body = `configMap(chart, once(values), { name: appName(values), labels: common(values) });
      const probes = [probe("/live", port), probe("/ready", replicas), ...hosts.map((host) => probe(host.name, port))];
      f.manifest(chart, { apiVersion: "example.com/v1", kind: "Thing", metadata: { labels: { ...common(values), ...labels } }, probes });`;
    const { files, render } = await open(body, functions.replaceAll("\n", ""));
    const helpers = files["templates/_helpers.tpl"];
    expect(helpers.match(/(?<=define ")sample\.\w+/g).sort()).toEqual([
      "sample.appName",
      "sample.common",
      "sample.probe",
    ]);
    expect(files["templates/configmap.yaml"]).toContain('{{- include "sample.common" $ | nindent 4 }}');
    expect(files["templates/thing.yaml"]).toContain(
      'include "sample.probe" (dict "path" $host.name "port" $.Values.port)',
    );
    expect(
      templatesOf(files)
        .join()
        .match(/^ *release:/gm),
    ).toHaveLength(1);

    const { get } = await render({
      tag: "t",
      env: { release: "x", own: "1" },
      labels: { own: "", app: "007" },
      hosts: [{ name: "/h" }],
    });
    expect(get("Thing").metadata.labels).toEqual({ app: "007", release: "x", own: "" });
    expect(get("Thing").probes.map(({ httpGet }) => httpGet.path)).toEqual(["/live", "/ready", "/h"]);
    expect((await render()).get("ConfigMap", "sample").metadata.labels).toEqual({
      app: "sample",
      release: "app",
    });
  });

  it("keeps the last line break of a text in a named template", async () => {
    const functions = 'const scripts = (values) => ({ a: values.name, z: "one\\ntwo\\n" });';
    const body =
      'configMap(chart, scripts(values)); configMap(chart, { ...scripts(values), ...env }, { name: "more" });';
    const { objects } = await (await open(body, functions)).render({ env: { a: "b" } });
    expect(objects.map(({ data }) => data.z)).toEqual(["one\ntwo\n", "one\ntwo\n"]);
  });

  it("names a variable as the code does, and computes it where it is first needed", async () => {
    const body = `const address = \`\${name}:\${port}\`;
      configMap(chart, { first: slug, ...(debug && { listen: address, probe: address }), image: tag || "latest", tag: tag || undefined });`;
    const { files, render } = await open(body);
    expect(files["templates/configmap.yaml"]).toContain(`  image: {{ default "latest" $.Values.tag | toJson }}
  {{- $address := printf "%s:%s" $.Values.name (toJson $.Values.port) }}
  {{- if $.Values.debug }}
  listen: {{ $address | toJson }}`);
    expect(files["templates/configmap.yaml"]).toContain("{{- with $.Values.tag }}\n  tag: {{ . | toJson }}");
    expect((await render({ debug: true })).get("ConfigMap").data.probe).toBe("a:80");
  });

  it("keeps its lines under 160 characters", async () => {
    const words = Array.from({ length: 40 }, (_, index) => `"word ${index} }} \\" é"`);
    const body = `if ([${words}].some((word) => words.includes(word))) throw new Error([${words}].join(" ") + name);
      configMap(chart, { long: name + [${words}].join("") });
      f.manifest(chart, { apiVersion: name, kind: slug });`;
    const { files, render, inHelm } = await open(body);
    expect(
      templatesOf(files)
        .flatMap((text) => text.split("\n"))
        .filter(({ length }) => length >= 160),
    ).toEqual([]);
    expect((await render({ name: "v1", slug: "thing" })).get("ConfigMap").data.long).toMatch(
      /^v1word 0 .*word 39 }} " é$/,
    );
    await expect(inHelm({ words: ['word 39 }} " é'] })).rejects.toThrow('word 38 }} " é word 39');
  });

  it("names a file after the kinds that it can hold", async () => {
    const body = `const kind = debug ? "Role" : "ClusterRole";
      for (const suffix of ["", "Binding"]) f.manifest(chart, { apiVersion: "rbac.authorization.k8s.io/v1", kind: kind + suffix });`;
    const { files, render } = await open(body);
    expect(Object.keys(files).filter((path) => path.includes("role"))).toEqual([
      "templates/role-or-clusterrole.yaml",
      "templates/rolebinding-or-clusterrolebinding.yaml",
    ]);
    expect((await render({ debug: true })).get("RoleBinding").metadata.namespace).toBe("team");
    expect((await render()).get("ClusterRoleBinding").metadata.namespace).toBeUndefined();
  });
});
