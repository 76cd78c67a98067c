// The API server and its policies quote what they refuse. No message of `verify` may repeat a Secret's value.
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect } from "../../src/kubernetes/client/api.js";
import { readKubeconfig } from "../../src/kubernetes/client/kubeconfig.js";
import { CLUSTER_PROGRAMS, startCluster } from "../support/cluster.js";
import { eventually } from "../support/processes.js";
import { missing } from "../support/programs.js";

const secret = (content, name = "login") => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, namespace: "default" },
  ...content,
});
const PHRASE = "plum-otter-walks";

describe.skipIf(missing(...CLUSTER_PROGRAMS))("what a server says of a Secret", () => {
  let cluster, api;
  beforeAll(async () => {
    cluster = await startCluster();
    api = connect(readKubeconfig(cluster.kubeconfig, "kubeconfig"));
  });
  afterAll(() => cluster?.stop());

  const said = (method, object) =>
    api[method](object, AbortSignal.timeout(30_000), { dryRun: true }).then(
      ({ warnings }) => warnings.join(),
      ({ message }) => message,
    );

  test.each([
    [{ stringData: { DOOR: 48151623, PHRASE } }, "DOOR"],
    [{ stringData: { PIN: 481, RATE: 48151623.5, LIST: [PHRASE], MAP: { a: `${PHRASE}; .b` } } }, "PIN"],
    [{ data: { DOOR: 48151623 } }, "DOOR"],
    [{ data: { PHRASE } }, "base64"],
    [{ stringData: PHRASE }, "stringData"],
    [{ stringData: { PHRASE }, stringdata: {} }, "stringdata"],
    [
      { stringData: { ".dockerconfigjson": PHRASE }, type: "kubernetes.io/dockerconfigjson" },
      "dockerconfigjson",
    ],
  ])("%j", async (content, cause) => {
    const messages = [await said("apply", secret(content)), await said("create", secret(content))];
    expect(messages[0]).toContain(cause);
    expect(messages.join()).not.toMatch(/481|4\.81|plum|cGx1b/);
  });

  test("a policy that quotes a value, in a refusal or a warning", async () => {
    const policy = (name, action) => {
      const common = { apiVersion: "admissionregistration.k8s.io/v1", metadata: { name } };
      const resourceRules = [
        { apiGroups: [""], apiVersions: ["v1"], operations: ["CREATE"], resources: ["secrets"] },
      ];
      const validations = [
        {
          expression: `object.metadata.name != "${name}"`,
          messageExpression: '"weak: " + string(object.data.a)',
        },
      ];
      return [
        {
          ...common,
          kind: "ValidatingAdmissionPolicy",
          spec: { matchConstraints: { resourceRules }, validations },
        },
        {
          ...common,
          kind: "ValidatingAdmissionPolicyBinding",
          spec: { policyName: name, validationActions: [action] },
        },
      ];
    };
    await cluster.apply([...policy("denied", "Deny"), ...policy("warned", "Warn")]);
    for (const name of ["denied", "warned"])
      await eventually(
        async () =>
          expect(await said("apply", secret({ stringData: { a: PHRASE } }, name))).toContain(
            "weak: (hidden)",
          ),
        { timeout: 30_000 },
      );
  });
});
