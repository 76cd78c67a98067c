import { expect, test } from "vitest";
import { manifest, plainFleet } from "../argocd/support.js";
import { problemsOf } from "../support/project.js";
import { casesFor } from "./support.js";

const holding = (text) => manifest("v1", "ConfigMap", "a", { data: { host: text } });
const problems = (text) => problemsOf(plainFleet({ web: [holding(text)] }));

test("refuses a placeholder in a plain manifest, at its line", async () => {
  expect(await problems("${fleet.cluster}.example.com")).toMatchObject([
    { rule: "placeholder-unfilled", severity: "error", at: { file: expect.stringContaining("plain/web/") } },
  ]);
});

test.each(["${HOME}", "${fleet}", "${fleet.size:-3}"])("silent: %s", async (text) => {
  expect(await problems(text)).toEqual([]);
});

casesFor("placeholder-unfilled").accepts(
  "lint, whose input is no part of a fleet",
  holding("${fleet.cluster}"),
);
