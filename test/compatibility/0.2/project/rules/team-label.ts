import * as f from "fleetc";

export default f.defineRule({
  description: "A worker names its team.",
  severity: "error",
  check({ objects, report }) {
    for (const object of objects) {
      if (object.kind === "Deployment" && object.metadata.name === "worker" && !object.metadata.labels?.team)
        report(object, { message: "has no team label" });
    }
  },
});
