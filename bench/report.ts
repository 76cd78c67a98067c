// Measures `fleetc report` on the benchmark's fleet, and how soon Chromium shows it: npx tsx bench/report.ts
import { statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchBrowser } from "../test/support/browser.js";
import { largeFleet } from "./fleet.js";
import { BUILDS, fleetc, median, projectOf, ROUNDS, show } from "./measure.js";

const project = projectOf(largeFleet(20, 50));
const file = join(project, "fleet.html");
show("fleetc report, 1,020 clusters", fleetc(BUILDS[0], project, "report", "--out", file));
console.log(`The file has ${(statSync(file).size / 1e6).toFixed(2)} MB.`);

const browser = await launchBrowser();
const loads = [];
for (let round = 0; round < ROUNDS; round++) {
  const page = await browser.newPage();
  const start = performance.now();
  await page.goto(pathToFileURL(file).href);
  await page.locator("table").waitFor();
  loads.push({ seconds: (performance.now() - start) / 1000 });
  await page.close();
}
await browser.close();
show("from opening it to the matrix", median(loads));
