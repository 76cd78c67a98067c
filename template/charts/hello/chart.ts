import * as kplus from "cdk8s-plus-28";
import * as f from "fleetc";
import type { Values } from "./values.gen.js";

export default f.defineChart<Values>({
  description: "A small web server that answers with a greeting.",

  build(chart, values) {
    const { name } = f.release;
    const selector = f.standardLabels(chart, "hello");
    const http = f.port("http", values.port);

    const settings = { GREETING: values.greeting };
    const config = f.create(chart, kplus.ConfigMap, { data: settings });

    f.deployment(chart, {
      name,
      selector,
      replicas: values.replicas,
      pod: {
        serviceAccount: f.serviceAccount(chart, { name }),
        annotations: { "checksum/settings": f.hash(settings) },
        containers: [
          {
            name: "server",
            ...f.image(values.image),
            args: f.flags({ port: http.containerPort }),
            envFrom: [{ configMapRef: { name: config.name } }],
            ports: [http],
            readinessProbe: f.httpProbe(http, "/"),
            resources: values.resources,
          },
        ],
      },
    });

    f.service(chart, { name, selector, ports: [http] });
    f.disruptionBudget(f.onlyIf(chart, f.greaterThan(values.replicas, 1)), {
      name,
      selector,
      maxUnavailable: 1,
    });
  },
});
