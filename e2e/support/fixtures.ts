import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { test as base, expect } from "@playwright/test";
import { startCompositor, type Compositor, type ServeOptions } from "./compositor";

interface Fixtures {
  /** An empty folder, removed after the test. */
  scratch: string;
  /** Starts the built server, which is stopped after the test. */
  serve: (options?: ServeOptions) => Promise<Compositor>;
  /** Any other console error or page error fails the test. A stopped server causes `net::ERR_…`. */
  allowBrowserError: (pattern: RegExp) => void;
}

/** Delaying a page's data shows up the tests that read before it has come. */
const LATENCY_MS = Number(process.env.COMPOSITOR_TEST_LATENCY_MS ?? 0);

/** Runs in the page. The event stream stays prompt, so the page is live before it has its data. */
function delayAnswers(ms: number): void {
  const promptly = fetch;
  window.fetch = async (input, options) => {
    const response = await promptly(input, options);
    if (!response.url.includes("/api/v1/events"))
      await new Promise((resolve) => setTimeout(resolve, ms));
    return response;
  };
}

export const test = base.extend<Fixtures>({
  context: async ({ context }, provide) => {
    if (LATENCY_MS > 0) await context.addInitScript(delayAnswers, LATENCY_MS);
    await provide(context);
  },

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  scratch: async ({}, provide) => {
    const folder = mkdtempSync(path.join(tmpdir(), "compositor-e2e-"));
    await provide(folder);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  },

  serve: async ({ scratch, context }, provide, testInfo) => {
    const started: Compositor[] = [];
    let output = "";
    await provide(async (options = {}) => {
      const home = mkdtempSync(path.join(scratch, "server-"));
      const compositor = await startCompositor(home, options, (text) => (output += text));
      started.push(compositor);
      return compositor;
    });

    if (testInfo.status !== testInfo.expectedStatus) {
      await testInfo.attach("server output", { body: output });
    }
    // Pages go first, or each would log the loss of its event stream as an error.
    await Promise.all(context.pages().map((page) => page.close()));
    await Promise.all(started.map((compositor) => compositor.stop()));
  },

  allowBrowserError: [
    async ({ context }, provide) => {
      const errors: string[] = [];
      const allowed: RegExp[] = [];
      context.on("console", (message) => {
        if (message.type() === "error") errors.push(`${message.text()} ${message.location().url}`);
      });
      context.on("weberror", (event) => errors.push(event.error().stack ?? event.error().message));

      await provide((pattern) => allowed.push(pattern));

      const unexpected = errors.filter((error) => !allowed.some((pattern) => pattern.test(error)));
      expect(unexpected, "The browser reports no errors").toEqual([]);
    },
    { auto: true },
  ],
});
