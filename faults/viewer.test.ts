import { once } from "node:events";
import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { followList } from "@/components/records/list/follow";
import { createFeed } from "@/components/records/live/feed";
import { createReceiver } from "@/components/records/live/receiver";
import { parseListQuery } from "@/lib/list/query";
import { listRecords } from "@/server/queries/list";
import { servicesOn, serving, view } from "@/testing/serving";
import { watching } from "@/testing/watching";
import { messagesSql } from "./messages";
import { rig } from "./rig";

test("a viewer that never reads is cut off, and delays nobody", async () => {
  const { agent, live, expectWhole } = await rig();
  const url = new URL(`${await serving(servicesOn(live.engine))}/api/v1/events`);
  const stuck = connect(Number(url.port), url.hostname).on("error", () => undefined);
  onTestFinished(() => void stuck.destroy());
  stuck.write(`GET ${url.pathname} HTTP/1.1\r\nHost: ${url.host}\r\n\r\n`);
  await once(stuck, "readable");
  const reading = view(url.href);
  await expect.poll(() => reading.events.length).toBeGreaterThan(0);
  const heard = (title) =>
    reading.events
      .splice(0)
      .some((event) => event.changes?.some(({ after }) => after?.title === title));

  // A long field is cut, so it takes many lessons to make a megabyte.
  const lesson_text = "ebb ".repeat(5000);
  agent.insert(
    "lessons",
    ...Array.from({ length: 52 }, (_, id) => ({ id, title: id, lesson_text })),
  );
  for (let n = 0; n < 30; n++) {
    agent.exec(`UPDATE lessons SET title = 'Long ${n} ' || id`);
    await expect.poll(() => heard(`Long ${n} 51`)).toBe(true);
  }

  await once(stuck.resume(), "close");
  expect(stuck.bytesRead).toBeLessThan(30 * 2 ** 20);
  expect(reading.ended).toBe(false);
  await expectWhole();
});

const LISTS = [
  ["messages", "processed=false&limit=1000"],
  ["flags", "limit=1000"],
  ["claims", "verified=true&sort=-confidence&limit=1000"],
] as const;

/** The browser's own receiver and lists, on a real stream. */
async function viewerOf({ engine }, url) {
  const { channel, reader } = engine.views.full;
  const asSent = (value) => sleep(3, JSON.parse(JSON.stringify(value)));
  const snapshot = await channel.snapshot();
  const held = { summary: snapshot.summary, lists: LISTS.map(() => null) };
  const feed = createFeed();
  const life = new AbortController();
  const receiver = createReceiver({
    snapshot,
    signal: life.signal,
    fetchSince: (position) => asSent(channel.catchUp(position)),
    onFeedEvent: feed.publish,
    onSummary: (summary) => (held.summary = summary),
  });
  const followers = LISTS.map(([list, search], place) => {
    const query = parseListQuery(list, new URLSearchParams(search));
    return followList({
      query,
      feed,
      fetchPage: () => asSent(listRecords(reader, query)),
      onChange: (rows) =>
        (held.lists[place] = rows && [rows.total, rows.shown.map(({ record }) => record)]),
    });
  });
  for (const follower of followers) follower.setPace("flowing");

  let stream = null;
  const relay = setInterval(() => stream?.events.splice(0).forEach(receiver.receive), 2);
  const disconnect = () => void (stream = void stream?.close());
  return {
    held,
    disconnect,
    connect: () => void (stream ??= view(`${url}?after=${receiver.position()}`)),
    close() {
      clearInterval(relay);
      disconnect();
      life.abort();
      for (const follower of followers) follower.stop();
    },
  };
}

const STEPS = {
  append: (n, step) => messagesSql(1000 + 200 * step, 1000 + 200 * step + (n % 7 === 0 ? 150 : 0)),
  close: (n) => `UPDATE transport_messages SET processed = 1 - processed WHERE id = ${n}`,
  redate: (n) =>
    `UPDATE transport_messages SET timestamp = date('2026-05-04', '${n % 9} days') WHERE id = ${n}`,
  rename: (n) => `UPDATE transport_messages SET filename = id || 'b.json' WHERE id = ${n}`,
  replace: (
    n,
  ) => `REPLACE INTO transport_messages (session_name, filename, from_agent, to_agent, timestamp)
    SELECT session_name, filename, 'ibis', 'heron', timestamp FROM transport_messages WHERE id = ${n}`,
  remove: (n) => `DELETE FROM transport_messages WHERE id BETWEEN ${n} AND ${n + (n % 70)}`,
  verify: (n) =>
    `UPDATE claims SET verified = 1, confidence = ${n % 4} / 4.0 WHERE id % 50 = ${n % 50}`,
  resolve: (n) => `UPDATE epistemic_flags SET resolved = 1 - resolved WHERE id % 20 = ${n % 20}`,
  repeat: (n) =>
    `INSERT INTO epistemic_flags (source, flag_text) SELECT source, flag_text FROM epistemic_flags WHERE id = ${20 * (n % 4)}`,
  unflag: (n) => `DELETE FROM epistemic_flags WHERE id = ${20 * (n % 6)}`,
  renumber: () => "UPDATE epistemic_flags SET id = -id WHERE id % 2",
};

const step = fc.record({
  what: fc.constantFrom(...Object.keys(STEPS), "file", "connect", "connect", "disconnect"),
  n: fc.integer({ min: 1, max: 300 }),
  pauseMs: fc.constantFrom(0, 5, 60),
});

test.for(
  fc
    .sample(fc.array(step, { minLength: 25, maxLength: 35 }), { seed: 11, numRuns: 6 })
    .map((steps) => ({ steps })),
)(
  "after any changes and reconnections, a viewer holds what a fresh read gives (%#)",
  async ({ steps }) => {
    const { agent, live, expectWhole } = await rig();
    const viewer = await viewerOf(live, `${await serving(servicesOn(live.engine))}/api/v1/events`);
    onTestFinished(() => viewer.close());

    for (const [place, { what, n, pauseMs }] of steps.entries()) {
      if (what in STEPS) agent.exec(STEPS[what](n, place));
      else if (what === "file")
        agent.message("survey-1", `${20 + (n % 5)}.json`, { epistemic_flags: [`Hearsay ${n}`] });
      else viewer[what]();
      await sleep(pauseMs);
    }
    viewer.connect();
    await expectWhole();

    const fresh = await watching(agent.folder);
    const figures = ({ links, traffic, setl, debt, confidence, counts }) => ({
      ...{ links, traffic, setl, debt, confidence },
      counts: LISTS.map(([list]) => counts[list]),
    });
    const pages = LISTS.map(([list, search]) => fresh.page(list, search));
    await expect
      .poll(() => viewer.held.lists)
      .toEqual(pages.map(({ total, items }) => [total, items]));
    await expect.poll(() => figures(viewer.held.summary)).toEqual(figures(fresh.summary()));
  },
);
