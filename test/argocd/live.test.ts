// dist/, committed to git and read by a real Argo CD. The scenarios mostly wait, so they run side by side.
import { afterAll, beforeAll, describe } from "vitest";
import { noArgoCd } from "../support/argocd.js";
import { deliveries } from "./live/deliveries.js";
import { helmDifferences } from "./live/helm-differences.js";
import { hub } from "./live/hub.js";
import { imports } from "./live/imports.js";
import { migration } from "./live/migration.js";
import { order } from "./live/order.js";
import { projects } from "./live/projects.js";
import { revisions } from "./live/revisions.js";
import { secrets } from "./live/secrets.js";
import { sharedCrd } from "./live/shared-crd.js";
import { status } from "./live/status.js";
import { syncs } from "./live/syncs.js";
import { thirdParty } from "./live/third-party.js";
import { startWorld, stopWorld } from "./live/world.js";

describe.skipIf(noArgoCd())("a real Argo CD", { concurrent: true, timeout: 600_000 }, () => {
  beforeAll(startWorld);
  afterAll(stopWorld);

  deliveries();
  revisions();
  status();
  secrets();
  hub();
  thirdParty();
  helmDifferences();
  sharedCrd();
  migration();
  imports();
  order();
  syncs();
  projects();
});
