import { cycle } from "./cycle";
import type { Demo } from "./demo";
import { isPaused, consumeWakeFile } from "./signals";
import { AGENT_IDS } from "./story/agents";
import type { Line } from "./story/line";
import { routineScripts } from "./story/routines";
import { type Conversation, nextLine } from "./work/conversation";
import { holdersOf } from "./work/send";

const CONVERSATIONS_AT_ONCE = 2;
const TOPICS_BEFORE_A_REPEAT = 9;

/** Sends one message somewhere in the mesh, if any agents are free to talk. */
export function sendNextMessage(demo: Demo): void {
  const conversation = chooseConversation(demo);
  const line = conversation && nextLine(conversation);
  if (line) cycle(demo, line.from, conversation);
  demo.conversations = demo.conversations.filter((each) => nextLine(each));
}

/** Cycles each agent that was woken, or that has not had a turn for a while. */
export function cycleDueAgents(demo: Demo): void {
  for (const agent of AGENT_IDS) {
    const isDue = demo.clock() >= (demo.nextCycleAt.get(agent) ?? 0);
    if (consumeWakeFile(demo.runDir, agent) || isDue) cycle(demo, agent);
  }
}

/** Leaves out paused and halted agents, so that their folders do not change while they are stopped. */
function chooseConversation(demo: Demo): Conversation | undefined {
  const { random, recentTopics } = demo;
  const working = AGENT_IDS.filter(
    (agent) => !demo.halted.has(agent) && !isPaused(demo.runDir, agent),
  );
  const canSay = (line: Line): boolean => holdersOf(line).every((agent) => working.includes(agent));

  const ready = demo.conversations.filter(({ script }) => script.lines.every(canSay));
  if (ready.length >= CONVERSATIONS_AT_ONCE) return random.pick(ready);

  const underWay = demo.conversations.map(({ script }) => script.topic);
  const possible = routineScripts(random).filter(
    ({ topic, lines }) => lines.every(canSay) && !underWay.includes(topic),
  );
  const fresh = possible.filter(({ topic }) => !recentTopics.includes(topic));
  if (possible.length === 0) return ready[0];

  const conversation = { script: random.pick(fresh.length > 0 ? fresh : possible), sent: [] };
  demo.conversations.push(conversation);
  demo.recentTopics = [...recentTopics, conversation.script.topic].slice(-TOPICS_BEFORE_A_REPEAT);
  return conversation;
}
