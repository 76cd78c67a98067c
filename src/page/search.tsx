import { groupBy, once } from "../base/memo.js";
import { count } from "../base/text.js";
import { addressOf, type Query } from "./address.js";
import { cellsByApp, report } from "./data.js";
import { ClusterLink, Heading, Reach, Section, Table } from "./parts.js";

interface SearchHit {
  readonly text: string;
  readonly app: string;
  readonly clusters: readonly string[];
}

const MOST_SHOWN = 100;

function joinClusters(uses: readonly { text: string; app: string; cluster: string }[]): SearchHit[] {
  return [...groupBy(uses, ({ text, app }) => `${app} ${text}`).values()].flatMap((same) =>
    same[0] ? [{ ...same[0], clusters: same.map(({ cluster }) => cluster) }] : [],
  );
}

const allObjects = once(() =>
  joinClusters(
    report.clusters.flatMap(({ id, apps }) =>
      apps.flatMap((app) => app.objects.map(({ name }) => ({ text: name, app: app.name, cluster: id }))),
    ),
  ),
);
const allImages = once(() =>
  joinClusters(
    report.cells.flatMap(({ app, cluster, images }) =>
      images.map(({ image }) => ({ text: image, app, cluster })),
    ),
  ),
);

export function SearchView({ q = "" }: Query) {
  const words = q.toLowerCase().split(/\s+/);
  const matches = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const apps = [...cellsByApp.keys()].filter(matches);
  const clusters = report.clusters.map(({ id }) => id).filter(matches);
  const objects = allObjects().filter(({ text }) => matches(text));
  const images = allImages().filter(({ text }) => matches(text));
  const sizes = [apps, clusters, objects, images].map(({ length }) => length);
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
    </>
  );
}

function Hits({ kind, hits }: { kind: "Object" | "Image"; hits: readonly SearchHit[] }) {
  return (
    <Section title={`${kind}s`} size={hits.length}>
      <Table columns={[kind, "App", "Clusters"]} kind="hits">
        {hits.slice(0, MOST_SHOWN).map(({ text, app, clusters }) => {
          const object = kind === "Object" ? text : undefined;
          return (
            <tr key={`${app} ${text}`}>
              <th scope="row">
                <a href={addressOf("app", { name: app, cluster: clusters[0], object })}>{text}</a>
              </th>
              <td>{app}</td>
              <td>
                <Reach
                  words={clusters.length > 1 ? count(clusters.length, "cluster") : clusters.join()}
                  {...{ clusters, app, object }}
                />
              </td>
            </tr>
          );
        })}
      </Table>
    </Section>
  );
}
