import { renderChart } from "fleetc/testing";
import { expect, it } from "vitest";

const image = { repository: "registry.example.com/platform/hello", tag: "1.0.0" };

it("renders with the defaults", async () => {
  const rendered = await renderChart("hello", { values: { image } });
  expect(rendered.get("Service")).toMatchObject({ spec: { ports: [{ port: 8080 }] } });
  await expect(rendered.yaml).toMatchFileSnapshot("snapshots/default.yaml");
});

it("has a disruption budget only with several replicas", async () => {
  const kinds = async (replicas: number) =>
    (await renderChart("hello", { values: { image, replicas } })).objects.map(({ kind }) => kind);
  expect(await kinds(1)).not.toContain("PodDisruptionBudget");
  expect(await kinds(2)).toContain("PodDisruptionBudget");
});
