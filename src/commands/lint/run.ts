import { UsageError } from "../../base/errors.js";
import type { Colors } from "../../base/problem.js";
import { printable } from "../../base/text.js";
import { MANIFEST_LIMITS } from "../../kubernetes/read/documents.js";
import { github } from "../../finding-formats/github.js";
import { countOf } from "../../finding-formats/result.js";
import { text } from "../../finding-formats/text.js";
import { remedyForUnknownRule, RULES } from "../../rules/audit.js";
import { LEVELS, type Level } from "../../rules/policy.js";
import { json, sarif, summarize } from "./formats.js";
import { lint, type LintReport } from "./lint.js";

type LintFormat = "text" | "json" | "sarif" | "github";
const FORMATS: Record<LintFormat, (report: LintReport, colors: Colors) => string> = {
  text,
  json,
  sarif,
  github,
};

export interface LintFlags {
  readonly format: LintFormat;
  readonly crds?: string[];
  readonly rule?: string[];
  readonly allowImage?: string[];
  readonly requireDigest?: boolean;
  readonly requireSource?: boolean;
  readonly kubeVersion?: string;
  readonly oneCluster?: boolean;
  readonly strict?: boolean;
}

/** Turns `fleetc lint`'s arguments into what it prints. */
export async function runLint(paths: readonly string[], flags: LintFlags, base: string, colors: Colors) {
  const { crds, allowImage: allow, requireDigest, requireSource, oneCluster, kubeVersion } = flags;
  if (kubeVersion !== undefined && !/^v?1\.\d+(?:\.|$)/.test(kubeVersion))
    throw new UsageError(`--kube-version ${kubeVersion}: write a version such as 1.33 or 1.33.5`);
  const policy = {
    rules: Object.fromEntries((flags.rule ?? []).map(parseSeverity)),
    images: { allow, requireDigest, requireSource },
    kubernetes: { version: kubeVersion },
  };
  const stdin = paths.includes("-") ? await readStdin() : undefined;
  const report = lint({ base, paths: paths.filter((path) => path !== "-"), stdin, crds, policy, oneCluster });
  return {
    result: FORMATS[flags.format](report, colors),
    notices: summarize(report).map(printable),
    failed: flags.strict ? report.findings.length > 0 : countOf(report, "error") > 0,
  };
}

function parseSeverity(setting: string): [string, Level] {
  const [id = "", word] = setting.split(/=(.*)/);
  if (!RULES.some((rule) => rule.id === id)) {
    throw new UsageError(`--rule ${setting}: no such rule. ${remedyForUnknownRule(id, RULES)}`);
  }
  const level = LEVELS.find((each) => each === word);
  if (level === undefined)
    throw new UsageError(`--rule ${setting}: write ${id}=error, ${id}=warning or ${id}=off`);
  return [id, level];
}

async function readStdin(): Promise<Uint8Array> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MANIFEST_LIMITS.fileBytes) {
      throw new UsageError(
        `standard input is larger than the limit of ${MANIFEST_LIMITS.fileBytes / 2 ** 20} MiB; lint it in parts`,
      );
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
