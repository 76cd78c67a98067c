import { groupBy, once } from "../base/memo.js";
import { count } from "../base/text.js";
import type { ShownApp } from "../inventory/shown.js";
import { addressOf, type Query } from "./address.js";
import { cellsByApp, report } from "./data.js";
import { ClusterLink, Heading, Reach, Section, Table } from "./parts.js";

/** Something that an app has on one cluster. */
interface Sighting {
  readonly text: string;
  readonly app: string;
  readonly cluster: string;
  /** Why it is not on the cluster: it waits for a pin, or the change removes it. */
  readonly note?: string;
}

type SearchHit = Omit<Sighting, "cluster"> & { readonly clusters: readonly string[] };

const MOST_SHOWN = 100;

function joinClusters(uses: readonly Sighting[]): SearchHit[] {
  return [...groupBy(uses, ({ text, app, note = "" }) => `${app} ${text} ${note}`).values()].flatMap(
    (same) => (same[0] ? [{ ...same[0], clusters: same.map(({ cluster }) => cluster) }] : []),
  );
}

const inApps = (textsOf: (app: ShownApp) => readonly string[]): Sighting[] =>
  report.clusters.flatMap(({ id, apps }) =>
    apps.flatMap((app) => textsOf(app).map((text) => ({ text, app: app.name, cluster: id }))),
  );

const allObjects = once(() => {
  const removed = report.cells.flatMap(({ app, cluster, changes }) =>
    changes
      .filter(({ action }) => action === "removed")
      .map(({ object }) => ({ text: object, app, cluster, note: "removed" })),
  );
  return joinClusters([...inApps(({ objects }) => objects.map(({ name }) => name)), ...removed]);
});
const allImages = once(() =>
  joinClusters(
    report.cells.flatMap(({ app, cluster, images }) =>
      images.map(({ image, waiting }) => ({ text: image, app, cluster, note: waiting && "waiting" })),
    ),
  ),
);
const allValues = once(() =>
  joinClusters(
    inApps(({ values, defaults }) => [...new Set([...values, ...defaults].map(({ key }) => key))]),
  ),
);

export function SearchView({ q = "" }: Query) {
  const words = q.toLowerCase().split(/\s+/);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const apps = [...cellsByApp.keys()].filter(matches);
  const clusters = report.clusters.map(({ id }) => id).filter(matches);
  const objects = allObjects().filter(({ text }) => matches(text));
  const images = allImages().filter(({ text }) => matches(text));
  const values = allValues().filter(({ text }) => matches(text));
  const sizes = [apps, clusters, objects, images, values].map(({ length }) => length);
  return (
    <>
      <Heading title="Search">
        <span role="status">
          {count(
            sizes.reduce((sum, size) => sum + size),
            "match",
            "matches",
          )}
          {sizes.some((size) => size > MOST_SHOWN) &&
            `. The first ${MOST_SHOWN} of each kind are shown: add a word to see the others.`}
        </span>
      </Heading>
      <Section title="Apps" size={apps.length}>
        <ul class="inline">
          {apps.slice(0, MOST_SHOWN).map((name) => (
            <li>
              <a href={addressOf("app", { name })}>{name}</a>
            </li>
          ))}
        </ul>
      </Section>
      <Section title="Clusters" size={clusters.length}>
        <ul class="inline">
          {clusters.slice(0, MOST_SHOWN).map((id) => (
            <li>
              <ClusterLink id={id} />
            </li>
          ))}
        </ul>
      </Section>
      <Hits kind="Object" hits={objects} />
      <Hits kind="Image" hits={images} />
      <Hits kind="Value" hits={values} />
    </>
  );
}

function Hits({ kind, hits }: { kind: "Object" | "Image" | "Value"; hits: readonly SearchHit[] }) {
  return (
    <Section title={`${kind}s`} size={hits.length}>
      <Table columns={[kind, "App", "Clusters"]} kind="hits">
        {hits.slice(0, MOST_SHOWN).map(({ text, app, note, clusters }) => {
          const target = { Object: { object: text }, Value: { value: text }, Image: {} }[kind];
          const id = [app, text, note].join(" ");
          const words = clusters.length > 1 ? count(clusters.length, "cluster") : clusters.join();
          return (
            <tr key={id}>
              <th scope="row">
                <a href={addressOf("app", { name: app, cluster: clusters[0], ...target })}>{text}</a>{" "}
                {note && <span class="badge">{note}</span>}
              </th>
              <td>{app}</td>
              <td>
                <Reach of={id} {...{ words, clusters, app, ...target }} />
              </td>
            </tr>
          );
        })}
      </Table>
    </Section>
  );
}
