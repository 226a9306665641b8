import { expect, onTestFinished, test, vi } from "vitest";
import { HOUR } from "@/lib/time/moment";
import { summarise } from "@/server/queries/summary";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { openChannel } from "./channel";

async function setUp() {
  const agent = createAgent(scratchFolder(), "heron");
  agent.insert("transport_messages", { session_name: "tides", filename: "1.json", setl: 0.1 });
  const mesh = await watching(agent.folder);
  const outside = { mesh: mesh.engine.mesh(), pauses: [] };
  return { agent, mesh, outside, ...mesh.engine.views.full };
}

test("the first summary comes from a query thread, with what changed while it was made", async () => {
  const { agent, mesh, outside, reader, ask } = await setUp();
  const made = await ask("summary", outside);
  const askSummary = vi.fn().mockResolvedValue(made);
  const channel = openChannel(reader, () => outside, askSummary);
  onTestFinished(channel.close);
  agent.insert("lessons", { title: "Meanwhile" });
  await expect.poll(() => mesh.total("lessons")).toBe(1);

  const [{ summary }] = await Promise.all([channel.snapshot(), channel.snapshot()]);
  await channel.snapshot();
  expect(askSummary).toHaveBeenCalledOnce();
  expect([made.summary.counts.lessons, summary.counts.lessons]).toEqual([0, 1]);
  expect(summary.setl).toBe(made.summary.setl);
});

test.each([
  ["fails", () => Promise.reject(new Error("It ran out of memory.")), [/ran out of memory/i]],
  ["stays busy", () => new Promise(() => undefined), []],
])("the first summary is made all the same if the query thread %s", async (_, askSummary, logs) => {
  const { outside, reader } = await setUp();
  const logged = vi.spyOn(console, "error").mockImplementation(() => undefined);
  onTestFinished(() => logged.mockRestore());
  const channel = openChannel(reader, () => outside, askSummary);
  onTestFinished(channel.close);
  expect((await channel.snapshot()).summary.counts.messages).toBe(1);
  expect(logged.mock.calls).toEqual(logs.map((words) => [expect.stringMatching(words)]));
});

test("an hour later, the summary is a fresh one's, and keeps the parts that no hour changes", async () => {
  const { outside, reader } = await setUp();
  const now = Date.now();
  const earlier = { summary: summarise(reader, outside, now, null), changed: [] };
  const later = summarise(reader, outside, now + HOUR, earlier);
  expect(later).toEqual(summarise(reader, outside, now + HOUR, null));
  expect(later.traffic).not.toEqual(earlier.summary.traffic);
  expect(later.links).toBe(earlier.summary.links);
});
