// An Application that follows a branch can see a commit before its ApplicationSet has given it that commit's
// settings. So the Application carries a digest of its settings, and a commit's files render only for that digest.
// Until the two agree, Argo CD neither syncs nor prunes.
import { digestOf } from "../base/digest.js";
import type { JsonMap } from "../base/json.js";
import { writeYaml } from "../base/yaml/write.js";
import type { Placement } from "../model/app.js";
import { paths } from "../model/layout.js";

export const GUARD_ARGUMENT = "settings";

export interface Guard {
  /** What the Application gets: Jsonnet's argument, or one more values file for Helm. */
  readonly value: string;
  readonly path: string;
  readonly content: string;
}

/** `settings` are those that decide what a sync does. A guard is in the same source as the objects, and so of the same commit. */
export function guardOf(app: Placement, settings: JsonMap): Guard {
  const digest = digestOf(writeYaml(settings)).slice(0, 12);
  if (settings.helm === undefined)
    return { value: digest, path: paths.guard(app), content: assertion(digest) };
  const path = paths.helmGuard(app, digest);
  return {
    value: path,
    path,
    content: "# No values. An Application with other settings asks for another file.\n{}\n",
  };
}

/** Argo CD evaluates a folder's Jsonnet, and kubectl ignores it. */
const assertion = (digest: string) => `\
function(${GUARD_ARGUMENT}='')
  assert ${GUARD_ARGUMENT} == '${digest}' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
`;
