// V8 compiles a function when it is first called. So this compiles the example fleet, and then stores V8's bytecode.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import bundle from "../lib/cli/load.js";

const project = mkdtempSync(join(tmpdir(), "fleetc-build-"));
try {
  for (const name of ["config", "manifests"]) cpSync(name, join(project, name), { recursive: true });
  for (const command of ["synth", "check"])
    await bundle.entries.program().createProgram().parseAsync(["-C", project, command], { from: "user" });
} catch {
  // An example that is being edited may be refused. The bytecode so far is as good.
} finally {
  rmSync(project, { recursive: true, force: true });
}
writeFileSync("lib/cli/bundle.js.bytecode", bundle.script.createCachedData());
process.exit();
