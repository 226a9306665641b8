import { MINUTE } from "@/lib/time/moment";
import type { PeriodicTask, Demo } from "./demo";
import { type WorkContext, withFolders } from "./context";
import { isPaused } from "./signals";
import type { AgentId } from "./story/agents";
import { isExhausted, readBudget } from "./work/budget";
import { type Conversation, nextLine, sendLine } from "./work/conversation";
import { nextDeadline } from "./work/gates";
import { expireGates, readInbox } from "./work/inbox";
import { writeLogbook } from "./work/logs";
import { reportHalt, reportPresence } from "./work/presence";
import { prune } from "./work/prune";
import { isRequestDue, raiseRequest } from "./work/requests";
import { writeSensors } from "./work/sensors";
import { reviewClaimsAndFlags } from "./work/review";

const IDLE_CYCLE = 15_000;

/** The least time between two runs of each task by one agent. */
const INTERVALS: Record<PeriodicTask, number> = {
  presence: 10_000,
  logbook: 30 * MINUTE,
  halt: 10 * MINUTE,
};

function isDue(demo: Demo, agent: AgentId, task: PeriodicTask): boolean {
  return demo.clock() - (demo.lastDone.get(`${agent} ${task}`) ?? -Infinity) >= INTERVALS[task];
}

/** One turn of an agent's loop. Given a conversation, the agent also sends its next message. */
export function cycle(demo: Demo, agent: AgentId, conversation?: Conversation): void {
  if (isPaused(demo.runDir, agent)) return;
  const now = demo.clock();
  demo.nextCycleAt.set(agent, now + IDLE_CYCLE);
  const whenDue = (task: PeriodicTask, work: () => void): void => {
    if (!isDue(demo, agent, task)) return;
    work();
    demo.lastDone.set(`${agent} ${task}`, now);
  };

  withFolders(demo.meshDir, (folder) => {
    const context = { now, random: demo.random, folder };
    if (isExhausted(readBudget(folder(agent)))) {
      demo.halted.add(agent);
      whenDue("halt", () => reportHalt(context, agent));
      return;
    }
    demo.halted.delete(agent);
    demo.lastDone.delete(`${agent} halt`);

    readInbox(context, agent);
    expireGates(context, agent);
    if (isRequestDue(folder(agent), now)) raiseRequest(context, agent);
    if (conversation) takeTurn(context, conversation);
    whenDue("logbook", () => writeLogbook(context, agent));
    prune(folder(agent), demo.startedAt, demo.liveRowsKept);
    whenDue("presence", () => {
      reportPresence(context, agent);
      writeSensors(demo.runDir, agent, demo.startedAt, now);
    });
    // A gate left waiting past its deadline, even briefly, would make the agent look degraded.
    demo.nextCycleAt.set(agent, Math.min(now + IDLE_CYCLE, nextDeadline(folder(agent))));
  });
}

function takeTurn(context: WorkContext, conversation: Conversation): void {
  const line = nextLine(conversation);
  if (line) sendLine(context, conversation, line);
  if (!nextLine(conversation))
    for (const sent of conversation.sent) reviewClaimsAndFlags(context, sent);
}
