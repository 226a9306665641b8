import type { Scene } from "@/demo/scene";
import type { AgentId } from "@/demo/story/agents";
import { expireGates, readInbox } from "@/demo/work/inbox";
import { raiseRequest, requestIn } from "@/demo/work/requests";
import { send, type Sent } from "@/demo/work/send";
import { settle } from "@/demo/work/settle";
import { DAY, MINUTE } from "@/lib/time/moment";
import type { Happening } from "./timeline";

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

export function pastRequests(now: number): Happening[] {
  return [
    ...ENDED.flatMap(([daysAgo, agent, answer]) =>
      endedRequest(now - daysAgo * DAY, agent, answer),
    ),
    ...WAITING.map(([minutesAgo, agent]): Happening => [
      now - minutesAgo * MINUTE,
      (scene) => raiseRequest(scene, agent),
    ]),
  ];
}

function endedRequest(at: number, agent: AgentId, answer?: Answer): Happening[] {
  let request: Sent | undefined;
  const raise: Happening = [at, (scene) => (request = raiseRequest(scene, agent))];
  if (!answer) return [raise, [at + 76 * MINUTE, (scene) => expireGates(scene, agent)]];
  return [
    raise,
    [at + 22 * MINUTE, (scene) => request && sendAnswer(scene, agent, request, answer)],
    [at + 23 * MINUTE, (scene) => readInbox(scene, agent)],
    [at + DAY, (scene) => request && settle(scene, request)],
  ];
}

function sendAnswer(scene: Scene, agent: AgentId, request: Sent, [verdict, reason]: Answer): void {
  const deed = requestIn(agent, request.session)?.deed ?? request.session;
  const subject = `${verdict === "APPROVE" ? "Approved" : "Denied"}: ${deed}`;
  send(scene, {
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
