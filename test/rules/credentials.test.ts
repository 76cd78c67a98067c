import { describe, expect, it, vi } from "vitest";
import { configMap, demoChart, fleet, vendored } from "../sources/fleet.js";
import { fleetc } from "../support/processes.js";
import { missing, PATH } from "../support/programs.js";
import { problemsOf, project } from "../support/project.js";

vi.stubEnv("PATH", PATH);

const TOKEN = `ghp_${"a1B2".repeat(9)}`;
const PASSWORD = "correct-horse-9";
const CHART = {
  "charts/app/chart.ts": `import * as f from "fleetc";
export default f.defineConcreteChart({ description: "", build(chart, values) {
  if (values.fail) throw new Error(JSON.stringify(values));
  f.manifest(chart, { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "a" } });
} });`,
};
const withValues = (values, settings = {}) => ({ ...fleet({ app: { values } }, settings), ...CHART });

async function verdictsOf(files) {
  const problems = await problemsOf(files);
  for (const secret of [TOKEN, PASSWORD]) expect(JSON.stringify(problems)).not.toContain(secret);
  return problems.map(({ rule, severity, at }) => `${rule} ${severity} ${at.file}`);
}

it.each([
  ["a value that no object uses", withValues({ unused: [TOKEN] })],
  [
    "the repository's URL",
    withValues({}, { git: { repo: `https://me:${PASSWORD}@git.example.com/fleet.git` } }),
  ],
  ["the repository's user", withValues({}, { git: { repo: `https://${TOKEN}@git.example.com/fleet.git` } })],
  ["a backend", withValues({}, { terraform: { backend: { s3: { bucket: "b", secret_key: PASSWORD } } } })],
  ["a provider", withValues({}, { terraform: { providers: { azurerm: { client_secret: PASSWORD } } } })],
])("a credential in %s is an error", async (_, files) => {
  expect(new Set(await verdictsOf(files))).toEqual(new Set(["secret-material error config/defaults.yaml"]));
});

it.each([
  { db: { adminPassword: PASSWORD } },
  { env: [{ name: "API_TOKEN", value: PASSWORD }] },
  { url: `postgres://app:${PASSWORD}@db/app` },
])("a value that is only named like one is a warning: %j", async (values) => {
  expect(await verdictsOf(withValues(values))).toEqual(["secret-material warning config/defaults.yaml"]);
});

it("a reference to one is nothing", async () => {
  const values = {
    existingSecret: "db",
    secretName: "db",
    passwordKey: "password",
    secretKey: "admin-password",
    password: "",
    token: "${TOKEN}",
    automountServiceAccountToken: true,
    url: "postgres://app:$(PASSWORD)@db/app",
  };
  const settings = {
    git: { repo: "ssh://git@git.example.com:22/fleet.git" },
    terraform: { backend: { s3: { key: "state" } } },
  };
  expect(await verdictsOf(withValues(values, settings))).toEqual([]);
});

describe("no message shows one", () => {
  it("from a chart's code", async () => {
    expect(await verdictsOf(withValues({ fail: true, password: PASSWORD, other: TOKEN }))).toHaveLength(1);
  });

  it("from a schema", async () => {
    const schema = JSON.stringify({
      type: "object",
      properties: { password: { type: "string", minLength: 99 }, other: { type: "integer" } },
    });
    expect(
      await verdictsOf({
        ...withValues({ password: PASSWORD, other: TOKEN }),
        "charts/app/values.schema.json": schema,
      }),
    ).toHaveLength(2);
  });

  it.skipIf(missing("helm"))("from Helm", async () => {
    const chart = demoChart({ "templates/a.yaml": configMap("a", "{{ fail .Values.password }}") });
    expect(await verdictsOf(vendored(chart, `    values: {password: ${PASSWORD}}`))).toHaveLength(1);
  });

  it.each(["text", "json"])("from explain, as %s", async (format) => {
    const files = withValues(
      { password: PASSWORD, list: [TOKEN], plain: "shown" },
      { git: { repo: `https://me:${PASSWORD}@example.com/a.git` } },
    );
    const { stdout } = await fleetc([
      "-C",
      project(files),
      "explain",
      "test/us-east-1/one",
      `--format=${format}`,
    ]);
    expect(stdout).toContain("shown");
    expect(stdout).toMatch(/git.repo"?[:,]\s+(?:"value": )?"\(hidden\)"/);
    expect(stdout).not.toMatch(new RegExp(`${TOKEN}|${PASSWORD}`));
  });
});
