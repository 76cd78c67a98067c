import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { InputError } from "../../base/errors.js";
import { listFiles, readIfPossible } from "../../base/files.js";
import { gitFields } from "../../base/git.js";
import { isMap, type JsonMap } from "../../base/json.js";
import { packagePath, readPackageJson } from "../../base/package.js";
import { startOf } from "../../base/problem.js";
import { Project } from "../../base/project.js";
import { listSome } from "../../base/text.js";
import { readJson } from "../../base/yaml/read.js";
import { generatedFiles } from "../../compile/generated/files.js";
import { ignoredIn } from "../../compile/publish/ignored.js";
import { merge } from "../../config/merge.js";
import { MARKER } from "../../model/layout.js";
import { paths } from "../../model/layout.js";
import { dependencyOnSelf } from "./dependency.js";
import { planWorkflow } from "./workflow.js";

/** The usual .gitignore for Node or Python has dist/, and Argo CD must find ours. */
const GITIGNORE = ["/node_modules", "/.cdk8s", "/.fleetc", "/.*.fleetc", "!/dist/"];
/** Stands for all that a pattern such as `dist/*` or `charts/` would still hide. */
const DEEP_FILE = `dist/${paths.helmChart("a")}/charts/b/Chart.yaml`;
const ALL_OF_DIST = ["!/dist/**"];
const TERRAFORM_FILES = [
  "/dist/**/.terraform/",
  "/dist/**/*.tfstate*",
  "/dist/**/*.tfvars",
  "/dist/**/*tfplan",
];
/** The usual .gitignore for Node has *.tgz, and `npm ci` must find the packed fleetc. */
const PACKED = "!/vendor/fleetc-*.tgz";
/** Git looks into no folder that it ignores. The folder's other files stay ignored. */
const ONLY_PACKED = ["!/vendor/", "/vendor/*", PACKED];

/** At the versions that fleetc itself is tested with. */
const TOOLS = [
  "@types/node",
  "cdk8s",
  "cdk8s-cli",
  "cdk8s-plus-28",
  "constructs",
  "eslint",
  "typescript",
  "typescript-eslint",
  "zod",
];

/** Writes a new project, and replaces nothing. Resolves to what the user must know of the files that were there. */
export async function createProject(folder: string): Promise<string[]> {
  const template = packagePath("template");
  const files = new Map(
    listFiles(template).map((path) => [path, readFileSync(join(template, path), "utf8")]),
  );
  refuseOtherUse(folder);

  // A fleet that `fleetc import` wrote needs no example.
  const examples = configFilesIn(folder).length > 0 ? ["config/", "charts/"] : [];
  const kept = [...files.keys()].filter((path) => existsSync(join(folder, path)));
  for (const path of files.keys())
    if (kept.includes(path) || examples.some((prefix) => path.startsWith(prefix))) files.delete(path);
  const notices = kept
    .filter((path) => !path.startsWith("config/") && path !== "README.md")
    .map((path) => `Kept your ${path}. Compare it with fleetc's, in node_modules/fleetc/template/${path}.`);

  mkdirSync(folder, { recursive: true });
  const [prefix = ""] = await gitFields(folder, ["rev-parse", "--show-prefix"]);
  const subfolder = prefix.replace(/\/?\n$/, "");
  // Below a repository's root, Argo CD must be told where the project is.
  const withPath = (line: string) => `${line}  path: ${JSON.stringify(subfolder)}\n`;
  const defaults = files.get("config/defaults.yaml");
  if (defaults && subfolder) files.set("config/defaults.yaml", defaults.replace(/^git:\n/m, withPath));
  const workflow = planWorkflow(folder, subfolder);
  if (workflow.content) files.set(workflow.path, workflow.content);
  if (workflow.notice) notices.push(workflow.notice);
  if (examples.length > 0 && !/\bshareCrds:/.test(readIfPossible(join(folder, "config/defaults.yaml")) ?? ""))
    notices.push("To write each CRD once, set output.shareCrds: true in config/defaults.yaml.");

  const existing = packageJsonIn(folder);
  const write = (path: string, content: string) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  };
  write("package.json", `${JSON.stringify(await withPackageDefaults(existing, folder), null, 2)}\n`);
  const addLines = (path: string, lines: readonly string[]) =>
    write(path, withLines(readIfPossible(join(folder, path)), lines));
  addLines(".gitignore", GITIGNORE);
  if ((await ignoredIn(folder, [DEEP_FILE], folder)).length > 0) addLines(".gitignore", ALL_OF_DIST);
  addLines(".gitignore", TERRAFORM_FILES);
  if (listFiles(join(folder, "vendor"), () => true).some((name) => /^fleetc-.*\.tgz$/.test(name))) {
    const isFolderIgnored = (await ignoredIn(folder, ["vendor/any"], folder)).length > 0;
    addLines(".gitignore", isFolderIgnored ? ONLY_PACKED : [PACKED]);
  }
  // Argo CD must get the bytes that fleetc printed, whatever core.autocrlf says.
  addLines(".gitattributes", ["dist/** -text"]);
  for (const [path, content] of files) write(path, content);
  for (const [path, content] of await generatedFiles(new Project(folder))) write(path, content);
  return notices;
}

function configFilesIn(folder: string): string[] {
  return listFiles(join(folder, "config")).filter((path) => /\.ya?ml$/i.test(path));
}

/** These names are fleetc's to use, and cannot be shared. */
function refuseOtherUse(folder: string): void {
  const isFile = statSync(folder, { throwIfNoEntry: false })?.isDirectory() === false;
  const has = (path: string) => existsSync(join(folder, path));
  const isFleet = /^git:/m.test(readIfPossible(join(folder, "config/defaults.yaml")) ?? "");
  const uses = {
    "cdk8s.yaml": has("cdk8s.yaml"),
    config: configFilesIn(folder).length > 0 && !isFleet,
    dist: listFiles(join(folder, "dist")).length > 0 && !has(`dist/${MARKER.path}`),
    "charts/hello": has("charts/hello") && !isFleet,
  };
  const taken = isFile
    ? [basename(folder)]
    : Object.entries(uses).flatMap(([path, isTaken]) => (isTaken ? [path] : []));
  if (taken.length > 0) {
    const remedy = "Name a new folder, which may be inside this one. Nothing was written.";
    throw InputError.of(undefined, `${folder} already has ${listSome(taken)}`, remedy);
  }
}

function packageJsonIn(folder: string): JsonMap {
  const path = join(folder, "package.json");
  const content = existsSync(path) ? readJson(path) : {};
  if (!isMap(content))
    throw InputError.of(startOf(path), "package.json is not an object", "Correct it, or remove it.");
  return content;
}

async function withPackageDefaults(existing: JsonMap, folder: string): Promise<JsonMap> {
  const ours = readPackageJson("package.json") as Record<
    "dependencies" | "devDependencies",
    Record<string, string>
  >;
  const versions = { ...ours.dependencies, ...ours.devDependencies };
  const isListed = (name: string) =>
    [existing.dependencies, existing.devDependencies].some((listed) => isMap(listed) && name in listed);
  const wanted = ["fleetc", ...TOOLS].filter((name) => !isListed(name)).sort();
  const self = wanted.includes("fleetc") ? await dependencyOnSelf(folder) : "";
  const devDependencies = Object.fromEntries(wanted.map((name) => [name, versions[name] ?? self]));
  const scripts = { synth: "fleetc synth", lint: "tsc && eslint charts", test: "fleetc test" };
  // That would change what the repository's own .js files mean.
  const type = Object.keys(existing).length === 0 && { type: "module" };
  return merge({ private: true, ...type, scripts, devDependencies }, existing);
}

function withLines(text = "", lines: readonly string[]): string {
  const present = text.split(/\r?\n/);
  const start = text === "" || text.endsWith("\n") ? text : `${text}\n`;
  return start + lines.flatMap((line) => (present.includes(line) ? [] : [`${line}\n`])).join("");
}
