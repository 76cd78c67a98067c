// A fleet in the shape of a real one: 25 Helm charts, 14 of which wrap a larger chart, on two kinds of cluster.
// A cluster renders to about 10 MB, most of it CRDs, and half of the apps get values of their cluster's own.
import { stringify } from "yaml";

const WORDS =
  "the of a for when is value field set that name used defines optional if specified resource controller which default must be list object to this".split(
    " ",
  );

/** The same numbers for the same seed. */
function numbers(seed) {
  let state = seed * 7919 + 1;
  return (below) => (state = (state * 48271) % 2147483647) % below;
}

function crd(chart, index, kilobytes) {
  const next = numbers(chart.length * 1000 + index + chart.charCodeAt(chart.length - 1) * 37);
  const sentence = () => `${Array.from({ length: 6 + next(8) }, () => WORDS[next(WORDS.length)]).join(" ")}.`;
  const description = () => Array.from({ length: 1 + next(3) }, sentence).join("\n");
  const schemaOf = (fields) => {
    if (fields <= 1) return { description: description(), type: ["string", "integer", "boolean"][next(3)] };
    const width = Math.min(fields, 3 + next(4));
    const properties = Array.from({ length: width }, (_, at) => [
      `field${at}`,
      schemaOf(Math.floor(fields / width)),
    ]);
    return { description: description(), type: "object", properties: Object.fromEntries(properties) };
  };
  const [group, plural] = [`${chart}.example.com`, `things${index}`];
  const openAPIV3Schema = { type: "object", properties: { spec: schemaOf(Math.round(kilobytes * 2.6)) } };
  return stringify({
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: {
      group,
      names: { kind: `Thing${index}`, plural },
      scope: "Namespaced",
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  });
}

const helpers = (name) => `{{- define "${name}.labels" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
app.kubernetes.io/version: {{ .Chart.Version | quote }}
{{- end }}
`;

function component(chart, name) {
  const head = (apiVersion, kind) => `apiVersion: ${apiVersion}
kind: ${kind}
metadata:
  name: {{ .Release.Name }}-${name}
  labels:
    {{- include "${chart}.labels" . | nindent 4 }}
`;
  return {
    [`templates/${name}/account.yaml`]: head("v1", "ServiceAccount"),
    [`templates/${name}/config.yaml`]: `${head("v1", "ConfigMap")}data:
  cluster: {{ .Values.cluster | quote }}
  config.yaml: |
    {{- toYaml .Values.config | nindent 4 }}
`,
    [`templates/${name}/service.yaml`]: `${head("v1", "Service")}spec:
  selector: {app: {{ .Release.Name }}-${name}}
  ports: [{name: http, port: 80, targetPort: http}]
`,
    [`templates/${name}/deployment.yaml`]: `${head("apps/v1", "Deployment")}spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {app: {{ .Release.Name }}-${name}}
  template:
    metadata:
      labels: {app: {{ .Release.Name }}-${name}}
      annotations:
        checksum/config: {{ include (print $.Template.BasePath "/${name}/config.yaml") . | sha256sum }}
    spec:
      serviceAccountName: {{ .Release.Name }}-${name}
      containers:
        - name: main
          image: {{ .Values.image }}
          ports: [{name: http, containerPort: 8080}]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
`,
  };
}

/** `crds` are sizes in kilobytes. Some charts template theirs, which costs Helm far more. */
function chart(name, { components, crds = [], templated = false, prefix = "part" }) {
  const values = {
    cluster: "any",
    replicas: 1,
    image: `registry.example.com/${name}:1.0.0`,
    resources: { requests: { cpu: "100m", memory: "128Mi" } },
    config: Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`option${index}`, index])),
    password: { generate: false },
  };
  const definitions = crds.map((kilobytes, index) => [
    `${templated ? "templates/" : ""}crds/things${index}.yaml`,
    crd(name, index, kilobytes),
  ]);
  return {
    "Chart.yaml": stringify({ apiVersion: "v2", name, version: "1.0.0" }),
    "values.yaml": stringify(values),
    "templates/_helpers.tpl": helpers(name),
    // As in most large charts, something random is there and is off.
    "templates/secret.yaml": `{{- if .Values.password.generate }}
{apiVersion: v1, kind: Secret, metadata: {name: password}, stringData: {password: {{ randAlphaNum 20 | quote }}}}
{{- end }}
`,
    ...Object.assign(
      {},
      ...Array.from({ length: components }, (_, index) => component(name, `${prefix}${index}`)),
    ),
    ...Object.fromEntries(definitions),
  };
}

/** A chart with nothing random in it, as most small ones are. */
export function smallChart(name, components, prefix) {
  const files = Object.entries(chart(name, { components, prefix }));
  return Object.fromEntries(files.filter(([path]) => path !== "templates/secret.yaml"));
}

const times = (amount, kilobytes) => Array.from({ length: amount }, () => kilobytes);

/** The wrapped charts, of which the first six run everywhere. */
const LARGE = [
  { components: 12, crds: times(10, 400) },
  { components: 8, crds: [1200, 400, 30], templated: true },
  { components: 3, crds: times(20, 80), templated: true },
  { components: 1, crds: times(4, 40) },
  { components: 2 },
  { components: 1 },
  { components: 3, crds: times(6, 170), templated: true },
  { components: 1, crds: times(5, 450) },
  { components: 2, crds: times(3, 15) },
  ...times(5, { components: 4 }),
];

/** Each region has a regional cluster and two management clusters, so three regions have 135 apps. */
export function mixedFleet(regions) {
  const files = {};
  const apps = {};
  const add = (prefix, some) => {
    for (const [path, text] of Object.entries(some)) files[`${prefix}/${path}`] = text;
  };
  for (let index = 0; index < 25; index++) {
    const [name, inner] = [`app${index}`, `upstream${index}`];
    const own = index % 2 === 0 ? { cluster: "${fleet.region}-${fleet.cluster}" } : {};
    add(`vendor/${name}`, chart(name, { components: index < LARGE.length ? 0 : 1 }));
    if (index < LARGE.length) {
      const dependencies = [{ name: inner, version: "1.0.0" }];
      files[`vendor/${name}/Chart.yaml`] = stringify({
        apiVersion: "v2",
        name,
        version: "1.0.0",
        dependencies,
      });
      add(`vendor/${name}/charts/${inner}`, chart(inner, LARGE[index]));
    }
    const role = [6, 14, 15, 16].includes(index)
      ? "management"
      : index < 6 || index > 21
        ? undefined
        : "regional";
    const values = index < LARGE.length ? { [inner]: own } : own;
    apps[name] = { chart: { helm: `./vendor/${name}` }, ...(role && { where: { role } }), values };
  }
  files["config/defaults.yaml"] = stringify({ git: { repo: "https://git.example.com/fleet.git" }, apps });
  const clusters = {
    regional: { role: "regional" },
    mc01: { role: "management" },
    mc02: { role: "management" },
  };
  for (let region = 1; region <= regions; region++)
    files[`config/production/us-east-${region}.yaml`] = stringify({ clusters });
  return files;
}
