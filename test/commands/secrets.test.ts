// Secrets stay out of git, and out of every output.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { configMap, demoChart, fleet, HELM_DELIVERY, vendored } from "../sources/fleet.js";
import { writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { exampleConfig, project } from "../support/project.js";

const secret = (data) => `apiVersion: v1\nkind: Secret\nmetadata: {name: login}\nstringData: ${data}\n`;

function repository(files) {
  const cwd = project(files);
  git(cwd, "init");
  const said = async (...args) => {
    const { code, stdout, stderr } = await fleetc(args, { cwd });
    return `${code} ${stdout}${stderr}`;
  };
  return { cwd, said };
}

describe.skipIf(missing("helm", "kustomize"))("what would be committed", () => {
  test.each([
    [
      "a password",
      "{password: made-up-Xk29}",
      "{url: 'db?p={{ .Values.password }}'}",
      /^1 .*values.password fills a Secret/,
    ],
    [
      "a value that becomes one",
      "{conn: made-up-Xk29}",
      "{password: {{ .Values.conn }} }",
      /^1 .*values.conn fills a Secret/,
    ],
    [
      "a user's name",
      "{user: postgres}",
      "{username: {{ .Values.user }}, password: default }",
      /^0 Compiled/,
    ],
  ])("%s that fills a Secret", async (_, values, data, verdict) => {
    const { said } = repository(
      vendored(demoChart({ "templates/values.yaml": secret(data) }), `    values: ${values}`),
    );
    expect(await said("synth")).toMatch(verdict);
  });

  test("a Secret's content from a file is refused only while git ignores the file", async () => {
    const { cwd, said } = repository({
      ...fleet({ db: { chart: { kustomize: "./k" } } }),
      "k/kustomization.yaml": { secretGenerator: [{ name: "db", envs: ["db.env"] }] },
      "k/db.env": "CONN=made-up-Xk29\n",
    });
    expect(await said("synth")).toMatch(/^0 /);
    writeTree(cwd, { ".gitignore": "*.env\n" });
    expect(await said("synth")).toMatch(
      /^1 k\/db.env:1:1: .* takes its key CONN .*\[secret-from-ignored-file\]/,
    );
  });

  test("git ignores whatever Terraform leaves beside a stack, whatever the project's .gitignore says", async () => {
    const { cwd, said } = repository({ ...exampleConfig("integration"), ".gitignore": "!/dist/**\n" });
    await said("synth");
    commit(cwd);
    const stack = git(cwd, "ls-files", "dist/cloud/*/main.tf.json")
      .split("\n")[0]
      .replace("main.tf.json", "");
    const names = [
      "terraform.tfstate",
      "any-plan",
      "a.auto.tfvars",
      ".terraform/modules/a/main.tf",
      ".terraform.lock.hcl",
    ];
    writeTree(cwd, Object.fromEntries(names.map((name) => [stack + name, "x"])));
    expect(git(cwd, "status", "--porcelain")).toBe(`?? ${stack}.terraform.lock.hcl`);
  });

  test("check fails while git ignores dist/, unless the config says why", async () => {
    const files = (settings) => ({ ...vendored(demoChart(), "", settings), ".gitignore": "dist/\n" });
    const { cwd, said } = repository(files({}));
    await said("synth");
    expect(await said("check")).toMatch(/^1 .gitignore:1:1: the pattern dist\/ makes git ignore all of dist/);
    const { "config/defaults.yaml": defaults } = files({ output: { uncommitted: "A pipeline uploads it." } });
    writeTree(cwd, { "config/defaults.yaml": defaults });
    expect(await said("check")).toMatch(/^0 dist\/ is current/);
  });
});

describe.skipIf(missing("helm")).each([
  ["rendered", {}],
  ["helm", HELM_DELIVERY],
])("under %s delivery", (_, delivery) => {
  const chart = demoChart({
    "values.yaml": "mode: fromTheChart\n",
    "templates/values.yaml": configMap(
      "c",
      '{host: "{{ .Values.host }}", conf: "unlock {{ .Values.auth.password }}"}',
    ),
    "templates/secret.yaml": secret(
      '{a: "{{ sha256sum .Values.first }}", b: "{{ urlquery .Values.relay }}", host: "{{ .Values.host }}"}',
    ),
  });
  const values = (age) =>
    `    values: {host: ${age}.example.com, first: Planted1${age}, relay: "a/\${fleet.vars.part}", auth: {password: Planted3${age}}}`;
  const files = (age) =>
    vendored(chart, values(age), {
      ...delivery,
      vars: { part: `Planted2${age}` },
      policy: { rules: { "secret-material": "off" } },
    });

  test("no output shows a value that was hashed, encoded or named like a password, on either side of a change", async () => {
    const { cwd, said } = repository(files("old"));
    expect(await said("synth")).toMatch(/^0 /);
    commit(cwd);
    writeTree(cwd, { "config/defaults.yaml": files("new")["config/defaults.yaml"] });
    const explained = await said("explain", "test/us-east-1/one");
    const diff = await said("diff", "--format", "json");
    expect(await said("report", "--base", "HEAD", "--out", "r.html")).toMatch(/^0 /);
    const outputs = [explained, diff, readFileSync(join(cwd, "r.html"), "utf8")];
    expect(outputs.map((text) => text.match(/Planted\w*/g))).toEqual([null, null, null]);
    expect(explained).toMatch(/host: "?new.example.com[^]*mode: "?fromTheChart/);
    expect(diff).toContain("old.example.com");
  });
});
