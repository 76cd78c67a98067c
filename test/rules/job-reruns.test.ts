import { expect, test } from "vitest";
import { HOOK, job, plainFleet } from "../argocd/support.js";
import { problemsOf } from "../support/project.js";
import { casesFor } from "./support.js";

const once = (fields = {}) => job("once", { ttlSecondsAfterFinished: 0, ...fields });
const problems = (object, argocd = {}) => problemsOf(plainFleet({ app: [object] }, {}, { argocd }));

test("warns of a TTL under self-heal, at its line", async () => {
  expect(await problems(once())).toMatchObject([
    { rule: "job-reruns", severity: "warning", at: { file: "plain/app/all.yaml" } },
  ]);
});

test("warns under RollingSync too, which syncs an app that drifts", async () => {
  expect(await problems(once(), { ordered: true })).toMatchObject([{ rule: "job-reruns" }]);
});

test.each([
  ["a hook", once({ annotations: { [HOOK]: "Sync" } }), {}],
  ["no TTL", job("once"), {}],
  ["no self-heal", once(), { syncPolicy: { automated: { selfHeal: false } } }],
  ["a manual sync", once(), { syncPolicy: { automated: null } }],
])("silent: %s", async (_, object, argocd) => expect(await problems(object, argocd)).toEqual([]));

casesFor("job-reruns").accepts("lint, which knows of no self-heal", once());
