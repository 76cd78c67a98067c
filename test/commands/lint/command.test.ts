import { basename, dirname } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { github } from "../../../src/finding-formats/github.js";
import { sarif } from "../../../src/commands/lint/formats.js";
import { text } from "../../../src/finding-formats/text.js";
import { lint } from "../../../src/commands/lint/lint.js";
import { configMap, deployment, widget, yamlOf } from "../../rules/support.js";
import { folder } from "../../support/files.js";
import { fleetc, output } from "../../support/processes.js";
import { missing, program } from "../../support/programs.js";

const base = folder({
  "app.yaml": yamlOf([configMap({}, { name: "Bad" }), widget({})]),
  "tagged.yaml": yamlOf(deployment({ image: "nginx:1.27" })),
  "values.yaml": "replicas: 2\n",
});
const run = (args, input = "") => fleetc(["-C", base, "lint", ...args], { input, env: { NO_COLOR: "1" } });

describe("fleetc lint", () => {
  test("prints findings on stdout and notices on stderr, and exits 1", async () => {
    const { code, stdout, stderr } = await run(["."]);
    expect(code).toBe(1);
    expect(stdout).toMatch(
      /^app\.yaml:4:3: ConfigMap agents\/Bad: "Bad" is not a valid name \[name-invalid\]\n {2}Use .*\n$/,
    );
    expect(stderr.split("\n")).toEqual([
      "Skipped values.yaml: not a Kubernetes manifest.",
      "1 object not checked against a schema: Widget (example.com/v1). Name their CRDs with --crds.",
      expect.stringMatching(
        /^1 error and 0 warnings in 3 objects from 2 files \(Kubernetes 1\.\d+\.\d+ schemas\)\.$/,
      ),
      "",
    ]);
  });

  test("reads stdin and prints JSON", async () => {
    const { stdout } = await run(["-", "--format", "json"], yamlOf(configMap({ a: 1 })));
    expect(JSON.parse(stdout)).toMatchObject({
      findings: [
        {
          rule: "schema",
          severity: "error",
          file: "<stdin>",
          line: 7,
          column: 3,
          object: "ConfigMap agents/agent",
          field: "data.a",
        },
      ],
      summary: { errors: 1, warnings: 0, objects: 1 },
    });
  });

  test.each([
    [["tagged.yaml"], 0, /^$/],
    [["tagged.yaml", "--require-digest"], 1, /image-unpinned/],
    [
      ["tagged.yaml", "--require-source", "--allow-image", "quay.io"],
      1,
      /outside the allowed[^]*no source commit/,
    ],
    [["app.yaml", "--rule", "name-invalid=warning"], 0, /warning: /],
    [["app.yaml", "--rule", "name-invalid=warning", "--strict"], 1, /warning: /],
  ])("%j exits %i", async (args, code, stdout) => {
    expect(await run(args)).toMatchObject({ code, stdout: expect.stringMatching(stdout) });
  });

  test.each([
    [[], "missing required argument"],
    [["nowhere"], "nowhere: no such file or folder"],
    [[".", "--format", "xml"], "text, json, sarif, github"],
    [[".", "--rule", "shema=off"], 'Did you mean "schema"?'],
    [[".", "--rule", "schema"], "schema=error, schema=warning or schema=off"],
  ])("%j is a wrong call", async (args, message) => {
    expect(await run(args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test.skipIf(missing("helm"))("takes what helm template prints", async () => {
    const cwd = folder();
    await output(program("helm"), ["create", "web"], { cwd });
    const rendered = await output(
      program("helm"),
      ["template", "demo", "web", "--skip-tests", "--set", "ingress.enabled=true,autoscaling.enabled=true"],
      { cwd },
    );
    const { findings, summary } = JSON.parse((await run(["-", "--format", "json"], rendered)).stdout);
    expect(summary.objects).toBe(5);
    expect(findings.map(({ rule }) => rule)).toEqual([
      "container-not-hardened",
      "autoscaler-without-requests",
    ]);
    expect(lint({ base: cwd, paths: ["web"] })).toMatchObject({ findings: [], objects: 0 });
  });
});

describe("users' text stays text", () => {
  const file = "my apps/a,b:100%.yaml";
  const report = lint({
    base: folder({ [file]: yamlOf(configMap({}, { name: "[x](y)\n::error::\u001b[2J" })) }),
    paths: ["."],
  });

  test("in a terminal", () => {
    expect(text(report)).not.toContain("\u001b");
    expect(text(report).split("\n")).toHaveLength(2);
  });

  test("in GitHub annotations", () => {
    expect(github(report)).toMatch(
      /^::error file=my apps\/a%2Cb%3A100%25\.yaml,line=4,col=3,title=name-invalid::ConfigMap [^\n]*%0AUse [^\n]*$/,
    );
  });

  test("in GitHub annotations from a subfolder of the repository", () => {
    vi.stubEnv("GITHUB_WORKSPACE", dirname(process.cwd()));
    const annotation = github(report);
    vi.unstubAllEnvs();
    expect(annotation).toContain(`::error file=${basename(process.cwd())}/my apps/`);
  });

  test("in SARIF", () => {
    const { version, runs } = JSON.parse(sarif(report));
    const [result] = runs[0].results;
    expect(version).toBe("2.1.0");
    expect(runs[0].tool.driver.rules[result.ruleIndex].id).toBe("name-invalid");
    expect(result.message.text).toContain("\\[x\\](y)");
    expect(result).toMatchObject({
      ruleId: "name-invalid",
      level: "error",
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri: "my%20apps/a%2Cb%3A100%25.yaml" },
            region: { startLine: 4, startColumn: 3 },
          },
        },
      ],
    });
  });
});
