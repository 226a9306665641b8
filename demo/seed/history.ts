import type { Random } from "@/demo/random";
import type { WorkContext } from "@/demo/context";
import { AGENT_IDS } from "@/demo/story/agents";
import { COUNCIL } from "@/demo/story/council";
import { EPISODES } from "@/demo/story/episodes";
import type { Script } from "@/demo/story/line";
import { routineScripts } from "@/demo/story/routines";
import { PSQ_EPISODE } from "@/demo/story/psq-episode";
import { type Conversation, sendLine } from "@/demo/work/conversation";
import { readInbox } from "@/demo/work/inbox";
import { writeLogbook } from "@/demo/work/logs";
import { holdersOf } from "@/demo/work/send";
import { reviewClaimsAndFlags } from "@/demo/work/review";
import { DAY, HOUR, MINUTE } from "@/lib/time/moment";
import { pastRequests } from "./past-requests";
import { type TimedStep, runTimeline } from "./timeline";

export const HISTORY = 35 * DAY;

/** Conversations in each hour of the UTC day, on average. None start at 03:00. */
const CONVERSATIONS_BY_HOUR = [
  0.2, 0.1, 0, 0, 0.1, 0.2, 0.4, 0.6, 0.8, 0.9, 0.9, 0.7, 0.5, 0.6, 0.8, 0.9, 0.8, 0.6, 0.5, 0.4,
  0.4, 0.3, 0.3, 0.2,
];
/** The last day has this many times the conversations, since the charts open on it. */
const LAST_DAY_BUSYNESS = 4;
const LONGEST_ROUTINE = 30 * MINUTE;

export function seedHistory(context: WorkContext): void {
  const { now, random } = context;
  runTimeline(context, [
    ...routineStarts(now, random).flatMap((at) =>
      conversationAt(at, random.pick(routineScripts(random)), random),
    ),
    ...[...EPISODES, ...COUNCIL, PSQ_EPISODE].flatMap((episode) =>
      conversationAt(now - episode.daysAgo * DAY, episode, random),
    ),
    ...pastRequests(now),
    ...logbookEntries(now, random),
  ]);
}

function routineStarts(now: number, random: Random): number[] {
  const starts = [];
  const end = now - LONGEST_ROUTINE;
  for (let hour = end - HISTORY; hour < end; hour += HOUR) {
    const busyness = end - hour <= DAY ? LAST_DAY_BUSYNESS : 1;
    const expected = (CONVERSATIONS_BY_HOUR[new Date(hour).getUTCHours()] ?? 0) * busyness;
    const count = Math.floor(expected + random.decimal(0, 0.99));
    for (let made = 0; made < count; made++) starts.push(hour + random.int(0, HOUR));
  }
  return starts;
}

function conversationAt(start: number, script: Script, random: Random): TimedStep[] {
  const conversation: Conversation = { script, sent: [] };
  let at = start;
  return script.lines.flatMap((line, index): TimedStep[] => {
    at += random.int(2 * MINUTE, 7 * MINUTE);
    return [
      [at, (context) => sendLine(context, conversation, line)],
      [at + MINUTE, (context) => holdersOf(line).forEach((agent) => readInbox(context, agent))],
      [
        at + random.int(HOUR, 3 * DAY),
        (context) => {
          const sent = conversation.sent[index];
          if (sent) reviewClaimsAndFlags(context, sent);
        },
      ],
    ];
  });
}

function logbookEntries(now: number, random: Random): TimedStep[] {
  return Array.from({ length: HISTORY / DAY }, (_, daysAgo) =>
    AGENT_IDS.map((agent): TimedStep => [
      now - daysAgo * DAY - random.int(5 * MINUTE, 2 * HOUR),
      (context) => writeLogbook(context, agent),
    ]),
  ).flat();
}
