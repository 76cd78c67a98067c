import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Option, type Command } from "commander";
import { caching } from "../base/cache.js";
import { InputError } from "../base/errors.js";
import { count, printable } from "../base/text.js";
import type { ImportResult } from "../import/import.js";
import { examples } from "./options.js";
import { print, progress, reportProblems } from "./terminal.js";

export function importCommand(program: Command): void {
  program
    .command("import")
    .description("write config/ from the Applications that Argo CD runs today, and prove it")
    .argument(
      "<export>",
      "a folder of <env>/<region>/<cluster>.yaml, each from `kubectl get applications -o yaml`, and <cluster>/<application>.yaml from `argocd app manifests`",
    )
    .option(
      "--repo <url>",
      "the URL by which the Applications know this repository (default: git.repo of config/)",
    )
    .option(
      "--app <name>",
      "only this Application, added to a config/ that exists (repeatable)",
      (name: string, earlier?: string[]) => [...(earlier ?? []), name],
    )
    .option("--inline-values", "copy value files into config/, and do not list them")
    .addOption(
      new Option("--check", "write nothing, and prove config/ as it is against the export").conflicts(
        "inlineValues",
      ),
    )
    .addHelpText(
      "after",
      examples(
        "fleetc import /tmp/export --repo https://git.example.com/platform/fleet.git",
        "fleetc -C fleet import /tmp/export --repo git@git.example.com:platform/fleet.git",
        "fleetc -C fleet import /tmp/export --app ingress --app cert-manager",
        "fleetc -C fleet import /tmp/export --check",
      ),
    )
    .action(run);
}

interface Flags {
  readonly repo?: string;
  readonly app?: string[];
  readonly inlineValues?: boolean;
  readonly check?: boolean;
}

async function run(argument: string, { check, app, ...flags }: Flags, command: Command): Promise<void> {
  // Unlike other commands, this one may make its folder.
  const { directory = "." } = command.optsWithGlobals<{ directory?: string }>();
  const project = resolve(directory);
  const folder = [resolve(project, argument), resolve(argument)].find((path) => existsSync(path)) ?? argument;
  if (check) caching.mayCreate = false;
  const work = check
    ? (await import("../import/check.js")).checkImport
    : (await import("../import/import.js")).importFleet;
  const result = await work({ ...flags, project, folder, label: argument, apps: app, progress });

  print(linesFor(result).map(printable).join("\n"));
  if (result.problems.some(({ severity }) => severity === "error")) throw new InputError(result.problems);
  reportProblems(result.problems);
}

function linesFor({ written, proof, helm, suppressions }: ImportResult): string[] {
  const { proven, named, unproven, explained, unexplained } = proof.counts;
  const total = proven + named + unproven + explained + unexplained;
  const rows = [
    [proven, "equal Argo CD's manifests in every field, and so are proven"],
    [named, "match Argo CD only by name"],
    [unproven, "were compared only with fleetc's own render, so Argo CD may differ"],
    [explained, "differ for a known reason"],
    [unexplained, "differ otherwise"],
  ] as const;
  return [
    ...written.map((path) => `Wrote ${path}`),
    ...proof.explained.map((text) => `Explained: ${text}`),
    ...proof.unexplained.map((text) => `UNEXPLAINED: ${text}`),
    `Compared ${count(total, "object")} of ${count(proof.applications, "Application")}:`,
    ...rows.map(([amount, text]) => `  ${String(amount).padStart(String(total).length)} ${text}`),
    ...(helm
      ? [
          `Charts were rendered with Helm ${helm}. Argo CD's Helm may be another version, and render otherwise.`,
        ]
      : []),
    ...(suppressions
      ? [
          "",
          "The rules refuse some objects that run today. Correct them, or add this to config/defaults.yaml:",
          "",
          ...suppressions.trimEnd().split("\n"),
        ]
      : []),
  ];
}
