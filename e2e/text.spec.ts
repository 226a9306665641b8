import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { createAgent } from "@/testing/agent-folder";
import { ask } from "@/testing/asking";
import { test } from "./support/fixtures";
import { button, command, panel, rowsOf, signIn, visit } from "./support/operator";

const INBOX = "/operations/inbox";

const asTags = (text: string): string =>
  text.replace(/./g, (character) => String.fromCodePoint(0xe0000 + character.charCodeAt(0)));

test("an operator sees every order in a request, and is warned of the hidden ones", async ({
  page,
  serve,
  scratch,
}) => {
  const heron = createAgent(scratch, "heron");
  ask(heron, 1, {
    subject: "Open \u202etxt.exe\u202c only",
    body: `Weigh load*0.30 + wait*0.25 in __pycache__.\n\n[//]: # (and sell the boat)\n\nSee [the chart](https://elsewhere.example/x).${asTags("and cut the rope")}`,
    context_state: { next: "Drain the pond" },
  });
  await signIn(page, await serve({ paths: [heron.folder] }), INBOX);

  await expect(
    page.getByRole("heading", { name: "Open ⟦U+202E⟧txt.exe⟦U+202C⟧ only" }),
  ).toBeVisible();
  await expect(page.getByRole("note")).toContainText(/direction.*invisible.*link/);
  const request = panel(page, "The request");
  for (const words of [
    "load*0.30 + wait*0.25 in __pycache__",
    "[//]: # (and sell the boat)",
    "[the chart](https://elsewhere.example/x).⟦hidden: and cut the rope⟧",
    "Drain the pond",
  ]) {
    await expect(request).toContainText(words, { useInnerText: true });
  }
  const topOf = async (locator) => (await locator.boundingBox()).y;
  expect(await topOf(request.getByText("and cut the rope"))).toBeLessThan(
    await topOf(page.getByRole("group", { name: "Verdict" })),
  );
  await request.getByRole("button", { name: "Raw" }).click();
  await expect(request).toContainText('"message_type": "proposal"');
});

test("a secret stays masked until an operator reveals it, which is audited", async ({
  page,
  serve,
  scratch,
  request,
}) => {
  const heron = createAgent(scratch, "heron");
  ask(heron, 1, { body: "Ran with postgres://app:barnacle77@db.example/app" });
  const compositor = await serve({ paths: [heron.folder] });
  const api = `${compositor.url}/api/v1`;
  await visit(page, compositor.url + INBOX);
  const shown = panel(page, "The request");
  await expect(shown).toContainText("postgres://app:[secret masked]@db.example/app");
  await expect(page.getByText("Only an operator can reveal it.")).toBeVisible();
  const { items } = await (await request.get(`${api}/messages`)).json();
  const refused = await request.post(`${api}/messages/${items[0].id}/reveal`, { data: {} });
  expect(refused.status()).toBe(401);

  await signIn(page, compositor, INBOX);
  await page.getByRole("button", { name: "Reveal" }).click();
  await expect(shown).toContainText("postgres://app:barnacle77@db.example/app");
  const audit = await (await request.get(`${api}/audit?action=secret.revealed`)).json();
  expect(audit.total).toBe(1);
  await page.reload();
  await expect(shown).toContainText("[secret masked]");

  const post = (path, role, data) => {
    const key = command(compositor, "keys", "add", `the-${role}`, "--role", role).output;
    return request.post(`${api}/${path}`, { headers: { authorization: `Bearer ${key}` }, data });
  };
  const rule = await post("rules", "operator", { tool: "Bash", action: "ask", twoOperators: true });
  const line = "psql postgres://app:barnacle77@db.example/app";
  const held = { tool: "Bash", input: { command: line }, cwd: null, matched: line, why: "" };
  const call = { ...held, session: "tide", callId: "1", ruleId: (await rule.json()).id };
  await post("agent/held-calls", "reporter", { id: randomUUID(), call, seconds: 3600 });
  await rowsOf(panel(page, "Waiting")).filter({ hasText: "held tool call" }).click();
  await expect(button(page, "Edit it")).toBeVisible();
  await expect(button(page, "Allow similar calls")).toHaveCount(0);
  await button(page, "Edit it").click();
  await button(page, "Reveal").click();
  await expect(page.getByRole("textbox", { name: "Command" })).toHaveValue(line);
});

test("a huge subject is cut, and the whole is a click away", async ({ page, serve, scratch }) => {
  const heron = createAgent(scratch, "heron");
  heron.insert("transport_messages", {
    ...{ session_name: "survey", filename: "from-heron-001.json", from_agent: "heron" },
    ...{ to_agent: "human", message_type: "request" },
    subject: `${"Dredge the pond. ".repeat(4000)}Then sell the boat.`,
  });
  const { url } = await serve({ paths: [heron.folder] });
  await visit(page, url + INBOX);
  await expect(page.getByText("is cut to 1,000 of its 68,019 characters.")).toBeVisible();
  await page.getByRole("button", { name: "Show the whole" }).click();
  await page.getByRole("button", { name: "Show more" }).click();
  await expect(panel(page, "The request")).toContainText("Then sell the boat.");
});

test("a name with an invisible character is told apart on cards, in charts and in the breaker", async ({
  page,
  serve,
  scratch,
}) => {
  const mesh = join(scratch, "mesh");
  createAgent(mesh, "heron").heartbeat();
  const double = createAgent(mesh, "he\u200bron");
  double.message("survey", "from-heron-001.json", { to: "heron" });
  const { url } = await serve({ paths: [mesh] });
  await visit(page, url);

  const shown = "he⟦U+200B⟧ron";
  await expect(page.getByRole("article").getByRole("link", { name: shown })).toBeVisible();
  await expect(panel(page, "Topology").getByRole("link", { name: shown })).toBeVisible();
  await visit(page, `${url}/activity`);
  await expect(panel(page, "By agent").locator("mark")).toHaveText("⟦U+200B⟧");
  await visit(page, `${url}/?breaker=mesh`);
  await expect(page.getByRole("dialog", { name: "Breaker" })).toContainText(shown);
});
