// The committed Helm charts, as their users get them.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { folder, noReference, readTree, REFERENCE } from "../../support/files.js";
import { byIdentity, HELMS, helmTemplate, parseObjects } from "../../support/helm.js";
import { parityGaps } from "../../support/parity.js";
import { output } from "../../support/processes.js";
import { missing, program, ROOT } from "../../support/programs.js";

const chartOf = (name) => join(ROOT, "dist/helm", name);
const read = (...path) => readFileSync(join(...path), "utf8");
const MC02 = "production/us-east-1/mc02/kube-applier";
const mc02Values = () => read(ROOT, "dist/values", `${MC02}.yaml`);

describe.skipIf(missing(...HELMS)).each(HELMS)("%s", (helm) => {
  it("renders a committed values file to the committed manifests, with a removed limit still gone", async () => {
    const objects = await helmTemplate(chartOf("kube-applier"), mc02Values(), { helm, name: "kube-applier" });
    const committed = Object.entries(readTree(join(ROOT, "dist/clusters", MC02)))
      .filter(([name]) => name.endsWith(".yaml"))
      .flatMap(([, text]) => parseObjects(text));
    // Only dist/clusters keeps a Namespace from being pruned.
    objects.find(({ kind }) => kind === "Namespace").metadata.annotations = {
      "argocd.argoproj.io/compare-options": "IgnoreExtraneous",
      "argocd.argoproj.io/sync-options": "Prune=false",
    };
    expect(byIdentity(objects)).toEqual(byIdentity(committed));
    const [container] = objects.find(({ kind }) => kind === "Deployment").spec.template.spec.containers;
    expect(container.resources.limits).toEqual({ memory: "1Gi" });
  });

  it("renders our chart as a dependency of another", async () => {
    const parent = folder({
      "Chart.yaml":
        "{apiVersion: v2, name: parent, version: 1.0.0, dependencies: [{name: hyperfleet-operator, version: '*', condition: hyperfleet-operator.enabled}]}",
    });
    cpSync(chartOf("hyperfleet-operator"), join(parent, "charts/hyperfleet-operator"), { recursive: true });
    const own = {
      enabled: true,
      image: { repository: "example.com/operator", tag: "1" },
      awsRegion: "us-east-1",
      baseDomain: "example.com",
    };
    const objects = await helmTemplate(
      parent,
      JSON.stringify({ global: { team: "a" }, "hyperfleet-operator": own }),
      { helm },
    );
    expect(objects.map(({ kind }) => kind)).toContain("StatefulSet");
  });

  it("refuses a misspelt key below the root, and a missing image", async () => {
    const misspelt = mc02Values().replace("logVerbosity", "logVerbosty");
    await expect(helmTemplate(chartOf("kube-applier"), misspelt, { helm })).rejects.toThrow(/logVerbosty/);
    await expect(helmTemplate(chartOf("kube-applier"), "{}", { helm })).rejects.toThrow(/repository/);
  });

  describe.skipIf(noReference()).each([
    ["kube-applier", "kube-applier"],
    ["hyperfleet-operator", "hyperfleet"],
  ])("with the values of the %s chart that ours replaces", (name, namespace) => {
    const values = join(REFERENCE, `${name}.values.yaml`);

    it("renders everything that it did", async () => {
      const ours = await helmTemplate(chartOf(name), read(values), { helm, name, namespace });
      const theirs = parseObjects(read(REFERENCE, `${name}.yaml`));
      expect(parityGaps(ours, theirs)).toEqual([]);
      expect(parityGaps(ours.slice(1), theirs)).toHaveLength(1);
    });

    it("passes a strict lint", async () => {
      const report = await output(program(helm), ["lint", "--strict", chartOf(name), "--values", values]);
      expect(report).toContain("0 chart(s) failed");
    });
  });
});
