import { join, posix } from "node:path";
import { expect, it } from "vitest";
import { readTree } from "../support/files.js";
import { ROOT } from "../support/programs.js";

/** Each folder of src/ runs code only from those before it. */
const ORDER =
  `data problems yaml schema kubernetes manifests chart config output render helm sources argocd cloud rules
  pipeline lint diff inspect cluster authoring cli`.split(/\s+/);

it("imports between the folders point one way", () => {
  const backwards = Object.entries(readTree(join(ROOT, "src"))).flatMap(([file, text]) => {
    const rank = (path) => (path.includes("/") ? ORDER.indexOf(path.split("/")[0]) : undefined);
    expect(rank(file), `${file} is in a folder with no place in the order`).not.toBe(-1);
    return [...text.matchAll(/^import (?!type )[^;]*?from "(\.[^"]+)"/gm)]
      .map(([, target]) => posix.join(posix.dirname(file), target))
      .filter((target) => rank(target) > rank(file))
      .map((target) => `${file} imports ${target}`);
  });
  expect(backwards).toEqual([]);
});
