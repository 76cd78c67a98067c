import { Option, type Command } from "commander";
import { UsageError } from "../../base/errors.js";
import { examples, formatOption, onlyOption, parseDuration, projectOf } from "../options.js";
import type { LocalFlags } from "./local.js";
import type { RemoteFlags } from "./remote.js";

type VerifyFlags = Partial<RemoteFlags> & LocalFlags & { readonly local?: boolean };

export function verify(program: Command): void {
  const local = (option: Option) => option.conflicts(["kubeconfig", "context"]);
  program
    .command("verify")
    .description("get an API server's verdict: a throwaway one's on the fleet, or a cluster's own")
    .argument("[cluster]", "environment/region/name, to go with --kubeconfig")
    .addOption(
      local(new Option("--local", "start etcd and kube-apiserver here, and apply the fleet to them")),
    )
    .addOption(local(onlyOption()))
    .addOption(local(new Option("--base <ref>", "apply this git ref's dist/ first, to find refused updates")))
    .addOption(local(formatOption("text", "json", "sarif", "github")))
    .option("--kubeconfig <file>", "the server to send dry runs to, and as whom")
    .option("--context <name>", "a context of that file (default: its current one)")
    .option("--timeout <time>", "how long one object may take (default: 35s)", parseDuration)
    .addHelpText(
      "after",
      examples(
        "fleetc verify --local",
        "fleetc verify --local --only production --base origin/main --format github",
        "fleetc verify production/us-east-1/mc01 --kubeconfig mc01.yaml",
      ),
    )
    .action(run);
}

async function run(cluster: string | undefined, flags: VerifyFlags, command: Command): Promise<void> {
  const { local, kubeconfig } = flags;
  if (local) {
    if (cluster !== undefined) throw new UsageError(`with --local, write --only ${cluster}`);
    const { verifyLocally } = await import("./local.js");
    await verifyLocally(projectOf(command), flags);
    return;
  }
  if (kubeconfig === undefined || cluster === undefined)
    throw new UsageError("give --local, or a cluster and its --kubeconfig <file>");
  if (kubeconfig === "") throw new UsageError("--kubeconfig needs a file");
  const { verifyRemotely } = await import("./remote.js");
  await verifyRemotely(projectOf(command), cluster, { ...flags, kubeconfig });
}
