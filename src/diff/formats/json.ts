import { printable } from "../../base/text.js";
import type { Scope } from "../../model/layout.js";
import type { Diff } from "../diff.js";
import type { Place } from "../differences.js";
import { compareEntries, group, type Grouped } from "../group.js";
import { peersOf } from "../reach.js";

/** Every finding with its exact values. Keys are only ever added to this. */
export function formatJson(diff: Diff): string {
  const entries = <Item extends Scope>(items: readonly Item[]) => group(items).sort(compareEntries);
  const reach = (found: Grouped<Scope>) => ({
    targets: found.targets.filter((target) => target !== ""),
    outOf: peersOf(found, diff).length,
  });
  const placed = (found: Grouped<Place>, details: object) => {
    const { area, app, object, waiting, promotion } = found;
    return { area, app, object, ...details, waiting, promotion, ...reach(found) };
  };
  const report = {
    version: 1,
    risks: entries(diff.risks).map((risk) => {
      const { id, message, refused = false, fields } = risk;
      return placed(risk, { id, message, refused, fields });
    }),
    warnings: entries(diff.warnings).map((one) => ({
      app: one.app,
      id: one.id,
      message: one.message,
      ...reach(one),
    })),
    restarts: entries(diff.restarts).map((restart) => placed(restart, {})),
    changes: entries(diff.changes).map((change) => {
      const { action, field, before, after, hidden, helmInput, unstable, schema } = change;
      return placed(change, { action, field, before, after, hidden, helmInput, unstable, schema });
    }),
    findings: entries(diff.findings?.brought ?? []).map((one) => {
      const { id, object, message, remedy, at } = one;
      return { id, object, message, remedy, at, ...reach(one) };
    }),
    earlierFindings: diff.findings?.earlier,
  };
  // JSON may hold these as they are, but a terminal would act on them.
  return JSON.stringify(report, null, 2).replace(/[^\n -~]/g, (character) => printable(character));
}
