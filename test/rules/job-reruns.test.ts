import { describe, expect, test, vi } from "vitest";
import { HOOK, job, plainFleet, releaseFleet } from "../argocd/support.js";
import { missing, PATH } from "../support/programs.js";
import { problemsOf } from "../support/project.js";
import { casesFor } from "./support.js";

vi.stubEnv("PATH", PATH);

const once = (fields = {}) => job("once", { ttlSecondsAfterFinished: 0, ...fields });

describe.skipIf(missing("helm"))("under helm delivery", () => {
  const problems = (object, argocd = {}) => problemsOf(releaseFleet([object], {}, { argocd }));

  test("refuses a TTL under self-heal", async () => {
    expect(await problems(once())).toMatchObject([{ rule: "job-reruns", severity: "error" }]);
  });

  test("refuses it under RollingSync too, which syncs an app that drifts", async () => {
    expect(await problems(once(), { ordered: true })).toMatchObject([{ rule: "job-reruns" }]);
  });

  test.each([
    ["a hook", once({ annotations: { [HOOK]: "Sync" } }), {}],
    ["no TTL", job("once"), {}],
    ["no self-heal", once(), { syncPolicy: { automated: { selfHeal: false } } }],
    ["a manual sync", once(), { syncPolicy: { automated: null } }],
  ])("silent: %s", async (_, object, argocd) => expect(await problems(object, argocd)).toEqual([]));
});

test("is silent under rendered delivery, which makes the Job a hook", async () => {
  expect(await problemsOf(plainFleet({ app: [once()] }))).toEqual([]);
});

casesFor("job-reruns").accepts("lint, which knows of no self-heal", once());
