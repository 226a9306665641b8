import type { WorkContext } from "@/demo/context";
import type { AgentId } from "@/demo/story/agents";
import { expireGates, readInbox } from "@/demo/work/inbox";
import { raiseRequest, requestIn } from "@/demo/work/requests";
import { send, type Sent } from "@/demo/work/send";
import { reviewClaimsAndFlags } from "@/demo/work/review";
import { DAY, MINUTE } from "@/lib/time/moment";
import type { TimedStep } from "./timeline";

type Answer = [verdict: "APPROVE" | "DENY", reason: string];

const ENDED: [daysAgo: number, agent: AgentId, answer?: Answer][] = [
  [25, "coral", ["DENY", "Not while the shrimp are an open question. Try a single flash."]],
  [10, "nautilus", ["APPROVE", "Go ahead, and turn back at the first navigation warning."]],
  [6, "coral", ["APPROVE", "Agreed. Keep the old name on each record."]],
  [3, "nautilus"],
];

const WAITING: [minutesAgo: number, agent: AgentId][] = [
  [34, "coral"],
  [12, "nautilus"],
];

export function pastRequests(now: number): TimedStep[] {
  return [
    ...ENDED.flatMap(([daysAgo, agent, answer]) =>
      endedRequest(now - daysAgo * DAY, agent, answer),
    ),
    ...WAITING.map(([minutesAgo, agent]): TimedStep => [
      now - minutesAgo * MINUTE,
      (context) => raiseRequest(context, agent),
    ]),
  ];
}

function endedRequest(at: number, agent: AgentId, answer?: Answer): TimedStep[] {
  let request: Sent | undefined;
  const raise: TimedStep = [at, (context) => (request = raiseRequest(context, agent))];
  // The request that nobody answers has a timeout of 75 minutes.
  if (!answer) return [raise, [at + 76 * MINUTE, (context) => expireGates(context, agent)]];
  return [
    raise,
    [at + 22 * MINUTE, (context) => request && sendAnswer(context, agent, request, answer)],
    [at + 23 * MINUTE, (context) => readInbox(context, agent)],
    [at + DAY, (context) => request && reviewClaimsAndFlags(context, request)],
  ];
}

function sendAnswer(
  context: WorkContext,
  agent: AgentId,
  request: Sent,
  [verdict, reason]: Answer,
): void {
  const plan = requestIn(agent, request.session)?.plan ?? request.session;
  const subject = `${verdict === "APPROVE" ? "Approved" : "Denied"}: ${plan}`;
  send(context, {
    from: "human",
    to: agent,
    type: "decision",
    session: request.session,
    thread: request.message.thread,
    inResponseTo: request.filename,
    subject,
    body: { subject, verdict, reason },
  });
}
