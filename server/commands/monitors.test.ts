import { expect, test } from "vitest";
import { MOST_COUNTED } from "@/lib/list/query";
import { pinsKind } from "@/lib/model/kinds/pins";
import { timeTag } from "@/lib/model/tags";
import { HOUR, MINUTE } from "@/lib/time/moment";
import { createAgent } from "@/testing/agent-folder";
import { receivingAlerts } from "@/testing/alerts";
import { overtakeNextAppend } from "@/testing/overtake";
import { servicesOn } from "@/testing/serving";
import { scratchFolder, watching } from "@/testing/watching";
import { readingOf, stateAfter } from "./alerts/monitor-state";
import { addPin, removePin, setMonitor, silenceMonitor } from "./pins";

const ABOVE_ZERO = { when: "above", figure: 0, forMinutes: 0 };

/** Two sets of commands share the journal, as two replicas would. */
async function monitoring(pinned) {
  const { webhooks, alerts } = await receivingAlerts();
  const agent = createAgent(scratchFolder(), "heron");
  agent.heartbeat();
  const mesh = await watching(agent.folder);
  const [{ commands }] = [
    servicesOn(mesh.engine, { webhooks }),
    servicesOn(mesh.engine, { webhooks }),
  ];
  const { id } = await addPin(commands, "ana", { name: "Flags", ...pinned });
  await setMonitor(commands, "ana", id, ABOVE_ZERO);
  const state = () => mesh.all("pins")[0]?.state;
  await expect.poll(state).toBe("clear");
  return {
    ...{ agent, mesh, commands, id, state },
    alerts: () => [...new Map(alerts().map((alert) => [alert.delivery, alert])).values()],
  };
}

test("a monitor alerts once with a link, and says when it clears", async () => {
  const { agent, mesh, id, alerts } = await monitoring({
    list: { name: "flags", query: "resolved=false" },
  });
  agent.insert("epistemic_flags", { flag_text: "Judged by eye" });
  await expect.poll(alerts).toHaveLength(1);
  agent.exec("UPDATE epistemic_flags SET resolved = 1");
  await expect.poll(alerts).toMatchObject([
    { detail: "Its figure is 1, which is above 0.", url: `https://c.example/?open=pins%3A${id}` },
    { type: "cleared", title: 'The monitor "Flags" has cleared' },
  ]);
  await expect.poll(() => mesh.total("audit", "action=monitor.changed")).toBe(3);
  const [pin] = mesh.all("pins");
  expect(pinsKind.row(pin).tags).toContainEqual(timeTag("figure taken", pin.since));
});

test("a monitor counts every match of a search", async () => {
  const { agent, commands, id, state } = await monitoring({
    list: { name: "lessons", query: "q=silt" },
  });
  await setMonitor(commands, "ana", id, { ...ABOVE_ZERO, figure: MOST_COUNTED });
  agent.exec(`
    WITH RECURSIVE each (n) AS (SELECT 0 UNION SELECT n + 1 FROM each WHERE n < ${MOST_COUNTED})
    INSERT INTO lessons (title) SELECT 'Silt ' || n FROM each`);
  await expect.poll(state).toBe("firing");
});

test("a silenced monitor fires without an alert, and alerts once the silence ends", async () => {
  const { agent, mesh, commands, id, state, alerts } = await monitoring({
    list: { name: "flags", query: "" },
  });
  await silenceMonitor(commands, "ana", id, new Date(Date.now() + HOUR).toJSON());
  agent.insert("epistemic_flags", { flag_text: "Judged by eye" });
  await expect.poll(state).toBe("firing");
  const listed = mesh.summary().attention.filter(({ target }) => target.kind === "pins");
  expect([listed.map(({ severity }) => severity), alerts()]).toEqual([["info"], []]);
  await silenceMonitor(commands, "ana", id, null);
  await expect.poll(alerts).toHaveLength(1);
});

test.each([
  [{ agent: "egret" }, 'no database of "egret". It watches those of: heron.'],
  [{ agent: "heron", database: "tides.db" }, '"heron" has no database "tides.db".'],
])("a query of a database that is not watched cannot be pinned: %o", async (place, why) => {
  const { commands } = servicesOn(
    (await watching(createAgent(scratchFolder(), "heron").folder)).engine,
  );
  const sql = { ...place, sql: "SELECT 1" };
  await expect(addPin(commands, "ana", { name: "One", sql })).rejects.toThrow(why);
  expect(commands.pins()).toEqual([]);
});

// A monitor rests ten times as long as its query took, and a query starts a process.
const AFTER_ITS_REST = { timeout: 90_000 };

test("a monitor whose query breaks alerts too", AFTER_ITS_REST, async () => {
  const { agent, state, alerts } = await monitoring({
    sql: { agent: "heron", sql: "SELECT count(*) FROM lessons" },
  });
  agent.exec("DROP TABLE lessons; INSERT INTO epistemic_flags (flag_text) VALUES ('Gone')");
  await expect.poll(state, AFTER_ITS_REST).toBe("broken");
  await expect
    .poll(alerts)
    .toMatchObject([{ detail: expect.stringMatching(/^Its query fails: .*lessons/) }]);
});

test("a figure must stay past its limit for the whole span", () => {
  const memory = {};
  const monitor = { when: "below", figure: 5, forMinutes: 10 };
  const at = (minute, figure) =>
    stateAfter({ state: "clear" }, monitor, { figure }, memory, minute * MINUTE).state;
  expect([at(0, 1), at(9, 1), at(10, 5), at(11, 1), at(20, 1), at(21, 1)]).toEqual([
    ...Array(5).fill("clear"),
    "firing",
  ]);
});

test("a changed result fires, and clears after a minute at rest", () => {
  const memory = {};
  const monitor = { when: "changes", figure: 0, forMinutes: 0 };
  const at = (minute, digest) =>
    stateAfter({ digest: "a" }, monitor, { figure: 1, digest }, memory, minute * MINUTE).state;
  expect([at(5, "a"), at(6, "b"), at(6.5, "b"), at(7, "b")]).toEqual([
    "clear",
    "firing",
    "firing",
    "clear",
  ]);
});

test("a replica that saw a change later does not fire again for what another has cleared", () => {
  const memory = { digest: "a" };
  const monitor = { when: "changes", figure: 0, forMinutes: 0 };
  const at = (seconds, digest, state, since) => {
    const pin = { state, since: new Date(since * 1000).toJSON(), digest: "b" };
    return stateAfter(pin, monitor, { figure: 1, digest }, memory, seconds * 1000).state;
  };
  expect([at(110, "b", "firing", 100), at(164, "b", "clear", 160)]).toEqual(["firing", "clear"]);
  expect(at(170, "c", "clear", 160)).toBe("firing");
});

test("a span is counted anew after another replica has cleared the monitor", () => {
  const memory = { since: 0 };
  const monitor = { when: "above", figure: 0, forMinutes: 10 };
  const pin = { state: "clear", since: new Date(30 * MINUTE).toJSON() };
  const at = (minute) => stateAfter(pin, monitor, { figure: 1 }, memory, minute * MINUTE).state;
  expect([at(31), at(41)]).toEqual(["clear", "firing"]);
});

test("a query's figure is its one cell or its count of rows, and is never guessed", () => {
  const read = (rows, truncated = false, figure = 0) =>
    readingOf({ rows, truncated }, { ...ABOVE_ZERO, figure });
  const results = [[[7]], [[null]], [["a", 52]], [["a"]], [[3], [4]], []];
  expect(results.map((rows) => read(rows).figure)).toEqual([7, null, 1, 1, 2, 0]);
  expect(read([[1], [2]], true, 1).figure).toBe(2);
  expect(read([[1], [2]], true, 2).error).toContain("over 2 rows");
  expect(stateAfter({}, ABOVE_ZERO, read([[null]]), {}, 0)).toEqual({
    state: "clear",
    detail: "It has no figure, since its query gives NULL.",
  });
});

test("a number that a query gives as text, as printf does, is its figure", () => {
  const figureOf = (cell) => readingOf({ rows: [[cell]], truncated: false }, ABOVE_ZERO).figure;
  const cells = ["12.50", "-3", "  7", "9007199254740994", "", "2026-05-04", "12e4", "0x10"];
  expect(cells.map(figureOf)).toEqual([12.5, -3, 7, 9007199254740994, 1, 1, 1, 1]);
});

test("a researcher cannot remove a pin that was given a monitor a moment before", async () => {
  const { commands, id } = await monitoring({ list: { name: "flags", query: "" } });
  await setMonitor(commands, "ana", id, null);
  void overtakeNextAppend(commands.journal, () => setMonitor(commands, "ana", id, ABOVE_ZERO));
  await expect(removePin(commands, "rae", id, { isOperator: false })).rejects.toThrow(
    "takes the operator role",
  );
  await removePin(commands, "ana", id, { isOperator: true });
  expect(commands.pins()).toEqual([]);
});
