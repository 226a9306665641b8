import { join } from "node:path";
import { expect } from "@playwright/test";
import { seededRandom } from "@/demo/random";
import { seedMesh } from "@/demo/seed/mesh";
import { createAgent } from "@/testing/agent-folder";
import { copyCorpus } from "./support/corpus";
import { test } from "./support/fixtures";
import { panel, rowsOf, visit } from "./support/operator";

const VIEWS = [
  "/meta?messages.agent=AGENT",
  "/meta/debt?table=over-time&flags.agent=AGENT",
  "/knowledge?table=over-time",
  "/knowledge/claims?claims.verified=false",
  "/knowledge/memory",
  "/wisdom",
  "/wisdom/predictions",
  "/operations/runs?runs.agent=AGENT",
  "/history",
];

/** Each headline figure, bar and row of a chart's table, with the address that it leads to. */
function figuresOnPage() {
  const shapes = [
    ["main a.group", "span.key"],
    ["main figure a[data-row]", ":scope > span:last-child"],
    ["main tr:has(th a)", "td:last-child"],
  ];
  return shapes.flatMap(([figure, number]) =>
    [...document.querySelectorAll(figure)].map((element) => ({
      href: (element.closest("a") ?? element.querySelector("a")).href,
      shown: element.querySelector(number)?.textContent,
    })),
  );
}

function seededDemo(scratch: string): string {
  const folder = join(scratch, "mesh");
  seedMesh(folder, Date.parse("2026-05-14T15:20:00Z"), seededRandom(1));
  return folder;
}

for (const [name, folderOf, agent] of [
  ["the demo", seededDemo, "lantern"],
  ["the corpus", copyCorpus, "unratified-agent"],
] as const) {
  test(`on ${name}, each figure on screen opens a list of its size, and no heading breaks a word`, async ({
    page,
    request,
    serve,
    scratch,
  }) => {
    test.slow();
    const { url } = await serve({
      paths: [folderOf(scratch)],
      args: ["--timezone", "America/Chicago"],
    });
    await expect
      .poll(async () => (await (await request.get(`${url}/api/health`)).json()).ready, {
        timeout: 60_000,
      })
      .toBe(true);
    await page.setViewportSize({ width: 1280, height: 800 });
    let compared = 0;
    for (const view of VIEWS) {
      await visit(page, url + view.replace("AGENT", agent));
      await expect(page.locator("main").getByText(/^(Loading|…$)/)).toHaveCount(0);
      for (const { href, shown } of await page.evaluate(figuresOnPage)) {
        const pairs = [...new URL(href).searchParams]
          .map(([key, value]) => [...(/^([\w-]+)\.(.+)$/.exec(key) ?? []), value])
          .filter(({ length }) => length === 4);
        // A cost is a sum, and not a number of records.
        if (pairs.length === 0 || shown === "–" || href.includes("started=")) continue;
        const query = new URLSearchParams(pairs.map(([, , key, value]) => [key, value]));
        const { total } = await (
          await request.get(`${url}/api/v1/${pairs[0][1]}?limit=1&${query}`)
        ).json();
        expect(shown, href).toBe(total.toLocaleString("en-US"));
        compared++;
      }
      const broken = await page.locator("main h2").evaluateAll((headings) =>
        headings.flatMap(({ firstChild: text }) =>
          [...(text?.nodeValue ?? "").matchAll(/\w+/g)].flatMap(({ 0: word, index }) => {
            const range = document.createRange();
            range.setStart(text, index);
            range.setEnd(text, index + word.length);
            return range.getClientRects().length > 1 ? word : [];
          }),
        ),
      );
      expect(broken, view).toEqual([]);
    }
    expect(compared).toBeGreaterThan(100);
  });
}

test("a researcher's filters, thread, moment and agent keep their place", async ({
  page,
  serve,
  scratch,
}) => {
  const mesh = join(scratch, "mesh");
  const [scout, pilot] = [createAgent(mesh, "scout"), createAgent(mesh, "pilot")];
  scout.message("survey", "from-scout-001.json", {
    subject: "Go",
    body: "Dive at dawn.",
    epistemic_flags: ["Tide"],
  });
  pilot.message("survey", "from-pilot-002.json", {
    turn: 2,
    timestamp: "2026-05-04",
    subject: "Ack",
    body: "Diving.",
    epistemic_flags: ["Fuel"],
  });
  const { url } = await serve({ paths: [mesh] });

  await visit(page, `${url}/meta/debt?flags.agent=scout`);
  await expect(rowsOf(panel(page, "By session"))).toHaveText(["survey1"]);
  await rowsOf(panel(page, "By session")).click();
  await expect(page).toHaveURL(/flags\.agent=scout.*flags\.session=survey/);

  await visit(page, `${url}/meta?messages.thread=survey`);
  await expect(panel(page, "Messages")).toContainText(/turn 1.*Dive at dawn.*turn 2.*Diving/);
  await rowsOf(panel(page, "Messages")).first().click();
  await page.getByRole("link", { name: "Next", exact: true }).click();
  await expect(page.getByRole("dialog").getByRole("heading", { level: 3 })).toHaveText("Ack");

  await visit(page, `${url}/history?at=2026-02-11T12:00:00Z&range=day`);
  const field = page.getByLabel("Go to a moment");
  await expect(panel(page, "As of")).toContainText(/11 Feb 2026, 00:00.*11 Feb 2026, 23:50/);
  await page.getByRole("link", { name: "week" }).click();
  await expect(panel(page, "As of")).toContainText(/9 Feb 2026, 00:00.*15 Feb 2026, 23:00/);
  await field.fill("2099-01-01T10:00");
  await expect(page.getByText("That moment has not come yet.")).toBeVisible();
  await page.goBack();
  await expect(field).toHaveValue(/^2026-02-11T/);

  await visit(page, `${url}/meta/psychometrics`);
  const chosen = page.locator("td a[aria-current], th a[aria-current]");
  await expect(chosen).toContainText("pilot");
  scout.write(".well-known/agent-card.json", {
    name: "scout",
    personality: { big_five: { openness: 0.5 } },
  });
  await expect(page.getByRole("row", { name: /scout/ })).toContainText("on its card");
  await expect(chosen).toContainText("pilot");
});
