// What `fleetc package` keeps out of a chart that goes to strangers.
import { describe, expect, it } from "vitest";
import { folder } from "../support/files.js";
import { fleetc } from "../support/processes.js";
import { missing } from "../support/programs.js";

/** `top` is on line 3, `fields` on line 4 and `out` on line 5. */
function packaged({ top = "", props = "", fields = "", out = '"a"' }) {
  const cwd = folder({
    "node_modules/today/index.js": "exports.today = function today() { return new Date().toDateString(); };",
    "charts/web/chart.ts": `import * as f from "fleetc"; import { z } from "zod";
import { randomBytes } from "node:crypto"; import { today } from "today";
${top}
export default f.chart({ description: "A test.", ${props} values: z.object({ host: z.string().optional(), ${fields} }),
build: (chart, { host }) => void f.manifest(chart, { apiVersion: "v1", kind: "Secret", stringData: { out: host ?? ${out} } }) });`,
  });
  return fleetc(["package", "web"], { cwd, env: { WEB_HOST: "a-laptop", WEB_VERSION: "2.0.0" } });
}

describe.skipIf(missing("helm"))("fleetc package", () => {
  it.each([
    [{ out: "process.env.WEB_HOST" }, /chart.ts:5:\d+: templates.secret.yaml would hold.*\n.*\$WEB_HOST/],
    [{ top: 'const key = randomBytes(8).toString("hex");', out: "key" }, /chart.ts:3:\d+: .*\n.*randomBytes/],
    [{ top: "const year = new Date().getFullYear();", out: "`${year}`" }, /chart.ts:3:\d+: .*\n.*Date/],
    [
      { fields: 'user: z.string().default(process.env.WEB_HOST ?? "")' },
      /chart.ts:4:\d+: values.yaml would hold/,
    ],
    [{ out: "today()" }, /chart.ts:5:\d+: .*\n.*today\(\)/],
  ])("refuses %j at its line", async (chart, message) => {
    expect(await packaged(chart)).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  });

  it("takes a version from the environment, and a variable that is not set", async () => {
    const chart = { props: "version: process.env.WEB_VERSION,", out: '(process.env.WEB_OTHER || "a")' };
    expect(await packaged(chart)).toMatchObject({ code: 0, stdout: "web-2.0.0.tgz\n" });
  });
});
