import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "@/server/api/http/listen";
import { servicesOn } from "@/testing/serving";
import { watching } from "@/testing/watching";
import { targetOf } from "./webhook";

/** The receiver fails each post whose body is in `refused`. `login` goes into its address. */
async function setUp(login = "", failure = { status: 500, headers: {} }) {
  const [refused, tried] = [new Set(), []];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      tried.push(body);
      if (refused.has(body)) response.writeHead(failure.status, failure.headers);
      response.end();
    });
  });
  onTestFinished(() => server.close().closeAllConnections());
  const address = await listen(server, { host: "127.0.0.1", port: 0 });
  const webhook = { url: address.replace("//", `//${login}`), shape: "json" as const };
  const { engine } = await watching([]);
  const { commands } = servicesOn(engine, { webhooks: { targets: [webhook], secret: null } });
  async function post(body, event) {
    const deliveries = [{ type: "webhook", target: targetOf(webhook), host: "", body }];
    await engine.journal.append("ana", { ...event, deliveries });
    await commands.deliveryQueue.dispatch(() => true);
  }
  return {
    ...{ refused, tried, post, journal: engine.journal },
    alert: (incident) => post(incident, { action: "alert.raised", incident, title: "" }),
    open: () => commands.deliveryQueue.open().map(({ delivery }) => delivery.body),
  };
}

test("a post that is refused holds back only later posts about the same record", async () => {
  const { refused, tried, post, alert, open } = await setUp();
  refused.add("pins/a/noon");
  await alert("pins/a/noon");
  const cleared = { id: "a", name: "", state: "clear", detail: "", digest: null };
  await post("cleared", { action: "monitor.changed", ...cleared });
  await alert("agents/heron/halted");
  await expect.poll(open).toEqual(["pins/a/noon", "cleared"]);
  refused.clear();
  await expect.poll(open).toEqual([]);
  expect(tried.slice(-2)).toEqual(["pins/a/noon", "cleared"]);
});

test("a receiver that fails every post is tried with only ten of them", async () => {
  const { refused, tried, alert, open } = await setUp();
  for (let n = 0; n < 15; n++) refused.add(`approvals/${n}`);
  for (const incident of refused) await alert(incident);
  expect(new Set(tried).size).toBe(10);
  refused.clear();
  await expect.poll(open).toEqual([]);
});

test("a receiver that asks for a wait gets no post until the wait is over", async () => {
  const tooMany = { status: 429, headers: { "retry-after": "2" } };
  const { refused, tried, alert, open } = await setUp("", tooMany);
  const start = performance.now();
  refused.add("approvals/a");
  await alert("approvals/a");
  refused.clear();
  await alert("approvals/b");
  await expect.poll(() => tried.length).toBeGreaterThan(1);
  expect(performance.now() - start).toBeGreaterThanOrEqual(2000);
  await expect.poll(open).toEqual([]);
  expect(tried.toSorted()).toEqual(["approvals/a", "approvals/a", "approvals/b"]);
});

test("a password in a webhook's address does not reach the journal", async () => {
  const { alert, journal } = await setUp("ana:barnacle77@");
  await alert("agents/heron/halted");
  const entries = JSON.stringify([...journal.links()]);
  expect(entries).toContain("delivery.failed");
  expect(entries).not.toContain("barnacle77");
});
