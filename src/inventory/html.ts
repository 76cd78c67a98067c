import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { packagePath } from "../base/package.js";
import { escapeCodeUnit } from "../base/text.js";
import { pack } from "./pack.js";
import type { FleetReport } from "./report.js";

/** One file that holds the page and its data. Its policy lets it run its own script, and load nothing. */
export function printReport(report: FleetReport): string {
  const built = (name: string) => readFileSync(packagePath(`lib/page/${name}`), "utf8");
  const [script, style] = [built("page.js"), built("style.css")];
  const allowed = (text: string) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  // With no "<" in it, no text can end the element or start a comment.
  const data = JSON.stringify(pack(report)).replaceAll("<", escapeCodeUnit);
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Fleet report</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="data">${data}</script>
<script>${script}</script>
</body>
</html>
`;
}
