import { generateKeyPairSync } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, describe, expect, it } from "vitest";
import { writeDocuments, writeYaml } from "../../src/base/yaml/write.js";
import { lint } from "../../src/commands/lint/lint.js";
import { BINDING_FILE, BOOTSTRAP_USER, CONFIG_USER, GATE_FILE } from "../api-server/bootstrapping.js";
import { folder, readTree } from "../support/files.js";
import { byIdentity, emitChart, HELMS, helmTemplate, objectsInFiles, parseObjects } from "../support/helm.js";
import { HYPERSHIFT_PKI, renderHosted, REQUIRED } from "../support/hosted.js";
import { missing, ROOT } from "../support/programs.js";
import { compiled, refused } from "../support/project.js";

const RBAC = "rbac.authorization.k8s.io/v1";
const custom = (customNoUpgrade, featureSet = "CustomNoUpgrade") => ({
  featureGate: { featureSet, customNoUpgrade },
});
const extra = (extraManifests) => ({ bootstrap: { extraManifests } });
const object = (apiVersion, kind, name) => ({ apiVersion, kind, metadata: { name } });
const podOf = (rendered) => rendered.get("Deployment").spec.template;

const FIXTURES = {
  default: {},
  "tech-preview": { featureGate: { featureSet: "TechPreviewNoUpgrade" } },
  custom: custom({ enabled: ["GatewayAPI"], disabled: ["NewOLM"] }),
  "external-pki": { pki: { mode: "external", secrets: { bootstrap: "from-vault" } } },
};

const CONTRADICTIONS = [
  [custom({ enabled: ["A"] }, "TechPreviewNoUpgrade"), "the feature set is not CustomNoUpgrade"],
  [custom({ disabled: ["A"] }, ""), "the feature set is not CustomNoUpgrade"],
  [custom({ enabled: ["A", "B"], disabled: ["B"] }), "both enabled and disabled: B"],
  [extra({ mine: object(RBAC, "ClusterRoleBinding", "hcco-cluster-admin") }), "own bindings: mine"],
  [{ pki: { keys: { cert: "server.crt" } } }, "that cert-manager does not write"],
  [{ pki: { clientCaConfigMap: "client-ca" } }, "that cert-manager does not write"],
  [{ pki: { mode: "external", secrets: { aggregatorCa: "ca" } } }, "only one of pki.secrets.aggregatorCa"],
  [{ apiServer: { shutdownDelaySeconds: 135 } }, "would be killed before it stops"],
];

describe("kas-bootstrap", () => {
  it.each(Object.entries(FIXTURES))("renders the %s fixture, which no rule faults", async (name, values) => {
    const { yaml, bootstrap, manifests, get } = await renderHosted(values);
    const hosted = writeDocuments(
      Object.keys(bootstrap)
        .sort()
        .map((path) => bootstrap[path]),
    );
    await expect(yaml).toMatchFileSnapshot(`snapshots/kas-bootstrap/${name}.yaml`);
    await expect(hosted).toMatchFileSnapshot(`snapshots/kas-bootstrap/${name}.hosted.yaml`);

    const forKubelets = values.pki ? [] : ["98_kubelet-api-rolebinding.yaml"];
    expect(Object.keys(manifests).sort()).toEqual([
      BINDING_FILE,
      "98_hcco-rolebinding.yaml",
      ...forKubelets,
      GATE_FILE,
    ]);
    expect(bootstrap[`manifests/${GATE_FILE}`].spec).toEqual(values.featureGate ?? {});
    for (const [file, text] of Object.entries(manifests)) {
      expect(parseObjects(get("ConfigMap").data[file])).toEqual(parseObjects(text));
    }
    expect(lint({ base: folder({ "a.yaml": yaml }), paths: ["."] })).toMatchObject({
      findings: [],
      notChecked: [],
    });
    expect(lint({ base: folder({ "a.yaml": hosted }), paths: ["."] }).findings).toEqual([]);
  });

  it("issues every Secret that the pod mounts, or with external PKI only names them", async () => {
    const unprovided = (rendered) => {
      const written = rendered.objects.map(({ kind, metadata, spec }) =>
        kind === "Secret" ? metadata.name : spec?.secretName,
      );
      const mounted = podOf(rendered).spec.volumes.flatMap(({ secret }) => secret?.secretName ?? []);
      return mounted.filter((name) => !written.includes(name));
    };
    expect(unprovided(await renderHosted())).toEqual(["etcd-client-tls"]);
    const external = await renderHosted(FIXTURES["external-pki"]);
    expect(unprovided(external)).toHaveLength(7);
    expect(unprovided(external)).toContain("from-vault");
    expect(external.yaml).not.toContain("cert-manager");
  });

  it.each([
    ["4.9.0", "localhost"],
    ["4.20.0", "localhost"],
    ["4.21.15", "localhost"],
    ["4.22.0-ec.1", "kas-bootstrap-container"],
    ["4.100.0", "kas-bootstrap-container"],
    ["5.0.0", "kas-bootstrap-container"],
  ])("gives the sidecar of %s the %s kubeconfig", async (payloadVersion, identity) => {
    const [, sidecar] = podOf(await renderHosted({ payloadVersion })).spec.containers;
    expect(sidecar.env[0]).toEqual({
      name: "KUBECONFIG",
      value: `/var/secrets/${identity}-kubeconfig/kubeconfig`,
    });
  });

  it("gives the server six minutes to start, and time to drain after its shutdown delay", async () => {
    const { containers, terminationGracePeriodSeconds } = podOf(await renderHosted()).spec;
    const [{ startupProbe, args }] = containers;
    expect(startupProbe.periodSeconds * startupProbe.failureThreshold).toBe(360);
    expect(args).toContain("--shutdown-delay-duration=70s");
    expect(terminationGracePeriodSeconds).toBeGreaterThan(70 + 60);
  });

  it("mounts no token, and Secrets only to be read by the pod's group", async () => {
    const rendered = await renderHosted();
    const { spec } = podOf(rendered);
    expect(rendered.get("ServiceAccount").automountServiceAccountToken).toBe(false);
    expect(spec.securityContext.fsGroup).toBeGreaterThan(0);
    const containers = [...spec.initContainers, ...spec.containers];
    for (const { securityContext } of containers) expect(securityContext.readOnlyRootFilesystem).toBe(true);
    for (const { name, secret } of spec.volumes.filter((volume) => volume.secret)) {
      expect(secret.defaultMode).toBe(0o640);
      const mounts = containers.flatMap(({ volumeMounts }) =>
        volumeMounts.filter((mount) => mount.name === name),
      );
      expect(mounts.map(({ readOnly }) => readOnly)).toEqual([true]);
    }
  });

  it("moves the port everywhere at once", async () => {
    const [usual, moved] = [await renderHosted(), await renderHosted({ apiServer: { port: 7443 } })];
    expect(moved.yaml).toBe(usual.yaml.replace(/\b6443\b/g, "7443"));
    expect(moved.get("Secret", "localhost-kubeconfig").stringData.kubeconfig).toContain(
      "https://localhost:7443",
    );
  });

  it("restarts the pod when the bundle changes, and only then", async () => {
    const checksum = async (values) =>
      podOf(await renderHosted(values)).metadata.annotations["checksum/bundle"];
    expect(await checksum(FIXTURES["tech-preview"])).not.toBe(await checksum({}));
    expect(await checksum(extra({ a: object(RBAC, "ClusterRole", "a") }))).not.toBe(await checksum({}));
    expect(await checksum({ replicas: 2 })).toBe(await checksum({}));
  });

  it("has a disruption budget only for several replicas", async () => {
    expect((await renderHosted()).yaml).not.toContain("PodDisruptionBudget");
    const { spec } = (await renderHosted({ replicas: 2 })).get("PodDisruptionBudget");
    expect(spec.selector).toEqual({ matchLabels: { app: "kube-apiserver" } });
  });

  it("notes what each image was built from", async () => {
    const keys = {
      apiServer: "kube-apiserver",
      controlPlaneOperator: "bootstrap",
      clusterConfigApi: "init-bootstrap-render",
    };
    for (const [key, container] of Object.entries(keys)) {
      const rendered = await renderHosted({ imageSources: { [key]: { commit: "abcdef1" } } });
      expect(podOf(rendered).metadata.annotations[`source.fleetc.dev/${container}`]).toBe("abcdef1");
    }
  });

  it("lets two control planes share a cluster, but not a namespace", async () => {
    const app = (namespace) => ({ chart: "kas-bootstrap", namespace, values: REQUIRED });
    const fleet = (namespace) => ({
      "config/defaults.yaml": { git: { repo: "https://git.example.com/fleet.git", revision: "main" } },
      "config/a/us-east-1.yaml": {
        clusters: { mc: { role: "management", apps: { one: app("one"), two: app(namespace) } } },
      },
    });
    expect(await compiled(fleet("two"))).toHaveProperty([
      `bootstrap/a/us-east-1/mc/two/manifests/${GATE_FILE}`,
    ]);
    expect((await refused(fleet("one"))).map(({ rule }) => rule)).toContain("duplicate-object");
  });

  it("keeps RBAC and CRDs ahead of every config object, whatever is added", async () => {
    const key = fc.oneof(
      fc.stringMatching(/^[a-z0-9]{1,6}$/),
      fc.constantFrom("zz", "00", "99", "feature-gate"),
    );
    const added = fc.constantFrom(
      object(RBAC, "ClusterRoleBinding", "a"),
      object("apiextensions.k8s.io/v1", "CustomResourceDefinition", "a"),
      object("config.openshift.io/v1", "Proxy", "a"),
    );
    const property = fc.asyncProperty(fc.dictionary(key, added), async (extras) => {
      const { data } = (await renderHosted(extra(extras))).get("ConfigMap");
      const files = Object.keys(data).sort();
      const isConfig = files.map((file) => JSON.parse(data[file]).apiVersion.startsWith("config."));
      expect(files).toHaveLength(4 + Object.keys(extras).length);
      expect([files[0], files.at(-1)]).toEqual([BINDING_FILE, GATE_FILE]);
      expect(isConfig).toEqual(isConfig.toSorted());
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });

  it.each([
    ...CONTRADICTIONS,
    [{ featureGate: { featureSet: "TechPreview" } }, "TechPreviewNoUpgrade"],
    [{ payloadVersion: "4.20.0; reboot" }, "a version such as 4.20.0"],
    [{ pki: { ipAddresses: ["api.example.com"] } }, "an IP address"],
    [extra({ a: object("v1", "ConfigMap", "a") }), "extraManifests.a.apiVersion"],
    [extra({ a: object("config.openshift.io/v1", "FeatureGate", "cluster") }), "other than FeatureGate"],
    [extra({ "../a": object(RBAC, "ClusterRole", "a") }), "../a"],
  ])("refuses %j", (values, message) => expect(renderHosted(values)).rejects.toThrow(message));
});

describe.skipIf(missing(...HELMS)).each(HELMS)("kas-bootstrap through %s", (helm) => {
  let chart;
  beforeAll(async () => void (chart = await emitChart("kas-bootstrap")));
  const template = (valuesYaml) =>
    helmTemplate(chart, valuesYaml, { helm, name: "hcp-demo", namespace: "clusters-demo" });

  const odd = { ...object(RBAC, "ClusterRole", "{{ .Values }} <&> \"'\n"), rules: [], big: 25000000 };
  it.each([
    ...Object.values(FIXTURES),
    custom({}),
    HYPERSHIFT_PKI,
    {
      payloadVersion: "4.22.0",
      apiServer: { featureGates: { B: false, A: true }, extraFlags: ["--authorization-mode=Node"] },
    },
    { featureGate: null, bootstrap: null, runAsUser: null, fsGroup: null },
    { replicas: 3, apiServer: { port: 7443, extraFlags: ["--v=2"] }, pki: { ipAddresses: ["fd02::1"] } },
    extra({ role: odd, proxy: object("config.openshift.io/v1", "Proxy", "cluster") }),
  ])("renders the same objects for %j", async (values) => {
    const { objects, valuesYaml } = await renderHosted(values);
    expect(byIdentity(await template(valuesYaml))).toEqual(byIdentity(objects));
  });

  it.each(CONTRADICTIONS)("refuses %j too", (values, message) =>
    expect(template(writeYaml({ ...REQUIRED, ...values }))).rejects.toThrow(message),
  );
});

describe("the repository", () => {
  it("syncs nothing to a management cluster that is meant for a hosted one", () => {
    const synced = objectsInFiles(Object.entries(readTree(join(ROOT, "dist/clusters"))));
    const subjects = synced.flatMap(({ subjects = [] }) => subjects.map(({ name }) => name));
    expect(subjects.length).toBeGreaterThan(0);
    expect(
      subjects.filter((name) => [BOOTSTRAP_USER, CONFIG_USER, "system:admin", "kubernetes"].includes(name)),
    ).toEqual([]);
    expect(synced.filter(({ kind }) => /^(FeatureGate|ValidatingAdmissionPolicy)/.test(kind))).toEqual([]);
  });

  // A header with a body as long as the smallest real key's, or any such text within base64, however deep.
  const holdsKey = (text) =>
    /PRIVATE KEY-----(?:\s|\\[rn])+[A-Za-z0-9+/]{60}/.test(text) ||
    (text.match(/[A-Za-z0-9+/]{100,}/g) ?? []).some((run) =>
      holdsKey(Buffer.from(run, "base64").toString("latin1")),
    );

  it("holds no private key, not even in base64", () => {
    const base64 = (text) => Buffer.from(text).toString("base64");
    const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
    expect(holdsKey(`kubeconfig: ${base64(`client-key-data: ${base64(key)}`)}`)).toBe(true);

    const ignored = [".git", ...readFileSync(join(ROOT, ".gitignore"), "utf8").split(/[/\n]/)];
    const files = readdirSync(ROOT, { withFileTypes: true })
      .filter(({ name }) => !ignored.includes(name))
      .flatMap((entry) => {
        const path = join(ROOT, entry.name);
        return entry.isDirectory()
          ? Object.entries(readTree(path))
          : [[entry.name, readFileSync(path, "utf8")]];
      });
    expect(files.map(([path]) => path)).toContain(
      "clusters/hosted/us-east-1/mc01/hcp-demo/30_secret_localhost-kubeconfig.yaml",
    );
    expect(files.filter(([, text]) => holdsKey(text)).map(([path]) => path)).toEqual([]);
  });
});
