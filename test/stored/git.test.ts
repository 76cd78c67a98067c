import { expect, test } from "vitest";
import { bytesOf } from "../../src/base/files.js";
import { Project } from "../../src/base/project.js";
import { openHistory } from "../../src/stored/git.js";
import { folder } from "../support/files.js";
import { commit, git } from "../support/git.js";

test("two files with the same bytes are each read as their own path demands", async () => {
  const utf16 = Buffer.from("\ufeffa: 1\n", "utf16le");
  const [data, values] = ["helm/web.12345678/files/data.txt", "values/test/one/a/web.yaml"];
  const root = folder({ [`dist/${data}`]: utf16, [`dist/${values}`]: utf16 });
  git(root, "init");
  const output = await (await openHistory(new Project(root))).output(commit(root), () => true);
  expect(bytesOf(output.get(data))).toEqual(utf16);
  expect(output.get(values)).toBe("a: 1\n");
});
