import { expect, test } from "vitest";
import { createAgent } from "@/testing/agent-folder";
import { apiOn } from "@/testing/api";
import { scratchFolder, watching } from "@/testing/watching";

const SAID = {
  from: "heron",
  subject: "Low water",
  claims: ["It is out"],
  epistemic_flags: ["By eye"],
};
const row = (session_name, filename = "from-heron-001.json") => ({
  session_name,
  filename,
  from_agent: "heron",
  timestamp: "2026-05-04T10:00:00Z",
});

function pair() {
  const mesh = scratchFolder();
  return { mesh, heron: createAgent(mesh, "heron"), ibis: createAgent(mesh, "ibis") };
}

test("a row and its file are one message, with what the row lacks taken from the file", async () => {
  const { mesh, heron } = pair();
  heron.message("tides", "from-heron-001.json", SAID);
  heron.insert("transport_messages", row("tides"), row("reeds"));
  heron.insert("claims", { transport_msg: 1, claim_id: "c1", claim_text: "", verified: 1 });
  const { all } = await watching(mesh);

  expect(all("messages", "sort=session")).toMatchObject([
    { session: "reeds", subject: null },
    {
      session: "tides",
      subject: "Low water",
      processed: false,
      claimCount: 1,
      origins: { length: 2 },
    },
  ]);
  expect(all("claims")).toMatchObject([
    { text: "It is out", verified: true, at: "2026-05-04T10:00:00.000Z" },
  ]);
});

test("copies under other names are one message, whose claims and flags count once", async () => {
  const { mesh, heron, ibis } = pair();
  heron.message("tides", "from-heron-001.json", SAID);
  const { all, total } = await watching(mesh);
  const [{ id }] = all("messages");

  heron.message("tides", "to-ibis-001.json", { ...SAID, to: "ibis" });
  heron.message("tides", "to-egret-001.json", { ...SAID, to: "egret" });
  ibis.message("tides", "from-heron-009.json", { ...SAID, timestamp: "2026-05-04T05:00:00-05:00" });
  await expect
    .poll(() => all("messages"))
    .toMatchObject([
      {
        id,
        filename: "from-heron-001.json",
        to: ["egret", "ibis"],
        processed: null,
        origins: { length: 4 },
      },
    ]);
  expect([total("claims"), total("flags")]).toEqual([1, 1]);
});

test("two originals in one folder are never merged", async () => {
  const { mesh, heron, ibis } = pair();
  heron.message("tides", "from-heron-001.json", { ...SAID, to: "ibis" });
  heron.message("tides", "from-heron-002.json", { ...SAID, to: "egret" });
  heron.message("tides", "to-egret-001.json", { ...SAID, to: "egret" });
  ibis.message("tides", "from-heron-005.json", { ...SAID, to: "ibis" });
  const { all } = await watching(mesh);

  expect(
    all("messages")
      .map(({ filenames }) => filenames)
      .sort(),
  ).toEqual([
    ["from-heron-001.json", "from-heron-005.json"],
    ["from-heron-002.json", "to-egret-001.json"],
  ]);
});

test("an alias that the registry gains joins earlier messages, and the name as written stays", async () => {
  const { mesh, heron } = pair();
  heron.message("tides", "from-wader-001.json", { from: "wader (north bank)", to: "human" });
  const { all } = await watching(mesh);
  expect(all("messages")).toMatchObject([{ from: "wader" }]);

  heron.write("transport/agent-registry.json", {
    agents: { ibis: { legacy_prefixes: ["from-wader-", "from-human-"] } },
  });
  await expect
    .poll(() => all("messages"))
    .toMatchObject([{ from: "ibis", fromAsWritten: "wader (north bank)", to: ["human"] }]);
});

test("a flag with an ambiguous source is found by its text, or is unattributed", async () => {
  const { mesh, heron } = pair();
  heron.insert("transport_messages", row("tides"), row("reeds"), row("mud", "from-heron-002.json"));
  heron.insert(
    "epistemic_flags",
    { source: "from-heron-001.json", flag_text: "By eye" },
    { source: "from-heron-001.json", flag_text: "In no file" },
    { source: "from-heron-002.json", flag_text: "The only candidate" },
    { source: "from-heron-002.json", flag_text: "Settled", resolved: 1 },
  );
  const { summary } = await watching(mesh);
  expect(summary().debt).toMatchObject({
    open: 3,
    resolved: 1,
    bySession: [
      { session: "unattributed", open: 2 },
      { session: "mud", open: 1 },
    ],
  });

  heron.message("reeds", "from-heron-001.json", SAID);
  await expect
    .poll(() => summary().debt)
    .toMatchObject({
      open: 3,
      bySession: ["mud", "reeds", "unattributed"].map((session) => ({ session, open: 1 })),
      byAgent: [
        { agent: "heron", open: 2 },
        { agent: "unattributed", open: 1 },
      ],
    });
  expect(summary().debt.byAge.map(({ count }) => count)).toEqual([2, 0, 0, 0, 0, 0, 1]);
});

test("a session lists its threads and sub-threads, and takes its state from its manifest", async () => {
  const { mesh, heron } = pair();
  heron.message("tides", "from-heron-001.json", { to: "ibis" });
  heron.message("tides", "from-heron-002.json", {
    turn: 2,
    thread_id: "tides/neap",
    parent_thread_id: "tides",
  });
  heron.write("transport/sessions/tides/MANIFEST.json", {
    status: "Closed",
    purpose: "Time the ebb",
  });
  const { all } = await watching(mesh);

  expect(all("transport-sessions")).toMatchObject([
    {
      status: "closed",
      participants: ["heron", "ibis"],
      threads: [
        { id: "tides", parent: null, messages: 1 },
        { id: "tides/neap", parent: "tides", messages: 1 },
      ],
    },
  ]);
});

test("a session's open flags fall when an operator resolves one that has no row", async () => {
  const { mesh, heron } = pair();
  heron.message("tides", "from-heron-001.json", SAID);
  const { all, engine } = await watching(mesh);
  const { call } = await apiOn(engine);
  expect(all("transport-sessions")).toMatchObject([{ openFlags: 1 }]);
  await call(`POST flags/${all("flags")[0].id}/resolution`, { note: "Measured" });
  expect(all("flags")).toMatchObject([{ resolved: true }]);
  expect(all("transport-sessions")).toMatchObject([{ openFlags: 0 }]);
});

test.each([
  ["private", true],
  ["shared", false],
])(
  "a %s claim row without a message never makes the claim that it joins more open",
  async (tier, hasRows) => {
    const { mesh, heron, ibis } = pair();
    heron.message("tides", "from-heron-001.json", SAID);
    if (hasRows) {
      heron.insert("transport_messages", row("tides"));
      heron.insert("claims", { transport_msg: 1, claim_id: "c1", claim_text: "It is out" });
    }
    ibis.exec(`UPDATE table_visibility SET default_visibility = '${tier}'`);
    ibis.insert("claims", { transport_msg: 9, claim_text: "It is out", confidence: 0.2 });
    const { all } = await watching(mesh);

    expect(all("claims", "", "open")).toEqual([]);
    expect(all("claims")).toMatchObject([{ session: "tides", confidence: 0.2, tier: "private" }]);
  },
);
