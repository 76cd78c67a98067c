// Rewrites every generated source file and page. Tests fail when one is stale.
import { writeFileSync } from "node:fs";
import { packagePath } from "../../src/data/package.js";
import { generateRules } from "./rules.js";
import { generatedTypes } from "./types.js";

for (const [path, content] of Object.entries(await generatedTypes()))
  writeFileSync(packagePath(path), content);
await generateRules();
