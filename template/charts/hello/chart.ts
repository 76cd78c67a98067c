import * as f from "fleetc";
import { z } from "zod";

export default f.chart({
  description: "A small web server that answers with a greeting.",

  values: z.object({
    image: f.schema.image,
    greeting: z.string().default("Hello").describe("What the server answers."),
    replicas: f.schema.replicas.default(1).describe("How many pods run."),
    port: f.schema.port.default(8080).describe("The port that the server listens on."),
    resources: f.schema.resources.default({ requests: { cpu: "10m", memory: "32Mi" } }),
  }),

  build(chart, { image, greeting, replicas, port, resources }) {
    const { name } = f.release;
    const selector = f.standardLabels(chart, f.chartInfo.name);
    const http = f.port("http", port);

    const data = { GREETING: greeting };
    const config = f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", immutable: false, data });

    f.deployment(chart, {
      name,
      selector,
      replicas,
      pod: {
        serviceAccount: f.serviceAccount(chart, { name }),
        annotations: { "checksum/settings": f.hash(data) },
        containers: [
          {
            name: "server",
            ...f.image(image),
            args: [`--port=${port}`],
            envFrom: [{ configMapRef: { name: config.name } }],
            ports: [http],
            readinessProbe: f.httpProbe(http, "/"),
            resources,
          },
        ],
      },
    });

    f.service(chart, { name, selector, ports: [http] });
    if (replicas > 1) f.disruptionBudget(chart, { name, selector, maxUnavailable: 1 });
  },
});
