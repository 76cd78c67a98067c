import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { run } from "../support/processes.js";
import { missing, program, ROOT } from "../support/programs.js";

it.skipIf(missing("actionlint"))("the workflows that the manual offers pass actionlint", async () => {
  const dir = join(ROOT, "docs/workflows");
  const files = readdirSync(dir).map((name) => join(dir, name));
  expect(files).toHaveLength(2);
  expect(await run(program("actionlint"), files)).toEqual({ code: 0, stdout: "", stderr: "" });
});
