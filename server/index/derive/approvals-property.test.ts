import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { contentKeyOf } from "@/lib/approvals/identity";
import { idOf } from "@/server/index/id";
import { select } from "@/server/index/select";
import { batchOf, directIndex, messageBatch } from "@/testing/direct-index";
import { scratchFolder } from "@/testing/watching";

const START = Date.UTC(2026, 4, 4);
const timeAt = (minute) => new Date(START + minute * 60_000).toISOString();
const oneOf = fc.constantFrom;
const agent = oneOf("heron", "heron", "ibis", "egret");
const minute = fc.nat(40);
const time = minute.map(timeAt);
const session = oneOf(...Array(6).fill("local-coordination"), "operator-decisions");
const filename = fc.nat(11).map((n) => `m${n}.json`);
const orGone = (value) => fc.option(value, { freq: 7 });
const sometimes = (value, freq = 2) => fc.option(value, { freq, nil: undefined });

const saying = fc.oneof(
  fc.record({ message_type: oneOf("escalation"), to: oneOf("human"), expires_at: sometimes(time) }),
  fc.record({ message_type: oneOf("halt") }),
  fc.record({ vote: oneOf("agree", "agree", "disagree", "abstain", "unsure") }),
  fc.record({ consensus_tier: oneOf("C2", "C2", "C3"), to: oneOf("all", "ibis") }),
  fc.record({ message_type: oneOf("review", "note") }),
  fc.record({
    ...{ from: oneOf("human"), to: agent, message_type: oneOf("decision", "note") },
    authority: sometimes(oneOf("human-ttp")),
  }),
);
const envelope = fc.record({
  ...{ from: agent, timestamp: sometimes(time, 12), turn: sometimes(fc.nat(9), 5) },
  ...{ subject: oneOf("North", "North", "South"), in_response_to: sometimes(filename) },
  thread_id: oneOf("a", "a", "b"),
});

const message = fc
  .tuple(
    oneOf("heron", "heron", "heron", "ibis"),
    session,
    filename,
    orGone(fc.tuple(envelope, saying)),
  )
  .map(([owner, name, file, said]) => () => {
    const value = JSON.parse(JSON.stringify(said && { ...said[0], ...said[1] }));
    return messageBatch(owner, name, file, value);
  });

function row(kind, keys, fields) {
  const common = { kind, dateOnly: false, facets: [], caveats: [] };
  return fc
    .tuple(agent, keys, orGone(fc.record({ at: time, ...fields })))
    .map(([owner, key, own]) => () => {
      const fact = own && {
        type: "record",
        rank: 0,
        draft: { ...common, agent: owner, key, ...own },
      };
      return batchOf(owner, kind, key, fact);
    });
}

const none = oneOf(null);
const gate = row("gates", oneOf("g1", "g2"), {
  ...{ awaiting: oneOf("human", "human", "ibis"), session, filename: fc.option(filename) },
  ...{ status: oneOf("waiting", "waiting", "resolved"), timeoutAt: fc.option(time, { freq: 2 }) },
  ...{ blocksUntil: none, fallback: none, resolvedAt: none, resolvedBy: none },
});
const budget = row("budgets", oneOf("budget"), {
  ...{ spent: oneOf(5), cutoff: oneOf(50), exhausted: fc.boolean(), held: none },
  ...{ lastAudit: fc.option(time, { freq: 2 }), consecutiveBlocks: none },
});
const run = row("runs", oneOf("r1", "r2"), { failed: fc.boolean() });

const restart = fc.tuple(agent, orGone(time)).map(([name, at]) => () => {
  const fact = at && { type: "restart", restart: { agent: name, change: "reset", by: "ana", at } };
  return batchOf("heron", "journal", `restart ${name}`, fact);
});

/** It is given on one of the requests that there are by then. */
const verdict = fc
  .tuple(
    fc.nat(3),
    fc.nat(),
    oneOf("approve", "deny", "defer"),
    time,
    time,
    oneOf(false, false, true),
  )
  .map(([n, pick, word, at, until, lapsed]) => (reader) => {
    const requests = select(reader, "approvals", "ORDER BY id");
    const request = requests[pick % requests.length];
    if (!request) return batchOf("heron", "journal", `verdict ${n}`, null);
    const repeats = request.repeats.flatMap((id) => select(reader, "messages", "WHERE id = ?", id));
    const { cid, filenames, subject, wording } = request;
    const given = {
      ...{
        verdictId: `v${n}`,
        about: request.roundId ?? request.id,
        cid,
        filenames,
        subject,
        wording,
      },
      ...{ verdict: word, agent: request.agent, by: "ana", at, until, lapsed, reason: null },
      covers: repeats.map((each) => contentKeyOf(each, idOf)),
      through: request.type === "halt" ? request.lastAt : null,
      ...{ zones: null, sent: null, recipients: [], destinations: [] },
      ...{ deliveredAt: null, error: null, givenUp: lapsed },
    };
    return batchOf("heron", "journal", `verdict ${n}`, {
      type: "verdict",
      session: request.session,
      given,
    });
  });

const change = fc.oneof({ weight: 9, arbitrary: message }, gate, budget, run, restart, verdict);
const step = fc.record({
  changes: fc.array(change, { minLength: 1, maxLength: 3 }),
  minutes: fc.nat(2),
});

function recordsIn({ reader }) {
  const kinds = ["rounds", "approvals", "proposals", "agents"];
  return Object.fromEntries(kinds.map((kind) => [kind, select(reader, kind, "ORDER BY id")]));
}

const sequences = fc.sample(fc.array(step, { minLength: 5, maxLength: 40, size: "max" }), {
  seed: 20260504,
  numRuns: 60,
});

function opened() {
  const index = directIndex(scratchFolder());
  onTestFinished(index.close);
  return index;
}

test.each(sequences.map((steps, n) => [n, steps]))(
  "changes in sequence %i give the requests and agents of a fresh read in another order",
  (_, steps) => {
    vi.useFakeTimers({ toFake: ["Date"], now: START });
    onTestFinished(() => vi.useRealTimers());
    const [live, fresh] = [opened(), opened()];
    live.becomeReady();
    const latest = new Map();
    for (const { changes, minutes } of steps) {
      vi.setSystemTime(Date.now() + minutes * 60_000);
      const batches = changes.map((make) => make(live.reader));
      for (const batch of batches) {
        const { part, upserts, removals } = batch;
        latest.set(JSON.stringify([part, upserts[0]?.key ?? removals[0]]), batch);
      }
      live.commit(batches);
    }
    fresh.commit([...latest.values()].reverse());
    fresh.becomeReady();
    expect(recordsIn(live)).toEqual(recordsIn(fresh));
    expect(recordsIn(fresh).agents).not.toEqual([]);
  },
);
