import { Project } from "../../base/project.js";
import { count, listSome, printable } from "../../base/text.js";
import {
  verifyOnLocalServer,
  type LocalOptions,
  type LocalReport,
} from "../../api-server/verify/local/run.js";
import { github } from "../../finding-formats/github.js";
import { findingAsJson } from "../../finding-formats/json.js";
import { countOf } from "../../finding-formats/result.js";
import { sarifLog } from "../../finding-formats/sarif.js";
import { text } from "../../finding-formats/text.js";
import { SERVER_RULES } from "../../rules/server.js";
import { colorsFor, print, progress, report, reportProblems } from "../terminal.js";

export interface LocalFlags extends Omit<LocalOptions, "progress"> {
  readonly format: "text" | "json" | "sarif" | "github";
}

export async function verifyLocally(project: Project, flags: LocalFlags): Promise<void> {
  const result = await verifyOnLocalServer(project, { ...flags, progress });
  reportProblems(result.warnings);
  const output = FORMATS[flags.format](result);
  if (output !== "") print(output);
  for (const line of summarize(result)) report(printable(line));
  if (countOf(result, "error") > 0) process.exitCode = 1;
}

const FORMATS: Record<LocalFlags["format"], (result: LocalReport) => string> = {
  text: (result) => text(result, colorsFor(process.stdout)),
  github,
  sarif: (result) => sarifLog(result, SERVER_RULES),
  json(result) {
    const { findings, unchecked, totals, clusters, sent, serverVersion } = result;
    const [errors, warnings] = [countOf(result, "error"), countOf(result, "warning")];
    const data = {
      findings: findings.map((one) => ({ ...findingAsJson(one), app: one.app, clusters: one.clusters })),
      summary: { errors, warnings, ...totals, clusters, sent },
      notChecked: unchecked,
      kubernetesVersion: serverVersion,
    };
    return JSON.stringify(
      data,
      (_, value: unknown) => (value instanceof Set ? Array.from<unknown>(value) : value),
      2,
    );
  },
};

function summarize({ unchecked, totals, clusters, sent, serverVersion }: LocalReport): string[] {
  const { accepted, refused, notChecked } = totals;
  const objects = `${count(accepted + refused + notChecked, "object")} on ${count(clusters, "cluster")}`;
  return [
    ...unchecked.map((same) => `Not checked: ${listSome([...same.objects], 2)}: ${same.reason}.`),
    `${objects}: ${accepted} accepted, ${refused} refused, ${notChecked} not checked (${sent} sent to kube-apiserver ${serverVersion}).`,
  ];
}
