import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installPrograms, ROOT } from "./programs.js";

export default function setup() {
  installPrograms();
  // Command-line tests run the bin that users get.
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: ROOT, stdio: "inherit" });

  // Workers inherit this, so every temporary file of the run goes away with one folder.
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "fleetc-")));
  process.env.TMPDIR = scratch;
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
