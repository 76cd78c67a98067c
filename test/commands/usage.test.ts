import { expect, it } from "vitest";
import { packageVersion } from "../../src/base/package.js";
import { createProgram } from "../../src/commands/program.js";
import { folder } from "../support/files.js";
import { BIN, fleetc, run } from "../support/processes.js";

it.each([
  [["snth"], /Did you mean synth/],
  [["synth", "--frobnicate"], /unknown option/],
  [["synth", "--overlay", "x.yaml"], /--overlay needs --out/],
  [["synth", "--overlay", "x.yaml", "--out", "dist/"], /--overlay needs --out/],
  [["synth", "--out", "dist/x"], /cannot be inside dist/],
  [["check", "--only", "prodution"], /is no environment. Did you mean "production"/],
  [["check", "--only", "production/us-east-1/mc09"], /is no cluster in production\/us-east-1/],
  [["check", "--only", "a/b/c/d"], /environment\[\/region\[\/cluster\]\]/],
  [["check", "-C", "nowhere"], /no such folder/],
  [["explain", "mc01"], /The clusters are: .*integration\/us-east-1\/mc01/],
  [["explain", "integration/us-east-1/mc01", "kube-aplier"], /Did you mean "kube-applier"/],
  [
    ["explain", "integration/us-east-1/mc01", "kube-applier", "image.tag"],
    /Did you mean "kubeApplier.image.tag"/,
  ],
  [[], /Usage: fleetc/],
])("%j is a wrong call", async (args, message) => {
  expect(await fleetc(args)).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
});

it("says what to do outside a project", async () => {
  expect(await fleetc(["synth"], { cwd: folder() })).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/no config\/ folder.*fleetc init/s),
  });
});

it("prints its version", async () => {
  expect(await fleetc(["--version"])).toEqual({ code: 0, stdout: `${packageVersion()}\n`, stderr: "" });
});

it.each(createProgram().commands.map((command) => command.name()))("%s --help has examples", async (name) => {
  expect(await fleetc([name, "--help"])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(`Examples:\n.*fleetc ${name}`),
  });
});

it("colours on request, and never under NO_COLOR", async () => {
  const explain = async (env) =>
    (
      await fleetc(["explain", "integration/us-east-1/mc01"], {
        env: { NO_COLOR: "", FORCE_COLOR: "", ...env },
      })
    ).stdout;
  expect(await explain({ FORCE_COLOR: "1" })).toContain("\u001b[");
  expect(await explain({ FORCE_COLOR: "1", NO_COLOR: "1" })).not.toContain("\u001b[");
  expect(await explain({ CI: "true" })).not.toContain("\u001b[");
});

it("ends quietly when its reader goes away", async () => {
  const script = `set -o pipefail; node "${BIN}" explain production/us-east-1/mc02 | true`;
  expect(await run("bash", ["-c", script])).toEqual({ code: 0, stdout: "", stderr: "" });
});
