import { describe, expect, it } from "vitest";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";
import { SECRETS, smallFleet } from "./support.js";

const [ALPHA, BETA] = ["prod/eu/alpha", "prod/eu/beta"];

it("counts values that differ only by a cluster's name, region or account", async () => {
  const { stdout } = await fleetc(["compare", "production/us-east-1/mc01", "production/eu-west-1/mc01"]);
  expect(stdout).toMatch(/\n\nNo differences\. \d+ values differ only by the cluster's own name/);
});

describe.skipIf(missing("helm"))("two clusters", () => {
  const fleet = smallFleet();

  it("differ by apps and values, with the line behind each side and no secret", async () => {
    expect(await fleet.text("compare", ALPHA, BETA)).toBe(`- prod/eu/alpha
+ prod/eu/beta

Only on prod/eu/alpha
  extra

web: values
  phrase
    - "(hidden)"  # config/defaults.yaml:11
    + "(hidden)"  # config/prod/eu.yaml:5
  size
    - "small"  # web/values.yaml:1
    + "large"  # config/prod/eu.yaml:5

3 differences. 2 others differ only by the cluster's own name, region, environment or account.
`);
  });

  it("differ by objects, which match even when named after their cluster", async () => {
    const found = await fleet.json("compare", ALPHA, BETA, "web", "--objects");
    expect(found).toMatchObject({ onlyLeft: [], ownNames: 2 });
    expect(
      found.groups.map(({ object, differences }) => [object, differences.map(({ key }) => key)]),
    ).toEqual([
      ["ConfigMap web/web-alpha", ["data.size", "hidden values"]],
      ["Secret web/web", ["hidden values"]],
    ]);
    for (const secret of SECRETS) expect(JSON.stringify(found)).not.toContain(secret);
  });

  it("never count a value whose hidden part differs", async () => {
    const env = (name) =>
      `{apps: {web: {values: {env: [{name: HOST, value: ${name}}, {name: PASSWORD, value: of-${name.length}}]}}}}`;
    const other = smallFleet({
      "config/prod/eu.yaml": `clusters: {alpha: ${env("alpha")}, beta: ${env("beta")}}`,
    });
    expect((await other.json("compare", ALPHA, BETA)).groups).toMatchObject([
      { differences: [{ key: "env", hidden: true }] },
    ]);
  });

  it("must both exist, and one must have the app", async () => {
    expect(await fleet.run("compare", ALPHA, "prod/eu/bta")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(`Did you mean "${BETA}"`),
    });
    expect(await fleet.run("compare", ALPHA, BETA, "wb")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Did you mean "web"'),
    });
  });

  it("are no outputs for diff, which points to compare", async () => {
    await fleet.text("synth");
    expect(await fleet.run("diff", `dist/clusters/${ALPHA}`, `dist/clusters/${BETA}`)).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining("fleetc compare"),
    });
  });
});
