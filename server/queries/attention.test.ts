import { expect, test } from "vitest";
import { isoTime, MINUTE } from "@/lib/time/moment";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";

const inMinutes = (minutes) => isoTime(Date.now() + minutes * MINUTE);
const gate = (id, awaiting, due) => ({
  gate_id: id,
  sending_agent: "heron",
  receiving_agent: awaiting,
  session_name: "weir",
  created_at: inMinutes(-120),
  timeout_at: inMinutes(due),
});

async function attentionOf(fill) {
  const agent = createAgent(scratchFolder(), "heron");
  fill(agent);
  const { attention } = (await watching(agent.folder)).summary();
  return {
    critical: attention.filter(({ severity }) => severity === "critical").map(({ title }) => title),
    rest: attention.filter(({ id }) => id.endsWith("/more")).map(({ title }) => title),
  };
}

test("a flood of overdue gates is counted, and hides no gate that is near its deadline", async () => {
  const flood = Array.from({ length: 103 }, (_, n) => gate(`old-${n}`, "ibis", -60));
  expect(
    await attentionOf((agent) =>
      agent.insert("pending_handoffs", ...flood, gate("new", "tern", 9)),
    ),
  ).toEqual({ critical: ["heron still waits for tern"], rest: ["3 more overdue gates"] });
});

test("a flood of requests is counted, and hides no request that is near its deadline", async () => {
  const flood = Array.from({ length: 103 }, (_, n) => gate(`later-${n}`, "human", 600));
  expect(
    await attentionOf((agent) => {
      agent.insert("pending_handoffs", ...flood);
      agent.message("survey", "from-heron-001.json", {
        to: "human",
        message_type: "request",
        subject: "Lend the boat",
        urgency: "low",
        expires_at: inMinutes(9),
      });
    }),
  ).toEqual({ critical: ["Lend the boat"], rest: ["3 more waiting requests"] });
});

test("one agent's flood of critical requests hides no later one from another agent", async () => {
  const { critical, rest } = await attentionOf((agent) => {
    const escalation = { to: "human", message_type: "escalation", severity: "critical" };
    for (let n = 0; n < 102; n++)
      agent.message(`weir-${n}`, "from-heron-001.json", { ...escalation, subject: "Leak" });
    agent.message("dock", "from-ibis-001.json", {
      ...escalation,
      ...{ from: "ibis", subject: "Fire", timestamp: inMinutes(-1) },
    });
  });
  expect(critical).toContain("Fire");
  expect(rest).toEqual(["3 more waiting requests"]);
});
