// Stand-ins for two OpenShift CRDs, with the parts that bootstrapping depends on.
import { schemalessCrd } from "../support/cluster.js";

export const CONFIG = "config.openshift.io/v1";

const object = (properties, more = {}) => ({ type: "object", properties, ...more });
const list = (items, more = {}) => ({ type: "array", items, ...more });
const string = { type: "string" };
const rule = (rule, message) => ({ "x-kubernetes-validations": [{ rule, message }] });

const gates = list(object({ name: string }));
const featureGateSchema = object(
  {
    spec: object(
      {
        featureSet: {
          ...string,
          maxLength: 40,
          ...rule(
            "!oldSelf.endsWith('NoUpgrade') || self == oldSelf",
            "a set ending in NoUpgrade may not be changed",
          ),
        },
        customNoUpgrade: object({ enabled: list(string), disabled: list(string) }),
      },
      rule("!has(oldSelf.featureSet) || has(self.featureSet)", "featureSet has to stay"),
    ),
    status: object({
      conditions: list(object({ type: string })),
      featureGates: list(
        object({ version: string, enabled: gates, disabled: gates }, { required: ["version"] }),
        {
          "x-kubernetes-list-type": "map",
          "x-kubernetes-list-map-keys": ["version"],
        },
      ),
    }),
  },
  { required: ["spec"] },
);

const clusterScoped = (kind, plural) =>
  schemalessCrd(CONFIG, kind, plural, { scope: "Cluster", status: true });

export const CLUSTER_VERSION_CRD = clusterScoped("ClusterVersion", "clusterversions");
export const FEATURE_GATE_CRD = clusterScoped("FeatureGate", "featuregates");
FEATURE_GATE_CRD.spec.versions[0].schema = { openAPIV3Schema: featureGateSchema };
