import { Settings } from "luxon";
import { afterEach, expect, test, vi } from "vitest";
import { DAY } from "@/lib/time/moment";
import { messagesSql } from "./messages";
import { rig } from "./rig";

afterEach(() => void vi.useRealTimers());

function setClock(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: time, shouldAdvanceTime: true });
  Settings.resetCaches();
}

test("a clock that jumps a year either way hides no change", async () => {
  const { agent, live, expectWhole } = await rig();
  const now = Date.now();
  for (const [step, days] of [365, -365, 0].entries()) {
    setClock(now + days * DAY);
    agent.exec(messagesSql(301 + step, 301 + step));
    agent.message("tides", "from-heron-001.json", { subject: `Step ${step}` });
    await expect.poll(() => live.total("messages")).toBe(302 + step);
    await expect
      .poll(() => live.all("messages", "session=tides"))
      .toMatchObject([{ subject: `Step ${step}` }]);
  }
  await expectWhole();
});

test("the hour when summer time ends loses no message, and reads alike in any season", async () => {
  setClock(Date.parse("2026-11-01T06:45:00Z"));
  const { agent, live, expectWhole } = await rig();
  const times = ["00:59:00", "01:30:00", "01:30:00", "01:10:00-06:00", "02:00:00"];
  times.forEach((time, n) =>
    agent.message("tides", `from-heron-${n}.json`, { turn: n, timestamp: `2026-11-01T${time}` }),
  );
  await expect
    .poll(() => live.all("messages", "session=tides&sort=at").map(({ at }) => at?.slice(11, 16)))
    .toEqual(["05:59", "06:30", "06:30", "07:10", "08:00"]);

  setClock(Date.parse("2026-12-01T12:00:00Z"));
  await expectWhole();
});
