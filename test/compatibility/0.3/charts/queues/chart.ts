import * as f from "fleetc";
import { z } from "zod";

const values = z.object({
  queues: z.array(z.string()).default(["mail"]),
  owner: z.string(),
  port: f.schema.port.default(8080),
});
export type Values = z.output<typeof values>;

export default f.chart({
  description: "Work queues.",
  values,
  derive: ({ cluster, app }: f.FleetFacts) => ({ owner: `${cluster}-${app}` }),
  build(chart, { queues, owner, port }) {
    for (const queue of queues) {
      const data = { owner, flags: f.flags({ queue, port }).join(" "), hash: f.hash(queue) };
      f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata: { name: `${f.release.name}-${queue}` }, data });
    }
  },
});
