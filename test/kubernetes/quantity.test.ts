import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { canonicalQuantity, withCanonicalQuantities } from "../../src/kubernetes/quantity.js";
import { SEED } from "../support/arbitraries.js";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.js";
import { missing } from "../support/programs.js";

it.each([
  ["2000m", "2"],
  [0.5, "500m"],
  [2, "2"],
  ["1024Mi", "1Gi"],
  ["1.5Gi", "1536Mi"],
  ["0.5Ki", "512"],
  ["1000M", "1G"],
  ["12e4", "120e3"],
  ["0Mi", "0"],
  ["lots", "lots"],
])("%j is written %j", (quantity, canonical) => {
  expect(canonicalQuantity(quantity)).toBe(canonical);
});

it("rewrites quantity fields, and no other", () => {
  const pod = (cpu) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { annotations: { cpu: "2000m" } },
    spec: { containers: [{ resources: { limits: { cpu } } }] },
  });
  expect(withCanonicalQuantities(pod("2000m"))).toEqual(pod("2"));
});

describe.skipIf(missing(...CLUSTER_PROGRAMS))("on a real server", () => {
  it("a canonical quantity comes back unchanged, and means what the original does", async ({
    onTestFinished,
  }) => {
    const cluster = await startCluster();
    onTestFinished(cluster.stop);
    const numbers = fc.tuple(
      fc.constantFrom(0, 1, 12, 512, 1000, 1024, 2048, 3000),
      fc.constantFrom("", ".5", ".25", ".001", ".0"),
    );
    const suffixes = fc.constantFrom("", "n", "u", "m", "k", "M", "G", "Ki", "Mi", "Gi", "e3", "e-2", "E4");
    const quantities = fc
      .sample(fc.tuple(numbers, suffixes), { seed: SEED, numRuns: 300 })
      .map((parts) => parts.flat().join(""));

    const echo = async (sizes) => {
      const volumes = sizes.map((sizeLimit, index) => ({ name: `v${index}`, emptyDir: { sizeLimit } }));
      const template = { spec: { containers: [{ name: "c", image: "c" }], volumes } };
      const object = { apiVersion: "v1", kind: "PodTemplate", metadata: { name: "x" }, template };
      const stored = JSON.parse(await cluster.apply([object], "--dry-run=server", "--output=json"));
      return stored.template.spec.volumes.map(({ emptyDir }) => emptyDir.sizeLimit);
    };
    const canonical = quantities.map(canonicalQuantity);
    expect(await echo(canonical)).toEqual(canonical);
    expect((await echo(quantities)).map(canonicalQuantity)).toEqual(canonical);
  });
});
