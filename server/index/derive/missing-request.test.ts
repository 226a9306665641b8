import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { DecisionBody } from "@/lib/api/commands";
import { giveVerdict } from "@/server/commands/verdict";
import { createAgent } from "@/testing/agent-folder";
import { approveRequest } from "@/testing/approve";
import { ask, SESSION } from "@/testing/asking";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";

const ROW = {
  session_name: SESSION,
  filename: "from-heron-001.json",
  message_type: "proposal",
  from_agent: "heron",
  to_agent: "human",
  timestamp: "2026-05-04T10:00:00Z",
  subject: "Move mooring 1",
};

/** A request with a file, a gate and perhaps a row, which an operator has approved. */
async function approved(row, fields = {}) {
  const agent = createAgent(scratchFolder(), "heron");
  const file = ask(agent, 1, fields);
  if (row) agent.insert("transport_messages", row);
  const { all, engine } = await watching(agent.folder);
  const { commands } = servicesOn(engine);
  await approveRequest(commands, "ana", all("approvals")[0]);
  await commands.finish();
  const statuses = () => all("approvals").map(({ status }) => status);

  /** Removes the request's file, as `git stash -u` does. The database is not under git. */
  async function removeFile() {
    rmSync(file);
    const origins = () => all("approvals").flatMap(({ origins }) => origins);
    await expect.poll(() => origins().every(({ table }) => table !== null)).toBe(true);
  }
  return { agent, all, commands, statuses, removeFile };
}

test.each([
  ["its row", ROW],
  ["a row with no subject", { ...ROW, subject: null }],
  ["its gate", null],
])("a request stays approved when its file is gone, and only %s is left", async (_, row) => {
  const { agent, statuses, removeFile } = await approved(row);
  await removeFile();
  expect(statuses()).toEqual(["approved"]);

  ask(agent, 1, { body: "The bank has gone." });
  await expect.poll(statuses).toEqual(["pending"]);
});

test.each([
  ["is too long for a heading", "Move mooring 1. ".repeat(20).trim()],
  ["is too long for a line", "Move mooring 1. ".repeat(80).trim()],
  ["holds a secret", `Move mooring 1 with ghp_${"a1B2".repeat(9)}`],
  ["has an invisible character", "Move moor\u200bing 1"],
])("a request whose subject %s stays approved when its file is gone", async (_, subject) => {
  const { statuses, removeFile } = await approved({ ...ROW, subject }, { subject });
  await removeFile();
  expect(statuses()).toEqual(["approved"]);
});

test.each([
  ["another subject", "subject = 'Sink mooring 1'"],
  ["a time after the verdict", "timestamp = '2099-01-01T00:00:00Z'"],
])("a request whose file is gone is open again when its row gets %s", async (_, change) => {
  const { agent, statuses, removeFile } = await approved(ROW);
  await removeFile();
  agent.exec(`UPDATE transport_messages SET ${change} WHERE from_agent = 'heron'`);
  await expect.poll(statuses).toEqual(["pending"]);
});

test("a gate that opens after the verdict is a new request, although the file is gone", async () => {
  const { agent, statuses, removeFile } = await approved(null);
  await removeFile();
  agent.exec("UPDATE pending_handoffs SET gate_id = 'again', created_at = '2099-01-01T00:00:00Z'");
  await expect.poll(statuses).toEqual(["pending"]);
});

test("a request whose file is gone shows the verdict on its last wording", async () => {
  const { agent, all, commands, statuses, removeFile } = await approved(ROW);
  ask(agent, 1, { body: "The bank has gone." });
  await expect.poll(statuses).toEqual(["pending"]);
  const [{ id, cid }] = all("approvals");
  const denial = DecisionBody.parse({ verdict: "deny", reason: "Too late", cid });
  await giveVerdict(commands, "ana", "approvals", id, denial);
  await commands.finish();
  await removeFile();
  expect(statuses()).toEqual(["denied"]);
});
