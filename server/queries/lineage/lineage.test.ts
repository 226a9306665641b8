import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { asMarkdown } from "@/lib/lineage/formats/markdown";
import { asProv } from "@/lib/lineage/formats/prov";
import type { Audience } from "@/lib/model/tier";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { exposureRanking, lineageOf } from "./lineage";

async function surveyed() {
  const mesh = scratchFolder();
  const [scout, pilot] = [createAgent(mesh, "scout"), createAgent(mesh, "pilot")];
  scout.insert(
    "decision_chain",
    {
      decision_key: "keep-cores",
      decision_text: "Evidence: core survey turn 2.",
      decided_date: "2026-05-05",
    },
    {
      decision_key: "cold-store",
      decision_text: "Derives from: keep cores, core survey, hidden route",
    },
  );
  pilot.insert("decision_chain", { decision_key: "hidden-route" }, { decision_key: "keep-cores" });
  pilot.exec("UPDATE table_visibility SET default_visibility = 'private'");
  scout.message("core-survey", "from-scout-001.json", { subject: "Setting out" });
  scout.message("core-survey", "from-scout-002.json", {
    turn: 2,
    subject: "Cores crumble",
    claims: ["They crumble when warm"],
    epistemic_flags: ["One sample"],
  });
  scout.message("repairs", "from-scout-001.json", { subject: "Why we keep cores" });
  const { engine } = await watching(mesh, { aliases: { ranger: "scout" } });
  const ask = (query: string, audience: Audience = "full") =>
    lineageOf(engine.views[audience].reader, [], new URLSearchParams(query));
  return { ask, engine };
}

describe("the lineage of a mesh", () => {
  test("evidence is what a decision cites and what names it, with their claims and flags", async () => {
    const { ask, engine } = await surveyed();
    expect(ask("decision=keep-cores&agent=scout").traces[0]?.evidence).toMatchObject({
      cited: { items: [{ subject: "Cores crumble" }] },
      mentioning: { items: [{ subject: "Why we keep cores" }] },
      claims: { items: [{ text: "They crumble when warm" }] },
      openFlags: { items: [{ text: "One sample" }] },
      verification: { messages: 2, claims: 1, verified: 0, openFlags: 1 },
    });
    expect(exposureRanking(engine.views.full.reader, [])).toMatchObject([
      { decision: { key: "keep-cores" }, score: 1 },
      { decision: { key: "hidden-route" }, score: 0 },
    ]);
  });

  test("a reference that names a session links to it", async () => {
    expect((await surveyed()).ask("").unresolved).toMatchObject([
      { words: "core survey", sessions: [{ kind: "transport-sessions", title: "core-survey" }] },
    ]);
  });

  test("a key that two agents use has a trace for each, and an unknown one is refused", async () => {
    const { ask } = await surveyed();
    expect(ask("decision=keep-cores").traces).toHaveLength(2);
    expect(ask("decision=keep-cores&agent=ranger").traces).toHaveLength(1);
    expect(() => ask("decision=cold-store&agent=pilot")).toThrow(
      /no decision "cold-store".* held by \w+/,
    );
  });

  test("a hidden decision is neither a node nor the end of a link", async () => {
    const { ask } = await surveyed();
    expect(ask("").edges.map(({ parent }) => parent)).toEqual(["keep-cores", "hidden-route"]);
    expect(JSON.stringify(ask("", "open"))).not.toContain("hidden-route");
    expect(ask("decision=keep-cores", "open").traces).toMatchObject([
      { evidence: { mentioning: { total: 0 } } },
    ]);
  });

  test.skipIf(!hasCorpus)("the corpus gives its known links", { timeout: 60_000 }, async () => {
    const { engine } = await watching(join(corpusDir, "psychology-agent"));
    const ask = (decision: string) =>
      lineageOf(engine.views.full.reader, [], new URLSearchParams({ decision }));
    const parentsOf = (key: string) =>
      ask(key).edges.flatMap(({ child, parent }) => (child === key ? parent : []));

    expect(parentsOf("calibration-deploy-timing")).toEqual([
      "calibration-success-criterion",
      "scorer-consistency-policy",
    ]);
    for (const key of ["byzantine-fault-tolerance", "cloud-free-bounded-context"])
      expect(ask(key).traces[0]?.evidence.ties, key).toEqual([]);
    const citing = ask("psq-structural-model-final");
    const { unverified } = citing.traces[0]!.footing;
    expect(unverified).toHaveLength(16);
    for (const write of [asMarkdown, asProv]) {
      const file = write(citing, "http://localhost");
      expect(unverified.filter(({ claim }) => !file.includes(claim.id))).toEqual([]);
    }
    const ofRound = ask("observatory-hybrid-data-architecture-observatory-hybrid-data").traces[0]!;
    expect(new Set(ofRound.evidence.ties.flatMap(({ words }) => words))).toEqual(
      new Set(["self-readiness-audit round 2"]),
    );
    expect(parentsOf("lessons-to-db")).toEqual(["sl-2-dual-write-protocol"]);
    expect(ask("compositor-ownership")).toMatchObject({
      edges: [],
      unresolved: [{ sessions: [{ title: "operations-agent-standup" }] }],
    });
    expect(ask("crystallized-sync-crystallized-sync").nodes.map(({ key }) => key)).toContain(
      "cogarch-organizing-principle",
    );
  });
});

test("a parent in derives_from that is no decision is an unresolved reference", async () => {
  const agent = createAgent(scratchFolder(), "scout");
  agent.insert("decision_chain", { decision_key: "cold-store", derives_from: 99 });
  const { reader } = (await watching(agent.folder)).engine.views.full;
  expect(
    lineageOf(reader, [], new URLSearchParams("decision=cold-store")).unresolved,
  ).toMatchObject([{ child: "cold-store", words: "99", why: "unknown" }]);
});
