import { describe, expect, it, vi } from "vitest";
import { compile } from "../../src/compile/compile.js";
import { commit, git } from "../support/git.js";
import { writeTree } from "../support/files.js";
import { missing, PATH } from "../support/programs.js";
import { problemsOf, project } from "../support/project.js";
import { appOf, configMap, demoChart, errorsOf, fleet, under, vendored } from "../sources/fleet.js";

vi.stubEnv("PATH", PATH);

const withTemplate = (action, more = {}) =>
  vendored(
    demoChart({
      "values.yaml": "m: {a: x, b: y}\n",
      "templates/odd.yaml": configMap("odd", `{key: "${action}"}`),
      ...more,
    }),
  );

describe.skipIf(missing("helm"))("a chart that two renders could miss", () => {
  it.each([
    [
      '{{ now | date "2006-01" }}',
      /depends on the date.*data.key in demo\/templates\/odd.yaml, from now in templates\/odd.yaml/,
    ],
    ['{{ date "2006" now }}', /depends on the date/],
    ['{{ keys .Values.m | join "," }}', /keys in an order.*from keys in templates\/odd.yaml/],
    ['{{ join "," (keys .Values.m) -}}', /keys in an order/],
    ["{{ range .Values.m | keys }}{{ . }}{{ end }}", /keys in an order/],
  ])("gets a warning, from the cache too: %s", async (action, says) => {
    const dir = project(withTemplate(action));
    for (const { warnings } of [await compile(dir), await compile(dir)])
      expect(warnings).toMatchObject([
        { rule: "render-unstable", message: expect.stringMatching(says), at: { line: 3 } },
      ]);
  });

  it("gets its keys sorted", async () => {
    const { objects } = await appOf(withTemplate('{{ keys (dict "c" 1 "a" 1 "d" 1 "b" 1) | join "" }}'));
    expect(objects[0].data.key).toBe("abcd");
  });

  it.each([
    '{{ keys .Values.m | sortAlpha | join "," }}',
    "{{ len (keys .Values.m) }}{{ has `a` (keys .Values.m) }}",
    '{{ if .Values.stamp }}{{ now | date "2006" }}{{ end }}',
    "now, keys {{/* now keys */}}{{ `now keys` }}{{ .Values.keys }}",
  ])("stays silent: %s", async (action) => {
    expect(await problemsOf(withTemplate(action))).toEqual([]);
  });

  const hidden = (call) => [
    ["a literal", withTemplate(`{{ tpl (.Values.id | default \`${call}\`) . }}`)],
    [
      "a default",
      withTemplate("{{ tpl .Values.id . }}", { "values.yaml": `m: {a: 1}\nid: ${JSON.stringify(call)}` }),
    ],
    ["a file", withTemplate('{{ tpl (.Files.Get "notes.md") . }}', { "notes.md": call })],
  ];

  it.each([
    ...hidden("{{ randAlphaNum 12 }}"),
    ["a call that printf puts together", withTemplate('{{ tpl (printf "{{ %s 12 }}" "randAlpha") . }}')],
  ])("is refused for chance that tpl finds in %s", async (_, files) => {
    expect(await errorsOf(files)).toEqual([expect.stringContaining("renders differently each time")]);
  });

  it.each(hidden('{{ now | date "2006" }}'))(
    "gets a warning for the date that tpl finds in %s",
    async (_, files) => {
      expect(await problemsOf(files)).toMatchObject([
        { message: expect.stringContaining("calls now through tpl") },
      ]);
    },
  );

  it("keeps a file that only looks like a template as it is, and is silent about it", async () => {
    const text = '{{ now | date "15:04" }} {{ keys . }}';
    const files = withTemplate('{{ tpl "" . }}{{ .Files.Get "files/templates/a.tmpl" | b64enc }}', {
      "files/templates/a.tmpl": text,
    });
    const { fleet: result, warnings } = await compile(project(files));
    expect([atob(result.apps[0].objects[0].data.key), warnings]).toEqual([text, []]);
  });

  it("is refused by its cause, and not by a checksum of it", async () => {
    const files = withTemplate('{{ include "password" . }}', {
      "templates/_helpers.tpl":
        '{{ define "other" }}{{ uuidv4 }}{{ end }}{{ define "password" }}{{ randAlphaNum 20 }}{{ end }}',
      "templates/a.yaml": configMap(
        "a",
        '{sum: "{{ include (print $.Template.BasePath "/odd.yaml") . | sha256sum }}"}',
      ),
    });
    expect(await errorsOf(files)).toEqual([
      expect.stringContaining(
        "data.key in demo/templates/odd.yaml, from randAlphaNum in templates/_helpers.tpl\n",
      ),
    ]);
  });
});

describe.skipIf(missing("helm", "git"))("a checkout with core.autocrlf", () => {
  it("gives the same checksums, and keeps a file that was committed with CRLF", async () => {
    const sums = ['include (print $.Template.BasePath "/values.yaml") .', '.Files.Get "app.conf"'].map(
      (text) => `{{ ${text} | sha256sum }}`,
    );
    const dir = project(
      withTemplate(`${sums.join(" ")} {{ .Files.Get "run.bat" | b64enc }}`, {
        "app.conf": "a\nb\n",
        "run.bat": "a\r\n",
      }),
    );
    git(dir, "init");
    commit(dir);
    git(dir, "clone", "--config=core.autocrlf=true", ".", "windows");
    const [clean, converted] = await Promise.all([dir, `${dir}/windows`].map((one) => compile(one)));
    expect(converted.files).toEqual(clean.files);
    expect(clean.fleet.apps[0].objects[0].data.key).toMatch(/ YQ0K$/);
  });
});

describe.skipIf(missing("helm"))("a key that stands twice", () => {
  const both = (data, policy = {}) => {
    const dir = project(
      fleet({ chart: { chart: { helm: "./demo" } }, plain: { chart: { manifests: "./plain" } } }, { policy }),
    );
    writeTree(dir, {
      ...under("demo", demoChart({ "templates/a.yaml": configMap("a", data) })),
      "plain/a.yaml": configMap("a", data),
    });
    return compile(dir);
  };

  it("is refused in the project's own file, and else gives the last value in every source", async () => {
    await expect(both("{key: first, key: last}")).rejects.toThrow(
      /^plain\/a.yaml:4:\d+: plain: duplicate key/m,
    );
    const { fleet: result, warnings } = await both("{key: first, key: last}", {
      rules: { "duplicate-key": "warning" },
    });
    expect(result.apps.map(({ objects }) => objects[0].data)).toEqual([{ key: "last" }, { key: "last" }]);
    expect(warnings).toMatchObject([
      {
        rule: "duplicate-key",
        message: expect.stringContaining('demo/templates/a.yaml: duplicate key "key"'),
      },
      { rule: "duplicate-key", at: { file: "plain/a.yaml", line: 4 } },
    ]);
  });

  it("loses nothing when the values are the same", async () => {
    expect((await both("{key: same, key: same}")).warnings).toEqual([]);
  });
});
