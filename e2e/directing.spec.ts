import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { copyCorpus } from "./support/corpus";
import { test } from "./support/fixtures";
import { panel, rowsOf, signIn } from "./support/operator";

async function sendDirective(page, to) {
  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").pressSequentially(`write to ${to}`);
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Subject")).toBeFocused();
  await page.keyboard.type("Report your backlog");
  await page.keyboard.press("Enter");
  return rowsOf(page.getByRole("dialog"));
}

test("the demo answers a directive", async ({ page, serve }) => {
  await signIn(page, await serve());
  await expect(await sendDirective(page, "coral")).toContainText("Will do: Report your backlog");
});

for (const width of [1440, 390]) {
  test.describe(`on the corpus, by keyboard, at ${width} pixels`, () => {
    test.use({ viewport: { width, height: 900 } });

    test("sends a directive, and sees it answered", async ({ page, serve, scratch }) => {
      const corpus = copyCorpus(scratch);
      await signIn(page, await serve({ paths: [corpus] }));
      const row = await sendDirective(page, "unratified");
      await expect(row).toContainText(/delivered\s*not taken\s*not answered/);

      const sessions = join(corpus, "unratified/transport/sessions");
      const session = readdirSync(sessions).find((name) => name.startsWith("directive-"));
      const reply = {
        ...{ from: "unratified-agent", to: "human", subject: "Four messages wait" },
        in_response_to: readdirSync(join(sessions, session))[0],
      };
      writeFileSync(join(sessions, session, "reply.json"), JSON.stringify(reply));
      await page.keyboard.press("Enter");
      await expect(rowsOf(panel(page, "Waiting on agents"))).toContainText(
        /delivered\s*taken\s*answered\s*Four messages wait/,
      );
    });
  });
}
