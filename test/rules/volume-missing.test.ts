import { casesFor, CONTAINER, container, deployment, POD, retyped } from "./support.js";

const { raises, accepts } = casesFor("volume-missing");
const volumeMounts = [{ name: "data", mountPath: "/data" }];

raises(
  "a misspelling",
  deployment({ volumeMounts, pod: { volumes: [{ name: "date" }] } }),
  `${CONTAINER}.volumeMounts[0].name`,
  { says: '"date"?' },
);
raises(
  "an init container",
  deployment({ pod: { initContainers: [container({ name: "init", volumeMounts })] } }),
  `${POD}.initContainers[0].volumeMounts[0].name`,
);
raises(
  "a block device",
  deployment({ volumeDevices: [{ name: "data", devicePath: "/dev/data" }] }),
  `${CONTAINER}.volumeDevices[0].name`,
);
accepts(
  "a StatefulSet's claim",
  retyped(
    deployment({ volumeMounts, spec: { volumeClaimTemplates: [{ metadata: { name: "data" } }] } }),
    "apps/v1",
    "StatefulSet",
  ),
);
accepts("a volume that nothing mounts", deployment({ pod: { volumes: [{ name: "data" }] } }));
