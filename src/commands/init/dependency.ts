import { cpSync, existsSync, mkdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { errorMessage, InputError } from "../../base/errors.js";
import { valueAt } from "../../base/json.js";
import { packagePath, packageVersion, readPackageJson } from "../../base/package.js";
import { runProgram } from "../../base/programs.js";
import { scratchFolder } from "../../base/scratch.js";
import { readJson } from "../../base/yaml/read.js";

/**
 * How a new project depends on this very fleetc. A registry version or a remote git URL works on any machine, and is
 * kept. A copy from a local path would not work in CI, so it is packed into the project's vendor/ folder.
 */
export async function dependencyOnSelf(project: string): Promise<string> {
  const spec = installedAs();
  return spec !== undefined && !/^(?:file:|git\+file:|link:|\.|~?\/)/.test(spec)
    ? spec
    : `file:vendor/${await pack(join(project, "vendor"))}`;
}

/** What the package that installed this copy asked for. npx keeps such a package too. */
function installedAs(): string | undefined {
  const host = packagePath("../../package.json");
  if (basename(packagePath("..")) !== "node_modules" || !existsSync(host)) return undefined;
  const specs = ["dependencies", "devDependencies"].map((kind) => valueAt(readJson(host), [kind, "fleetc"]));
  return specs.find((spec) => typeof spec === "string");
}

async function pack(destination: string): Promise<string> {
  const manifest = readPackageJson("package.json") as { files: string[]; scripts?: object };
  const tarball = `fleetc-${packageVersion()}.tgz`;
  const { folder: copy, remove } = scratchFolder();
  try {
    for (const path of [...manifest.files, "LICENSE", "README.md"])
      cpSync(packagePath(path), join(copy, path), { recursive: true });
    // Without its scripts, since `prepare` needs sources that an installed copy does not have.
    writeFileSync(join(copy, "package.json"), JSON.stringify({ ...manifest, scripts: undefined }, null, 2));
    const { code, stderr } = await runProgram("npm", ["pack", "--quiet"], { task: "npm pack", cwd: copy });
    if (code !== 0) throw new Error(stderr.trim());
    mkdirSync(destination, { recursive: true });
    cpSync(join(copy, tarball), join(destination, tarball));
    return tarball;
  } catch (thrown) {
    throw InputError.of(
      undefined,
      `cannot pack fleetc for the new project: ${errorMessage(thrown)}`,
      "Check that npm is on the PATH, and that the folder is writable.",
    );
  } finally {
    remove();
  }
}
