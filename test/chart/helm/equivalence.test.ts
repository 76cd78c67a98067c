import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Project } from "../../../src/base/project.js";
import { writeYaml } from "../../../src/base/yaml/write.js";
import { chartFolders } from "../../../src/sources/chart-folders.js";
import { openTypeScriptChart } from "../../../src/sources/typescript.js";
import { renderChart } from "../../../src/testing.js";
import { SEED, valuesFor } from "../../support/arbitraries.js";
import { emitChart, HELMS, helmTemplate } from "../../support/helm.js";
import { missing } from "../../support/programs.js";

const project = join(import.meta.dirname, "fixtures");
const scale = Number(process.env.PROPERTY_SCALE ?? 1);

describe.skipIf(missing(...HELMS))("real helm template equals the direct render", () => {
  it.each(chartFolders(new Project(project)))(
    "for random values of $name",
    async (folder) => {
      const chart = await emitChart(folder.name, project);
      const { schema } = await openTypeScriptChart(new Project(project), folder.name, undefined);
      const release = { name: "no", namespace: "012" };
      const property = fc.asyncProperty(valuesFor(schema), async (values) => {
        const direct = await renderChart(folder.name, { project, values, ...release }).catch((thrown) => {
          fc.pre(thrown.name !== "InputError");
          throw thrown;
        });
        const rendered = await Promise.all(
          HELMS.map((helm) => helmTemplate(chart, direct.valuesYaml, { helm, ...release })),
        );
        // As text, so that `__proto__` counts like any key.
        const comparable = (objects) => objects.map(writeYaml).sort();
        for (const objects of rendered) expect(comparable(objects)).toEqual(comparable(direct.objects));
      });
      await fc.assert(property, { seed: SEED, numRuns: (folder.own ? 40 : 15) * scale, endOnFailure: true });
    },
    180_000 * scale,
  );

  it.each(HELMS)("%s refuses what failIf refuses, in the same words", async (helm) => {
    const chart = await emitChart("every-helper", project);
    await expect(helmTemplate(chart, "count: 2", { helm })).rejects.toThrow("count is 2. Pick another.");
    await expect(renderChart("every-helper", { project, values: { count: 2 } })).rejects.toThrow(
      /count is 2\n {2}Pick another/,
    );
  });
});
