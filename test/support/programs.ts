// Finds the real programs that the tests run, and installs them from conda-forge when it can.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const TOOLS = join(ROOT, ".tools");

const ENVIRONMENTS = [
  {
    prefix: TOOLS,
    proof: [
      "bin/kube-apiserver",
      "bin/helm",
      "bin/argocd",
      "bin/tofu",
      "bin/actionlint",
      "bin/kustomize",
      "bin/crane",
    ],
    packages: [
      "kubernetes-server=1.34.3",
      "kubernetes-client=1.34.3",
      "etcd",
      "kubernetes-helm=4.2",
      "argocd-cli=3.4",
      "redis-server",
      "opentofu=1.11",
      "terraform-provider-aws",
      "terraform-provider-azurerm",
      "actionlint",
      "kustomize",
      "openssl",
      "crane",
    ],
  },
  { prefix: join(TOOLS, "helm3"), proof: ["bin/helm"], packages: ["kubernetes-helm=3.19"] },
];

/** A PATH on which the pinned programs come first. */
export const PATH = [join(TOOLS, "bin"), process.env.PATH].join(delimiter);

function find(name) {
  const candidates =
    name === "helm3" ? [join(TOOLS, "helm3/bin/helm")] : PATH.split(delimiter).map((dir) => join(dir, name));
  return candidates.find((path) => existsSync(path));
}

const remedy = (names) =>
  names.includes("chromium")
    ? `needs ${names.join(", ")}: put Chromium on the PATH, as with \`apt-get install chromium\``
    : `needs ${names.join(", ")}: install micromamba, and \`npm test\` fetches the programs into .tools/`;

/** The path of a program. `helm3` names Helm 3. */
export function program(name) {
  const path = find(name);
  if (!path) throw new Error(remedy([name]));
  return path;
}

/** For `describe.skipIf`. Under CI nothing skips, so a missing program fails its tests. */
export function missing(...names) {
  const absent = names.filter((name) => !find(name));
  if (absent.length === 0 || process.env.CI) return false;
  console.warn(`Skipping a suite that ${remedy(absent)}`);
  return true;
}

export function installPrograms() {
  const micromamba = find("micromamba");
  if (!micromamba) return;
  for (const { prefix, proof, packages } of ENVIRONMENTS) {
    if (proof.every((file) => existsSync(join(prefix, file)))) continue;
    console.log(`Installing ${packages.join(", ")}`);
    const verb = existsSync(join(prefix, "conda-meta")) ? "install" : "create";
    const channel = ["--override-channels", "--channel", "conda-forge"];
    execFileSync(micromamba, [verb, "--yes", "--quiet", "--prefix", prefix, ...channel, ...packages], {
      stdio: "inherit",
    });
  }
}
