import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Transaction, undoUnfinished } from "../../src/base/transaction.js";
import { folder, readTree, writeTree } from "../support/files.js";

const BEFORE = { "a.yaml": "old", "gone.yaml": "old" };
const AFTER = { "a.yaml": "newer", "sub/b.yaml": "new" };

function edited() {
  const dir = folder(BEFORE);
  const transaction = new Transaction(dir, join(dir, "journal"));
  for (const [path, text] of [["a.yaml", "new"], ...Object.entries(AFTER)])
    transaction.write(path, Buffer.from(text));
  transaction.write("gone.yaml", undefined);
  return { dir, transaction };
}

/** What a kill would leave. */
function killed() {
  const { dir, transaction } = edited();
  const copy = folder();
  cpSync(dir, copy, { recursive: true });
  transaction.close();
  return copy;
}

test.each([
  ["commit", AFTER],
  ["close", BEFORE],
])("%s leaves one state, and nothing else", (end, expected) => {
  const { dir, transaction } = edited();
  transaction[end]();
  expect(readTree(dir)).toEqual(expected);
});

test("a write that fails names its file, and the others are taken back", () => {
  const { dir, transaction } = edited();
  expect(() => transaction.write("a.yaml/below", Buffer.from("x"))).toThrow("cannot write a.yaml/below");
  transaction.close();
  expect(readTree(dir)).toEqual(BEFORE);
});

test("the next run takes back what a killed one left, unless someone has built on it", () => {
  const [untouched, continued] = [killed(), killed()];
  writeTree(continued, { "a.yaml": "by hand" });
  for (const dir of [untouched, continued]) undoUnfinished(join(dir, "journal"));
  expect([readTree(untouched), readTree(continued)]).toEqual([BEFORE, { ...AFTER, "a.yaml": "by hand" }]);
});

test("a link is written through", () => {
  const dir = folder({ real: "old" });
  symlinkSync("real", join(dir, "link"));
  const transaction = new Transaction(dir, join(dir, "journal"));
  transaction.write("link", Buffer.from("new"));
  transaction.commit();
  expect(readTree(dir).real).toBe("new");
});
