import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { Option, type Command } from "commander";
import { attempt, InputError, UsageError } from "../base/errors.js";
import type { Problem } from "../base/problem.js";
import { printable } from "../base/text.js";
import { examples, parseDuration, projectFolder } from "./options.js";
import { print, report, reportProblems } from "./terminal.js";

interface BootstrapFlags {
  readonly adminKubeconfig: string;
  readonly adminContext?: string;
  readonly kubeconfig?: string;
  readonly context?: string;
  readonly impersonate?: boolean;
  readonly timeout?: number;
}

const BUNDLE = "dist/bootstrap/hosted/us-east-1/mc01/hcp-demo/manifests";

export function bootstrap(program: Command): void {
  program
    .command("bootstrap")
    .description("apply a bootstrap bundle to a hosted cluster's API server")
    .argument("<dir>", "a flat folder of manifests")
    .requiredOption("--admin-kubeconfig <file>", "the admin, who applies the first binding")
    .option("--admin-context <name>", "a context of that file (default: its current one)")
    .option("--kubeconfig <file>", "system:kas-bootstrap-container, who applies the rest")
    .option("--context <name>", "a context of that file (default: its current one)")
    .addOption(
      new Option(
        "--impersonate",
        "for older clusters: the admin applies the rest as system:hosted-cluster-config",
      ).conflicts(["kubeconfig", "context"]),
    )
    .option(
      "--timeout <time>",
      "limit the whole run (default: 3m for the server to start, then 50s for each object)",
      parseDuration,
    )
    .addHelpText(
      "after",
      examples(
        `fleetc bootstrap ${BUNDLE} --admin-kubeconfig admin.yaml --kubeconfig bootstrap.yaml`,
        "fleetc bootstrap ./manifests --admin-kubeconfig admin.yaml --impersonate --timeout 30s",
      ),
    )
    .action(run);
}

async function run(dir: string, options: BootstrapFlags, command: Command): Promise<void> {
  const { adminKubeconfig, adminContext, kubeconfig, context, impersonate, timeout } = options;
  if (!adminKubeconfig) throw new UsageError("--admin-kubeconfig needs a file");
  if (!kubeconfig && !impersonate) {
    throw new UsageError("give --kubeconfig FILE for the bootstrap identity, or --impersonate");
  }
  const path = (name: string) => resolve(projectFolder(command), name);
  if (!existsSync(path(dir)) || !statSync(path(dir)).isDirectory())
    throw new UsageError(`${dir}: no such folder`);

  const { applyBundle } = await import("../api-server/bootstrap/apply.js");
  const { CONFIG_USER, readBundle } = await import("../api-server/bootstrap/bundle.js");
  const { describeConnection, readKubeconfig } = await import("../kubernetes/client/kubeconfig.js");

  const problems: Problem[] = [];
  const bundle = attempt(problems, () => readBundle(path(dir), dir, { impersonate }));
  const admin = attempt(problems, () => readKubeconfig(path(adminKubeconfig), adminKubeconfig, adminContext));
  const identity = kubeconfig
    ? attempt(problems, () => readKubeconfig(path(kubeconfig), kubeconfig, context))
    : admin && { ...admin, impersonate: CONFIG_USER };
  if (!bundle || !admin || !identity) throw new InputError(problems);

  report(printable(`Admin:     ${describeConnection(admin)}`));
  report(printable(`Bootstrap: ${describeConnection(identity)}`));
  reportProblems(bundle.warnings);
  const told = new Set<string>();
  await applyBundle(bundle, {
    admin,
    identity,
    timeout,
    onDone: (line) => print(printable(line)),
    onWarning: (warning) => reportProblems([warning]),
    onWait(cause) {
      if (!told.has(cause)) report(printable(`Waiting: ${cause}`));
      told.add(cause);
    },
  });
}
