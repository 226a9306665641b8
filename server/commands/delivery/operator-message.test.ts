import { join } from "node:path";
import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { messagesSentTo, rowsFromHuman, SESSION } from "@/testing/asking";
import { scratchFolder } from "@/testing/watching";
import { writeOperatorMessage } from "./operator-message";
import { writeQueue } from "./write-queue";

/** Delivers a verdict that was composed before the agent's database was known. */
function deliverTo(agent, number = 1) {
  const message = {
    ...{ session_id: SESSION, thread_id: SESSION, turn: 2, timestamp: "2026-05-04T10:00:00Z" },
    ...{ message_type: "decision", subject: "Approved", verdict_id: `verdict-${number}` },
  };
  const place = { agent: agent.id, folder: agent.folder, runDir: join(scratchFolder(), "run") };
  return writeOperatorMessage(
    { type: "letter", ...place, database: null, number, message },
    { publicKey: "", sign: (unsigned) => unsigned },
    writeQueue(),
  );
}

test("a message that names no database gets its row in the one that the folder holds", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  await deliverTo(scout);
  expect(rowsFromHuman(scout)).toMatchObject([{ filename: "from-human-001.json", processed: 0 }]);
});

test("it is a file alone, and says so, if no database has a table of messages", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.exec("DROP TABLE transport_messages");
  expect(await deliverTo(scout)).toContain("had no database to add a row to");
  expect(Object.keys(messagesSentTo(scout))).toEqual(["from-human-001.json"]);
});

test("a message does not wait for a batch that goes to another agent", async () => {
  const [scout, pilot] = ["scout", "pilot"].map((id) => createAgent(scratchFolder(), id, null));
  const batch = Array.from({ length: 20 }, (_, place) => deliverTo(scout, place + 1));
  await deliverTo(pilot);
  expect(Object.keys(messagesSentTo(scout)).length).toBeLessThan(20);
  await Promise.all(batch);
  expect(Object.keys(messagesSentTo(scout))).toHaveLength(20);
});
