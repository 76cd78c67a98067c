import { casesFor, object } from "./support.js";

const { raises, accepts } = casesFor("feature-gate-invalid");
const gate = (spec) => object("config.openshift.io/v1", "FeatureGate", { spec });

raises("an unknown set", gate({ featureSet: "TechPreviewNoUpgade" }), "spec.featureSet", {
  says: '"TechPreviewNoUpgrade"?',
});
raises("gates in the default set", gate({ customNoUpgrade: { disabled: ["A"] } }), "spec.customNoUpgrade");
raises(
  "a gate in both lists",
  gate({ featureSet: "CustomNoUpgrade", customNoUpgrade: { enabled: ["A"], disabled: ["B", "A"] } }),
  "spec.customNoUpgrade.disabled[1]",
);
for (const featureSet of ["", "OKD", "DevPreviewNoUpgrade", "CustomNoUpgrade"])
  accepts(`the set "${featureSet}"`, gate({ featureSet }));
accepts("empty lists", gate({ featureSet: "OKD", customNoUpgrade: { enabled: [] } }));
accepts("null", gate({ customNoUpgrade: null }));
