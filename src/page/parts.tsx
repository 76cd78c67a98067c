// The small pieces that several views use.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { addressOf, openFolds, rememberFold } from "./address.js";
import { clustersById, findCell, report } from "./data.js";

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
  /** Its name in the address. */
  id: string;
  summary: ComponentChildren;
  open?: boolean;
  children: () => ComponentChildren;
}) {
  const { id } = props;
  const [isOpen, setOpen] = useState(() => props.open === true || openFolds().includes(id));
  function toggle(isOpenNow: boolean) {
    if (isOpenNow === isOpen) return;
    setOpen(isOpenNow);
    rememberFold(id, isOpenNow);
  }
  return (
    <details data-fold={id} open={isOpen} onToggle={(event) => toggle(event.currentTarget.open)}>
      <summary>{props.summary}</summary>
      {isOpen && props.children()}
    </details>
  );
}

/** What a link to a cluster opens there. */
interface LinkTarget {
  readonly app?: string;
  readonly object?: string;
  readonly value?: string;
}

/** Leads to an app on the cluster, if one is given and is there, or was before the change. */
export function ClusterLink({ id, app, ...within }: LinkTarget & { id: string }) {
  if (app !== undefined && findCell(id, app))
    return <a href={addressOf("app", { name: app, cluster: id, ...within })}>{id}</a>;
  return clustersById.has(id) ? <a href={addressOf("cluster", { id })}>{id}</a> : <span>{id}</span>;
}

/** Some clusters in a few words, which open to all of them. `of` tells it from the page's other folds. */
export function Reach(props: LinkTarget & { of: string; words: string; clusters: readonly string[] }) {
  const { of, words, clusters, ...target } = props;
  if (words === "") return null;
  if (clusters.length === 1 && words === clusters[0]) return <ClusterLink id={words} {...target} />;
  return (
    <Fold id={`reach ${of}`} summary={words}>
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
