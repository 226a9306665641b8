import { copyFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { inOrderOfSending } from "@/lib/history/replay";
import { isLaterTurn } from "@/lib/model/answered";
import { MeshRecord } from "@/lib/model/record";
import { corpusDir, hasCorpus } from "@/scripts/corpus.js";
import { lookedUpRelationsOf } from "@/server/queries/conversation";
import { meshAsOf } from "@/server/queries/history/as-of";
import { recordDetail } from "@/server/queries/record";
import { scratchFolder, watching } from "./watching";

const sum = (parts, field) => parts.reduce((total, part) => total + part[field], 0);

describe.skipIf(!hasCorpus)("the corpus", () => {
  test("its database alone gives the published totals", async () => {
    const folder = scratchFolder();
    copyFileSync(join(corpusDir, "psychology-agent/state.db"), join(folder, "state.db"));
    const { total, all, summary } = await watching(folder);

    expect(summary().counts).toMatchObject({
      messages: 284,
      claims: 448,
      flags: 532,
      decisions: 64,
      lessons: 23,
      predictions: 45,
      triggers: 18,
      memories: 68,
      sessions: 85,
      budgets: 0,
      actions: 0,
      gates: 0,
      problems: 0,
    });
    expect(total("messages", "processed=false")).toBe(24);
    expect(total("messages", "taskState=pending")).toBe(277);
    expect(total("messages", "taskState=completed")).toBe(7);
    expect(total("messages", "thread=psq-scoring")).toBe(68);
    expect(all("messages").filter(({ subject }) => subject === null)).toHaveLength(86);
    expect(total("messages", "at.missing=true")).toBe(0);

    const confident = all("claims", "verified=false&confidence.missing=false");
    expect(total("claims", "verified=true")).toBe(20);
    expect(confident).toHaveLength(392);
    expect(sum(confident, "confidence") / 392).toBeCloseTo(0.94, 2);

    const { debt, promotion } = summary();
    expect(debt.open).toBe(532);
    expect(debt.bySession[0]).toEqual({ session: "unattributed", open: 264 });
    expect([
      sum(debt.bySession, "open"),
      sum(debt.byAgent, "open"),
      sum(debt.byAge, "count"),
    ]).toEqual([532, 532, 532]);

    expect(total("decisions", "derivesFrom.missing=true")).toBe(64);
    expect(promotion.filter((pattern) => pattern.promotable)).toMatchObject([
      { patternType: "reasoning-error", lessons: 10 },
      { patternType: "architecture-insight", lessons: 8 },
      { patternType: "observation-error", lessons: 2, seen: 3 },
    ]);
    const outcomes = ["confirmed", "partially-confirmed", "refuted", "untested"];
    expect(outcomes.map((outcome) => total("predictions", `outcome=${outcome}`))).toEqual([
      9, 4, 8, 24,
    ]);
    expect(total("predictions", "likelihood.missing=false")).toBe(2);
    expect(readdirSync(folder)).toEqual(["state.db"]);
  });

  test("its folders load whole, but for one broken file", async () => {
    const { all, total, summary, engine } = await watching(corpusDir);
    const { agents, debt } = summary();

    expect(all("problems")).toMatchObject([
      {
        path: "psychology-agent/transport/sessions/psq-scoring/from-psq-sub-agent-007.json",
        message:
          "Unreadable: it is not valid JSON: it has a plus sign before a number at line 33, column 118.",
      },
    ]);
    for (const record of all("records")) expect(MeshRecord.parse(record)).toEqual(record);

    expect(agents.filter(({ status }) => status === "nominal")).toEqual([]);
    expect(agents.filter(({ watched }) => watched).map(({ id }) => id)).toEqual([
      "psy-session",
      "unratified-agent",
    ]);
    expect(agents.find(({ id }) => id === "safety-quotient-agent")?.aliases).toEqual([
      "psq-agent",
      "psq-sub-agent",
    ]);
    expect(total("messages", "type=halt&from=unratified-agent")).toBe(134);

    expect(all("approvals", "type=halt")).toMatchObject([
      { count: 134, agent: "unratified-agent" },
    ]);
    expect(all("approvals", "type=escalation")).toMatchObject([{ status: "answered" }]);
    expect(
      all("approvals", "session=operations-agent-standup").map(({ status }) => status),
    ).toEqual(["answered", "answered"]);
    expect(all("approvals", "status=pending").map(({ session }) => session)).toEqual([
      "budget-model-refactor",
      "neuroglial-cogarch-proposal",
    ]);
    expect(
      all("rounds", "session=self-readiness-audit&sort=at").map(({ status }) => status),
    ).toEqual(["carried", "carried", "escalated", "open"]);

    expect(total("messages", "agent=psq-agent")).toBe(
      total("messages", "agent=safety-quotient-agent"),
    );

    const withRows = all("messages").filter(({ origins }) => origins.some(({ table }) => table));
    expect(withRows).toHaveLength(284);
    expect(withRows.filter(({ subject }) => subject === null)).toHaveLength(86 - 33);

    const [verdict] = all(
      "messages",
      "session=operations-agent-standup&filenames=from-human-003.json",
    );
    const { links } = recordDetail(engine.views.full.reader, "messages", verdict.id);
    expect(verdict).toMatchObject({ from: "human", to: ["all"], cidVerified: true });
    expect(links.find(({ label }) => label === "In response to")?.items).toMatchObject([
      { filename: "from-claude-control-001.json", setl: null },
    ]);

    expect([
      sum(debt.bySession, "open"),
      sum(debt.byAgent, "open"),
      sum(debt.byAge, "count"),
    ]).toEqual([debt.open, debt.open, debt.open]);
    expect(total("claims", "agent.missing=true")).toBe(0);
    expect(total("messages", "session=psq-scoring&from=observatory-agent&turn=16&turn=18")).toBe(2);
    const [reply] = all("messages", "session=psq-scoring&turn=52");
    const answered = recordDetail(engine.views.full.reader, "messages", reply.id).links[0];
    expect(answered).toMatchObject({ label: "In response to", items: [{ turn: 51 }] });
    const openSessions = new Set(all("messages", "", "open").map(({ session }) => session));
    expect(all("transport-sessions", "", "open")).toHaveLength(openSessions.size);
    // Two rows are of a file that has since been rewritten without their text.
    expect(debt.bySession).toContainEqual({ session: "unattributed", open: 2 });
  });

  test("its dates are whole days, and no replay has a reply before what it answers", async () => {
    const { all, engine, settings } = await watching(corpusDir);
    const { reader } = engine.views.full;
    // In Chicago it is 19:30 on 9 March, a day of 15 decisions. Nine more follow on the 10th.
    expect(meshAsOf(reader, null, "2026-03-10T00:30:00.000Z").decisions).toMatchObject({
      value: 27,
      sameDay: 15,
    });

    const answers = all("transport-sessions").flatMap(({ name }) => {
      const query = new URLSearchParams({ session: name, sort: "at" }).toString();
      const played = inOrderOfSending(all("messages", query), settings.timezone);
      return played.flatMap((reply, place) => {
        const link = lookedUpRelationsOf(reader, reply).find(
          ({ label }) => label === "In response to",
        );
        const ids = new URLSearchParams(link?.query).getAll("id");
        return played
          .filter((each) => ids.includes(each.id) && !isLaterTurn(each, reply))
          .map((each) => ({ name, turn: reply.turn, isEarly: place < played.indexOf(each) }));
      });
    });
    expect(answers.length).toBeGreaterThan(200);
    expect(answers.filter(({ isEarly }) => isEarly)).toEqual([]);
  });
});
