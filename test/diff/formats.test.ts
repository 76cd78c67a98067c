import picocolors from "picocolors";
import { describe, expect, it } from "vitest";
import { diffOutputs } from "../../src/diff/diff.js";
import { formatText } from "../../src/diff/formats/text.js";
import { describeReach } from "../../src/diff/reach.js";
import { APP, diffObjects, diffOf, object, tree, workload } from "./support.js";

const range = (length) => Array.from({ length }, (_, index) => index);
const clustersOf = (environment, regions, each) =>
  range(regions).flatMap((region) => range(each).map((index) => `${environment}/r${region}/mc${index}`));
const fleet = (clusters, make) =>
  Object.fromEntries(clusters.map((id) => [`clusters/${id}/app/a.yaml`, make(id)]));

describe("reach", () => {
  const [production, staging] = [clustersOf("production", 4, 10), clustersOf("staging", 2, 10)];
  const all = [...production, ...staging];

  it.each([
    [all, "all 60 clusters"],
    [production, "all 40 in production"],
    [all.slice(1), "59 of 60 clusters, all but production/r0/mc0"],
    [production.slice(1), "39 of 40 in production (not production/r0/mc0)"],
    [all.slice(10), "50 of 60 clusters, all but the 10 in production/r0"],
    [[...production.slice(0, 10), staging[0]], "all 10 in production/r0, staging/r0/mc0"],
    [[staging[0]], "staging/r0/mc0"],
  ])("reads well (%#)", (some, words) => expect(describeReach(some, all)).toBe(words));
});

describe("grouping", () => {
  const clusters = clustersOf("prod", 2, 10);

  it("joins a change whose objects differ elsewhere", async () => {
    const labelled = (labels) => (id) => ({
      ...workload({ args: [`--id=${id.length}${id.at(-1)}`] }),
      metadata: { name: "thing", labels: { ...(id.endsWith("1") && { other: "x" }), ...labels } },
    });
    expect(
      (await diffOf(fleet(clusters, labelled({})), fleet(clusters, labelled({ team: "a" })))).changes,
    ).toMatchObject([
      { action: "added", field: "metadata.labels.team", after: "a", targets: clusters, outOf: 20 },
    ]);
  });

  it("joins a change that differs by each cluster's name, and keeps the exact values in JSON", async () => {
    const make = (host) => (id) => {
      const name = id === "prod/r1/mc3" ? "mc4" : id.split("/")[2];
      return workload({ args: [`--url=${name}.${host}`] });
    };
    const { text, changes } = await diffOf(fleet(clusters, make("old")), fleet(clusters, make("new")));
    expect(text).toMatch(
      /all but prod\/r1\/mc3\n.*\n.*: \$\{fleet.cluster\}.old → \$\{fleet.cluster\}.new\n/,
    );
    expect(text).toMatch(/app on prod\/r1\/mc3\n.*\n.*: mc4.old → mc4.new\n/);
    expect(changes).toHaveLength(10);
  });

  it("leaves a word alone that only happens to be a cluster's name", async () => {
    const { text } = await diffOf(
      fleet(clusters, () => workload({ args: ["--a=mc1"] })),
      fleet(clusters, () => workload({ args: ["--a=mc2"] })),
    );
    expect(text).toContain("mc1 → mc2\n\n1 change on 20 clusters");
  });

  it("stays short when every cluster has a value of its own", async () => {
    const after = fleet(clusters, (id) => workload({}, { replicas: 2 + clusters.indexOf(id) }));
    const { text, changes } = await diffOf(
      fleet(clusters, () => workload()),
      after,
    );
    expect(text).toContain("spec.replicas: 15 other values");
    expect(changes).toHaveLength(20);
  });
});

it("puts risks first, and colours only when asked", async () => {
  const [before, after] = [workload(), workload({ image: "ghcr.io/thing:v2" })];
  expect((await diffObjects(before, after)).text).toBe(`Risks
  Deployment thing pulls from ghcr.io, which its environment did not use [new-registry]
    on prod/us/mc01

Restarts
  Deployment thing on prod/us/mc01

Changes
  app on prod/us/mc01
    Deployment thing
      ~ spec.template.spec.containers[name=main].image: registry.example.com/thing:v1 → ghcr.io/thing:v2

1 change on 1 cluster, 1 risk.`);
  const diff = await diffOutputs(tree({ [`${APP}/a.yaml`]: before }), tree({ [`${APP}/a.yaml`]: after }));
  expect(formatText(diff, picocolors.createColors(true))).toContain("\u001b[31mRisks");
});

describe("hostile text", async () => {
  const HOSTILE = "EVIL `` ``` | <img src=x> [a](b) @all \u001b[2J\u009b\u202e\r\n```\n# EVIL $& *x*";
  const role = (verbs) =>
    object(
      "rbac.authorization.k8s.io/v1",
      "Role",
      { rules: [{ apiGroups: [""], resources: [HOSTILE], verbs }] },
      HOSTILE,
    );
  const files = (verbs, value) => {
    const folder = `clusters/prod/us/${HOSTILE}/${HOSTILE}`;
    return {
      [`${folder}/a.yaml`]: role(verbs),
      [`${folder}/b.yaml`]: { ...workload({ name: HOSTILE, [HOSTILE]: value }), metadata: { name: HOSTILE } },
    };
  };
  const found = await diffOf(files(["get"], "a"), files(["get", HOSTILE], HOSTILE));

  it("sends no control character to a terminal", () => {
    expect(found.all).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
    expect(found.text).not.toMatch(/^#/m);
  });

  it("comes back whole from JSON", () => {
    expect(found.changes.map(({ after }) => after)).toEqual([HOSTILE, HOSTILE]);
  });

  it("stands only inside code in Markdown", () => {
    const outsideBlocks = found.markdown.replace(/^(`{3,})diff\n[^]*?^ {0,3}\1`* *$/gm, "");
    const outsideCode = outsideBlocks.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
    expect(outsideBlocks).toContain("EVIL");
    expect(outsideCode).not.toMatch(/EVIL|[<>|@`[]/);
  });
});

it("fits Markdown into a comment, keeps the risks, and counts what it leaves out", async () => {
  const data = (word) =>
    Object.fromEntries(range(3000).map((index) => [`key${index}`, `${word} ü😀 ${index}`]));
  const { markdown } = await diffObjects(
    [object("v1", "ConfigMap", { data: data("old") }), object("v1", "Namespace")],
    object("v1", "ConfigMap", { data: data("new") }),
  );
  expect(Buffer.byteLength(markdown)).toBeLessThanOrEqual(65_536);
  expect(markdown).toContain("**removed**: `Namespace thing`");
  const [, left] = /```\n\n\*\*Left out to fit a comment: (\d+) changes/.exec(markdown);
  expect(markdown.match(/^[!-] +(?:data|Namespace)/gm)).toHaveLength(3001 - Number(left));
});
