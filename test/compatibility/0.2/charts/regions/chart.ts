import * as f from "fleetc";

export default f.defineConcreteChart({
  description: "Tells workloads where they run.",
  build(chart, _, { region }) {
    f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", data: { region } });
  },
});
