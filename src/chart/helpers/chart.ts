// What follows from the chart that is being built.
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { errorMessage } from "../../base/errors.js";
import { ChartError } from "../../model/chart-error.js";
import { chartInfo, release } from "../context.js";
import { FIRST_TRUE } from "../operators/logic.js";
import { FULL_NAME, isAscii } from "../operators/text.js";
import { field } from "../props.js";
import { currentSession, type Session } from "../session.js";
import { apply, fixedText } from "../symbolic.js";
import { liftOutput } from "../trace/lift.js";
import { noteResult } from "../trace/naming.js";
import { ASCII, TEXT } from "../value-type.js";

export function runningChart(caller: string): Session["chart"] {
  const session = currentSession();
  if (session) return session.chart;
  throw new ChartError(
    `${caller}() is called outside build()`,
    "Call it inside build(), or in a function that build() calls.",
  );
}

export interface NameOverrides {
  /** Takes the place of the chart's name. */
  readonly nameOverride?: string;
  /** Takes the place of the whole name. */
  readonly fullnameOverride?: string;
}

/** `<release>-<chart>` in at most 63 characters, or the release's name if it holds the chart's, as in `helm create`. */
export function fullName(values: NameOverrides = {}): string {
  runningChart("fullName");
  const name = apply(FIRST_TRUE, [field(values, "nameOverride"), chartInfo.name]);
  const parts = [release.name, name, field(values, "fullnameOverride") ?? ""];
  const full = apply(FULL_NAME, parts, parts.every((part) => isAscii(liftOutput(part))) ? ASCII : TEXT);
  noteResult("fullName", full);
  return full as string;
}

/** The text of a file in the chart's folder, with `\n` at the end of each line however it was saved. */
export function file(path: string | URL): string {
  const { name, path: folder, root } = runningChart("file");
  const named = path instanceof URL ? fileURLToPath(path) : fixedText(path, "a file's path");
  try {
    return root.text(relative(root.root, resolve(folder, named)), `charts/${name}/${named}`);
  } catch (thrown) {
    const [reason = ""] = errorMessage(thrown).split("\n");
    throw new ChartError(
      reason.replace(/:\d+:\d+:/, ":"),
      "Name a text file by its path from the chart's folder.",
    );
  }
}
