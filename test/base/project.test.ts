import { rmSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { digestOfInput } from "../../src/base/digest.js";
import { Project, sharedStep } from "../../src/base/project.js";
import { folder, writeTree } from "../support/files.js";

const write = (files) => (root) => writeTree(root, files);

const isUnchanged = ({ root, reads }) => new Project(root).hasSameFiles(reads);

test.each([
  ["an edited file", (project) => project.text("a/one.yaml"), write({ "a/one.yaml": "2" })],
  ["a file that was absent", (project) => project.has("b.yaml"), write({ "b.yaml": "" })],
  ["a file that could not be read", (project) => expect(() => project.text("b")).toThrow(), write({ b: "" })],
  ["a new name in a folder", (project) => project.names("a"), write({ "a/two.yaml": "" })],
  ["a folder that was absent", (project) => project.names("b"), write({ "b/c": "" })],
  ["a file deep in a tree", (project) => project.tree("a"), write({ "a/b/c": "" })],
  ["a file in a digest", (project) => project.treeDigest("a"), write({ "a/one.yaml": "2" })],
  ["a removed file", (project) => project.tree("a"), (root) => rmSync(join(root, "a/one.yaml"))],
  ["a new link", (project) => project.tree("a"), (root) => symlinkSync("one.yaml", join(root, "a/link"))],
])("the record notices %s, and nothing that was not read", (_, read, change) => {
  const project = new Project(folder({ "a/one.yaml": "1" }));
  read(project);
  writeTree(project.root, { "unread.yaml": "" });
  expect(isUnchanged(project)).toBe(true);
  change(project.root);
  expect(isUnchanged(project)).toBe(false);
});

test("the regions of a run see one content of a file that changes meanwhile", () => {
  const project = new Project(folder({ a: "1" }));
  project.fork().text("a");
  writeTree(project.root, { a: "2" });
  const later = project.fork();
  expect([later.text("a"), isUnchanged(later)]).toEqual(["1", false]);
});

test("a shared step runs once, and what it reads counts for all who ask, also if it reads later", () => {
  let runs = 0;
  const open = sharedStep((project) => (runs++, { read: (file) => project.text(file) }));
  const project = new Project(folder({ a: "1" }));
  const [first, second, other] = [project.fork(), project.fork(), project.fork()];
  open(first).read("a");
  open(second);
  writeTree(project.root, { a: "2" });
  expect([runs, ...[first, second, other].map(isUnchanged)]).toEqual([1, false, false, true]);
});

test("a file past its limit is refused unread, also when a record is checked", () => {
  const project = new Project(folder({ "a.yaml": "1" }));
  project.text("a.yaml");
  truncateSync(join(project.root, "a.yaml"), 3 * 2 ** 30);
  expect(isUnchanged(project)).toBe(false);
  expect(() => project.text("a.yaml")).toThrow("larger than the limit of 8 MiB");
  expect(() => project.tree(".")).toThrow("a.yaml is larger than the limit of 100 MiB");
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
