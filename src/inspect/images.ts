import { own } from "../data/json.js";
import { groupBy } from "../data/memo.js";
import { compareText, listSome, printable } from "../data/text.js";
import { imagesOf } from "../kubernetes/images.js";
import { podOf } from "../kubernetes/pods.js";
import type { RenderedApp } from "../sources/source.js";

/** One image of one app in one region. */
export interface ImageUse {
  readonly environment: string;
  readonly region: string;
  readonly app: string;
  readonly image: string;
  readonly source: { readonly commit: string; readonly date?: string } | null;
  readonly clusters: readonly string[];
}

export function listImages(apps: readonly RenderedApp[]): ImageUse[] {
  const uses = apps.flatMap(({ cluster, name: app, objects }) =>
    objects.flatMap((object) =>
      imagesOf(object).map(({ reference: image, container = "" }) => {
        const source = parseSource(own(podOf(object)?.annotations, `source.fleetc.dev/${container}`));
        return {
          use: { environment: cluster.environment, region: cluster.region, app, image, source },
          cluster: cluster.name,
        };
      }),
    ),
  );
  return [...groupBy(uses, ({ use }) => JSON.stringify(use))]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, same]) =>
      same
        .slice(0, 1)
        .map(({ use }) => ({ ...use, clusters: [...new Set(same.map(({ cluster }) => cluster))] })),
    );
}

function parseSource(annotation: unknown): ImageUse["source"] {
  const [, commit, date] = (typeof annotation === "string" && /^(\S+)(?: (.+))?$/.exec(annotation)) || [];
  return commit === undefined ? null : { commit, date };
}

/** A table for people: digests and commits are cut to 12 characters. */
export function imageTable(uses: readonly ImageUse[]): string {
  const rows = [
    ["ENVIRONMENT", "REGION", "APP", "IMAGE", "SOURCE", "CLUSTERS"],
    ...uses.map(({ environment, region, app, image, source, clusters }) => [
      environment,
      region,
      app,
      image.replace(/(@sha256:[0-9a-f]{12})[0-9a-f]+$/, "$1…"),
      source ? [source.commit.slice(0, 12), source.date].join(" ").trim() : "-",
      listSome(clusters),
    ]),
  ].map((row) => row.map(printable));
  const width = (column: number) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
