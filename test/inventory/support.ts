import { writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { project } from "../support/project.js";

export const SECRETS = [
  "correct-horse-battery",
  "staple-on-b-only",
  "4711",
  "part-of-a-file",
  "by-its-name-alone",
];
export const MARKUP = '</script><img src=x onerror="document.title=1"><!--';

export const chartFile = (version) => `apiVersion: v2\nname: web\nversion: ${version}\n`;

/** Three clusters with one Helm chart, whose values hold secrets under harmless names, and markup. */
export const FILES = {
  ".gitignore": ".fleetc\n*.html\n",
  "web/Chart.yaml": chartFile("1.0.0"),
  "web/values.yaml": "size: small\n",
  "web/templates/all.yaml": `apiVersion: v1
kind: ConfigMap
metadata: {name: "web-{{ .Values.cluster }}"}
data:
  size: {{ .Values.size | quote }}
  host: {{ .Values.host | quote }}
  note: {{ .Values.note | toJson }}
  copy: "use {{ .Values.phrase }} here"
  {{- range $i := until (int .Values.lines) }}
  line{{ $i }}: x
  {{- end }}
---
apiVersion: v1
kind: Secret
metadata: {name: web}
data: {phrase: {{ .Values.phrase | b64enc }}}
stringData: {code: {{ .Values.code | quote }}, file: "a = {{ .Values.inner }}"}
`,
  "extra/crd.yaml": {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: "things.example.com" },
    spec: {
      group: "example.com",
      scope: "Namespaced",
      names: { kind: "Thing", plural: "things" },
      versions: [
        {
          name: "v1",
          served: true,
          storage: true,
          schema: { openAPIV3Schema: { type: "object", description: "In the schema" } },
        },
      ],
    },
  },
  "config/defaults.yaml": `git: {repo: "https://git.example.com/fleet.git", revision: main}
rollout: {waves: [test, prod]}
vars: {words: ${SECRETS[0]}}
apps:
  web:
    chart: {helm: ./web}
    values:
      cluster: \${fleet.cluster}
      host: \${fleet.cluster}.\${fleet.region}.example.com
      note: ${JSON.stringify(MARKUP)}
      phrase: \${fleet.vars.words}
      code: ${SECRETS[2]}
      inner: ${SECRETS[3]}
      password: ${SECRETS[4]}
`,
  "config/test/us.yaml": "clusters: {one: {}}\n",
  "config/prod/eu.yaml": `clusters:
  alpha:
    apps: {extra: {chart: {manifests: ./extra}}}
  beta:
    apps: {web: {values: {size: large, phrase: ${SECRETS[1]}}}}
`,
};

export function smallFleet(files = {}) {
  const dir = project({ ...FILES, ...files });
  const run = (...args) => fleetc(["-C", dir, ...args]);
  async function succeed(...args) {
    const { code, stdout, stderr } = await run(...args);
    if (code !== 0) throw new Error(stderr);
    return stdout;
  }
  return {
    dir,
    run,
    text: succeed,
    json: async (...args) => JSON.parse(await succeed(...args, "--format=json")),
    write: (more) => writeTree(dir, more),
    async save() {
      await succeed("synth");
      git(dir, "init");
      return commit(dir);
    },
  };
}
