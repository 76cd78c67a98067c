import { expect, test } from "vitest";
import { manifest, plainFleet } from "../argocd/support.js";
import { problemsOf } from "../support/project.js";
import { casesFor } from "./support.js";

const PLACEHOLDER = "<path:secret/data/db#password>";
const secret = (content) => manifest("v1", "Secret", "db", content);
const problems = (object) => problemsOf(plainFleet({ db: [object] }));

test.each([
  { stringData: { a: PLACEHOLDER } },
  { stringData: { a: "postgres://app:<path:secret/data/db#password#2 | base64encode>@db" } },
  { data: { a: btoa(PLACEHOLDER) } },
])("refuses %j", async (content) => {
  expect(await problems(secret(content))).toMatchObject([{ rule: "vault-placeholder", severity: "error" }]);
});

test("silent: a route's parameter", async () => {
  expect(
    await problems(manifest("v1", "ConfigMap", "a", { data: { route: "/files/<path:name>#top" } })),
  ).toEqual([]);
});

casesFor("vault-placeholder").accepts(
  "lint, whose input a plugin may read",
  secret({ stringData: { a: PLACEHOLDER } }),
);
