// The steps between commits, on a real Argo CD. The scenarios mostly wait, so they run side by side in one cluster.
import { afterAll, beforeAll, describe, vi } from "vitest";
import { noArgoCd } from "../support/argocd.js";
import { pathWith } from "../support/chart-repository.js";
import { startWorld, stopWorld } from "./live/world.js";
import { theLaw } from "./transitions/histories.js";
import { startNodes } from "./transitions/nodes.js";
import { fromEarlierRelease, hooks, remedies, rollouts } from "./transitions/steps.js";

describe.skipIf(noArgoCd())("between two commits", { concurrent: true, timeout: 1_200_000 }, () => {
  let stopNodes;
  beforeAll(async () => {
    vi.stubEnv("PATH", pathWith("helm3"));
    await startWorld();
    stopNodes = startNodes();
  }, 600_000);
  afterAll(async () => {
    await stopNodes?.();
    await stopWorld();
  });

  fromEarlierRelease();
  theLaw();
  hooks();
  rollouts();
  remedies();
});
