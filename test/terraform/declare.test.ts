import { expect, test } from "vitest";
import { compiled } from "../support/project.js";

test("a stack keeps the arguments as they were when they were added", async () => {
  const dist = await compiled({
    "charts/queue/chart.ts": `import * as f from "fleetc";
      const args = { name: "", tags: { owner: "" } };
      export default f.defineConcreteChart({
        description: "A queue.",
        build(chart) { f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap" }); },
        cloud(_, fleet, cloud) {
          args.name = args.tags.owner = fleet.cluster;
          cloud.stack("50-queue", { account: "aws.accountId" }).add("aws_sqs_queue", "jobs", args);
        },
      });`,
    "config/defaults.yaml": { git: { repo: "https://git.example.com/f.git" }, apps: { queue: {} } },
    "config/test/us-east-1.yaml": { aws: { accountId: "111111111111" }, clusters: { one: {}, two: {} } },
  });
  for (const name of ["one", "two"]) {
    const { resource } = JSON.parse(dist[`cloud/test/us-east-1/${name}/50-queue/main.tf.json`]);
    expect(resource.aws_sqs_queue.jobs).toMatchObject({ name, tags: { owner: name } });
  }
});
