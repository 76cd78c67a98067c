import { casesFor, CONTAINER, container, deployment, object, service, serviceMonitor } from "./support.js";

const { raises, warns, accepts } = casesFor("port-mismatch");
const probe = (port) => ({ httpGet: { port } });
const ports = [
  { name: "healthz", containerPort: 8083 },
  { name: "metrics", containerPort: 8081 },
];
const agent = (...args) => deployment({ args, ports, readinessProbe: probe("healthz") });
const FLAG = `${CONTAINER}.args[0]`;

for (const flag of [
  "--health-probe-bind-address=:9000",
  "--healthz-listen-address=[::]:9000",
  "--health-port=9000",
  "--metrics-addr=:9000",
  "--healthz-listen-address=127.0.0.1:8083",
]) {
  raises(flag, agent(flag), FLAG);
}
raises("a flag's separate value", agent("--metrics-bind-address", ":9000"), `${CONTAINER}.args[1]`);
raises(
  "a probe's unknown name",
  deployment({ ports, livenessProbe: probe("health") }),
  `${CONTAINER}.livenessProbe.httpGet.port`,
  { says: '"healthz"?' },
);
raises(
  "a hook's unknown name",
  deployment({ lifecycle: { preStop: probe("admin") } }),
  `${CONTAINER}.lifecycle.preStop.httpGet.port`,
);
warns(
  "the only listener is not the one probed",
  deployment({ args: ["--secure-port=7443"], readinessProbe: probe(6443) }),
  FLAG,
);

accepts("a probe on a number that ports does not list", deployment({ ports, readinessProbe: probe(9999) }));
accepts(
  "a flag and a probe that agree on such a number",
  deployment({ args: ["--healthz-listen-address=:9999"], readinessProbe: probe(9999) }),
);
accepts("flags that agree", agent("--healthz-listen-address=0.0.0.0:8083", "--metrics-bind-address=:8081"));
accepts("a listener that is off", agent("--metrics-bind-address=:0", "--health-port=0"));
accepts(
  "addresses to connect to",
  agent("--metrics-address=statsd:8125", "--health-addr=localhost:9000", "--redis-port=6379"),
);
accepts("a listener with no port entry", agent("--pprof-bind-address=:6060"));
accepts(
  "loopback on the host's network",
  deployment({
    args: ["--health-listen-address=127.0.0.1:8083"],
    readinessProbe: probe(8083),
    pod: { hostNetwork: true },
  }),
);
accepts(
  "a proxy in front of the listener",
  deployment({
    pod: {
      containers: [
        container({ ports, args: ["--metrics-bind-address=127.0.0.1:8080"] }),
        container({ name: "proxy", args: ["--secure-listen-address=0.0.0.0:8081"] }),
      ],
    },
  }),
);

const exposing = (port) => service({ ports: [{ port: 80, ...port }] });
const TARGET = "spec.ports[0].targetPort";
raises("a Service's unknown name", [agent(), exposing({ targetPort: "http" })], TARGET);
raises(
  "a Service against a flag",
  [agent("--metrics-bind-address=:8081"), exposing({ name: "metrics", targetPort: 9090 })],
  TARGET,
);
warns(
  "a Service against a port of the same name",
  [agent(), exposing({ name: "metrics" })],
  "spec.ports[0].port",
);
accepts("a Service on a number that ports does not list", [agent(), exposing({ targetPort: 9999 })]);
accepts("a name that only some of its pods have", [
  deployment({ metadata: { name: "other" } }),
  agent(),
  exposing({ targetPort: "metrics" }),
]);
accepts("a Service whose pods are elsewhere", exposing({ targetPort: "http" }));

const monitored = service(
  { ports: [{ name: "web", port: 80, targetPort: "metrics" }] },
  { labels: { app: "agent" } },
);
raises(
  "a ServiceMonitor that names the pod's port",
  [monitored, serviceMonitor({ endpoints: [{ port: "metrics" }] })],
  "spec.endpoints[0].port",
);
accepts("a ServiceMonitor that names the Service's", [
  monitored,
  serviceMonitor({ endpoints: [{ port: "web" }] }),
]);
const podMonitor = { selector: { matchLabels: { app: "agent" } }, podMetricsEndpoints: [{ port: "web" }] };
raises(
  "a PodMonitor",
  [agent(), object("monitoring.coreos.com/v1", "PodMonitor", { spec: podMonitor })],
  "spec.podMetricsEndpoints[0].port",
);

const ingress = (port) =>
  object("networking.k8s.io/v1", "Ingress", {
    spec: { rules: [{ http: { paths: [{ backend: { service: { name: "agent", port } } }] } }] },
  });
raises(
  "an Ingress",
  [monitored, ingress({ number: 8081 })],
  "spec.rules[0].http.paths[0].backend.service.port",
);
accepts("an Ingress by name", [monitored, ingress({ name: "web" })]);
const flagged = agent("--metrics-bind-address=:8081", "--health-probe-bind-address=:8083");
warns("a Service on none of the ports that flags set", [flagged, exposing({ targetPort: 9999 })], TARGET);
accepts("a webhook's default port", [flagged, exposing({ targetPort: 9443 })]);
