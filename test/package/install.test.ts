// The package as users get it. These tests install from the npm registry, or from npm's cache of it.
import { cpSync, existsSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, it } from "vitest";
import { parse } from "yaml";
import { folder, readTree, writeTree } from "../support/files.js";
import { commit, git } from "../support/git.js";
import { output, run } from "../support/processes.js";
import { ROOT } from "../support/programs.js";
import { exampleConfig } from "../support/project.js";

const timeout = 600_000;
const install = (cwd, ...packages) =>
  output("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", ...packages], { cwd });

describe("the package", { timeout }, () => {
  // Packing rebuilds lib/, which other tests are running, so it happens in a copy.
  const checkout = folder();
  beforeAll(async () => {
    const tracked = await output("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
    for (const path of tracked.split("\0").filter((path) => path && existsSync(join(ROOT, path)))) {
      cpSync(join(ROOT, path), join(checkout, path));
    }
    git(checkout, "init");
    commit(checkout);
  });

  it("installs from a git URL, and compiles a folder that holds only config/", async () => {
    const cwd = folder({ "package.json": "{}", ...exampleConfig("hosted") });
    await install(cwd, `git+${pathToFileURL(checkout)}`);
    await output("npm", ["exec", "--no", "--", "fleetc", "synth"], { cwd });
    expect(readTree(join(cwd, "dist/clusters/hosted"))).toEqual(readTree(join(ROOT, "dist/clusters/hosted")));
  });

  it("from npm pack creates a project that compiles, passes its tests and runs its workflow", async () => {
    symlinkSync(join(ROOT, "node_modules"), join(checkout, "node_modules"));
    const tarball = join(checkout, (await output("npm", ["pack", "--silent"], { cwd: checkout })).trim());
    const host = folder({ "package.json": "{}" });
    await install(host, tarball);
    const cwd = join(folder(), "ma flotte é");
    await output(join(host, "node_modules/.bin/fleetc"), ["init", cwd]);

    await install(cwd);
    await output("npx", ["cdk8s", "synth"], { cwd });
    const configMap = "dist/clusters/production/us-east-1/mc01/hello/30_configmap_hello.yaml";
    expect(readFileSync(join(cwd, configMap), "utf8")).toContain("Hello from mc01 in production");
    expect((await output("npm", ["test"], { cwd })).match(/^passed /gm)).toHaveLength(3);
    await output("npm", ["run", "lint"], { cwd });
    git(cwd, "init");
    commit(cwd);

    const summary = join(dirname(cwd), "summary.md");
    const { jobs } = parse(readFileSync(join(cwd, ".github/workflows/fleet.yaml"), "utf8"));
    // The programs that the workflow installs are on the PATH already.
    const steps = [
      ...jobs.check.steps.filter(({ id, env }) => id !== "needs" && !env?.PACKAGES),
      jobs.verify.steps.at(-1),
    ];
    async function workflow() {
      const codes = [];
      for (const step of steps.filter(({ name }) => name)) {
        codes.push(
          (
            await run("bash", ["-e", "-c", step.run], {
              cwd,
              env: {
                BASE: "HEAD",
                GITHUB_STEP_SUMMARY: summary,
                GITHUB_OUTPUT: `${summary}.out`,
                RUNNER_TEMP: dirname(cwd),
              },
            })
          ).code,
        );
      }
      return codes;
    }
    expect(await workflow()).toEqual([0, 0, 0, 0, 0, 0, 0]);
    writeTree(cwd, { "config/production/defaults.yaml": "apps: {hello: {values: {replicas: 5}}}" });
    // A pull request need not touch dist/.
    expect(await workflow()).toEqual([0, 0, 0, 0, 0, 0, 0]);
    expect(readFileSync(summary, "utf8")).toContain("replicas");
    expect(readFileSync(join(dirname(cwd), "fleet-report.html"), "utf8")).toContain("spec.replicas");

    const chart = "charts/hello/chart.ts";
    const careless = "f.patch(config, '/data/TAG', `${image.tag}`);\n    f.service(";
    writeTree(cwd, { [chart]: readFileSync(join(cwd, chart), "utf8").replace("f.service(", careless) });
    expect((await run("npx", ["eslint", "charts"], { cwd })).stdout).toContain(
      "restrict-template-expressions",
    );
  });
});
