import { describe, expect, test } from "vitest";
import { deployment, findingsOf, lintText, service, yamlOf } from "./support.js";

const soft = { securityContext: undefined };
const suppressing = (rule, reason) => ({ [`suppress.fleetc.dev/${rule}`]: reason });
const annotations = suppressing("container-not-hardened", "Writes its cache to /var.");
const rulesOf = (...input) => findingsOf(...input).map(({ rule, severity }) => `${severity} ${rule}`);

describe("the annotation", () => {
  test("hides that rule on that object alone", () => {
    const excused = deployment({ ...soft, image: "agent", metadata: { annotations } });
    expect(findingsOf([excused, deployment({ ...soft, metadata: { name: "other" } })])).toMatchObject([
      { rule: "image-unpinned", object: "Deployment agents/agent" },
      { rule: "container-not-hardened", object: "Deployment agents/other" },
    ]);
  });

  test("works on the pod template", () => expect(rulesOf(deployment({ ...soft, annotations }))).toEqual([]));

  test.each(["", "  ", null])("hides nothing with the reason %j", (reason) => {
    const object = deployment({ ...soft, annotations: suppressing("container-not-hardened", reason) });
    expect(rulesOf(object)).toEqual(["error suppression-invalid", "error container-not-hardened"]);
  });

  test("must name a rule", () => {
    expect(
      findingsOf(deployment({ annotations: suppressing("container-not-hardend", "Why.") })),
    ).toMatchObject([{ rule: "suppression-invalid", remedy: 'Did you mean "container-not-hardened"?' }]);
  });

  test("is reported at its own line when it hides nothing", () => {
    const text = yamlOf(deployment({ metadata: { annotations } }));
    const line = text.split("\n").findIndex((each) => each.includes("suppress.")) + 1;
    expect(lintText(text).findings).toMatchObject([
      { rule: "suppression-unused", severity: "warning", at: { line, column: 5 } },
    ]);
  });

  test("is not called unused when its rule is off, or needs a policy that lint lacks", () => {
    expect(
      rulesOf(deployment({ ...soft, annotations }), { rules: { "container-not-hardened": "off" } }),
    ).toEqual([]);
    expect(
      rulesOf(deployment({ annotations: suppressing("image-not-allowed", "A vendor's image.") })),
    ).toEqual([]);
  });
});

describe("a severity override", () => {
  test("softens a rule or turns it off", () => {
    const policy = { rules: { "container-not-hardened": "warning", "image-unpinned": "off" } };
    expect(rulesOf(deployment({ ...soft, image: "agent" }), policy)).toEqual([
      "warning container-not-hardened",
    ]);
  });

  test("makes an error even of what the rule cannot be sure of", () => {
    const objects = [deployment(), service({ selector: { app: "other" } })];
    expect(rulesOf(objects)).toEqual(["warning selector-mismatch"]);
    expect(rulesOf(objects, { rules: { "selector-mismatch": "error" } })).toEqual([
      "error selector-mismatch",
    ]);
  });
});
