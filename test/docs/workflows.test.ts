import { join } from "node:path";
import { expect, it } from "vitest";
import { folder } from "../support/files.js";
import { run } from "../support/processes.js";
import { missing, program } from "../support/programs.js";
import { PAGES } from "./pages.js";

it.skipIf(missing("actionlint"))("the workflows that the manual shows pass actionlint", async () => {
  const shown = PAGES.flatMap(({ blocks }) => blocks).filter(({ path }) =>
    path?.startsWith(".github/workflows/"),
  );
  const dir = folder(Object.fromEntries(shown.map(({ path, code }) => [path, code])));
  const files = shown.map(({ path }) => join(dir, path));
  expect(files.length).toBeGreaterThanOrEqual(2);
  expect(await run(program("actionlint"), files)).toEqual({ code: 0, stdout: "", stderr: "" });
});
