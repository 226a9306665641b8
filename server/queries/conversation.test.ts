import { expect, test } from "vitest";
import { NEIGHBOURS } from "@/lib/model/kinds/messages";
import { createAgent } from "@/testing/agent-folder";
import { scratchFolder, watching } from "@/testing/watching";
import { recordDetail } from "./record";

function linked({ engine }, { id }, label) {
  const { links } = recordDetail(engine.views.full.reader, "messages", id);
  return links.find((group) => group.label === label)?.items.map(({ turn }) => turn) ?? [];
}

test("a filename is resolved in the folder where it was written", async () => {
  const mesh = scratchFolder();
  const [scout, pilot] = [createAgent(mesh, "scout"), createAgent(mesh, "pilot")];
  scout.message("survey", "from-scout-028.json", { turn: 51 });
  pilot.message("survey", "from-scout-028.json", { turn: 29, from: "scout" });
  const reply = { in_response_to: "from-scout-028.json" };
  for (const agent of [scout, pilot]) {
    agent.message("survey", "from-winch-001.json", { ...reply, turn: 52, from: "winch" });
    agent.message("survey", "from-pilot-001.json", { ...reply, turn: 53, from: "pilot" });
  }
  const watched = await watching(mesh);
  const [early, late, winch, own] = watched.all("messages", "sort=turn");
  expect([winch, own].map((each) => linked(watched, each, "In response to"))).toEqual([[51], [29]]);
  expect([early, late].map((each) => linked(watched, each, "Responses"))).toEqual([[53], [52]]);
});

test("a reply does not answer a later turn that has since taken the name in its own folder", async () => {
  const mesh = scratchFolder();
  const [scout, pilot] = [createAgent(mesh, "scout"), createAgent(mesh, "pilot")];
  scout.message("survey", "from-scout-002.json", { turn: 5 });
  pilot.message("survey", "from-scout-002.json", { turn: 7, from: "scout" });
  pilot.message("survey", "ack.json", { turn: 6, in_response_to: "from-scout-002.json" });
  const watched = await watching(mesh);
  expect(linked(watched, watched.all("messages", "turn=6")[0], "In response to")).toEqual([5]);
});

test("previous and next follow a thread's turns, whatever the clocks say", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  scout.message("survey", "a.json", { turn: 1, timestamp: "2026-05-04T12:00:00Z" });
  scout.message("survey", "b.json", { turn: 2, timestamp: "2026-05-04" });
  scout.message("survey", "far.json", { turn: 500 });
  scout.message("survey", "c.json", { turn: "closing" });
  scout.message("survey", "d.json", { turn: 3, thread_id: "aside" });
  const watched = await watching(scout.folder);
  const steps = watched
    .all("messages", "thread=survey&sort=turn")
    .map((each) => Object.values(NEIGHBOURS).map((label) => linked(watched, each, label)));
  expect(steps).toEqual([
    [[], [2]],
    [[1], [500]],
    [[2], ["closing"]],
    [[500], []],
  ]);
});

test("a message without a body says why, and a file without a sender is its row's body", async () => {
  const scout = createAgent(scratchFolder(), "scout");
  const names = ["bare", "broken", "lost", "reviews", "scores"];
  scout.insert(
    "transport_messages",
    ...names.map((name, turn) => ({ session_name: "survey", filename: `${name}.json`, turn })),
  );
  scout.message("survey", "bare.json", { turn: 0 });
  scout.write("transport/sessions/survey/broken.json", '{"from": +1}');
  scout.write("transport/sessions/survey/reviews.json", { reviews: ["Sound"] });
  scout.write("transport/sessions/survey/scores.json", [6.1]);
  scout.write("transport/sessions/survey/unlisted.json", [1]);
  const { all, engine } = await watching(scout.folder);
  const shown = (audience) =>
    all("messages", "sort=turn").map(({ id }) => {
      const { body, whyNoBody } = recordDetail(engine.views[audience].reader, "messages", id);
      return body ?? whyNoBody;
    });
  expect(shown("full")).toEqual([
    expect.stringContaining("only the envelope"),
    expect.stringContaining("Its file is broken. Unreadable: it is not valid JSON"),
    expect.stringContaining("Only its row"),
    { reviews: ["Sound"] },
    [6.1],
  ]);
  expect(shown("open")).toEqual(Array(5).fill(expect.stringContaining("withheld")));
});

test("gates and PSQ scores are linked to their own message, among those of one filename", async () => {
  const mesh = scratchFolder();
  const senders = [
    ["scout", "scout"],
    ["pilot", "pilot"],
    ["winch", "scout"],
  ];
  senders.forEach(([owner, from], turn) => {
    const agent = createAgent(mesh, owner);
    const payload = { dimensions: [{ dimension: "hostility_index", score: turn }] };
    agent.message("survey", "to-human-001.json", { from, turn, subject: owner, payload });
    agent.insert("pending_handoffs", {
      gate_id: owner,
      sending_agent: from,
      session_name: "survey",
      outbound_filename: "to-human-001.json",
    });
  });
  const watched = await watching(mesh);
  const itemsOf = ({ kind, id }, label) =>
    recordDetail(watched.engine.views.full.reader, kind, id).links.find(
      (group) => group.label === label,
    ).items;
  expect(watched.total("messages")).toBe(3);
  for (const message of watched.all("messages")) {
    const [gates, scores] = [itemsOf(message, "Gates"), itemsOf(message, "PSQ scores")];
    expect(gates).toMatchObject([{ key: message.subject }]);
    expect(scores).toMatchObject([{ dimensions: [{ score: message.turn }] }]);
    expect(itemsOf(gates[0], "Request")).toEqual([message]);
    expect(itemsOf(scores[0], "Message")).toEqual([message]);
  }
});
