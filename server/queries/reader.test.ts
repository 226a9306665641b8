import { expect, test } from "vitest";
import { createAgent } from "@/server/testing/agent-folder";
import { scratchFolder, watching } from "@/server/testing/watching";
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
