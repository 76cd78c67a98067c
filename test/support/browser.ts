import { chromium } from "playwright-core";
import { program } from "./programs.js";

/** The Chromium on the PATH. Playwright's own flags keep it from calling home. */
export function launchBrowser() {
  return chromium.launch({ executablePath: program("chromium"), args: ["--disable-gpu", "--disable-quic"] });
}
