import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse } from "yaml";
import { writeYaml } from "../../../src/base/yaml/write.js";
import { goJson } from "../../../src/chart/go-json.js";
import { SEED, TRICKY_STRINGS, trickyJson } from "../../support/arbitraries.js";
import { parseObjects } from "../../support/helm.js";
import { output } from "../../support/processes.js";
import { missing, program } from "../../support/programs.js";

it("writes what YAML 1.1, YAML 1.2 and our own reader all read back", () => {
  const readers = [
    (text) => parse(text, { version: "1.1" }),
    (text) => parse(text),
    (text) => parseObjects(text)[0],
  ];
  const property = fc.property(trickyJson, (value) => {
    for (const read of readers) expect(goJson(read(writeYaml({ value })))).toBe(goJson({ value }));
  });
  fc.assert(property, { seed: SEED, numRuns: 1000 });
});

describe.skipIf(missing("kubectl"))("kubectl", () => {
  it("reads every string back as a string, as a value and as a key", async () => {
    const strings = [...TRICKY_STRINGS, "\u0085", "\u007f", "k".repeat(2000)];
    const data = Object.fromEntries(strings.map((text) => [text, text]));
    const input = writeYaml({ apiVersion: "example.com/v1", kind: "Sample", metadata: { name: "x" }, data });
    const args = ["--kubeconfig=/dev/null", "label", "--local", "--filename=-", "--output=json", "a=b"];
    expect(goJson(JSON.parse(await output(program("kubectl"), args, { input })).data)).toBe(goJson(data));
  });
});

it("puts what identifies an object first, and keeps scripts readable", () => {
  const object = {
    data: { run: "a\nb\n", cpu: "2" },
    metadata: { labels: {}, name: "x" },
    kind: "K",
    apiVersion: "v1",
  };
  expect(writeYaml(object)).toBe(`apiVersion: v1
kind: K
metadata:
  name: x
  labels: {}
data:
  cpu: "2"
  run: |
    a
    b
`);
});
