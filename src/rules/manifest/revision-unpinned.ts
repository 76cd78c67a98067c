import { isPinned } from "../../argocd/revisions.js";
import { isMap, type JsonMap } from "../../base/json.js";
import { byIdentity } from "../../base/memo.js";
import { EXACT_VERSION } from "../../base/semver.js";
import { itemsOf, itemUnder, specOf, textOf, type Item } from "../../kubernetes/fields.js";
import type { ManifestRule } from "../rule.js";

const DIGEST = /^sha256:[0-9a-f]{64}$/;
const RANGE = /[*^~<>|, ]|\.[xX](?:\.|$)|^v?\d+(?:\.\d+)?$/;

/** The sources of an Application, or of the templates in an ApplicationSet and its generators. */
function sourcesIn(spec: Item): Item[] {
  const { source, template } = spec.value;
  const generators = itemsOf(spec, "generators").flatMap((generator) =>
    Object.keys(generator.value).map((kind) => itemUnder(generator, kind)),
  );
  return [
    ...(isMap(source) ? [itemUnder(spec, "source")] : []),
    ...itemsOf(spec, "sources"),
    ...(isMap(template) ? sourcesIn(itemUnder(itemUnder(spec, "template"), "spec")) : []),
    // A generator's template only overrides: what it leaves out comes from the set's own.
    ...generators.flatMap(sourcesIn).filter(({ value }) => value.targetRevision),
  ];
}

const sourcesOf = byIdentity((object: JsonMap) => sourcesIn(specOf(object)));

function moving(source: JsonMap, revision: string): string | undefined {
  if (revision.includes("{{") || EXACT_VERSION.test(revision.replace(/^=/, "")) || DIGEST.test(revision))
    return undefined;
  if (source.chart) return revision === "" ? "the newest version" : `the version range "${revision}"`;
  if (isPinned(revision)) return undefined;
  if (revision === "" || revision === "HEAD") return "HEAD";
  return RANGE.test(revision) ? `the version range "${revision}"` : `the branch "${revision}"`;
}

export const revisionUnpinned: ManifestRule = {
  id: "revision-unpinned",
  severity: "error",
  readsPolicy: true,
  summary:
    "An Argo CD Application follows a branch, `HEAD` or a version range. The fleet's own `git.revision` is exempt; `lint` cannot know it, and warns.",
  reason:
    "A push to another repository then changes every cluster at once, with no commit here to review or revert.",
  remedy:
    "Set targetRevision to a commit, a release tag or an exact chart version. Write an unusual tag as refs/tags/<name>.",

  *checkCluster({ ofType, policy: { ownSources } }) {
    for (const subject of [...ofType("Application.argoproj.io"), ...ofType("ApplicationSet.argoproj.io")]) {
      for (const { value: source, path } of sourcesOf(subject.object)) {
        const revision = textOf(source.targetRevision ?? "");
        if (revision === undefined) continue;
        if (ownSources?.some((own) => own.repo === source.repoURL && own.revision === revision)) continue;
        const what = moving(source, revision);
        if (what)
          yield {
            subject,
            path: [...path, "targetRevision"],
            message: `it follows ${what}`,
            unsure: !ownSources,
          };
      }
    }
  },
};
