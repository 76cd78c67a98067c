// Runs a program with each of some lists of arguments, so many at a time, and writes what it prints.
import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { promisify } from "node:util";
import pLimit from "p-limit";

const [program, list, out, atOnce] = process.argv.slice(2);
await pLimit(Number(atOnce)).map(JSON.parse(readFileSync(list, "utf8")), async (args, index) => {
  const { stdout } = await promisify(execFile)(program, args, { maxBuffer: Infinity, encoding: "buffer" });
  writeFileSync(`${out}/${index}.yaml`, stdout);
});
