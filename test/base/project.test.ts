import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { digestOfInput } from "../../src/base/digest.js";
import { areUnchanged } from "../../src/base/questions.js";
import { Project } from "../../src/base/project.js";
import { folder, writeTree } from "../support/files.js";

const write = (files) => (root) => writeTree(root, files);

test.each([
  ["an edited file", (project) => project.text("a/one.yaml"), write({ "a/one.yaml": "2" })],
  ["a file that was absent", (project) => project.has("b.yaml"), write({ "b.yaml": "" })],
  ["a file that could not be read", (project) => expect(() => project.text("b")).toThrow(), write({ b: "" })],
  ["a new name in a folder", (project) => project.names("a"), write({ "a/two.yaml": "" })],
  ["a folder that was absent", (project) => project.names("b"), write({ "b/c": "" })],
  ["a file deep in a tree", (project) => project.tree("a"), write({ "a/b/c": "" })],
  ["a removed file", (project) => project.tree("a"), (root) => rmSync(join(root, "a/one.yaml"))],
  ["a new link", (project) => project.tree("a"), (root) => symlinkSync("one.yaml", join(root, "a/link"))],
])("the record notices %s, and nothing that was not read", async (_, read, change) => {
  const project = new Project(folder({ "a/one.yaml": "1" }));
  read(project);
  writeTree(project.root, { "unread.yaml": "" });
  expect(await areUnchanged(project.root, project.reads)).toBe(true);
  change(project.root);
  expect(await areUnchanged(project.root, project.reads)).toBe(false);
});

test("a file that changed during a run matches neither of its states", async () => {
  const project = new Project(folder({ a: "1" }));
  project.text("a");
  writeTree(project.root, { a: "2" });
  project.text("a");
  for (const a of ["1", "2"]) {
    writeTree(project.root, { a });
    expect(await areUnchanged(project.root, project.reads)).toBe(false);
  }
});

test("a key tells every two inputs apart, and refuses a function", () => {
  const long = "x".repeat(600);
  const inputs = [
    ...[1, "1", null, undefined, "null", [], {}, [[]], [{}], [1, 2], [[1], 2], [1, [2]], ["1,2"], /a/, /a/g],
    ...[{ a: 1 }, { a: "1" }, { a: { b: 1 } }, { a: {}, b: 1 }, Buffer.from("1"), Buffer.from("2")],
    ...[new Map([["a", Buffer.from("1")]]), new Map([["b", Buffer.from("1")]]), long, `${long}y`, [long]],
  ];
  expect(new Set(inputs.map(digestOfInput)).size).toBe(inputs.length);
  expect(digestOfInput({ a: [long, Buffer.from("1")] })).toBe(digestOfInput({ a: [long, Buffer.from("1")] }));
  expect(() => digestOfInput({ read: () => 1 })).toThrow("cannot hold a function");
});
