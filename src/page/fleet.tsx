import { count } from "../base/text.js";
import type { Query } from "./address.js";
import { liesIn, report } from "./data.js";
import { Matrix } from "./matrix.js";
import { Heading, NotFound } from "./parts.js";

export function FleetView({ in: part = "" }: Query) {
  const clusters = report.clusters.filter(({ id }) => liesIn(id, part));
  if (part !== "" && clusters.length === 0) return <NotFound what={part} />;
  const cells = report.cells.filter(({ installs, cluster }) => installs.length > 0 && liesIn(cluster, part));
  return (
    <>
      <Heading title={part || "Fleet"}>
        {count(new Set(cells.map(({ app }) => app)).size, "app")} on {count(clusters.length, "cluster")}
      </Heading>
      <ol class="waves" aria-label="Waves">
        {wavesIn(part).map(({ name, revisions }) => (
          <li>
            <strong>{name}</strong>
            {revisions.map(({ standing, size }) => (
              <span>
                <code>{standing}</code> <span class="muted">{count(size, "cluster")}</span>
              </span>
            ))}
          </li>
        ))}
      </ol>
      <Matrix view="fleet" part={part} cells={cells} />
    </>
  );
}

/** The waves that have clusters in a part of the fleet, with those clusters counted. */
function wavesIn(part: string) {
  const waves = report.waves.map(({ name, revisions }) => ({
    name,
    revisions: revisions
      .map(({ standing, clusters }) => ({ standing, size: clusters.filter((id) => liesIn(id, part)).length }))
      .filter(({ size }) => size > 0),
  }));
  return waves.filter(({ revisions }) => revisions.length > 0);
}
