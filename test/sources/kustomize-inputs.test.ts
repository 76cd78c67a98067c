import { expect, test } from "vitest";
import { Project } from "../../src/base/project.js";
import { findInputs } from "../../src/sources/kustomize-inputs.js";
import { folder } from "../support/files.js";

const COMMIT = "0123456789".repeat(4);
const inputsOf = (kustomization, files = {}) =>
  findInputs(new Project(folder({ "k/kustomization.yaml": kustomization, ...files })), "k");

test("the inputs are the folders of a kustomization, its bases and its components, and no others", () => {
  const { digests, mayMove } = inputsOf("{resources: [../base, a.yaml], Components: [../more]}", {
    "k/a.yaml": "",
    "base/kustomization.yml": "bases: [../deep, ../k]",
    "deep/Kustomization": "{}",
    "more/kustomization.yaml": "kind: Component",
    "other/kustomization.yaml": "{}",
  });
  expect([[...digests.keys()], mayMove]).toEqual([["k", "base", "deep", "more"], false]);
});

test.each([
  ["resources: ['https://git.example.com/a//b?ref=main']", true],
  ["resources: ['git@git.example.com:a/b.git']", true],
  ["resources: ['https://example.com/install.yaml']", true],
  ["patches: [{path: 'https://example.com/patch.yaml'}]", true],
  ["configMapGenerator: [{name: a, files: ['key=https://example.com/a']}]", true],
  ["transformers: [plugin.yaml]", true],
  ["transformers: ['{kind: PatchTransformer, path: \"https://example.com/p.yaml\"}']", true],
  [`resources: ['https://git.example.com/a//b?ref=${COMMIT}&timeout=90']`, false],
  [`resources: ['https://example.com/a/${COMMIT}/install.yaml']`, false],
  ["commonAnnotations: {docs: 'https://example.com'}", false],
  ["configMapGenerator: [{name: a, literals: ['url=https://example.com']}]", false],
])("%s can change unseen: %s", (kustomization, mayMove) => {
  const files = { "k/plugin.yaml": "{kind: PatchTransformer, path: 'https://example.com/p.yaml'}" };
  expect(inputsOf(kustomization, files).mayMove).toBe(mayMove);
});
