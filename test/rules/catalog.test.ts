import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ruleIndex, ruleReference } from "../../scripts/generate/rules.js";
import { importCustomKinds } from "../../scripts/import-custom-kinds.js";
import { lint } from "../../src/commands/lint/lint.js";
import { RULES } from "../../src/rules/audit.js";
import { FLEET_RULES, MANIFEST_RULES } from "../../src/rules/index.gen.js";
import { RENDERING_RULES } from "../../src/rules/rendering.js";
import { noReference, REFERENCE } from "../support/files.js";
import { ROOT } from "../support/programs.js";

const read = (path) => readFileSync(join(ROOT, path), "utf8");

describe("generated files", () => {
  const stale = "run npm run generate";
  test("the index lists every rule file", () =>
    expect(read("src/rules/index.gen.ts"), stale).toBe(ruleIndex()));
  test("docs/rules.md is current", async () =>
    expect(read("docs/rules.md"), stale).toBe(await ruleReference()));
  test("the custom kinds' schemas are current", () =>
    expect(read("imports/custom-kinds.json"), "run npm run import").toBe(importCustomKinds()));
});

describe("every rule", () => {
  test.each(RULES)("$id says what, why and what to do", ({ summary, reason, remedy }) => {
    for (const text of [summary, reason, remedy]) expect(text).toMatch(/^[A-Z`].{15,}\.$/);
  });

  test("is in the file that its id names", () => {
    const files = [
      ...MANIFEST_RULES.map(({ id }) => `manifest/${id}`),
      ...FLEET_RULES.filter((rule) => !RENDERING_RULES.includes(rule)).map(({ id }) => `fleet/${id}`),
    ];
    expect(files.filter((file) => !existsSync(join(ROOT, `src/rules/${file}.ts`)))).toEqual([]);
    expect(new Set(RULES.map(({ id }) => id)).size).toBe(RULES.length);
  });
});

describe("the known faults", () => {
  const base = join(ROOT, "test/rules/fixtures/faults");
  const POSITIONS = {
    "applicationset-lax": [7, 3],
    "arn-invalid": [31, 15],
    "bootstrap-order": [2, 1],
    "container-not-hardened": [38, 11],
    "duplicate-object": [12, 3],
    "feature-gate-invalid": [7, 3],
    "image-unpinned": [28, 11],
    "kubeconfig-not-mounted": [49, 15],
    "name-invalid": [4, 3],
    "placeholder-value": [31, 15],
    "port-mismatch": [30, 15],
    "replicas-with-autoscaler": [51, 3],
    "revision-unpinned": [14, 5],
    schema: [43, 11],
    "secret-material": [7, 3],
    "selector-mismatch": [19, 9],
    "service-account-mismatch": [21, 7],
    "volume-missing": [45, 15],
  };

  test.each(readdirSync(base))("%s: bad.yaml raises it and nothing else, and good.yaml nothing", (rule) => {
    const [line, column] = POSITIONS[rule];
    const file = `${rule}/bad.yaml`;
    expect(lint({ base, paths: [file] }).findings).toMatchObject([{ rule, at: { file, line, column } }]);
    expect(lint({ base, paths: [`${rule}/good.yaml`] })).toMatchObject({ findings: [], notChecked: [] });
  });
});

describe.skipIf(noReference())("other projects' renders", () => {
  test.each([
    ["kube-applier.yaml", []],
    ["hyperfleet-operator.yaml", []],
    ["kube-applier-azure.yaml", [expect.stringContaining("has a writable root filesystem")]],
    ["feature-gate-rendered.json", []],
    ["crds", []],
  ])("%s raises only what is true", (path, expected) => {
    for (const crds of [[], ["crds"]]) {
      const { findings, notChecked } = lint({ base: REFERENCE, paths: [path], crds });
      expect(findings.map(({ message }) => message)).toEqual(expected);
      expect(notChecked).toEqual([]);
    }
  });
});

test.each([
  ["rules/fixtures/outages/autoscaler-target", "autoscaler-target-missing", "warning"],
  ["rules/fixtures/outages/autoscaler-without-requests", "autoscaler-without-requests", "warning"],
  ["rules/fixtures/outages/budget-allows-none", "budget-blocks-drain", "warning"],
  ["rules/fixtures/outages/budget-needs-every-pod", "budget-blocks-drain", "warning"],
  ["rules/fixtures/outages/config-key", "config-missing", "warning"],
  ["rules/fixtures/outages/ingress-service", "backend-missing", "warning"],
  ["rules/fixtures/outages/memory-in-thousandths", "quantity-too-small", "error"],
  ["rules/fixtures/outages/network-policy-peer", "network-policy-unmatched", "warning"],
  ["api-server/cases/refusals/container-port-twice", "duplicate-item", "error"],
  ["api-server/cases/refusals/control-character", "control-character", "error"],
  ["api-server/cases/refusals/env-twice", "duplicate-item", "error"],
  ["api-server/cases/refusals/mount-path-twice", "duplicate-item", "error"],
  ["api-server/cases/refusals/null-in-custom-resource", "null-not-allowed", "error"],
  ["api-server/cases/refusals/request-above-limit", "request-above-limit", "error"],
])("%s raises %s and nothing else", (file, rule, severity) => {
  expect(lint({ base: ROOT, paths: [`test/${file}.yaml`] }).findings).toMatchObject([{ rule, severity }]);
});
