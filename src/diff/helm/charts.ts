import { isDeepStrictEqual } from "node:util";
import { digestOf } from "../../base/digest.js";
import { bytesOf, isBinary, type Files } from "../../base/files.js";
import { valueAt } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { paths, type Scope } from "../../model/layout.js";
import { differs, scopesOfEither, type Sides } from "../../model/output.js";
import { parseText } from "../../stored/parse.js";
import type { DiffWarning, Document, Pair } from "../differences.js";
import { pairUp } from "../documents.js";

const NOWHERE: Scope = { area: "chart", target: "", app: "" };

/** The files in which two charts differ. A template is text; a file that Helm reads as data is data. */
export const chartPairs = byIdentity((before: Files) =>
  byIdentity((after: Files): Pair[] => {
    const documents = (files: Files, other: Files) =>
      [...files]
        .filter(([path, text]) => other.get(path) !== text)
        .map(([path, text]): Document => {
          const data = /^(?!(?:.*\/)?templates\/).*\.(?:ya?ml|json)$/.test(path)
            ? parseText(text)
            : undefined;
          const value =
            (data?.length === 1 ? data[0] : undefined) ??
            (isBinary(text) ? `binary, sha256:${digestOf(bytesOf(text))}` : text);
          return { ...NOWHERE, id: path, object: `chart file ${path}`, value };
        });
    return pairUp(documents(before, after), documents(after, before)).filter(
      (pair) => !isDeepStrictEqual(pair.before, pair.after),
    );
  }),
);

/** A repository serves one content for each version, so a chart that is published needs a new one for each change. */
export function unversionedCharts(sides: Sides): DiffWarning[] {
  // The copy of a third-party chart has a hash after its name, and its version is not ours to raise.
  const isEmitted = ({ area, app }: Scope) => area === "chart" && !/\.[0-9a-f]{6,}$/.test(app);
  return scopesOfEither(sides)
    .filter((scope) => isEmitted(scope) && differs(sides, scope))
    .flatMap((scope): DiffWarning[] => {
      const [before, after] = [sides.before, sides.after].map(({ files }) =>
        valueAt(parseText(files.get(`${paths.helmChart(scope.app)}/Chart.yaml`) ?? "")?.[0], ["version"]),
      );
      if (typeof after !== "string" || before !== after) return [];
      const message = `the Helm chart changed, but its version is still ${after}. Raise \`version\` in its chart.ts if you publish it`;
      return [{ ...scope, id: "chart-version", message }];
    });
}
