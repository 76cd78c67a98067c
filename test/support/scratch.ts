import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Workers inherit TMPDIR, so every temporary file of the run goes away with one folder. */
export default function setup() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "fleetc-")));
  process.env.TMPDIR = scratch;
  return () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
}
