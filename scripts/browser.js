import { installDebianPackages } from "./debian.js";
import { findProgram } from "./find-program.js";
import { report } from "./report.js";
import { runTool } from "./run.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"];

/**
 * Finds a browser that is already on this machine.
 * @returns {Promise<string | undefined>}
 */
export async function findBrowser() {
  const setting = process.env.COMPOSITOR_BROWSER;
  if (setting) {
    const browser = findProgram(setting);
    if (!browser) throw new Error(`COMPOSITOR_BROWSER is "${setting}", which is not a program.`);
    return browser;
  }
  const onPath = NAMES.map((name) => findProgram(name)).find(Boolean);
  if (onPath) return onPath;

  // Imported late: this file is loaded before anything is installed.
  const { chromium } = await import("@playwright/test");
  return findProgram(chromium.executablePath());
}

/** @returns {Promise<string>} */
export async function findOrInstallBrowser() {
  let browser = await findBrowser();
  if (!browser) {
    downloadBrowser();
    browser = await findBrowser();
  }
  if (!browser) {
    installDebianPackages(["chromium"]);
    browser = await findBrowser();
  }
  if (browser) return browser;
  throw new Error(
    "The browser tests need Chromium or Chrome. None is on PATH, and none could be installed. " +
      "Install one, or set COMPOSITOR_BROWSER to its path.",
  );
}

/** @returns {void} */
function downloadBrowser() {
  report("No browser is on PATH. Trying Playwright's download.");
  try {
    runTool("playwright", ["install", "--no-shell", "chromium"]);
  } catch {
    report("Playwright could not download a browser.");
  }
}
