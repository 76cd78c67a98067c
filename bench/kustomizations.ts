// Sixty kustomizations: twenty bases, each with an overlay for each of three clusters.
import { stringify } from "yaml";

const APPS = 20;
const CLUSTERS = ["development", "staging", "production"];

function baseFor(name) {
  const labels = { app: name };
  const container = {
    name,
    image: `registry.example.com/${name}:1.0.0`,
    envFrom: [{ configMapRef: { name } }],
    ports: [{ name: "http", containerPort: 8080 }],
  };
  const template = { metadata: { labels }, spec: { serviceAccountName: name, containers: [container] } };
  const objects = [
    { apiVersion: "v1", kind: "ServiceAccount" },
    {
      apiVersion: "v1",
      kind: "Service",
      spec: { selector: labels, ports: [{ port: 80, targetPort: "http" }] },
    },
    { apiVersion: "apps/v1", kind: "Deployment", spec: { selector: { matchLabels: labels }, template } },
  ];
  const files = objects.map((object) => [
    `${object.kind}.yaml`,
    stringify({ ...object, metadata: { name } }),
  ]);
  const kustomization = {
    resources: files.map(([file]) => file),
    configMapGenerator: [{ name, literals: ["LEVEL=info"] }],
  };
  return [...files, ["kustomization.yaml", stringify(kustomization)]];
}

export function kustomizeFleet() {
  const files = {};
  const apps = {};
  for (let index = 0; index < APPS; index++) {
    const name = `app${index}`;
    apps[name] = { chart: { kustomize: `./components/${name}/\${fleet.environment}` } };
    for (const [file, text] of baseFor(name)) files[`components/${name}/base/${file}`] = text;
    for (const [at, cluster] of CLUSTERS.entries()) {
      files[`components/${name}/${cluster}/kustomization.yaml`] = stringify({
        resources: ["../base"],
        namespace: name,
        replicas: [{ name, count: at + 1 }],
        images: [{ name: `registry.example.com/${name}`, newTag: `1.${at}.0` }],
      });
    }
  }
  for (const cluster of CLUSTERS)
    files[`config/${cluster}/main.yaml`] = stringify({ clusters: { [cluster]: {} } });
  return {
    ...files,
    "config/defaults.yaml": stringify({ git: { repo: "https://git.example.com/fleet.git" }, apps }),
  };
}
