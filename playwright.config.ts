import { defineConfig } from "@playwright/test";
import { findBrowser } from "./scripts/browser.js";

// The servers that tests start must not take the settings of whoever runs them.
process.env.COMPOSITOR_SETTINGS = "";

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  // The product has time limits of its own, which a second browser on two cores can push it past.
  workers: 1,
  forbidOnly: process.env.CI === "true",
  reporter: "list",
  timeout: 180_000,
  expect: { timeout: 20_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: await findBrowser(),
      // Without these, Chromium keeps calling its maker's hosts, which a closed network refuses.
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
      ],
    },
  },
});
