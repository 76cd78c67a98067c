// Generates chart folders: a root chart in web/, its file:// dependencies beside it, and what it holds in charts/.
import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import fc from "fast-check";
import { stringify } from "yaml";
import { writeTree } from "../../support/files.js";
import { output } from "../../support/processes.js";

const some = (fields, requiredKeys = []) => fc.record(fields, { requiredKeys, noNullPrototype: true });
const word = fc.constantFrom("a", "b", 7, true);
const notes = (leaf) => some({ x: leaf, y: leaf, deep: some({ z: leaf }) });

const IGNORABLE = [
  "*.json",
  "ci/",
  "files/skip*",
  "/files/b.txt",
  "templates/extra.yaml",
  "crds/",
  "*.tmpl",
  "values.yaml",
  "# a comment",
  "charts/*/files",
];
const EXTRAS = [
  "files",
  "crds",
  "link",
  "folder link",
  "hooks",
  "hidden",
  "ci",
  "guarded",
  "data template",
  "latin-1",
  "long path",
];

const chart = (depth) =>
  some(
    {
      isLibrary: depth === 0 ? fc.constant(false) : fc.constantFrom(false, false, false, false, true),
      defaults: some({
        notes: notes(fc.option(word, { freq: 6 })),
        global: notes(word),
        enabled: fc.boolean(),
      }),
      ignored: fc.subarray(IGNORABLE, { maxLength: 3 }),
      extras: fc.subarray(EXTRAS),
      dependencies:
        depth === 2
          ? fc.constant([])
          : fc.array(dependency(depth + 1), {
              minLength: depth === 0 ? 1 : 0,
              maxLength: 3 - depth,
              size: "max",
            }),
    },
    ["isLibrary", "defaults", "ignored", "extras", "dependencies"],
  );

const dependency = (depth) =>
  some(
    {
      chart: chart(depth),
      how: fc.constantFrom(
        "beside",
        "beside",
        "beside",
        "folder",
        "archive",
        "unlisted folder",
        "unlisted archive",
      ),
      /** Whether it is another version of the chart before it. */
      isNamesake: fc.constantFrom(false, false, true),
      range: fc.constantFrom(
        "%",
        "%",
        "^%",
        "*",
        ">=1.0.0, !=9.9.9",
        "~%",
        ">= 0.1 < 99",
        "%",
        "%",
        "%",
        "%",
        "9.x",
      ),
      isAliased: fc.constant(true),
      hasCondition: fc.constant(true),
      tags: fc.subarray(["front", "back"], { minLength: 1 }),
      imports: fc.constantFrom(["shared"], [{ child: "notes", parent: "imported" }]),
    },
    ["chart", "how", "range", "isNamesake"],
  );

const given = some({ notes: notes(fc.option(word, { freq: 3 })), enabled: fc.boolean() });

export const SCENES = some(
  {
    chart: chart(0),
    hasLock: fc.constantFrom(false, false, true),
    values: some({
      notes: notes(fc.option(word, { freq: 3 })),
      global: notes(word),
      tags: some({ front: fc.boolean(), back: fc.boolean() }),
      ...Object.fromEntries(["web0", "web1", "as-web0", "as-web1"].map((key) => [key, given])),
    }),
  },
  ["chart", "hasLock", "values"],
);

const configMap = (name, data, annotations = "{}") =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n  annotations: ${annotations}\ndata:\n  ${data}\n`;
const named = (suffix) => `{{ .Template.BasePath | replace "/" "-" }}-${suffix}`;
const FILES = `{{ $all := dict }}{{ range $path, $bytes := .Files }}{{ if regexMatch "^(files|linked|ci)/" $path }}{{ $_ := set $all $path (b64enc (toString $bytes)) }}{{ end }}{{ end }}{{ toJson $all | toJson }}`;

function filesOf({ isLibrary, defaults, ignored, extras }, name, version) {
  const has = (extra) => extras.includes(extra);
  const crd = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${name}v${version[0]}s.example.com` },
  };
  return {
    "values.yaml": stringify({ ...defaults, exports: { shared: { from: name } } }),
    "templates/_helpers.tpl": `{{ define "${name}.version" }}${version}{{ end }}`,
    ...(ignored.length > 0 && { ".helmignore": ignored.join("\n") }),
    ...(!isLibrary && {
      "templates/main.yaml": configMap(
        named("main"),
        `version: "${version}"\n  values: {{ toJson .Values | toJson }}\n  files: ${FILES}`,
      ),
      "templates/extra.yaml": configMap(named("extra"), "a: b"),
    }),
    ...(has("files") && {
      "files/a.json": "{}",
      "files/b.txt": name,
      "files/skip.txt": "",
      "files/picture.png": Buffer.of(0, 255, 13, 10),
    }),
    ...(has("crds") && { "crds/one.yaml": stringify(crd) }),
    ...(has("hidden") && { "templates/.hidden.yaml": configMap(named("hidden"), "a: b") }),
    ...(has("ci") && {
      "templates/ci/runner.yaml": configMap(named("runner"), "a: b"),
      "ci/values.yaml": "a: b",
    }),
    ...(has("hooks") && {
      "templates/tests/one.yaml": configMap(named("test"), "a: b", "{helm.sh/hook: test}"),
      "templates/hook.yaml": configMap(
        named("hook"),
        "a: b",
        '{helm.sh/hook: "post-install,post-upgrade,test"}',
      ),
    }),
    ...(has("guarded") && {
      "templates/guarded.yaml": configMap(
        named("guarded"),
        `a: "{{ if .Values.never }}{{ randAlpha 9 }}{{ end }}{{ printf "%c" '"' | len }} {{ \`{{ now | date\` }}"`,
      ),
    }),
    ...(has("data template") && {
      "files/templates/slack.tmpl": '{{ .StartsAt | date "15:04" }} {{ keys . }}',
    }),
    ...(has("latin-1") && { "files/old.txt": Buffer.from("{{ now }} é", "latin1") }),
    ...(has("long path") && { [`files/${"deep/".repeat(25)}far.txt`]: "far" }),
  };
}

/** Writes a scene's charts below `root`. `helm` packs the archives. */
export async function writeScene(root, { chart: top }, helm) {
  writeTree(root, {
    "common/v2/shared.yaml": configMap(named("shared"), "a: b"),
    "common/v2/data.txt": "shared",
  });
  symlinkSync("v2", join(root, "common/current"));

  async function write(one, folder, name, version, isVendored) {
    const entries = [];
    for (const [index, use] of one.dependencies.entries()) {
      const before = entries.at(-1);
      // Helm itself mixes two versions up when it packs them, so only the topmost chart has such.
      const isNamesake =
        use.isNamesake && one === top && before?.repository !== undefined && use.how === "beside";
      const [inner, innerVersion] = [isNamesake ? before.name : `${name}${index}`, `${index + 1}.0.0`];
      const how = use.how === "beside" && isVendored ? "folder" : use.how;
      const path = how === "beside" ? join(root, `${inner}-${index}`) : join(folder, "charts", inner);
      await write(use.chart, path, inner, innerVersion, how !== "beside");
      if (how.endsWith("archive")) {
        await output(helm, ["package", path, `--destination=${dirname(path)}`]).then(
          () => rmSync(path, { recursive: true }),
          () => undefined,
        );
      }
      if (how.startsWith("unlisted")) continue;
      if (isNamesake) before.version = `${before.major}.0.0`;
      const key = isNamesake ? `as-${name}${index}` : use.isAliased ? `as-${inner}` : inner;
      entries.push({
        major: index + 1,
        name: inner,
        version: isNamesake || how !== "beside" ? innerVersion : use.range.replace("%", innerVersion),
        repository: how === "beside" ? `file://${relative(folder, path)}` : undefined,
        alias: key === inner ? undefined : key,
        condition: use.hasCondition && `${key}.enabled`,
        tags: use.tags,
        "import-values": use.imports,
      });
    }
    const dependencies = entries.map((entry) => ({ ...entry, major: undefined }));
    const type = one.isLibrary ? "library" : "application";
    writeTree(folder, {
      ...filesOf(one, name, version),
      "Chart.yaml": stringify({ apiVersion: "v2", name, version, type, dependencies }),
    });
    const link = (path, target) => {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      symlinkSync(relative(dirname(join(folder, path)), join(root, target)), join(folder, path));
    };
    if (one.extras.includes("link") && !one.isLibrary)
      link("templates/shared.yaml", "common/current/shared.yaml");
    if (one.extras.includes("folder link")) link("linked", "common/current");
  }
  await write(top, join(root, "web"), "web", "1.0.0", false);
}
