// Runs the commands of docs/migrating.md, kept to one scenario's Applications.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { IN_CLUSTER } from "../../support/argocd.js";
import { folder } from "../../support/files.js";
import { fleetc, output } from "../../support/processes.js";
import { program, ROOT } from "../../support/programs.js";
import { shellEnvironment } from "./world.js";

/** The shell blocks of the sections whose headings start so. */
export function commandsOf(...headings) {
  const sections = readFileSync(join(ROOT, "docs/migrating.md"), "utf8").split(/^## /m);
  const chosen = headings.map((heading) => sections.find((section) => section.startsWith(heading)));
  return chosen
    .flatMap((section) => [...section.matchAll(/^```sh\n([^`]*)/gm)].map(([, block]) => block))
    .join("");
}

export function shell(script, variables, cwd = undefined) {
  return output("sh", ["-eu", "-c", script], {
    cwd,
    env: { ...shellEnvironment(), ARGOCD: "argocd", ...variables },
  });
}

/** Resolves to the export's folder. */
export async function exportScenario(scenario, id, { server = IN_CLUSTER, secret = undefined } = {}) {
  const EXPORT = folder();
  const commands = commandsOf("1.").replace(
    "get applications -o jsonpath",
    `get applications -l scenario=${scenario} -o jsonpath`,
  );
  await shell(`${commands}save ${id} ${server} ${id}\n${secret ? `save_secret ${id} ${secret}` : ""}`, {
    EXPORT,
  });
  return EXPORT;
}

/** Runs fleetc in the project `fleet` of a clone, with the Helm that Argo CD has. */
export function inProject(cwd, ...args) {
  return fleetc(["-C", "fleet", ...args], { cwd, env: { FLEETC_HELM: program("helm3") } });
}

export function argoObject(kind, name, spec, metadata = {}) {
  return {
    apiVersion: "argoproj.io/v1alpha1",
    kind,
    metadata: { name, namespace: "argocd", ...metadata },
    spec,
  };
}
