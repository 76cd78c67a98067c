import { casesFor, DIGEST, object } from "./support.js";

const { raises, warns, accepts } = casesFor("revision-unpinned");
const repoURL = "https://git.example.com/team/agent.git";
const application = (source) =>
  object("argoproj.io/v1alpha1", "Application", { spec: { source: { repoURL, ...source } } });
const set = (spec) => object("argoproj.io/v1alpha1", "ApplicationSet", { spec });
const REVISION = "spec.source.targetRevision";

for (const targetRevision of [
  "main",
  "HEAD",
  "",
  undefined,
  "release-1.2",
  "refs/heads/v1.2.3",
  "1.x",
  ">=1.0.0",
]) {
  warns(`git at ${targetRevision}`, application({ targetRevision }), REVISION);
}
for (const targetRevision of ["*", "1.2", "^1.2.3", "1.2.x", "1.2.3 - 1.4.0"]) {
  warns(`a chart at ${targetRevision}`, application({ chart: "agent", targetRevision }), REVISION, {
    says: "version range",
  });
}
warns(
  "one of an ApplicationSet's sources",
  set({ template: { spec: { sources: [{ targetRevision: "v1.2.3" }, { targetRevision: "main" }] } } }),
  "spec.template.spec.sources[1].targetRevision",
);
warns(
  "a generator's template",
  set({ generators: [{ list: { template: { spec: { source: { targetRevision: "main" } } } } }] }),
  "spec.generators[0].list.template.spec.source.targetRevision",
);

for (const targetRevision of [
  "0f1e2d3",
  "v1.2.3",
  "1.2.3-rc.1",
  "agent-1.2.3",
  "refs/tags/stable",
  DIGEST,
  "{{ .revision }}",
]) {
  accepts(targetRevision, application({ targetRevision }));
}
accepts("an exact chart version", application({ chart: "agent", targetRevision: "1.2.3+build.4" }));

const policy = { ownSources: [{ repo: repoURL, revision: "main" }] };
accepts("the fleet's own revision", application({ targetRevision: "main" }), { policy });
raises("another branch of the fleet", application({ targetRevision: "next" }), REVISION, { policy });
raises(
  "that branch of another repository",
  application({ repoURL: "https://example.com/other.git", targetRevision: "main" }),
  REVISION,
  { policy },
);
