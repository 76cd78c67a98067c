// What the file system alone costs: finished files go in, and are written one after another.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";

const [input, out] = process.argv.slice(2);
const folders = new Set();

for (const [path, content] of JSON.parse(readFileSync(input, "utf8"))) {
  if (!folders.has(dirname(path))) mkdirSync(join(out, dirname(path)), { recursive: true });
  folders.add(dirname(path));
  writeFileSync(join(out, path), content);
}
