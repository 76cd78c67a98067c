// The rules that the built-in charts declare under ids of their own.
import { describe, expect, test } from "vitest";
import {
  applierValues,
  awsFleet,
  azureFleet,
  cluster,
  CLUSTERS,
  MC1,
  operatorValues,
  SQS,
} from "../terraform/stacks.js";
import { problemsOf } from "../support/project.js";

const POLL = { aws: { messaging: "poll" } };

describe("messaging-mismatch", () => {
  const polling = cluster("management", MC1, POLL);
  test.each([
    [
      "only builds for poll take, and aws.messaging is streams",
      operatorValues({ dynamodb: { pollInterval: "5s" } }),
    ],
    [
      "only builds for poll take, and aws.messaging is sqs",
      { ...SQS, ...applierValues({ config: { dynamoLookbackMax: "5m" } }) },
    ],
    [
      "only builds for sqs take, and aws.messaging is poll",
      { ...POLL, ...applierValues({ config: { fullResyncPeriod: "2m" } }) },
    ],
    ["is poll, but the region's operator has streams", { clusters: { ...CLUSTERS, mc1: polling } }],
  ])("warning: %s", async (message, settings) => {
    expect(await problemsOf(awsFleet(settings))).toMatchObject([
      { rule: "messaging-mismatch", severity: "warning", message: expect.stringContaining(message) },
    ]);
  });

  test("silent: the intervals under poll", async () => {
    expect(
      await problemsOf(awsFleet({ ...POLL, ...operatorValues({ dynamodb: { maxLookback: "5m" } }) })),
    ).toEqual([]);
  });
});

/** Two Azure clusters, with more settings in an overlay. */
const azure = (overlay) =>
  problemsOf({ ...azureFleet([1, 2]), "more.yaml": overlay }, { overlays: ["more.yaml"] });
const at = (line) => ({ file: "more.yaml", line });

describe("federated-credential-mismatch", () => {
  const RENAMED = "apps:\n  kube-applier-azure:\n    values: {serviceAccount: {name: applier}}\n";
  const MOVED = "apps:\n  kube-applier-azure:\n    namespace: system\n";
  const credential = (text) => `azure: {kubeApplierIdentity: {federatedCredential: {${text}}}}`;

  test.each([
    ["kube-applier/applier", RENAMED],
    ["system/kube-applier", MOVED],
  ])("warning: running as %s", async (account, overlay) => {
    expect(await azure(overlay)).toMatchObject([
      {
        rule: "federated-credential-mismatch",
        severity: "warning",
        at: at(3),
        message: expect.stringContaining(account),
      },
    ]);
  });

  test.each([RENAMED + credential("serviceAccount: applier"), MOVED + credential("namespace: system")])(
    "silent: %j",
    async (overlay) => {
      expect(await azure(overlay)).toEqual([]);
    },
  );
});

describe("cosmos-container-misspelt", () => {
  const granting = (name) =>
    `azure:\n  cosmos:\n    grants:\n      clusters-service:\n        containers: {${name}: read}\n`;

  test.each([
    ["Resource", "Resources"],
    ["resources", "Resources"],
    ["Bliling", "Billing"],
    ["Lockss", "Locks"],
    ["Fleat", "Fleet"],
    ["Self", "self"],
    ["Manifest-MC-2", "Manifests-MC-2"],
  ])("warning: %s for %s", async (name, meant) => {
    expect(await azure(granting(name))).toMatchObject([
      {
        rule: "cosmos-container-misspelt",
        severity: "warning",
        at: at(5),
        remedy: expect.stringContaining(`"${meant}"`),
      },
    ]);
  });

  test.each(["Billing", "Logs", "Orders"])("silent: %s", async (name) => {
    expect(await azure(granting(name))).toEqual([]);
  });
});
