// A project's own chart with cloud resources, for mistakes that the built-in charts cannot make.
import { fleet } from "../sources/fleet.js";
import { problemsOf } from "../support/project.js";
import { MC1, RC } from "./stacks.js";

export const TABLE_ARN = `arn:aws:dynamodb:us-east-1:${MC1}:table/jobs`;

/** In `cloud`, `stack` is in the cluster's account, `other` is not, and `role(allow, props)` is the pods'. */
export function agent(cloud, { flags = {}, workload = "deployment", replicas = 1, app = {} } = {}) {
  const chart = `import * as f from "fleetc";
export default f.chart({
  description: "Uses cloud resources.",
  cloud(values, fleet, cloud) {
    const stack = cloud.stack("10-agent", { account: "aws.accountId" });
    const other = cloud.stack("20-agent", { account: "aws.regionalAccountId" });
    const role = (allow = [], props = {}) =>
      f.podIdentity(stack, "agent", { name: "agent", fleet, serviceAccount: cloud.serviceAccount(), allow, ...props });
    const table = (where = stack) => where.add("aws_dynamodb_table", "jobs", { name: "jobs" });
    ${cloud}
  },
  build(chart) {
    const image = "registry.example.com/agent@sha256:${"1".repeat(64)}";
    f.${workload}(chart, {
      name: "agent",
      selector: { app: "agent" },
      replicas: ${replicas},
      pod: {
        serviceAccount: f.serviceAccount(chart, { name: "agent" }),
        containers: [{ name: "agent", image, args: f.flags(${JSON.stringify(flags)}) }],
      },
    });
  },
});`;
  return {
    ...fleet({ agent: app }, { aws: { accountId: MC1, regionalAccountId: RC } }),
    "charts/agent/chart.ts": chart,
    "charts/agent/values.schema.json": '{"type": "object"}',
  };
}

/** Each as `severity rule: message`. */
export async function verdicts(files) {
  return (await problemsOf(files)).map(({ severity, rule, message }) => `${severity} ${rule}: ${message}`);
}
