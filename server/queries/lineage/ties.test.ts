import { expect, test } from "vitest";
import { asMarkdown } from "@/lib/lineage/formats/markdown";
import { asProv } from "@/lib/lineage/formats/prov";
import { tieStatusOf } from "@/lib/lineage/wording";
import { idOf } from "@/server/index/id";
import { byId } from "@/server/index/select";
import { openReviews } from "@/server/research/lineage-reviews";
import { type AgentFolder, createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { exposureRanking, lineageOf } from "./lineage";

const TEXT =
  "Store sediment cores below four degrees. Warm liners crack quickly, brine pockets drain, methane hydrate vanishes.";

/** Scout decides on 9 March in Chicago, where that day ends at 05:00 UTC on the 10th. */
async function decided(build: (scout: AgentFolder, mesh: string) => void, text = TEXT) {
  const mesh = scratchFolder();
  const scout = createAgent(mesh, "scout");
  scout.insert("decision_chain", {
    decision_key: "cold-store",
    decision_text: text,
    decided_date: "2026-03-09",
  });
  build(scout, mesh);
  const watched = await watching(mesh);
  const { reader } = watched.engine.views.full;
  const reviews = openReviews(watched.engine.journal);
  const lineage = (decision = "cold-store") =>
    lineageOf(reader, reviews.list("full"), new URLSearchParams({ decision }));
  const review = (action, subject) =>
    reviews.give("ada", reader, {
      action,
      childId: watched.all("decisions", "key=cold-store")[0].id,
      parentId: watched.all("messages").find((message) => message.subject === subject).id,
      parentKind: "messages",
      note: "",
    });
  return { ...watched, reader, lineage, review, evidence: () => lineage().traces[0].evidence };
}

function say(agent, turn, timestamp, subject, body = "", claims = ["It is so"]) {
  agent.message("core-survey", `from-scout-${turn}.json`, {
    turn,
    timestamp,
    subject,
    body,
    claims,
  });
}

const brief = (ties) =>
  ties.map(({ message, basis, strength, isEarlier }) => [
    message.subject,
    basis,
    strength,
    isEarlier,
  ]);

test("nothing written after a decision's day in the agents' zone is its evidence", async () => {
  const { evidence } = await decided((scout) => {
    say(scout, 1, "2026-03-08T12:00:00Z", "Day before");
    say(scout, 2, "2026-03-10T04:00:00Z", "Same evening");
    say(scout, 3, "2026-03-10T06:00:00Z", "Next morning");
    say(scout, 4, "2026-03-10", "Next day, about the cold store");
  }, "Evidence: core survey turns 1-3.");
  expect(brief(evidence().ties)).toEqual([
    ["Day before", "turn", "explicit", true],
    ["Same evening", "turn", "explicit", false],
  ]);
  expect(evidence().later.items).toMatchObject([{ subject: "Next morning" }]);
  expect(evidence().verification).toMatchObject({ messages: 2, claims: 2 });
});

test("shared wording ties with a stated strength, and a slug in a body does not", async () => {
  const { evidence } = await decided((scout) => {
    say(scout, 1, "2026-03-08T12:00:00Z", "All of it", TEXT);
    say(
      scout,
      2,
      "2026-03-08T12:00:00Z",
      "Half",
      "Warm liners crack quickly, brine pockets drain, methane hydrate vanishes.",
    );
    say(scout, 3, "2026-03-08T12:00:00Z", "A little", "Warm liners crack quickly.");
    say(scout, 4, "2026-03-08T12:00:00Z", "Blog review", "The post cold-store has a typo.");
    say(scout, 5, "2026-02-01T12:00:00Z", "Long ago", TEXT);
  });
  expect(brief(evidence().ties)).toEqual([
    ["All of it", "wording", "strong", true],
    ["Half", "wording", "moderate", true],
  ]);
  expect(brief(evidence().suggested)).toEqual([["A little", "wording", "weak", true]]);
});

test.each([
  ["scout", [], ["Settled", "A worry"]],
  ["human", [["Settled", "statement", "strong", false]], ["A worry"]],
])(
  "a decision's first statement on its own day, by %s, counts only as a ruling, and nothing after it does",
  async (from, ties, suggested) => {
    const { evidence } = await decided((scout) => {
      say(scout, 1, "2026-03-09", "A worry", "Warm liners crack quickly.");
      const stated = { turn: 2, timestamp: "2026-03-09", subject: "Settled", body: TEXT };
      scout.message("core-survey", `from-${from}-2.json`, { ...stated, from });
      say(scout, 3, "2026-03-09", "Announced", TEXT);
    });
    expect(brief(evidence().ties)).toEqual(ties);
    expect(evidence().suggested.map(({ message }) => message.subject)).toEqual(suggested);
  },
);

test("a session that is cited whole is tied up to the decision's first statement", async () => {
  const { evidence } = await decided((scout) => {
    say(scout, 1, "2026-03-09", "Asked");
    say(scout, 2, "2026-03-09", "Settled", TEXT);
    say(scout, 3, "2026-03-09", "Thanked");
  }, `${TEXT} Evidence: core survey.`);
  expect(evidence().ties.map(({ message }) => message.subject)).toEqual(["Asked", "Settled"]);
  expect(evidence().later.items).toMatchObject([{ subject: "Thanked" }]);
});

test("the week before a decision is whole days, and later messages do not make its words common", async () => {
  const { evidence } = await decided((scout) => {
    say(scout, 1, "2026-03-01", "Too early", TEXT);
    say(scout, 2, "2026-03-02", "First day", TEXT);
    for (let turn = 3; turn < 14; turn++) say(scout, turn, "2026-03-10", `Echo ${turn}`, TEXT);
  });
  expect(brief(evidence().ties)).toEqual([["First day", "wording", "strong", true]]);
});

test.each([
  ["Evidence: round 2 of the core survey.", ["Round 2 opens", "R2 tally"]],
  ["Evidence: core survey, round 1.", ["Round 1 opens"]],
  ["Evidence: round 9 core survey.", ["Round 1 opens", "Round 2 opens", "R2 tally", "Round 21"]],
])("%j ties that round, or the session if no subject names it", async (text, subjects) => {
  const { evidence } = await decided((scout) => {
    for (const [turn, subject] of [
      "Round 1 opens",
      "Round 2 opens",
      "R2 tally",
      "Round 21",
    ].entries())
      say(scout, turn, `2026-03-08T1${turn}:00:00Z`, subject);
  }, text);
  expect(evidence().ties.map(({ message }) => message.subject)).toEqual(subjects);
});

test("a researcher confirms, rejects, adds and undoes ties, but cannot tie a later message", async () => {
  const { evidence, review, all } = await decided((scout) => {
    say(scout, 1, "2026-03-08T12:00:00Z", "All of it", TEXT);
    say(scout, 2, "2026-03-08T12:00:00Z", "A little", "Warm liners crack quickly.");
    say(scout, 3, "2026-03-08T12:00:00Z", "Other words");
    say(scout, 4, "2026-03-11T12:00:00Z", "Later");
  });
  await expect(review("confirm", "Other words")).rejects.toThrow("Add it first");
  await expect(review("add", "Later")).rejects.toThrow("was written after cold-store");
  await review("reject", "All of it");
  await review("confirm", "A little");
  await review("add", "Other words");
  expect(evidence().ties.map(tieStatusOf)).toEqual(["weak, confirmed", "added"]);
  expect(evidence()).toMatchObject({ rejected: [{ review: { by: "ada" } }], claims: { total: 2 } });
  await review("withdraw", "All of it");
  expect(evidence().ties).toHaveLength(3);
  await expect
    .poll(() => all("audit").map(({ summary }) => summary))
    .toContain("Rejected the tie of cold-store to the message core-survey/from-scout-1.json");
});

test("the report and PROV hold every claim that the screen shows through an ancestor", async () => {
  const { lineage } = await decided((scout) => {
    scout.insert("decision_chain", {
      decision_key: "buy-freezer",
      decision_text: "Derives from: cold store",
    });
    say(
      scout,
      1,
      "2026-03-08T12:00:00Z",
      "All of it",
      TEXT,
      Array.from({ length: 130 }, (_, n) => `Core ${n} is cold`),
    );
  });
  const traced = lineage("buy-freezer");
  const { unverified } = traced.traces[0].footing;
  expect(unverified).toHaveLength(130);
  expect(asMarkdown(traced, "").match(/: through cold-store/g)).toHaveLength(130);
  const { wasInfluencedBy } = JSON.parse(asProv(traced, ""));
  expect(Object.values(wasInfluencedBy).map((each) => each["prov:influencer"])).toEqual(
    unverified.map(({ claim }) => `mesh:claims/${claim.id}`),
  );
});

test("a decision that two agents hold is one, which both their ids open, unless its text differs", async () => {
  const { all, lineage, reader } = await decided((scout, mesh) => {
    const row = { decision_key: "cold-store", decided_date: "2026-03-09" };
    const child = { decision_key: "buy-freezer", decision_text: "Derives from: cold store" };
    createAgent(mesh, "tender").insert("decision_chain", { ...row, decision_text: TEXT }, child);
    createAgent(mesh, "winch").insert("decision_chain", { ...row, decision_text: "Do not." });
    scout.insert("decision_chain", child);
  });
  const [shared, own, ...more] = all("decisions", "key=cold-store&sort=agent");
  expect([shared, own, more]).toMatchObject([
    { agent: "scout", alsoHeldBy: ["tender"], origins: [{}, {}] },
    { agent: "winch" },
    [],
  ]);
  expect(all("decisions", "agent=tender")).toHaveLength(2);
  expect(byId(reader, "decisions", idOf("decisions", "tender", "cold-store"))).toEqual(shared);
  expect(lineage("buy-freezer").edges).toMatchObject([{ parentId: shared.id }]);
  expect(exposureRanking(reader, [])).toMatchObject([{ dependents: 1 }]);
});
