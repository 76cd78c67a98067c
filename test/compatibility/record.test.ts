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

it.each(["0.1", "0.2"])(
  "every command, flag, key, chart value, rule and export of %s is still there",
  (release) => {
    const today = new Set(record["surface.txt"].split("\n"));
    const released = readFileSync(join(import.meta.dirname, release, "surface.txt"), "utf8").split("\n");
    expect(released.filter((line) => !today.has(line))).toEqual([]);
  },
);
