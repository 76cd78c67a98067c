import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readTree } from "../support/files.js";
import { ROOT } from "../support/programs.js";
import { recordOf } from "./record.js";

const record = recordOf(ROOT);

it("the record of the public surface is current (`npm run record` rewrites it)", () => {
  expect(readTree(join(import.meta.dirname, "record"))).toEqual(record);
});

it("config still takes every key that an earlier release took", () => {
  const today = new Set(record["surface.txt"].split("\n"));
  const released = readFileSync(join(import.meta.dirname, "config-keys.txt"), "utf8")
    .trim()
    .split("\n");
  expect(released.filter((key) => !today.has(`config ${key}`))).toEqual([]);
});
