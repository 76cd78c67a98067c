import { describe, expect, it, vi } from "vitest";
import { hoursToAnotherDay } from "../../src/helm/clock.js";
import { runTemplate } from "../../src/helm/template.js";
import { pathWith } from "../support/chart-repository.js";
import { missing } from "../support/programs.js";

const HOUR = 3_600_000;

it("leads from each hour of a leap year to another day of its month", () => {
  const wrong = Array.from({ length: 366 * 24 }, (_, hour) => new Date(Date.UTC(2028, 0, 1, hour))).filter(
    (now) => {
      const other = new Date(now.getTime() + hoursToAnotherDay(now) * HOUR);
      return other.getUTCMonth() !== now.getUTCMonth() || other.getUTCDate() === now.getUTCDate();
    },
  );
  expect(wrong).toEqual([]);
});

describe.skipIf(missing("helm", "helm3")).each(["helm", "helm3"])("%s", (helm) => {
  const chart = new Map([
    ["Chart.yaml", Buffer.from("apiVersion: v2\nname: clock\nversion: 1.0.0\n")],
    ["templates/a.yaml", Buffer.from('at: {{ date "Jan 2 15h" 1600000000 }}\n')],
  ]);

  it.each([
    [0, "Sep 13 12h"],
    [25, "Sep 14 13h"],
    [-25, "Sep 12 11h"],
  ])("tells the time %i hours ahead", async (hours, time) => {
    vi.stubEnv("PATH", pathWith(helm));
    const { output } = await runTemplate(chart, { name: "a", namespace: "a", values: "" }, hours);
    expect(String(output)).toContain(`at: ${time}\n`);
  });
});
