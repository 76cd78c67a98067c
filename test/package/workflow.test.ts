// The steps of the workflow that decide something. install.test.ts runs the others in a new project.
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parse } from "yaml";
import { folder } from "../support/files.js";
import { run } from "../support/processes.js";
import { missing, PATH, ROOT } from "../support/programs.js";

const FILE = join(ROOT, ".github/workflows/fleet.yaml");
const { jobs } = parse(readFileSync(FILE, "utf8"));
const step = ({ run: script }, cwd, env) =>
  run("bash", ["-e", "-c", script], { cwd, env: { RUNNER_TEMP: cwd, ...env } });

it.skipIf(missing("actionlint"))("passes actionlint", async () => {
  expect(await run("actionlint", [FILE])).toMatchObject({ code: 0, stdout: "" });
});

it.each([
  ["git:\n  repo: https://git.example.com/fleet.git # not helm\n", ""],
  ["images: {pinDigests: true}", "crane"],
  ["argocd: {delivery: helm}", "kubernetes-helm=4.2"],
  ['helm:\r\n  # As in Argo CD\r\n  version: "3.19"\r\n', "kubernetes-helm=3.19"],
  ["helm: {version: v3.19.0}", "kubernetes-helm=3.19.0"],
  ["apps:\n  a:\n    values:\n      helm: {version: 2}", "kubernetes-helm=4.2"],
  [Buffer.from("chart:\r\n  kustomize: ./a\r\n", "utf16le"), "kustomize=5"],
  ['chart: {git: "https://git.example.com/a.git"}', "kubernetes-helm=4.2 kustomize=5"],
])("installs what the fleet needs (%#)", async (config, packages) => {
  const cwd = folder({ "config/prod/us.yaml": config });
  await step(
    jobs.check.steps.find(({ id }) => id === "needs"),
    cwd,
    { GITHUB_OUTPUT: "output" },
  );
  expect(readFileSync(join(cwd, "output"), "utf8")).toBe(`packages=${packages}\n`);
});

it.each([
  ["writes a comment", "", 0, "POST repos/o/r/issues/5/comments"],
  ["rewrites its first comment", "11\\n12\\n", 0, "PATCH repos/o/r/issues/comments/11 "],
  ["passes with a token that cannot write", "", 1, "::notice::"],
])("%s", async (_, ids, code, expected) => {
  const cwd = folder({
    gh: `#!/bin/sh\nif [ "$2" = --paginate ]; then printf '${ids}'; else echo "$@"; exit ${code}; fi\n`,
  });
  chmodSync(join(cwd, "gh"), 0o755);
  const body = "## Fleet diff\n\n$(exit 1) é";
  const env = {
    PATH: `${cwd}:${PATH}`,
    GITHUB_REPOSITORY: "o/r",
    NUMBER: "5",
    REPORT: "https://git.example.com/artifacts/7",
    DIFF: Buffer.from(body).toString("base64"),
  };
  expect(await step(jobs.comment.steps[0], cwd, env)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(expected),
  });
  expect(readFileSync(join(cwd, "comment.md"), "utf8")).toBe(
    `${body}\n\n[Download the full report](${env.REPORT})\n`,
  );
});
