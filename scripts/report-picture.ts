// Writes docs/report.png: the example fleet's report, for a change that tries a new image in one region, with wider access.
import { appendFileSync, cpSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { withScratchFolder } from "../src/base/scratch.js";
import { launchBrowser } from "../test/support/browser.js";
import { commit, git } from "../test/support/git.js";
import { BIN, output } from "../test/support/processes.js";
import { ROOT } from "../test/support/programs.js";

const CHANGE = `    apps:
      kube-applier:
        values:
          kubeApplier:
            image: {tag: v1.5.0, digest: "sha256:${"5".repeat(64)}"}
            rbac:
              rules: [{apiGroups: ["*"], resources: ["*"], verbs: ["*"]}]
`;

await withScratchFolder(async (folder) => {
  const fleetc = (...args: string[]) => output(process.execPath, [BIN, "-C", folder, ...args]);
  for (const name of ["config", "manifests"])
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  await fleetc("synth");
  git(folder, "init", "--initial-branch=main");
  commit(folder);
  appendFileSync(join(folder, "config/production/eu-west-1.yaml"), CHANGE);
  await fleetc("report", "--base", "main", "--out", "report.html");

  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1280, height: 850 } });
  await page.goto(pathToFileURL(join(folder, "report.html")).href);
  await page.screenshot({ path: join(ROOT, "docs/report.png") });
  await browser.close();
});
