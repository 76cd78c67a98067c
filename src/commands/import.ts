import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Command } from "commander";
import { InputError } from "../base/errors.js";
import { count, printable } from "../base/text.js";
import { examples } from "./options.js";
import { print, progress, reportProblems } from "./terminal.js";

export function importCommand(program: Command): void {
  program
    .command("import")
    .description("write config/ from the Applications that Argo CD runs today, and prove it")
    .argument(
      "<export>",
      "a folder of <env>/<region>/<cluster>.yaml, each from `kubectl get applications -n argocd -o yaml`",
    )
    .requiredOption("--repo <url>", "the URL by which the Applications know this repository")
    .addHelpText(
      "after",
      examples(
        "fleetc import /tmp/export --repo https://git.example.com/platform/fleet.git",
        "fleetc -C fleet import /tmp/export --repo git@git.example.com:platform/fleet.git",
      ),
    )
    .action(run);
}

async function run(argument: string, { repo }: { repo: string }, command: Command): Promise<void> {
  // Unlike other commands, this one makes its folder.
  const project = resolve(command.optsWithGlobals<{ directory?: string }>().directory ?? ".");
  const folder = [resolve(project, argument), resolve(argument)].find((path) => existsSync(path)) ?? argument;
  const { importFleet } = await import("../import/import.js");
  const { written, proof, problems } = await importFleet({
    project,
    folder,
    label: argument,
    repo,
    progress,
  });

  const total = `${count(proof.objects, "object")} of ${count(proof.applications, "Application")}`;
  const lines = [
    ...written.map((path) => `Wrote ${path}`),
    ...proof.differences.map(
      ({ text, isExplained }) => `${isExplained ? "Explained" : "UNEXPLAINED"}: ${text}`,
    ),
    `Compared ${total} with what Argo CD renders: ${proof.equal} are equal, ${proof.explained} differ for a known reason, ${proof.objects - proof.equal - proof.explained} differ otherwise.`,
  ];
  print(lines.map(printable).join("\n"));
  if (problems.some(({ severity }) => severity === "error")) throw new InputError(problems);
  reportProblems(problems);
}
