import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { afterAll, afterEach, beforeAll, describe, expect, it } from "vitest";
import { chartFile, FILES, MARKUP, SECRETS, smallFleet } from "../inventory/support.js";
import { launchBrowser } from "../support/browser.js";
import { missing } from "../support/programs.js";

const [ONE, ALPHA, BETA] = ["test/us/one", "prod/eu/alpha", "prod/eu/beta"];
const LATER_SECRETS = ["a-new-phrase", "from-the-charts-own-file", "86753091"];
const LONG = "long".repeat(200);

describe.skipIf(missing("helm"))("the report", () => {
  const fleet = smallFleet();
  const read = (name) => readFileSync(join(fleet.dir, name), "utf8");
  let pin;

  beforeAll(async () => {
    pin = await fleet.save();
    fleet.write({
      "web/Chart.yaml": chartFile("2.0.0"),
      "web/values.yaml": `size: small\nword: ${LATER_SECRETS[1]}\ndigits: "${LATER_SECRETS[2]}"\n`,
      "web/templates/more.yaml": `{apiVersion: v1, kind: Secret, metadata: {name: more}, stringData: {a: "{{ .Values.word }}:{{ .Values.digits }}"}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: more}, data: {long: ${LONG}, {{ range until 70 }}key{{ . }}: x, {{ end }}last: line}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: "registry.example.com/web:v7"}]}
`,
      "config/defaults.yaml": `${FILES["config/defaults.yaml"]}policy: {images: {requireDigest: false}}\n`,
      "config/prod/defaults.yaml": `git: {revision: "${pin}"}`,
      "config/prod/eu.yaml": FILES["config/prod/eu.yaml"].replace(/apps: \{extra.*/, "{}"),
      "config/test/us.yaml": `clusters: {one: {apps: {extra: {chart: {manifests: ./extra}}, web: {dependsOn: [extra], values: {inner: ${LATER_SECRETS[0]}}}}}}`,
    });
    await fleet.text("report", "--base=HEAD", "--out=change.html");
  });

  it("holds no secret and no CRD's schema", () => {
    const html = read("change.html");
    const secrets = [...SECRETS, ...LATER_SECRETS].filter((secret) => secret.length > 4);
    for (const secret of secrets) {
      expect(html).not.toContain(secret);
      expect(html).not.toContain(Buffer.from(secret).toString("base64"));
    }
    expect(html).not.toMatch(/[,"]4711[,"]/);
    expect(html).toContain("things.example.com");
    expect(html).not.toContain("In the schema");
  });

  it("has the same bytes without the cache", async () => {
    await fleet.text("--no-cache", "report", "--base=HEAD", "--out=new/again.html");
    expect(read("new/again.html")).toBe(read("change.html"));
  });

  it("keeps to --only, and refuses a file that it cannot write", async () => {
    await fleet.text("report", "--only=prod/eu/alpha", "--out=part.html");
    expect(read("part.html")).toContain(ALPHA);
    expect(read("part.html")).not.toContain(BETA);
    expect(await fleet.run("report", "--out=config")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("cannot be written"),
    });
  });

  describe.skipIf(missing("chromium"))("in a browser", () => {
    let browser, page;
    const trouble = [];
    const open = async (address) => {
      await page.goto(pathToFileURL(join(fleet.dir, "change.html")).href + address);
      await page.reload();
    };
    const heading = (name) => page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
    const rows = async () =>
      (await page.locator("tbody tr").allInnerTexts()).map((row) => row.replace(/\s+/g, " ").trim());

    beforeAll(async () => {
      browser = await launchBrowser();
      page = await (await browser.newContext()).newPage();
      page.on("request", (request) => request.isNavigationRequest() || trouble.push(request.url()));
      page.on("pageerror", (error) => trouble.push(error.message));
    });
    afterEach(() => expect(trouble.splice(0)).toEqual([]));
    afterAll(() => browser?.close());

    it("opens on the change, with its risks, its cells and every line", async () => {
      await open("");
      await heading("Change");
      const text = await page.locator("main").innerText();
      expect(text).toMatch(/Risks[^]*new-registry[^]*Apps that change[^]*Waiting: pinned to/);
      for (const part of [LONG, "key69: x", "last: line"]) expect(text).toContain(part);
      expect(await page.getByRole("img", { name: "changed" }).count()).toBe(4);
    });

    it("shows what runs behind a pin, opens down to a value's line, and goes back", async () => {
      await open("#fleet");
      expect(await page.getByRole("list", { name: "Waves" }).innerText()).toMatch(
        new RegExp(`test\\s+follows main[^]*prod\\s+pinned to ${pin.slice(0, 12)}`),
      );
      expect((await rows())[1]).toBe("web 2.0.0 v7 ● ≠ ▲ 1.0.0 ×2 ● ■ → ▲");
      await page.getByRole("link", { name: /^1\.0\.0/ }).click();
      await heading("prod/eu");
      await page
        .getByRole("link", { name: /^1\.0\.0/ })
        .last()
        .press("Enter");
      await heading("web");
      expect(await rows()).toContain('size "large" config/prod/eu.yaml:5 "small" web/values.yaml:1');
      await page.goBack();
      await heading("prod/eu");
    });

    it("keeps users' text as text, and says what an app waits for", async () => {
      await open(`#app?name=web&cluster=${ONE}`);
      const text = await page.locator("main").innerText();
      expect(text).toContain(JSON.stringify(MARKUP));
      expect(text).toMatch(/Waits for 1\s+extra dependsOn, at config\/test\/us\.yaml:1/);
      expect(await page.locator("img").count()).toBe(0);
    });

    it("compares as the command does", async () => {
      await open(`#compare?left=${ALPHA}`);
      await page.getByLabel("With").selectOption(BETA);
      await page.getByRole("table").waitFor();
      const { groups } = await fleet.json("compare", ALPHA, BETA);
      const keys = groups.flatMap(({ differences }) => differences.map(({ key }) => key));
      expect(keys).toContain("size");
      expect(await page.getByRole("rowheader").allInnerTexts()).toEqual(keys);
    });

    it("searches by keyboard, in one step of the history", async () => {
      await open("#fleet");
      await page.getByRole("link", { name: "Fleet" }).focus();
      await page.keyboard.type("/web:v7");
      await page.getByText("2 matches", { exact: true }).waitFor();
      expect((await rows()).sort()).toEqual([
        "registry.example.com/web:v7 waiting web 2 clusters",
        `registry.example.com/web:v7 web ${ONE}`,
      ]);
      await page.getByRole("searchbox").fill("configmap beta");
      await page.getByRole("link", { name: "ConfigMap web/web-beta" }).press("Enter");
      expect(await page.locator(".target pre").innerText()).toContain("size: large");
      await page.goBack();
      await page.goBack();
      await heading("Fleet");
    });

    it("follows a risk to its object and its change, and says what the page was made from", async () => {
      await open("#change");
      expect(await page.getByRole("banner").innerText()).toContain(
        `uncommitted edits on ${pin.slice(0, 12)}`,
      );
      await page.locator(".risks").getByRole("link", { name: ONE }).first().click();
      await heading("web");
      expect(await page.locator("main").innerText()).toMatch(
        /new-registry[^]*Changes[^]*Deployment web\/web added/,
      );
    });

    it("finds a value by its key, and an object that the change removes", async () => {
      await open("#search?q=digits");
      await page.getByRole("link", { name: "digits" }).click();
      expect(await page.locator("tr.target").innerText()).toContain("web/values.yaml:3");
      await open("#search?q=things.example.com");
      expect(await rows()).toContain(`CustomResourceDefinition things.example.com removed extra ${ALPHA}`);
    });

    it("keeps an open object through Back and a reload", async () => {
      await open(`#app?name=web&cluster=${ONE}`);
      await page.locator("summary", { hasText: "Secret web/web" }).click();
      await page.waitForURL(/open=/);
      await page.getByRole("link", { name: "Everywhere it runs" }).click();
      await page.getByRole("group", { name: "Apps by place" }).waitFor();
      for (const step of [() => page.goBack(), () => page.reload()]) {
        await step();
        await page.locator("details[open] > summary:focus", { hasText: "Secret web/web" }).waitFor();
      }
    });

    it("has columns in the order of the waves, and moves between cells by arrow keys", async () => {
      await open("#fleet");
      expect(await page.locator("thead tr:first-child a").allInnerTexts()).toEqual(["test", "prod"]);
      await page.getByRole("group", { name: "Apps by place" }).focus();
      for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
      await page.waitForURL(`**/change.html#app?name=web&cluster=${ONE}`);
      await open("#fleet?in=test");
      expect(await page.getByRole("list", { name: "Waves" }).innerText()).not.toContain("prod");
    });

    it("says when an address names nothing", async () => {
      await open("#app?name=constructor");
      expect(await page.locator("main").innerText()).toContain("It has no app constructor.");
    });

    it.each([
      ["#change", "light"],
      ["#change", "dark"],
      ["#fleet?in=prod/eu", "dark"],
      [`#app?name=web&cluster=${BETA}&object=Secret web/web`, "light"],
      [`#compare?left=${ONE}&right=${BETA}`, "dark"],
      ["#findings", "light"],
      ["#search?q=e", "dark"],
    ])("passes axe at %s, in %s", async (address, colorScheme) => {
      await page.emulateMedia({ colorScheme });
      await open(address);
      expect(await page.title()).not.toContain("Not in this report");
      expect((await new AxeBuilder({ page }).setLegacyMode().analyze()).violations).toEqual([]);
    });
  });
});
