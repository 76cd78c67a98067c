import { groupBy } from "../base/memo.js";
import { count } from "../base/text.js";
import type { MatrixCell } from "../inventory/matrix.js";
import { addressOf } from "./address.js";
import { moveByArrow } from "./arrows.js";
import { liesIn, report } from "./data.js";

const MARKS = [
  { kind: "changed", sign: "●", label: "changed", holds: (cell: MatrixCell) => cell.changed },
  {
    kind: "differs",
    sign: "≠",
    label: "not the app's usual version",
    holds: (cell: MatrixCell) => cell.differs,
  },
  {
    kind: "pinned",
    sign: "■",
    label: "pinned, or on another branch",
    holds: ({ installs }: MatrixCell) => installs.some((one) => one.revision ?? one.waiting),
  },
  {
    kind: "waits",
    sign: "→",
    label: "another version waits",
    holds: ({ installs, images }: MatrixCell) => [...installs, ...images].some((one) => one.waiting),
  },
  { kind: "findings", sign: "▲", label: "has findings", holds: (cell: MatrixCell) => cell.findings > 0 },
];

/** More places than this get narrow columns, or go down the page if there are fewer apps. */
const MOST_COLUMNS = 8;

const upTo = (id: string, depth: number) => id.split("/", depth).join("/");

const waveOf = new Map(
  report.waves.flatMap(({ revisions }, wave) =>
    revisions.flatMap(({ clusters }) => clusters.map((id) => [id, wave] as const)),
  ),
);

/** Places by their earliest wave, and then by name. Those under one heading stay together. */
function inOrderOfWaves(members: ReadonlyMap<string, readonly string[]>, depth: number): string[] {
  const { compare } = new Intl.Collator("en", { numeric: true });
  const waves = [...members].map(([place, ids]) => ({
    place,
    wave: Math.min(...ids.map((id) => waveOf.get(id) ?? report.waves.length)),
  }));
  const places = waves.sort((a, b) => a.wave - b.wave || compare(a.place, b.place)).map(({ place }) => place);
  return [...groupBy(places, (place) => upTo(place, depth - 1)).values()].flat();
}

interface MatrixProps {
  /** The view that a region opens in. */
  readonly view: string;
  /** A region shows its clusters, and a wider part its regions. */
  readonly part: string;
  readonly cells: readonly MatrixCell[];
}

export function Matrix({ view, part, cells: all }: MatrixProps) {
  const depth = part.includes("/") ? 3 : 2;
  const cells = all.filter(({ cluster }) => liesIn(cluster, part));
  const ids = new Set([...report.clusters.map(({ id }) => id), ...cells.map(({ cluster }) => cluster)]);
  const members = groupBy(
    [...ids].filter((id) => liesIn(id, part)),
    (id) => upTo(id, depth),
  );
  const places = inOrderOfWaves(members, depth);
  const apps = [...new Set(cells.map(({ app }) => app))];
  const groups = groupBy(cells, ({ app, cluster }) => `${app} ${upTo(cluster, depth)}`);

  const appLink = (name: string) => <a href={addressOf("app", { name })}>{name}</a>;
  const placeLink = (place: string, from: number) => (
    <a href={depth === 3 ? addressOf("cluster", { id: place }) : addressOf(view, { in: place })}>
      {place.split("/").slice(from).join("/")}{" "}
      {depth === 2 && <small>{count(members.get(place)?.length ?? 0, "cluster")}</small>}
    </a>
  );
  const cellAt = (app: string, place: string) => (
    <Cells cells={groups.get(`${app} ${place}`) ?? []} opened={addressOf(view, { in: place })} />
  );
  const isTurned = places.length > Math.max(MOST_COLUMNS, apps.length);
  const above = [...groupBy(places, (place) => upTo(place, depth - 1))];

  return (
    <>
      <div class="legend">
        <Trail view={view} part={part} />
        <ul class="inline">
          <li>Chart version, then image tag. Arrow keys move between cells.</li>
          {MARKS.filter(({ holds }) => cells.some(holds)).map(({ kind, sign, label }) => (
            <li>
              <b class={kind}>{sign}</b> {label}
            </li>
          ))}
        </ul>
      </div>
      <div class="scroller" role="group" aria-label="Apps by place" tabIndex={0} onKeyDown={moveByArrow}>
        {isTurned ? (
          <table class="matrix">
            <thead>
              <tr>
                <th scope="col" class="corner">
                  {depth === 2 ? "Region" : "Cluster"}
                </th>
                {apps.map((app) => (
                  <th scope="col">{appLink(app)}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {places.map((place) => (
                <tr>
                  <th scope="row">{placeLink(place, depth === 2 ? 0 : 2)}</th>
                  {apps.map((app) => cellAt(app, place))}
                </tr>
              ))}
            </tbody>
          </table>
        ) : (
          <table class={places.length > MOST_COLUMNS ? "matrix narrow" : "matrix"}>
            <thead>
              <tr>
                <th scope="col" rowSpan={2} class="corner">
                  App
                </th>
                {above.map(([name, below]) => (
                  <th scope="col" colSpan={below.length}>
                    <a href={addressOf(view, { in: name })}>{name}</a>
                  </th>
                ))}
              </tr>
              <tr>
                {places.map((place) => (
                  <th scope="col">{placeLink(place, depth - 1)}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {apps.map((app) => (
                <tr>
                  <th scope="row">{appLink(app)}</th>
                  {places.map((place) => cellAt(app, place))}
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </div>
    </>
  );
}

function Trail({ view, part }: Omit<MatrixProps, "cells">) {
  if (part === "") return null;
  return (
    <nav aria-label="Part of the fleet">
      <a href={addressOf(view)}>All</a>
      {part.split("/").map((name, index) => (
        <>
          {" / "}
          <a href={addressOf(view, { in: upTo(part, index + 1) })}>{name}</a>
        </>
      ))}
    </nav>
  );
}

function versionOf({ installs: [install] }: MatrixCell): string {
  if (install === undefined) return "removed";
  if (install.unknown !== undefined) return "not checked";
  return install.waiting === undefined ? (install.version ?? "no version") : "not yet";
}

/** One app in one place. Several clusters open to `opened`. */
function Cells({ cells, opened }: { cells: readonly MatrixCell[]; opened: string }) {
  const [first, second] = cells;
  if (first === undefined) return <td />;
  const marks = MARKS.filter(({ holds }) => cells.some(holds));
  const versions = [...groupBy(cells, (cell) => `${versionOf(cell)} ${cell.tag ?? ""}`).values()];
  return (
    <td class={marks.map(({ kind }) => `is-${kind}`).join(" ")}>
      <a href={second ? opened : addressOf("app", { name: first.app, cluster: first.cluster })}>
        <span>
          {versions.map(([cell = first, ...others]) => (
            <span class="version">
              {versionOf(cell)}
              {second && <span class="muted"> ×{others.length + 1}</span>}{" "}
              {cell.tag && (
                <span class="tag" title={cell.tag}>
                  {cell.tag}
                </span>
              )}
            </span>
          ))}
        </span>
        <span class="marks">
          {marks.map(({ kind, sign, label }) => (
            <b class={kind} role="img" aria-label={label} title={label}>
              {sign}
            </b>
          ))}
        </span>
      </a>
    </td>
  );
}
