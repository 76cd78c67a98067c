// What the formats for people say, and in which order. They differ only in how they set it.
import { shortRevision } from "../../argocd/revisions.js";
import { groupBy } from "../../base/memo.js";
import { formatPosition } from "../../base/problem.js";
import { compareText, count, listSome } from "../../base/text.js";
import { isCluster, type Scope } from "../../model/layout.js";
import type { Diff } from "../diff.js";
import { RISKS, type Change, type NewFinding, type Place } from "../differences.js";
import { compareEntries, group } from "../group.js";
import { generalize } from "../generalize.js";
import { namesOf, reworded } from "../own-names.js";
import { describeReach, peersOf } from "../reach.js";
import { inBrief } from "./brief.js";
import { essenceOf, foldApps, foldChanges, foldObjects, joined, unfolded, type Folded } from "./fold.js";
import { contentLines, FOR_A_GLANCE, linesOf, objectLine, type Cuts, type Line } from "./lines.js";

export interface Notice {
  readonly id?: string;
  readonly subject: string;
  readonly message: string;
  readonly reach: string;
  readonly targets: readonly string[];
  readonly apps: readonly string[];
  readonly objects: readonly string[];
  readonly remedy?: string;
}

/** The changes of one app, or of the same several, that have the same reach. */
export interface Block {
  readonly title: string;
  readonly reach: string;
  readonly targets: readonly string[];
  readonly apps: readonly string[];
  /** The lines of each change. */
  readonly changes: readonly (readonly Line[])[];
}

export interface Outline {
  readonly summary: string;
  readonly risks: readonly Notice[];
  readonly warnings: readonly Notice[];
  readonly findings: readonly Notice[];
  readonly restarts: readonly Notice[];
  /** Their sizes add up to the summary's count of changes. */
  readonly sections: readonly {
    readonly title: string;
    readonly size: number;
    readonly blocks: readonly Block[];
  }[];
}

/** Up to this many objects with one risk are each named. */
const MOST_NAMED = 4;
const MOST_SCHEMA_CHANGES = 12;

function timing({ waiting, promotion }: Pick<Place, "waiting" | "promotion">): string {
  if (promotion)
    return `deployed by moving the pin from ${shortRevision(promotion.from)} to ${shortRevision(promotion.to)}`;
  return waiting === undefined ? "" : `waiting: pinned to ${shortRevision(waiting)}`;
}

export function outline(diff: Diff, cuts = FOR_A_GLANCE): Outline {
  const general = <Item extends Scope>(item: Item) =>
    reworded(item, (text) => generalize(text, namesOf({ target: item.target, app: "" }, diff.sides)));
  const grouped = <Item extends Place>(items: readonly Item[]) => group(items, general).sort(compareEntries);
  const entries = <Item extends Place>(items: readonly Item[]) =>
    foldApps(grouped(items).map(unfolded), diff);
  const reach = (found: Folded<Place>) => cuts.text(describeReach(found.targets, peersOf(found, diff)));
  const notice = (found: Folded<Place>, message = "", id?: string): Notice => ({
    id,
    subject: cuts.text(
      objectsOf(found, cuts) + (found.apps.length > 1 ? ` in ${found.apps.length} apps` : ""),
    ),
    message: cuts.text(message),
    reach: [reach(found), timing(found)].filter(Boolean).join("; "),
    targets: found.targets,
    apps: found.apps,
    objects: found.objects.map(cuts.text),
  });

  const risks = foldObjects(entries(diff.risks), MOST_NAMED + 1).sort(
    (a, b) => RISKS.indexOf(a.id) - RISKS.indexOf(b.id),
  );
  const findings = [
    ...groupBy(grouped(diff.findings?.brought ?? []).map(unfolded), (one) =>
      essenceOf(one, { object: "", at: "" }),
    ).values(),
  ].flatMap((same) => (same[0] && same.length > MOST_NAMED ? [joined(same[0], same)] : same));
  const changes = foldChanges(grouped(inBrief(diff, cuts)), diff, cuts).sort(compareEntries);
  // A release's changed values only count where no changed object shows them.
  const hasObjects = changes.some(({ helmInput }) => !helmInput);
  const sizeOf = (some: typeof changes) => some.filter(({ helmInput }) => !(helmInput && hasObjects)).length;
  const sections = [...groupBy(changes, timing)]
    .sort(([a], [b]) => compareText(a, b))
    .map(([when, some]) => ({
      title: when === "" ? "Changes" : when.charAt(0).toUpperCase() + when.slice(1),
      size: sizeOf(some),
      blocks: [...groupBy(some, (one) => [titleOf(one, cuts), ...one.targets].join("\0")).values()].flatMap(
        (same) =>
          same.slice(0, 1).map((first) => ({
            title: titleOf(first, cuts),
            reach: reach(first),
            targets: first.targets,
            apps: first.apps,
            changes: listed(same, cuts),
          })),
      ),
    }));
  return {
    summary:
      summarize(diff, sizeOf(changes), risks.length) +
      findingsSummary(findings.length, diff.findings?.earlier ?? 0),
    risks: risks.map((risk) => notice(risk, risk.message, risk.id)),
    warnings: entries(diff.warnings.map((one) => ({ ...one, object: one.app }))).map((one) =>
      notice(one, one.message, one.id),
    ),
    findings: findings.map((one) => ({ ...notice(one, one.message, one.id), remedy: remedyOf(one, cuts) })),
    restarts: entries(diff.restarts).map((restart) => notice(restart)),
    sections,
  };
}

function remedyOf({ at, remedy }: Folded<NewFinding>, cuts: Cuts): string {
  return cuts.text(`${at ? `${formatPosition(at)}: ` : ""}${remedy.replaceAll("\n", " ")}`);
}

function objectsOf({ objects }: Folded<Place>, cuts: Cuts): string {
  return objects.length > 2
    ? `${objects.length} objects (${listSome(objects, cuts.most(2))})`
    : objects.join(" and ");
}

function titleOf({ area, app, apps }: Folded<Change>, cuts: Cuts): string {
  const name =
    apps.length > 1
      ? `${count(apps.length, area === "cloud" ? "stack" : "app")} (${listSome(apps, cuts.most(3))})`
      : app;
  if (area === "cloud") return apps.length > 1 ? name : `cloud stack ${name}`.trim();
  if (area === "bootstrap") return `bootstrap bundle of ${name}`;
  if (name !== "") return cuts.text(name);
  return area === "argocd" ? "Argo CD" : area === "chart" ? "Helm charts" : "files";
}

/** The lines of each change: first what caused them, then those that many objects share, then object by object. */
function listed(changes: readonly Folded<Change>[], cuts: Cuts): Line[][] {
  const rank = ({ helmInput, area, objects }: Folded<Change>) =>
    helmInput || area === "argocd" ? 0 : objects.length > 1 ? 1 : 2;
  const ordered = changes.toSorted((a, b) => rank(a) - rank(b));
  return [...groupBy(ordered, ({ objects }) => objects.join("\0")).values()].flatMap((same) => {
    const schema = same.filter((one) => one.schema).sort((a, b) => schemaRank(a) - schemaRank(b));
    const rest = schema.splice(cuts.most(MOST_SCHEMA_CHANGES));
    const lines = [...same.filter((one) => !one.schema), ...schema].map((change, index) =>
      linesFor(change, index === 0, cuts),
    );
    const text = `… and ${count(rest.length, "more change")} to its schema, which --format json lists`;
    return rest.length > 0 ? [...lines, [{ mark: " ", depth: 1, text }]] : lines;
  });
}

/** Fields that go, then those that come, then all else. */
function schemaRank({ schema, action }: Folded<Change>): number {
  return schema?.keyword !== "" ? 2 : action === "removed" ? 0 : 1;
}

function linesFor(change: Folded<Change>, isFirst: boolean, cuts: Cuts): Line[] {
  const { field, before, after, variants, helmInput } = change;
  const name = objectLine({ ...change, object: objectsOf(change, cuts) }, cuts);
  if (helmInput) return [{ ...name, mark: " " }];
  const heading: Line[] = isFirst ? [{ ...name, mark: " " }] : [];
  if (variants !== undefined) {
    const text = cuts.text(`${field || "content"}: ${variants} other values, which --format json lists`);
    return [...heading, { mark: "~", depth: 1, text }];
  }
  if (field === "" && before === undefined)
    return [name, ...(after === undefined ? [] : contentLines(after, cuts))];
  return [...heading, ...linesOf(change, cuts)];
}

function summarize({ changes }: Diff, entries: number, risks: number): string {
  if (entries === 0) return "No changes.";
  const clusters = (some: readonly Change[]) =>
    new Set(some.map(({ target }) => target).filter(isCluster)).size;
  const [reached, waiting] = [clusters(changes), clusters(changes.filter((change) => change.waiting))];
  const where = reached > 0 ? ` on ${count(reached, "cluster")}` : "";
  const held = waiting > 0 ? ` (${waiting} waiting for a pin to move)` : "";
  return `${count(entries, "change")}${where}${held}, ${risks > 0 ? count(risks, "risk") : "no risks found"}.`;
}

function findingsSummary(brought: number, earlier: number): string {
  const old = earlier > 0 ? ` \`fleetc check\` lists ${count(earlier, "finding")} from before.` : "";
  return `${brought > 0 ? ` ${count(brought, "new finding")}.` : ""}${old}`;
}
