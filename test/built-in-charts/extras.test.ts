import { join } from "node:path";
import { expect, it } from "vitest";
import { folder } from "../support/files.js";
import { parseObjects } from "../support/helm.js";
import { compiled, exampleConfig } from "../support/project.js";

const token = { name: "TOKEN", valueFrom: { secretKeyRef: { name: "token", key: "token" } } };
const extras = { extraArgs: ["--new-flag=1"], extraEnv: [token] };

it.each([
  ["hyperfleet-operator", "integration", { ...extras, compactor: extras }, ["compactor", "manager"]],
  ["kube-applier", "integration", { kubeApplier: { deployment: extras } }, ["kube-applier"]],
  ["kube-applier-azure", "azure", { deployment: extras }, ["kube-applier"]],
  ["hcp-demo", "hosted", { apiServer: extras }, ["kube-apiserver"]],
])("%s puts extraArgs and extraEnv after its own", async (app, environment, values, names) => {
  const overlay = JSON.stringify({
    apps: {
      [app]: { values, ...(app === "hcp-demo" && { chart: "kas-bootstrap", where: { role: "management" } }) },
    },
  });
  const overlays = [join(folder({ "extras.yaml": overlay }), "extras.yaml")];
  const containers = Object.entries(await compiled(exampleConfig(environment), { overlays }))
    .filter(([path]) => path.startsWith("clusters/") && path.includes(`/${app}/`) && path.endsWith(".yaml"))
    .flatMap(([, text]) => parseObjects(text))
    .flatMap(({ spec }) => spec?.template?.spec.containers ?? [])
    .filter(({ args }) => args?.includes("--new-flag=1"));
  expect([...new Set(containers.map(({ name }) => name))].sort()).toEqual(names);
  for (const { args, env } of containers) {
    expect(args.indexOf("--new-flag=1")).toBe(args.length - 1);
    expect(env.at(-1)).toEqual(token);
  }
});
