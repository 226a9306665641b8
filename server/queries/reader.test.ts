import { expect, test } from "vitest";
import { parseListQuery } from "@/lib/list/query";
import { columnsOf } from "@/lib/model/catalogue";
import { KINDS } from "@/lib/model/record";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { breakdown } from "./breakdown";
import { changesBetween, currentPosition } from "./changes";
import { recordDetail } from "./record";

test("the open audience gets no private record, subject, body or path, by any query", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const { engine, all, total, summary } = await watching(agent.folder);
  const { reader } = engine.views.open;
  const start = currentPosition(reader);

  agent.message("tides", "from-heron-001.json", {
    subject: "Secret subject",
    body: "Secret body",
    claims: ["Secret claim"],
  });
  agent.message("secret-session", "from-heron-002.json", { to: "secret-agent" });
  agent.insert("transport_messages", { session_name: "tides", filename: "from-heron-001.json" });
  agent.insert("lessons", { title: "Secret lesson", pattern_type: "secret" });
  agent.insert("pending_handoffs", { gate_id: "secret-gate", receiving_agent: "human" });
  agent.insert("decision_chain", { decision_key: "moor-north" });
  await expect
    .poll(() => ["decisions", "messages", "agents"].map((kind) => total(kind)))
    .toEqual([1, 2, 2]);

  const visible = all("records", "", "open");
  const everything = JSON.stringify([
    visible.map(({ kind, id }) => recordDetail(reader, kind, id)),
    summary("open"),
    changesBetween(reader, start, currentPosition(reader)),
  ]);
  expect(visible.map(({ kind }) => kind).sort()).toEqual([
    "agents",
    "decisions",
    "messages",
    "transport-sessions",
  ]);
  expect(everything).toContain("moor-north");
  expect(everything).not.toMatch(/secret|compositor-/i);
  expect(all("records", "q=secret", "open")).toEqual([]);
  expect(total("records", "q=secret")).toBeGreaterThan(4);
});

test("no column tells the open audience more than the records that it gets", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const row = { session_name: "tides", filename: "from-heron-001.json", timestamp: "never" };
  agent.insert("transport_messages", row);
  agent.write("transport/sessions/local-coordination/mesh-state-heron.json", {
    agent_id: "heron",
    timestamp: new Date().toISOString(),
    schedule: { cron_interval_min: 5 },
  });
  const { engine, all, total } = await watching(agent.folder);
  expect([total("messages", "caveated=true"), total("agents", "scheduled=true")]).toEqual([1, 1]);

  for (const kind of KINDS) {
    const [records, query] = [all(kind, "", "open"), parseListQuery(kind, new URLSearchParams())];
    for (const [name, { of }] of columnsOf(kind)) {
      const told = breakdown(engine.views.open.reader, query, name).map(({ value }) => value);
      expect(new Set(told), `${kind}.${name}`).toEqual(new Set(records.flatMap(of)));
    }
  }
});
