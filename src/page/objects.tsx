// An app's objects on one cluster, each with what the change does to it and what the rules found in it.
import { writeYaml } from "../base/yaml/write.js";
import type { MatrixCell } from "../inventory/matrix.js";
import type { ShownFinding } from "../inventory/report.js";
import type { ShownObject } from "../inventory/shown.js";
import { FindingText } from "./findings.js";
import { Fold, Section } from "./parts.js";

interface ObjectsProps {
  readonly objects: readonly ShownObject[];
  readonly changes: MatrixCell["changes"];
  readonly findings: readonly ShownFinding[];
  /** The object that a link leads to. */
  readonly opened?: string;
}

export function Objects({ objects, changes, findings, opened }: ObjectsProps) {
  const removed = changes.filter(({ action }) => action === "removed");
  const all = [...objects, ...removed.map(({ object }) => ({ name: object, content: undefined }))];
  return (
    <Section title="Objects" size={all.length}>
      <ul class="rows">
        {all.map(({ name, content }) => {
          const action = changes.find(({ object }) => object === name)?.action;
          const summary = (
            <>
              {name} {action && <span class="badge changed">{action}</span>}
            </>
          );
          return (
            <li class={name === opened ? "target" : ""}>
              <Fold id={name} summary={summary} open={name === opened}>
                {() => (
                  <>
                    {findings
                      .filter(({ object }) => object === name)
                      .map((finding) => (
                        <p class="note">
                          <FindingText finding={finding} />
                        </p>
                      ))}
                    {content ? <pre>{writeYaml(content)}</pre> : <p>The change takes it out of the app.</p>}
                  </>
                )}
              </Fold>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
