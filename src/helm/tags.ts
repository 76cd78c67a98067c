// Lists a registry's tags. Helm has no command for that, and its ranges pass over a tag that starts with v.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { runProgram } from "../base/programs.js";
import { helmProgram } from "../base/questions.js";
import { withScratchFolder } from "../base/scratch.js";
import { runCrane } from "./crane.js";
import { HelmError } from "./program.js";

/** The chart versions that the tags of `oci://HOST/PATH/NAME` stand for. Rejects with a HelmError. */
export async function versionsInRegistry(reference: string): Promise<string[]> {
  const repository = reference.replace(/^oci:\/\//, "");
  const logins = await helmLoginsFor(repository.replace(/\/.*/, ""));
  const listed = await withScratchFolder((folder) => {
    if (logins) writeFileSync(join(folder, "config.json"), logins, { mode: 0o600 });
    return runCrane("ls", repository, logins ? { ...process.env, DOCKER_CONFIG: folder } : undefined);
  });
  if (listed === undefined) throw new HelmError("crane lists a registry's tags, and is not on the PATH");
  if (listed.failure !== undefined) throw new HelmError(listed.failure);
  // A tag cannot hold a +, so Helm writes _ for it.
  return listed.output.replaceAll("_", "+").split("\n");
}

/** The file that `helm registry login` writes, if it knows the host. Otherwise Helm and crane both use Docker's. */
async function helmLoginsFor(host: string): Promise<string | undefined> {
  const { stdout } = await runProgram(helmProgram(), ["env", "HELM_REGISTRY_CONFIG"], { task: "helm env" });
  const path = stdout.toString().trim();
  const logins = existsSync(path) ? readFileSync(path, "utf8") : "";
  // Docker Hub has several hosts, and its login stands under index.docker.io.
  return logins.includes(host.replace(/.*\.(?=docker\.io$)/, "")) ? logins : undefined;
}
