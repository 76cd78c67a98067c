// What Helm says beside a render that succeeds.
import { formatPath, type JsonMap } from "../base/json.js";
import { hideSecrets } from "../base/secrets.js";
import { credentialTexts } from "../config/credentials.js";
import type { Finding, InRender } from "../model/finding.js";

/** Helm 3 says the first, and Helm 4 the second. */
const NOT_BOOLEAN =
  /(Condition path|Tag) '(.*?)' for chart .* non-bool|non-bool value" (path|tag)="?([^\s"]+)/;

/** Each line that Helm printed beside a render, once. */
export function helmWarnings(said: string, values: JsonMap): Finding<InRender>[] {
  const notes = said.split("\n").flatMap((line): Finding<InRender>[] => {
    const [, kind3, name3, kind = kind3, name = name3] = NOT_BOOLEAN.exec(line) ?? [];
    if (name !== undefined) {
      const isTag = kind?.toLowerCase() === "tag";
      const path = isTag ? ["tags", name] : name.split(".");
      const message = `${formatPath(path)} is a dependency's ${isTag ? "tag" : "condition"} and no boolean, so Helm ignores it`;
      return [{ rule: "condition-not-boolean", message, path }];
    }
    const words = line
      .replace(/^(?:time=\S+ )?level=\w+ msg="((?:[^"\\]|\\.)*)"/, "$1")
      .replace(/^(?:[\d/]+ [\d:]+ )?(?:\w+\.go:\d+: )?(?:(?:warning|info): )?/i, "")
      // What follows is the value itself, which may be a secret.
      .replace(/\.? (?:Ignoring non-table value )?\(.*\)$/, "")
      .trim();
    if (words === "") return [];
    const [, key] = /(?:table for|destination for|skipped value for) [^\s.]+\.([^\s:]+)/.exec(words) ?? [];
    const message = `Helm warns: ${hideSecrets(words.slice(0, 500), credentialTexts([values]))}`;
    return [{ rule: "helm-warning", message, path: key?.split(".") }];
  });
  return [...new Map(notes.map((note) => [note.message, note])).values()];
}
