import { createHmac, verify } from "node:crypto";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test, vi } from "vitest";
import { MINUTE } from "@/lib/time/moment";
import { listen } from "@/server/api/http/listen";
import { postWebhook } from "@/server/commands/delivery/webhook";
import { journalFileIn } from "@/server/journal/file";
import { openJournal } from "@/server/journal/journal";
import { createAgent } from "@/testing/agent-folder";
import { servicesOn, serving, view } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { alertDeliveries } from "./body";
import { alertWatch } from "./watch";

/** A webhook's receiver that fails its first request. */
async function receiver() {
  const received = [];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      received.push({ path: request.url, headers: request.headers, body });
      response.writeHead(received.length === 1 ? 503 : 200).end();
    });
  });
  onTestFinished(() => server.close().closeAllConnections());
  return { received, url: await listen(server, { host: "127.0.0.1", port: 0 }) };
}

const escalate = (agent, subject) =>
  agent.message("storm", `from-heron-${subject.length}.json`, {
    to: "human",
    message_type: "escalation",
    content: { subject, severity: "critical" },
  });

test("a new incident is posted once, signed and retried, and history is not posted at all", async () => {
  const { received, url } = await receiver();
  const agent = createAgent(scratchFolder(), "heron");
  escalate(agent, "Old news");
  const { engine, all, summary } = await watching(agent.folder);
  servicesOn(engine, {
    webhooks: { targets: [{ url: `${url}/secret-path`, shape: "json" }], secret: "shared" },
  });
  await engine.ready;

  escalate(agent, "The mooring has parted");
  await expect.poll(() => all("deliveries")).toMatchObject([{ state: "done" }]);
  agent.insert("autonomy_budget", { agent_id: "heron", budget_cutoff: 1, budget_spent: 1 });
  await expect.poll(() => all("deliveries", "state=done")).toHaveLength(2);

  expect(received.map(({ body }) => JSON.parse(body).title)).toEqual([
    "The mooring has parted",
    "The mooring has parted",
    "heron is halted",
  ]);
  expect(summary().attention.filter(({ severity }) => severity === "critical")).toHaveLength(3);
  const [first, { headers, body }] = received;
  const signed = `${headers["webhook-id"]}.${headers["webhook-timestamp"]}.${body}`;
  const [ed25519, hmac] = headers["webhook-signature"].split(" ").map((each) => each.split(",")[1]);
  expect(headers["webhook-id"]).toBe(first.headers["webhook-id"]);
  expect(
    verify(null, Buffer.from(signed), engine.signer.publicKey, Buffer.from(ed25519, "base64")),
  ).toBe(true);
  expect(hmac).toBe(createHmac("sha256", "shared").update(signed).digest("base64"));
  expect(JSON.stringify([...engine.journal.links()])).not.toContain("secret-path");
});

test("a replica that was cut off does not repeat an alert that another raised meanwhile", async () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const file = journalFileIn(scratchFolder());
  const journals = [openJournal(file), openJournal(file)];
  const [near, far] = journals.map((each) => alertWatch(each, { targets: [], secret: null }));
  const items = [
    { id: "pins/a/noon", severity: "critical", title: "Fired", target: { kind: "pins", id: "a" } },
  ];
  for (const watch of [near, far]) await watch([], Date.now());
  await near(items, Date.now());
  vi.setSystemTime(Date.now() + 5 * MINUTE);
  await far(items, Date.now());
  expect([...journals[1].links()]).toHaveLength(1);

  vi.setSystemTime(Date.now() + 5 * MINUTE);
  await far([], Date.now());
  await far(items, Date.now());
  expect([...journals[1].links()]).toHaveLength(2);

  const flood = Array.from({ length: 15 }, (_, n) => ({ ...items[0], id: `approvals/${n}` }));
  for (const watch of [near, near, far, far]) {
    if (watch === far) journals[1].sync();
    await watch(flood, Date.now());
    vi.setSystemTime(Date.now() + MINUTE + 1);
  }
  expect([...journals[1].links()]).toHaveLength(2 + flood.length);
});

test("an agent's flood of requests is announced ten a minute, and delays no other alert", async () => {
  const journal = openJournal(journalFileIn(scratchFolder()));
  const watch = alertWatch(journal, { targets: [], secret: null });
  const item = (id, agent) => ({ id, agent, severity: "critical", title: id, target: {} });
  const flood = Array.from({ length: 15 }, (_, n) => item(`approvals/${n}`, "heron"));
  const items = [...flood, item("approvals/other", "ibis"), item("agents/heron/halted", "heron")];
  const raised = () => [...journal.links()].map(({ event }) => JSON.parse(event).incident);
  const now = Date.now();
  await watch([], now);
  for (const later of [0, MINUTE - 1]) await watch(items, now + later);
  expect(raised().slice(9)).toEqual(["approvals/9", "approvals/other", "agents/heron/halted"]);
  await watch(items, now + MINUTE);
  expect(raised().sort()).toEqual(items.map(({ id }) => id).sort());

  // A restart announces what was held back, but not what another agent asked meanwhile.
  const longer = [...items, item("approvals/held", "heron"), item("approvals/old", "ibis")];
  await alertWatch(journal, { targets: [], secret: null })(longer, now + 5 * MINUTE);
  expect(raised().slice(items.length)).toEqual(["approvals/held"]);
});

test.each([
  ["whsec_dGhlIHRpZGUgdHVybnMgYXQgbm9vbg==", undefined],
  ["dGhlIHRpZGUgdHVybnMgYXQgbm9vbg==", undefined],
  ["5f1c9a0b7d3e4f60a1b2c3d4e5f60718", undefined],
  ["not base64, so raw!", { format: "raw" as const }],
])("the standardwebhooks package verifies a post signed with %s", async (secret, options) => {
  const { received, url } = await receiver();
  const { engine } = await watching(createAgent(scratchFolder(), "heron").folder);
  await expect(postWebhook(url, "one", '{"title":"Ebb é"}', engine.signer, secret)).rejects.toThrow(
    "503",
  );
  const [{ headers, body }] = received;
  expect(new Webhook(secret, options).verify(body, headers)).toEqual({ title: "Ebb é" });
});

test("Slack gets an agent's words as plain text", async () => {
  const { received, url } = await receiver();
  const agent = createAgent(scratchFolder(), "heron");
  const { engine } = await watching(agent.folder);
  servicesOn(engine, { webhooks: { targets: [{ url, shape: "slack" }], secret: null } });
  await engine.ready;

  escalate(agent, "<!channel> look");
  await expect.poll(() => received.length).toBeGreaterThan(0);
  expect(JSON.parse(received[0].body)).toMatchObject({
    text: "Red alert: &lt;!channel&gt; look",
    blocks: [
      { text: { type: "plain_text", text: "<!channel> look" } },
      { text: { type: "plain_text" } },
    ],
  });
});

test("Slack gets a long title cut between characters, and a link that needs no reply", () => {
  const webhooks = {
    targets: [{ url: "https://chat.example", shape: "slack" as const }],
    secret: null,
    origin: () => "https://mesh.example",
  };
  const item = {
    ...{ id: "gates/a", severity: "critical" as const, agent: null, at: null, deadline: null },
    ...{ title: "🦀".repeat(80), detail: `a${"🦀".repeat(2000)}` },
    target: { kind: "gates" as const, id: "a|<b>" },
  };
  const [{ body }] = alertDeliveries(webhooks, "alert", item, 0);
  expect(JSON.parse(body).blocks).toEqual([
    { type: "header", text: { type: "plain_text", text: `${"🦀".repeat(74)}…` } },
    { type: "section", text: { type: "plain_text", text: `a${"🦀".repeat(1499)}…` } },
    {
      type: "section",
      text: { type: "mrkdwn", text: "<https://mesh.example/?open=gates%3Aa%7C%3Cb%3E|Open>" },
    },
  ]);
});

test("neither a webhook nor the event stream carries a secret", async () => {
  const { received, url } = await receiver();
  const agent = createAgent(scratchFolder(), "heron");
  const { engine } = await watching(agent.folder);
  const services = servicesOn(engine, {
    webhooks: { targets: [{ url, shape: "json" }], secret: null },
  });
  const viewer = view(`${await serving(services)}/api/v1/events`);
  await expect.poll(() => viewer.events).not.toEqual([]);

  escalate(agent, "Cannot reach ftp://app:barnacle77@a.example");
  await expect.poll(() => JSON.stringify(received)).toContain("app:[secret masked]@");
  await expect.poll(() => JSON.stringify(viewer.events)).toContain("app:[secret masked]@");
  expect(JSON.stringify([received, viewer.events])).not.toContain("barnacle77");
});
