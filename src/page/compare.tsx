import {
  compareClusters,
  summarizeComparison,
  titleOfGroup,
  type ClusterComparison,
  type ClusterValue,
} from "../inventory/compare.js";
import { describeHold } from "../argocd/revisions.js";
import { describeOrigin } from "../inventory/explanation.js";
import { addressOf, type Query } from "./address.js";
import { clustersById } from "./data.js";
import { Heading, NotFound, Section, Table } from "./parts.js";
import { ValueText } from "./values.js";

export function CompareView(query: Query) {
  const unknown = [query.left, query.right].find((id) => id !== undefined && !clustersById.has(id));
  if (unknown !== undefined) return <NotFound what={`cluster ${unknown}`} />;
  const [left, right] = [query.left, query.right].map((id) => clustersById.get(id ?? ""));
  const apps = new Set([...(left?.apps ?? []), ...(right?.apps ?? [])].map(({ name }) => name));
  const app = apps.has(query.app ?? "") ? query.app : undefined;
  const found = left && right && compareClusters(left, right, { app, objects: query.of === "objects" });

  const choice = (label: string, key: string, none: string, options: Iterable<string>) => (
    <label>
      {label}
      <select
        value={key === "app" ? (app ?? "") : (query[key] ?? "")}
        onChange={({ currentTarget }) =>
          location.replace(addressOf("compare", { ...query, [key]: currentTarget.value }))
        }
      >
        <option value="">{none}</option>
        {[...options].map((option) => (
          <option value={option}>{option}</option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      <Heading title="Compare">{found ? summarizeComparison(found) : "Choose two clusters."}</Heading>
      <div class="choices">
        {choice("Cluster", "left", "choose", clustersById.keys())}
        {choice("With", "right", "choose", clustersById.keys())}
        {choice("App", "app", "all", [...apps].sort())}
        {choice("By", "of", "settings and values", ["objects"])}
      </div>
      {found && <Contrasts found={found} />}
    </>
  );
}

function Contrasts({
  found: { left, right, pins, onlyLeft, onlyRight, groups },
}: {
  found: ClusterComparison;
}) {
  const only = (cluster: string, apps: readonly string[]) => (
    <Section title={`Only on ${cluster}`} size={apps.length}>
      <ul class="inline">
        {apps.map((name) => (
          <li>
            <a href={addressOf("app", { name, cluster })}>{name}</a>
          </li>
        ))}
      </ul>
    </Section>
  );
  const side = (one?: ClusterValue) => (
    <td>
      {one ? <ValueText value={one.value} /> : <span class="muted">not set</span>}
      {one?.setBy && <small>{describeOrigin(one.setBy)}</small>}
    </td>
  );
  return (
    <>
      {pins.map(({ cluster, app, revision }) => (
        <p class="note">
          {app && `${app} on `}
          {cluster} is {describeHold(revision)}. This compares the working config.
        </p>
      ))}
      {only(left, onlyLeft)}
      {only(right, onlyRight)}
      {groups.map((group) => (
        <Section title={titleOfGroup(group)} size={group.differences.length}>
          <Table columns={["Key", left, right]} kind="contrasts">
            {group.differences.map((one) => (
              <tr>
                <th scope="row">
                  <code>{one.key}</code>
                </th>
                {side(one.left)}
                {side(one.right)}
              </tr>
            ))}
          </Table>
        </Section>
      ))}
    </>
  );
}
