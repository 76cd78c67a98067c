// The small pieces that several views use.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { addressOf } from "./address.js";
import { clustersById, findApp, report } from "./data.js";

interface WithChildren {
  readonly children?: ComponentChildren;
}

export function Heading({ title, children }: WithChildren & { title: string }) {
  useLayoutEffect(() => {
    document.title = `${title} · ${report.name}`;
  }, [title]);
  return (
    <div class="heading">
      <h1>{title}</h1>
      <p>{children}</p>
    </div>
  );
}

export function NotFound({ what }: { what: string }) {
  return (
    <Heading title="Not in this report">
      It has no {what}. <a href="#fleet">See the fleet</a>.
    </Heading>
  );
}

/** Nothing at all for no items. */
export function Section({ title, size, children }: WithChildren & { title: string; size: number }) {
  return size === 0 ? null : (
    <section>
      <h2>
        {title} <span class="count">{size}</span>
      </h2>
      {children}
    </section>
  );
}

export function Table({
  columns,
  kind = "",
  children,
}: WithChildren & { columns: readonly string[]; kind?: string }) {
  return (
    <table class={`list ${kind}`}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}

/** Draws its content only once it is opened, since a large fleet has much of it. */
export function Fold(props: {
  summary: ComponentChildren;
  open?: boolean;
  children: () => ComponentChildren;
}) {
  const [isOpen, setOpen] = useState(props.open ?? false);
  return (
    <details open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen && props.children()}
    </details>
  );
}

/** Leads to an app on the cluster, if one is given and is there. */
export function ClusterLink({ id, app, object }: { id: string; app?: string; object?: string }) {
  if (!clustersById.has(id)) return <span>{id}</span>;
  const isThere = app !== undefined && findApp(id, app) !== undefined;
  return (
    <a href={isThere ? addressOf("app", { name: app, cluster: id, object }) : addressOf("cluster", { id })}>
      {id}
    </a>
  );
}

/** Some clusters in a few words, which open to all of them. */
export function Reach(props: { words: string; clusters: readonly string[]; app?: string; object?: string }) {
  const { words, clusters, ...target } = props;
  if (words === "") return null;
  if (clusters.length === 1 && words === clusters[0]) return <ClusterLink id={words} {...target} />;
  return (
    <Fold summary={words}>
      {() => (
        <ul class="inline">
          {clusters.map((id) => (
            <li>
              <ClusterLink id={id} {...target} />
            </li>
          ))}
        </ul>
      )}
    </Fold>
  );
}
