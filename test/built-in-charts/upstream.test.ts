import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { CLUSTERS } from "../terraform/stacks.js";
import { parseObjects } from "../support/helm.js";
import { ROOT } from "../support/programs.js";
import { compiled, exampleConfig } from "../support/project.js";

const POLLED = {
  aws: { messaging: "poll" },
  apps: {
    "hyperfleet-operator": {
      values: { dynamodb: { pollInterval: "1s", relistInterval: "2s", maxLookback: "3s" } },
    },
    "kube-applier": {
      values: {
        kubeApplier: {
          config: { dynamoPollInterval: "1s", dynamoRelistInterval: "2s", dynamoLookbackMax: "3s" },
        },
      },
    },
  },
  clusters: CLUSTERS,
};

const dist = await compiled({
  ...exampleConfig("integration", "production", "azure", "hosted"),
  "config/polled/us-east-1.yaml": POLLED,
});

const containersOf = (app) =>
  Object.entries(dist)
    .filter(([path]) => path.startsWith(`clusters/${app}/`) && path.endsWith(".yaml"))
    .flatMap(([, text]) => parseObjects(text))
    .flatMap(({ spec }) => spec?.template?.spec.containers ?? []);

it.each(["regional/hyperfleet-operator", "mc1/kube-applier"])("%s gets each interval for polling", (app) => {
  expect(containersOf(`polled/us-east-1/${app}`).flatMap(({ args }) => args)).toEqual(
    expect.arrayContaining([
      "--dynamo-poll-interval=1s",
      "--dynamo-relist-interval=2s",
      "--dynamo-max-lookback=3s",
    ]),
  );
});

it.each([
  ["hyperfleet-operator", "streams", "integration/us-east-1/regional/hyperfleet-operator"],
  ["hyperfleet-operator", "sqs", "production/us-east-1/regional/hyperfleet-operator"],
  ["hyperfleet-operator", "poll", "polled/us-east-1/regional/hyperfleet-operator"],
  ["kube-applier", "poll", "polled/us-east-1/mc1/kube-applier"],
  ["kube-applier", "streams", "integration/us-east-1/mc01/kube-applier"],
  ["kube-applier", "sqs", "production/us-east-1/mc01/kube-applier"],
  ["kube-applier-azure", undefined, "azure/westus3/mgmt-1/kube-applier-azure"],
  ["kas-bootstrap", undefined, "hosted/us-east-1/mc01/hcp-next"],
])("%s passes only flags that upstream's build takes, with messaging %s", (chart, messaging, app) => {
  const builds = parse(readFileSync(join(ROOT, "charts", chart, "upstream.yaml"), "utf8"));
  const containers = containersOf(app);
  const matching = builds.filter((build) => (build.messaging ?? messaging) === messaging);
  expect(matching).not.toEqual([]);
  for (const { container, flags } of matching) {
    const { command = [], args = [] } = containers.find(({ name }) => name === container);
    const passed = [...command, ...args].flatMap((word) => /^--([^=]+)/.exec(word)?.[1] ?? []);
    expect(passed).not.toEqual([]);
    expect(flags).toEqual(expect.arrayContaining(passed));
  }
});
