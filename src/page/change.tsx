import { printable } from "../base/text.js";
import type { Block, Notice } from "../diff/formats/outline.js";
import type { Query } from "./address.js";
import { cellsByApp, report } from "./data.js";
import { Matrix } from "./matrix.js";
import { Fold, Heading, NotFound, Reach, Section } from "./parts.js";

const KINDS = { "+": "added", "-": "removed", "~": "altered", " ": "" };
/** A longer block starts closed, so that the page opens at once. */
const MOST_OPEN_LINES = 200;
/** With more apps than this, the matrix has only those that change. */
const MOST_APPS = 12;

export function ChangeView({ in: part = "" }: Query) {
  if (report.change === undefined) return <NotFound what="change, since it was written without --base" />;
  const { base, summary, risks, warnings, findings, restarts, sections } = report.change;
  const changing = [...cellsByApp.values()].filter((row) => row.some(({ changed }) => changed));
  const cells = cellsByApp.size > MOST_APPS ? changing.flat() : report.cells;
  return (
    <>
      <Heading title="Change">
        from <code>{base}</code>: {summary.replaceAll("`", "")}
      </Heading>
      <Notices title="Risks" kind="risks" notices={risks} />
      <Notices title="Warnings" kind="warnings" notices={warnings} />
      <Section title="Apps that change" size={changing.length}>
        <Matrix view="change" part={part} cells={cells} />
      </Section>
      <Notices title="New findings" kind="warnings" notices={findings} />
      {sections.map(({ title, size, blocks }) => (
        <section>
          <h2>
            {title} {size > 0 && <span class="count">{size}</span>}
          </h2>
          {blocks.map((block) => (
            <ChangeBlock block={block} />
          ))}
        </section>
      ))}
      <Notices title="Restarts" kind="" notices={restarts} />
    </>
  );
}

/** The part of the change that reaches one cluster, or one app on it. */
export function ChangeOn({ cluster, app }: { cluster: string; app?: string }) {
  const reaches = ({ targets, apps }: Notice | Block) =>
    targets.includes(cluster) && (app === undefined || apps.includes(app));
  const { risks = [], warnings = [], sections = [] } = report.change ?? {};
  return (
    <>
      <Notices title="Risks" kind="risks" notices={risks.filter(reaches)} />
      <Notices title="Warnings" kind="warnings" notices={warnings.filter(reaches)} />
      {sections.map(({ title, blocks }) => (
        <Section title={title} size={blocks.filter(reaches).flatMap(({ changes }) => changes).length}>
          {blocks.filter(reaches).map((block) => (
            <ChangeBlock block={block} />
          ))}
        </Section>
      ))}
    </>
  );
}

function Notices({ title, kind, notices }: { title: string; kind: string; notices: readonly Notice[] }) {
  return (
    <Section title={title} size={notices.length}>
      <ul class={`rows notices ${kind}`}>
        {notices.map(({ id, subject, message, remedy, reach, targets, apps, objects }, index) => (
          <li>
            <div>
              {id && <span class="badge">{id}</span>} <strong>{subject}</strong> {message}
              {remedy && <small>{remedy}</small>}
              {apps.length > 1 && <small>{apps.join(", ")}</small>}
            </div>
            <Reach
              of={`${title} ${index}`}
              words={reach}
              clusters={targets}
              app={only(apps)}
              object={only(objects)}
            />
          </li>
        ))}
      </ul>
    </Section>
  );
}

const only = (names: readonly string[]) => (names.length === 1 ? names[0] : undefined);

function ChangeBlock({ block: { title, reach, targets, apps, changes } }: { block: Block }) {
  const id = `${title} on ${reach}`;
  const lines = changes.flat();
  const listing = () => (
    <pre>
      {lines.map(({ mark, depth, text }) => (
        <span class={`line ${KINDS[mark]}`}>
          {"  ".repeat(depth)}
          {mark === " " && depth === 0 ? "" : `${mark} `}
          {printable(text)}
          {"\n"}
        </span>
      ))}
    </pre>
  );
  return (
    <div class="block">
      <div class="block-title">
        <h3>{title}</h3>
        <Reach of={id} words={reach} clusters={targets} app={only(apps)} />
      </div>
      {lines.length > MOST_OPEN_LINES ? (
        <Fold id={id} summary={`${lines.length} lines`}>
          {listing}
        </Fold>
      ) : (
        listing()
      )}
    </div>
  );
}
