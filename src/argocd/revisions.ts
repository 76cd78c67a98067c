import { compareText } from "../base/text.js";
import type { Cluster } from "../model/cluster.js";

const COMMIT = /^[0-9a-f]{7,64}$/i;
/** Git does not say whether a name is a tag. A version, alone or after a component's name, nearly always is. */
const TAG =
  /^(?!refs\/(?:heads|remotes)\/)(?:refs\/tags\/.+|v\d+(?:\.\d+)?|(?:[\w./-]+[-/@])?v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?)$/;

/** Whether a git revision stays where it is, as far as its name tells. Any other is taken for a branch. */
export function isPinned(revision: string): boolean {
  return COMMIT.test(revision) || TAG.test(revision);
}

/**
 * The apps that a cluster deploys from another revision than its own. One that no longer runs there counts too,
 * since that change waits for its pin like any other.
 */
export function appRevisionsOf({ settings: { apps = {}, git } }: Cluster): [app: string, revision: string][] {
  return Object.entries(apps)
    .flatMap(([app, { revision = git.revision }]): [string, string][] =>
      revision === git.revision ? [] : [[app, revision]],
    )
    .sort(([a], [b]) => compareText(a, b));
}

/** What a cluster deploys an app from, or with no app, all that have no revision of their own. */
export function revisionFor({ settings: { apps, git } }: Cluster, app?: string): string {
  return (app === undefined ? undefined : apps?.[app]?.revision) ?? git.revision;
}

/** A commit's id is cut to 12 characters. */
export function shortRevision(revision: string): string {
  return revision.replace(/^([\da-f]{12})[\da-f]{28,}$/, "$1");
}

/** What keeps a cluster from the working config: `pinned to 9fceb02d0ae5`, or `on the branch stable`. */
export function describeHold(pin: string): string {
  const [, branch] = /^refs\/heads\/(.*)/.exec(pin) ?? [];
  return branch === undefined ? `pinned to ${shortRevision(pin)}` : `on the branch ${branch}`;
}

/** Every revision that a cluster's config names. */
export function allRevisions(cluster: Cluster): string[] {
  return [revisionFor(cluster), ...appRevisionsOf(cluster).map(([, revision]) => revision)];
}
