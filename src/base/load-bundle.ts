// The first code of every process that runs from lib/. A short run would spend a quarter of its time compiling
// fleetc itself, so the build stores V8's bytecode beside the bundle. Another version of V8 ignores that.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { Script } from "node:vm";
import { packagePath } from "./package.js";

/** A function for each entry point, which loads it and gives its exports. */
type Entries = Readonly<Record<string, () => unknown>>;

/** The bundle is the source of this function. */
type BundleFunction = (require: NodeJS.Require, url: string) => Entries;

const filename = packagePath("lib/cli/bundle.js");

export const script = new Script(readFileSync(filename, "utf8"), {
  filename,
  cachedData: readFileSync(`${filename}.bytecode`),
});

export const entries = (script.runInThisContext() as BundleFunction)(
  createRequire(filename),
  pathToFileURL(filename).href,
);
