import { describe, expect, it } from "vitest";
import { toJson } from "../../../src/base/yaml/node.js";
import { parseDocuments } from "../../../src/base/yaml/parse.js";
import { folder } from "../../support/files.js";
import { HELMS, helmTemplate } from "../../support/helm.js";
import { missing } from "../../support/programs.js";

const read = (text) => [...parseDocuments(text, "x.yaml")].map(toJson);

describe("unquoted scalars", () => {
  it.each([
    ["no", false],
    ["0644", 420],
    ["0o17", 15],
    ["12:30", "12:30"],
    ["2026-01-02", "2026-01-02"],
    ["1_000", 1000],
  ])("%s is %j", (text, value) => {
    expect(read(`key: ${text}`)).toEqual([{ key: value }]);
  });

  describe.skipIf(missing(...HELMS))("against real Helm", () => {
    const scalars =
      `y Y yes YES yEs n off ON True tRUE ~ null Null nULL 0 -0 +7 007 089 0644 0o17 0O17 0x1F 0X1f 0x 0b11
      -0b11 -0x1F 1_000 _1 1_ 0_7 1e3 1E3 1e 4821e07 012345670123 1.30 1. .5 -.5 +.5 .5e2 . 1.2.3 1_0.5 12:30 1:2:3
      2026-01-02 2026-01-02T03:04:05Z 1e999 25000000 1Gi 2m + =`.split(/\s+/);
    const chart = () =>
      folder({
        "Chart.yaml": "{apiVersion: v2, name: echo, version: 1.0.0}",
        "templates/echo.yaml":
          "{apiVersion: v1, kind: Echo, metadata: {name: echo}, values: {{ toJson .Values }} }",
      });

    it.each(HELMS)("%s reads each as we do", async (helm) => {
      const text = `keys: {yes: a, 0x10: b, "no": c}\nscalars:\n${scalars.map((scalar) => `- ${scalar}\n`).join("")}`;
      const [echo] = await helmTemplate(chart(), text, { helm });
      expect(read(text)).toEqual([echo.values]);
    });
  });
});

it("applies anchors and merge keys, and a map's own keys win", () => {
  const [document] = read("a: &a {x: 1, z: 1}\nb: &b {x: 2, w: 2}\nc: {z: 3, <<: [*a, *b]}\nd: {'<<': *a}");
  expect(document.c).toEqual({ x: 1, z: 3, w: 2 });
  expect(document.d).toEqual({ "<<": { x: 1, z: 1 } });
});

it("takes __proto__ as a key", () => {
  const [document] = read("__proto__: {polluted: true}");
  expect(Object.keys(document)).toEqual(["__proto__"]);
  expect(document.polluted).toBeUndefined();
});

it.each([
  ["a: 1\nb: 2\na: 3", /x.yaml:3:1: duplicate key "a"\n.*line 1/],
  ["a:\n\tb: 1", /x.yaml:2:1: .*tabs.*\n.*spaces/],
  ["a: {{ b }}", /x.yaml:1:5: a key must be text\n.*Quote/],
  ["a: *b", /x.yaml:1:4: the alias \*b names no finished anchor/],
  ["a: &a [*a]", /x.yaml:1:8: the alias \*a names no finished anchor/],
  ["a: !canary", /x.yaml:1:\d+: the tag !canary is not supported/],
  ['a: "b', /x.yaml:1:\d+: invalid YAML: missing closing "quote/],
])("refuses %j with its line", (text, message) => {
  expect(() => read(text)).toThrow(message);
});
