import { execFileSync } from "node:child_process";
import { installPrograms, ROOT } from "./programs.js";

export default function setup() {
  installPrograms();
  // Command-line tests run the bin that users get.
  execFileSync(process.execPath, ["scripts/build.js"], { cwd: ROOT, stdio: "inherit" });
}
