import { expect, test } from "vitest";
import { TRAIL_LENGTH } from "@/lib/psychometrics/trail";
import { discardIndex, indexFileIn } from "@/server/index/file";
import { selectWithBodies } from "@/server/index/select";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { journalFileIn } from "./file";
import { openJournal } from "./journal";
import { keepTrail, keptTrails } from "./trails";

const trailIn = ({ engine }) =>
  selectWithBodies(engine.views.full.reader, "psychometrics", "")[0].body;

test("a trail outlasts a rebuild and a new alias, until history is erased", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const report = (minute, load) =>
    agent.write("transport/sessions/local-coordination/mesh-state-heron.json", {
      ...{ agent_id: "heron", timestamp: `2026-05-04T10:0${minute}:00Z` },
      psychometrics: { workload: { cognitive_load: load } },
    });
  report(0, 10);
  const first = await watching(agent.folder);
  report(5, 30);
  await expect.poll(() => trailIn(first)).toMatchObject([{ load: 10 }, { load: 30 }]);
  const trail = trailIn(first);
  first.stop();

  for (const [settings, expected] of [
    [{}, trail],
    [{ aliases: { heron: "wader" } }, trail],
    [{ historyDays: 0 }, trail.slice(1)],
  ]) {
    discardIndex(indexFileIn(first.settings.dataDir));
    const again = await watching(agent.folder, { ...first.settings, ...settings });
    expect(trailIn(again)).toEqual(expected);
    again.stop();
  }
});

test("a trail goes on after a clock that was years ahead is set back", async () => {
  const agent = createAgent(scratchFolder(), "heron");
  const report = (timestamp, load) =>
    agent.write("transport/sessions/local-coordination/mesh-state-heron.json", {
      ...{ agent_id: "heron", timestamp },
      psychometrics: { workload: { cognitive_load: load } },
    });
  report("2099-05-04T10:00:00Z", 10);
  const first = await watching(agent.folder);
  expect(trailIn(first)).toMatchObject([{ load: 10 }]);
  first.stop();

  const second = await watching(agent.folder, first.settings);
  report("2026-05-04T10:00:00Z", 30);
  await expect.poll(() => trailIn(second)).toMatchObject([{ load: 30 }]);
  second.stop();
  const { sql, close } = openJournal(journalFileIn(first.settings.dataDir));
  expect(keptTrails(sql).get("heron")).toMatchObject([{ load: 30 }]);
  close();
});

test("the journal keeps no more points than a trail shows", () => {
  const { sql, close } = openJournal(journalFileIn(scratchFolder()));
  const points = Array.from({ length: TRAIL_LENGTH + 5 }, (_, at) => ({
    ...{ at, valence: null, activation: 0.5, load: 1, reserve: null },
  }));
  keepTrail(sql, "heron", points.slice(0, 10), "2026-05-04T10:00:00.000Z");
  keepTrail(sql, "heron", points, "2026-05-04T11:00:00.000Z");
  expect(keptTrails(sql).get("heron")).toEqual(points.slice(5));
  close();
});
