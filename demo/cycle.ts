import { MINUTE } from "@/lib/time/moment";
import type { Chore, Demo } from "./demo";
import { type Scene, withFolders } from "./scene";
import { isPaused } from "./signals";
import type { AgentId } from "./story/agents";
import { isExhausted, readBudget } from "./work/budget";
import { type Conversation, nextLine, speak } from "./work/conversation";
import { nextDeadline } from "./work/gates";
import { expireGates, readInbox } from "./work/inbox";
import { writeLogbook } from "./work/logs";
import { reportHalt, reportPresence } from "./work/presence";
import { prune } from "./work/prune";
import { isRequestDue, raiseRequest } from "./work/requests";
import { writeSensors } from "./work/sensors";
import { settle } from "./work/settle";

const IDLE_CYCLE = 15_000;

/** The least time between two of each. */
const INTERVALS: Record<Chore, number> = {
  presence: 10_000,
  logbook: 30 * MINUTE,
  halt: 10 * MINUTE,
};

function isDue(demo: Demo, agent: AgentId, chore: Chore): boolean {
  return demo.clock() - (demo.lastDone.get(`${agent} ${chore}`) ?? -Infinity) >= INTERVALS[chore];
}

/** One turn of an agent's loop. Given a conversation, the agent also says its next line. */
export function cycle(demo: Demo, agent: AgentId, conversation?: Conversation): void {
  if (isPaused(demo.runDir, agent)) return;
  const now = demo.clock();
  demo.nextCycleAt.set(agent, now + IDLE_CYCLE);
  const whenDue = (chore: Chore, work: () => void): void => {
    if (!isDue(demo, agent, chore)) return;
    work();
    demo.lastDone.set(`${agent} ${chore}`, now);
  };

  withFolders(demo.meshDir, (folder) => {
    const scene = { now, random: demo.random, folder };
    if (isExhausted(readBudget(folder(agent)))) {
      demo.halted.add(agent);
      whenDue("halt", () => reportHalt(scene, agent));
      return;
    }
    demo.halted.delete(agent);
    demo.lastDone.delete(`${agent} halt`);

    readInbox(scene, agent);
    expireGates(scene, agent);
    if (isRequestDue(folder(agent), now)) raiseRequest(scene, agent);
    if (conversation) takeTurn(scene, conversation);
    whenDue("logbook", () => writeLogbook(scene, agent));
    prune(folder(agent), demo.startedAt, demo.liveRowsKept);
    whenDue("presence", () => {
      reportPresence(scene, agent);
      writeSensors(demo.runDir, agent, demo.startedAt, now);
    });
    // A gate left waiting past its deadline, even briefly, would make the agent look degraded.
    demo.nextCycleAt.set(agent, Math.min(now + IDLE_CYCLE, nextDeadline(folder(agent))));
  });
}

function takeTurn(scene: Scene, conversation: Conversation): void {
  const line = nextLine(conversation);
  if (line) speak(scene, conversation, line);
  if (!nextLine(conversation)) for (const sent of conversation.sent) settle(scene, sent);
}
