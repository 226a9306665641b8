import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { triageQueue } from "./queue";

async function doubting(prepare) {
  const heron = createAgent(scratchFolder(), "heron");
  heron.message("core-survey", "from-heron-001.json", { to: "ibis", epistemic_flags: ["By eye"] });
  prepare(heron);
  const { engine, total } = await watching(heron.folder);
  const reasons = () =>
    triageQueue(engine.views.full.reader, [], new URLSearchParams(), Date.now()).items[0].reasons;
  return { heron, total, reasons };
}

test("a citation is read again when the session that it names gets a manifest", async () => {
  const { heron, total, reasons } = await doubting((agent) =>
    agent.insert("decision_chain", {
      decision_key: "keep-cores",
      decision_text: "Evidence: from-heron-001.json of the session deep-dive",
      decided_date: "2026-05-06",
    }),
  );
  expect(reasons()).toEqual(["Its message is evidence for keep-cores."]);

  heron.write("transport/sessions/deep-dive/MANIFEST.json", { status: "open" });
  await expect.poll(() => total("transport-sessions")).toBe(2);
  expect(reasons()).toEqual(["Nothing is known to depend on it."]);
});

test.each(["2026-05-04T11:00:00Z", "2026-05-04", "2026-05-04T05:00:00Z"])(
  "a reply counts though it has only a date, or a slow clock (%s)",
  async (timestamp) => {
    const { reasons } = await doubting((agent) =>
      agent.message("core-survey", "from-ibis-001.json", {
        timestamp,
        turn: 2,
        from: "ibis",
        to: "heron",
        in_response_to: "from-heron-001.json",
      }),
    );
    expect(reasons()).not.toEqual(["Nothing is known to depend on it."]);
  },
);
