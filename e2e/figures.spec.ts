import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { PLACES } from "@/components/tabs/shell/tabs";
import { createAgent } from "@/testing/agent-folder";
import { copyCorpus, seededDemo } from "./support/corpus";
import { test } from "./support/fixtures";
import {
  panel,
  report,
  rowsOf,
  signIn,
  totalOf,
  untilLoaded,
  untilReady,
  visit,
} from "./support/operator";

/** Every view, and then those whose charts follow a filter or have a table. */
const VIEWS = [
  ...PLACES.map(({ part }) => part.href),
  "/meta?messages.agent=AGENT",
  "/meta/debt?table=over-time&table=burn-down&flags.agent=AGENT",
  "/knowledge?table=over-time",
  "/knowledge?table=over-time&time.from=2026-03-10T02:00:00Z&time.below=2026-05-13T05:00:00Z",
  "/knowledge/claims?claims.verified=false",
  "/operations/runs?runs.agent=AGENT",
];

/** Each headline figure, bar, row of a table and rate, with the address that it leads to. */
function figuresOnPage() {
  const shapes = [
    ["main a.group", "span.key"],
    ["main figure a[data-row]", ":scope > span:last-child"],
    ["main tr:has(th a)", "td:last-child"],
    ["main li > a[data-tone]:has(> .tabular-nums > span)", ":scope > .tabular-nums"],
  ];
  return shapes.flatMap(([figure, number]) =>
    [...document.querySelectorAll(figure)].map((element) => ({
      href: (element.closest("a") ?? element.querySelector("a")).href,
      // A rate, such as "3 of 12", leads to its cases.
      shown: element
        .querySelector(number)
        ?.innerHTML.replaceAll("<!-- -->", "")
        .replace(/^[\d,]+ of ([\d,]+)<.*/, "$1"),
    })),
  );
}

for (const [name, folderOf, agent] of [
  ["the demo", seededDemo, "lantern"],
  ["the corpus", copyCorpus, "unratified-agent"],
] as const) {
  test(`on ${name}, each figure on screen opens a list of its size, and no heading breaks a word`, async ({
    page,
    serve,
    scratch,
  }) => {
    test.slow();
    const { url } = await serve({
      paths: [folderOf(scratch)],
      args: ["--timezone", "America/Chicago"],
    });
    await untilReady(page, url);
    await page.setViewportSize({ width: 1280, height: 800 });
    const compared = [];
    for (const view of VIEWS) {
      await visit(page, url + view.replace("AGENT", agent));
      await untilLoaded(page);
      for (const { href, shown } of await page.evaluate(figuresOnPage)) {
        const pairs = [...new URL(href).searchParams]
          .map(([key, value]) => [...(/^([\w-]+)\.(.+)$/.exec(key) ?? []), value])
          .filter(({ length, 1: list }) => length === 4 && list !== "time");
        // A cost is a sum, and not a number of records.
        if (pairs.length === 0 || shown === "–" || href.includes("started=")) continue;
        const query = new URLSearchParams(pairs.map(([, , key, value]) => [key, value]));
        const { total } = await (
          await fetch(`${url}/api/v1/${pairs[0][1]}?limit=1&${query}`)
        ).json();
        compared.push({ view, href, shown, listed: total.toLocaleString("en-US") });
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
    expect(compared.filter(({ shown, listed }) => shown !== listed)).toEqual([]);
    expect(compared.length).toBeGreaterThan(100);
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
  const chosen = panel(page, "Agents side by side").locator("a[aria-current]");
  await expect(chosen).toContainText("pilot");
  await expect(page.getByText("These have no data").locator("..")).toContainText("scout");
  scout.write(".well-known/agent-card.json", {
    name: "scout",
    personality: { big_five: { openness: 0.5 } },
  });
  await expect(page.getByRole("row", { name: /scout/ })).toContainText("on its card");
  await expect(chosen).toContainText("pilot");
});

test("the trajectories past the first hundred can be reached", async ({ page, serve, scratch }) => {
  const scout = createAgent(scratch, "scout");
  for (let n = 0; n < 105; n++)
    scout.message(`dive-${n}`, "from-scout-001.json", {
      subject: `Dive ${n}`,
      timestamp: "2026-05-04T10:00:00Z",
      claims: [{ claim_id: "c1", text: `Reef ${n} is sound`, confidence: 0.99 }],
    });
  const { url } = await serve({ paths: [scout.folder] });
  await untilReady(page, url);
  await visit(page, `${url}/meta/behaviour?show=trajectories`);
  const [shown, more] = [
    panel(page, "trajectories").getByRole("group"),
    page.getByRole("link", { name: "5 more" }),
  ];
  await expect(shown).toHaveCount(100);
  await more.click();
  await expect(shown).toHaveCount(105);
  await expect(more).toHaveCount(0);
});

test("a time range holds the dates of its days in the agents' zone", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  for (const day of ["09", "10", "11"])
    scout.insert("decision_chain", { decision_key: `of-${day}`, decided_date: `2026-03-${day}` });
  const { url } = await serve({ paths: [scout.folder], args: ["--timezone", "America/Chicago"] });
  const evening = "time.from=2026-03-11T01:00:00Z&time.below=2026-03-11T04:00:00Z";
  await visit(page, `${url}/knowledge?table=over-time&${evening}`);
  await expect(rowsOf(panel(page, "Decisions"))).toHaveText([/of-10/]);
  await expect(panel(page, "Over time").getByRole("row", { name: /10 Mar/ })).toHaveText(/1$/);

  // A headline figure counts within the range, and its link keeps the range.
  await page.getByRole("link", { name: /^1 Decisions in this range/ }).click();
  await expect(page).toHaveURL(/knowledge\?time\.from=2026-03-11T01.*time\.below=2026-03-11T04/);
  await expect(rowsOf(panel(page, "Decisions"))).toHaveText([/of-10/]);

  // An agent's page shows the range that its figures count within, and can clear it.
  await visit(page, `${url}/agents/scout?${evening}`);
  await page.getByRole("button", { name: /^Time range: from/ }).click();
  await page.getByRole("button", { name: "All time" }).click();
  await expect(page).toHaveURL(/\/agents\/scout$/);
});

test("the public is never told that there is no data, without a word of what is withheld", async ({
  page,
  serve,
  scratch,
  allowBrowserError,
}) => {
  test.slow();
  // Some views ask for what only an operator may read.
  allowBrowserError(/401/);
  const scout = createAgent(scratch, "scout");
  scout.message("hidden", "from-scout-001.json", { claims: ["It is so"] });
  scout.heartbeat(new Date());
  report(scout, 1);
  const env = { COMPOSITOR_TOKEN: "a-token-for-the-tests-of-figures-0123456789" };
  const { url } = await serve({ paths: [scout.folder], args: ["--public"], env });
  let notices = 0;
  for (const { part } of PLACES) {
    await visit(page, url + part.href);
    await expect(page.locator("main [aria-busy=true]")).toHaveCount(0);
    const reasons = await page.locator('main p:text-is("No data") + div').allTextContents();
    const isFrank = (reason) => /public and shared tiers|private|open to you/.test(reason);
    expect
      .soft(
        reasons.filter((reason) => !isFrank(reason)),
        part.href,
      )
      .toEqual([]);
    expect
      .soft(await page.locator("main").textContent(), part.href)
      .not.toMatch(
        /0 agents with the hook|Everything was read|Not yet|Every value in|Nothing was skipped|To start with|None so far|Nothing has been sent|Nothing is pinned/,
      );
    notices += reasons.length;
  }
  expect(notices).toBeGreaterThan(10);

  await expect.soft(page.getByRole("link", { name: /Read problems/ })).toContainText("no data");
  const attention = page.getByRole("link", { name: "0 Need attention" });
  await expect.soft(attention).toHaveAttribute("data-tone", "slate");
  await visit(page, `${url}/operations/inbox`);
  await expect
    .soft(page.locator('p:text-is("Nothing to decide") + div'))
    .toContainText("may be more");
  await visit(page, `${url}/agents/scout`);
  const card = page.getByRole("article", { name: "scout" });
  await expect.soft(card).toContainText(/Budget.*withheld.*Backlog.*withheld.*Rules/i);
  await expect.soft(card).toContainText(/nominalSign in as a researcher to see why\.(?!\.)/);
  await expect.soft(panel(page, "Profile")).toContainText("Withheld, or not in the source");
});

test("a chart follows its list's filters, or says that it does not", async ({
  page,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [seededDemo(scratch)] });
  await untilReady(page, url);
  await visit(page, `${url}/wisdom/generators`);
  await rowsOf(panel(page, "By agent")).filter({ hasText: "ballast" }).click();
  await expect.soft(rowsOf(panel(page, "Highest ratios"))).toHaveText(Array(8).fill(/ballast/));

  for (const [view, title] of [
    ["/wisdom/predictions?predictions.agent=echo", "Hit rate"],
    ["/knowledge/facets?records.agent=echo", "Facets in use"],
    ["/meta/debt?flags.session=none", "Growing"],
    ["/meta/debt?flags.session=none", "Where it grows"],
    ["/operations/actions?actions.agent=echo", "Actions by review level"],
  ]) {
    await visit(page, url + view);
    await expect.soft(panel(page, title)).toContainText("filters do not apply here");
  }
  await visit(page, `${url}/agents/echo?time.from=2026-05-14T00:00:00Z`);
  await expect.soft(panel(page, "Topology")).toContainText("The time range does not apply here");
  for (const view of ["/meta", "/history/replay"]) {
    await visit(page, `${url}${view}?time.from=2026-05-01T00:00:00Z`);
    await expect.soft(panel(page, "Sessions")).toContainText("counts are for all time");
  }

  // Until the filtered totals come, those of the whole mesh must not stand in for them.
  await page.route("**/api/v1/statistics/runs?*", () => undefined);
  await visit(page, `${url}/operations/runs?runs.agent=echo`);
  await expect(panel(page, "Cost")).toBeVisible();
  await expect.soft(rowsOf(panel(page, "Runs by agent"))).toHaveCount(0);
});

test("a bar of growing debt opens its flags, whatever the time range", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  scout.message("survey", "from-scout-001.json", { epistemic_flags: ["Tide", "Fuel"] });
  const { url } = await serve({ paths: [scout.folder] });
  await visit(page, `${url}/meta/debt?time.below=2026-04-01T00:00:00Z`);
  await expect(panel(page, "Over time")).toContainText("Open today: 2.");
  for (const title of ["Over time", "Burn-down"])
    await expect.soft(panel(page, title)).toContainText("falls in the time range");
  await rowsOf(panel(page, "Growing")).filter({ hasText: "scout2" }).click();
  await expect(totalOf(panel(page, "Flags"))).toHaveText("2");
});

test("the charts of debt show today only in a range that holds it", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  const timestamp = "2026-03-01T10:00:00Z";
  scout.message("survey", "from-scout-001.json", { timestamp, epistemic_flags: ["Tide", "Fuel"] });
  const resolved = { resolved: 1, resolved_at: "2026-05-01T10:00:00Z" };
  scout.insert("epistemic_flags", {
    source: "from-scout-001.json",
    flag_text: "Tide",
    ...resolved,
  });
  const { url } = await serve({ paths: [scout.folder] });
  const april = `${url}/meta/debt?time.from=2026-04-01T00:00:00Z`;
  await visit(page, april);
  await expect(panel(page, "Over time").getByRole("figure")).toBeVisible();
  await expect(panel(page, "Over time")).not.toContainText("do not apply");
  await visit(page, `${april}&time.below=2026-04-08T00:00:00Z`);
  for (const title of ["Over time", "Burn-down"]) {
    await expect(panel(page, title)).toContainText("falls in the time range");
    await expect(panel(page, title)).not.toContainText("do not apply");
  }
});

test("a click in a chart leaves the page's tables and spans as they were", async ({
  page,
  serve,
  scratch,
}) => {
  const scout = createAgent(scratch, "scout");
  scout.message("survey", "from-scout-001.json", { epistemic_flags: ["Tide"] });
  const { url } = await serve({ paths: [scout.folder] });
  await visit(page, `${url}/meta/debt?growth=month&table=by-session&claims.q=ebb`);
  await panel(page, "By session").getByRole("link", { name: "survey" }).click();
  await expect(totalOf(panel(page, "Flags"))).toHaveText("1");
  await expect(panel(page, "By session").getByRole("table")).toBeVisible();
  await expect(panel(page, "Growing")).toContainText("last active month");
  await expect(page).toHaveURL(/claims\.q=ebb/);
});

test("calibration and psychometrics show the agent that was asked for, and no other", async ({
  page,
  serve,
  scratch,
}) => {
  const { url } = await serve({ paths: [seededDemo(scratch)] });
  await untilReady(page, url);
  await page.setViewportSize({ width: 390, height: 700 });
  await visit(page, `${url}/meta/calibration`);
  const row = panel(page, "Stated and verified").getByRole("link", { name: /echo/ });
  await row.click();
  await expect.soft(panel(page, "echo").getByRole("heading")).toBeInViewport();
  await expect.soft(row).toHaveAttribute("aria-current", "true");

  await visit(page, `${url}/meta/calibration?agent=gone`);
  await expect.soft(page.getByText("No claim of gone states a confidence.")).toBeVisible();
  await visit(page, `${url}/meta/psychometrics?agent=gone`);
  await expect.soft(page.getByText("This agent has no readings.")).toBeVisible();

  await visit(page, `${url}/meta/psychometrics?sensors.agent=nautilus`);
  await expect.soft(page.getByRole("heading", { name: "nautilus" })).toBeVisible();
  await panel(page, "Agents side by side").getByRole("link", { name: "lantern" }).click();
  await expect(panel(page, "Sensors")).toContainText("Agent: lantern");
  await visit(page, `${url}/meta/psychometrics?sensors.q=workload`);
  await expect(panel(page, "Sensors")).toBeVisible();
});

test("a score is rounded, fits a phone, and goes when its text changes", async ({
  page,
  serve,
  scratch,
}) => {
  const dimensions = [{ dimension: "hostility_index", score: 10 / 3, confidence: 2 / 3 }];
  const scorer = createServer((_, response) =>
    response.end(JSON.stringify({ dimensions })),
  ).unref();
  await once(scorer.listen(0, "127.0.0.1"), "listening");
  const compositor = await serve({
    paths: [createAgent(scratch, "scout").folder],
    args: ["--psq-url", `http://127.0.0.1:${scorer.address().port}`],
  });
  await page.setViewportSize({ width: 390, height: 844 });
  await signIn(page, compositor, "/knowledge/psq/scores");
  const scoring = panel(page, "Score a text");
  await scoring.getByRole("textbox").fill("Fix it now");
  await scoring.getByRole("button", { name: "Score" }).click();
  await expect.soft(scoring.getByRole("row", { name: /Hostility/ })).toHaveText(/3\.3330\.667$/);
  const lines = await scoring.getByRole("columnheader", { name: "Confidence" }).evaluate((head) => {
    const range = document.createRange();
    range.selectNodeContents(head);
    return range.getClientRects().length;
  });
  expect.soft(lines).toBe(1);
  await scoring.getByRole("textbox").fill("Thank you");
  await expect(scoring.getByRole("table")).toHaveCount(0);
});
