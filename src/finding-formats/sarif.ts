// SARIF 2.1.0, for code-scanning services.
import { isAbsolute } from "node:path";
import { pathToFileURL } from "node:url";
import { packageVersion } from "../base/package.js";
import type { Position } from "../base/problem.js";
import type { Rule } from "../rules/rule.js";
import type { CheckResult } from "./result.js";

function locationOf({ file, line, column }: Position) {
  const uri = isAbsolute(file) ? pathToFileURL(file).href : file.split("/").map(encodeURIComponent).join("/");
  return {
    physicalLocation: { artifactLocation: { uri }, region: { startLine: line, startColumn: column } },
  };
}

/** In a result's message, square brackets make a link. */
const literal = (text: string) => text.replace(/[[\]]/g, "\\$&");

export function sarifLog({ findings }: CheckResult, rules: readonly Rule[]): string {
  const driver = {
    name: "fleetc",
    version: packageVersion(),
    rules: rules.map(({ id, severity, summary, reason, remedy }) => ({
      id,
      shortDescription: { text: summary },
      fullDescription: { text: reason },
      help: { text: remedy },
      defaultConfiguration: { level: severity },
    })),
  };
  const results = findings.map(({ rule, severity, message, remedy, at }) => ({
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: severity,
    message: { text: literal(`${message}. ${remedy}`) },
    locations: at ? [locationOf(at)] : [],
  }));
  const run = { tool: { driver }, columnKind: "utf16CodeUnits", results };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return JSON.stringify(log, undefined, 2);
}
