// One cell for each app on each cluster: what runs there, and what is notable about it.
import { entry, groupBy } from "../base/memo.js";
import type { Problem } from "../base/problem.js";
import { compareText } from "../base/text.js";
import { mostCommon } from "../base/votes.js";
import type { Change } from "../diff/differences.js";
import { parseImage } from "../kubernetes/images.js";
import { isCluster } from "../model/layout.js";
import type { ImageList } from "./images.js";
import type { Install, InstallGroup } from "./installs.js";

export interface MatrixCell {
  readonly app: string;
  readonly cluster: string;
  /** What runs, and then what waits. Empty for an app that a change removes. */
  readonly installs: readonly Install[];
  readonly images: readonly { readonly image: string; readonly waiting?: string }[];
  /** Why it may run images that are not listed. */
  readonly unseen: readonly string[];
  /** The tag of the app's main image or, if another image is unusual here, that one's name and tag. */
  readonly tag?: string;
  /** Whether its chart's version, or an image's tag or digest, is not the app's most common one. */
  readonly differs: boolean;
  readonly findings: number;
  readonly changed: boolean;
  /** The objects that the change touches. */
  readonly changes: readonly { readonly object: string; readonly action: "added" | "removed" | "changed" }[];
}

type Mutable<Item> = { -readonly [Key in keyof Item]: Item[Key] };

export function buildMatrix(
  installs: readonly InstallGroup[],
  { images, unseen }: ImageList,
  findings: readonly Problem[],
  changes: readonly Change[],
): MatrixCell[] {
  const cells = new Map<string, Mutable<MatrixCell>>();
  const found = (cluster: string, app = "") => cells.get(`${app}\0${cluster}`);
  const cellAt = (cluster: string, app: string) =>
    entry(cells, `${app}\0${cluster}`, () => ({
      app,
      cluster,
      installs: [],
      images: [],
      unseen: [],
      differs: false,
      findings: 0,
      changed: false,
      changes: [],
    }));
  const cellsOf = ({ environment, region, clusters, app }: ImageList["images" | "unseen"][number]) =>
    clusters.flatMap((name) => found(`${environment}/${region}/${name}`, app) ?? []);

  for (const { clusters, ...install } of installs)
    for (const cell of clusters.map((id) => cellAt(id, install.app)))
      cell.installs = [...cell.installs, install];
  for (const use of images)
    for (const cell of cellsOf(use))
      cell.images = [...cell.images, { image: use.image, waiting: use.waiting }];
  for (const part of unseen)
    for (const cell of cellsOf(part))
      cell.unseen = [...cell.unseen, [part.object, part.reason].filter(Boolean).join(": ")];
  for (const { app, clusters = [] } of findings)
    for (const cell of clusters.flatMap((id) => found(id, app) ?? [])) cell.findings++;
  for (const { area, target, app, object, field, action } of changes) {
    if (!isCluster(target) || app === "") continue;
    // A stack need not be named after an app.
    const cell = area === "cloud" ? found(target, app) : cellAt(target, app);
    if (cell === undefined) continue;
    cell.changed = true;
    if (area !== "manifests" || cell.changes.some((one) => one.object === object)) continue;
    const isWhole = field === "" && (action === "added" || action === "removed");
    cell.changes = [...cell.changes, { object, action: isWhole ? action : "changed" }];
  }

  return [...groupBy(cells.values(), ({ app }) => app)]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, row]) => withDifferences(row));
}

function withDifferences(row: readonly MatrixCell[]): MatrixCell[] {
  const chartOf = ({ installs }: MatrixCell) =>
    installs
      .slice(0, 1)
      .map(({ chart, version, dependencies }) => JSON.stringify([chart, version, dependencies]));
  const usualChart = mostCommon(row.flatMap(chartOf));
  const uses = row.flatMap(tagsOf);
  const usualTags = usualBy(
    uses,
    ({ name }) => name,
    ({ tag }) => tag,
  );
  const digested = uses.filter(({ digest }) => digest !== "");
  const usualDigests = usualBy(
    digested,
    ({ name, tag }) => `${name} ${tag}`,
    ({ digest }) => digest,
  );
  const names = uses.map(({ name }) => name);
  const app = row[0]?.app ?? "";
  const mainName =
    names.find((name) => name === app) ?? names.find((name) => name.includes(app)) ?? mostCommon(names);

  return row.map((cell) => {
    const tags = tagsOf(cell);
    const otherTag = tags.find(({ name, tag }) => usualTags.get(name) !== tag);
    const otherDigest = tags.find(
      ({ name, tag, digest }) => digest && usualDigests.get(`${name} ${tag}`) !== digest,
    );
    const unusual = otherTag ?? otherDigest;
    const shown = unusual ?? tags.find(({ name }) => name === mainName) ?? tags[0];
    const differs = unusual !== undefined || chartOf(cell).some((chart) => chart !== usualChart);
    if (shown === undefined) return { ...cell, differs };
    const name = shown.name === mainName ? "" : `${shown.name}:`;
    const digest = shown === otherDigest ? `@${shown.digest.slice(0, 15)}` : "";
    return { ...cell, tag: name + shown.tag + digest, differs };
  });
}

/** The most common value among the items of each key. */
function usualBy<Item>(
  items: readonly Item[],
  keyOf: (item: Item) => string,
  valueOf: (item: Item) => string,
) {
  return new Map([...groupBy(items, keyOf)].map(([key, same]) => [key, mostCommon(same.map(valueOf))]));
}

/** The tags of each image that runs. An image goes by the end of its name, since each region may have its own registry. */
function tagsOf({ images }: MatrixCell) {
  const running = images.filter(({ waiting }) => waiting === undefined).map(({ image }) => parseImage(image));
  return [...groupBy(running, ({ repository }) => repository.replace(/.*\//, ""))].map(([name, uses]) => ({
    name,
    tag: [...new Set(uses.map(({ tag, digest }) => tag ?? digest?.slice(0, 15) ?? "latest"))].join(", "),
    digest: [...new Set(uses.flatMap(({ digest }) => digest ?? []))].join(", "),
  }));
}
