import { expect, it } from "vitest";
import { buildMatrix } from "../../src/inventory/matrix.js";

/** The tag and the mark of the app `web` on clusters that run these images. */
function cellsFor(...clusters) {
  const ids = clusters.map((_, index) => `prod/eu/c${index}`);
  const images = clusters.flatMap((some, index) =>
    some.map((image) => ({ environment: "prod", region: "eu", app: "web", clusters: [`c${index}`], image })),
  );
  const install = { app: "web", chart: "web", version: "1.0.0", dependencies: [], clusters: ids };
  return buildMatrix([install], { images, unseen: [] }, [], []).map(({ tag, differs }) => [tag, differs]);
}

it("names a sidecar whose tag it shows", () => {
  const usual = ["proxy:1.2", "web:v7"];
  expect(cellsFor(usual, usual, ["proxy:1.3", "web:v7"])).toEqual([
    ["v7", false],
    ["v7", false],
    ["proxy:1.3", true],
  ]);
});

it("marks one tag with another digest, and not one without a digest", () => {
  const [usual, other] = ["a", "b"].map((digit) => [`web:v7@sha256:${digit.repeat(64)}`]);
  expect(cellsFor(usual, usual, other, ["web:v7"]).slice(1)).toEqual([
    ["v7", false],
    ["v7@sha256:bbbbbbbb", true],
    ["v7", false],
  ]);
});
