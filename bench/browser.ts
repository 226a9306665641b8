import { type Browser, chromium, type Page } from "@playwright/test";
import playwright from "@/playwright.config";

export async function withBrowser(work: (browser: Browser) => Promise<void>): Promise<void> {
  const browser = await chromium.launch(playwright.use?.launchOptions);
  try {
    await work(browser);
  } finally {
    await browser.close();
  }
}

export async function open(browser: Browser, url: string, token?: string): Promise<Page> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  if (token) await page.setExtraHTTPHeaders({ authorization: `Bearer ${token}` });
  await page.goto(url);
  await page.getByRole("status", { name: "Connection" }).getByText("Live").waitFor();
  return page;
}
