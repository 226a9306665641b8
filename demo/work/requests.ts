import type { Folder } from "@/demo/folder/folder";
import type { WorkContext } from "@/demo/context";
import { type AgentId, AGENTS } from "@/demo/story/agents";
import { type Request, REQUESTS } from "@/demo/story/requests";
import { sqliteTime } from "@/demo/time";
import { MINUTE } from "@/lib/time/moment";
import { openGate } from "./gates";
import { recordEvent } from "./logs";
import { ensureManifest } from "./manifest";
import { send, type Sent } from "./send";

const GAP_BETWEEN_REQUESTS = 4 * MINUTE;

export function requestIn(agent: AgentId, session: string): Request | undefined {
  return REQUESTS[agent]?.find((request) => session.startsWith(request.session));
}

export function isRequestDue(folder: Folder, now: number): boolean {
  const openOrRecent = folder.local().number(
    `SELECT count(*) FROM ${folder.tables.gates}
     WHERE receiving_agent = 'human' AND (status = 'waiting' OR resolved_at > ?)`,
    sqliteTime(now - GAP_BETWEEN_REQUESTS),
  );
  return openOrRecent === 0;
}

/** Sends the agent's next request for approval, and opens its gate. Some agents have none. */
export function raiseRequest(context: WorkContext, agent: AgentId): Sent | undefined {
  const requests = REQUESTS[agent] ?? [];
  const folder = context.folder(agent);
  const asked = folder
    .local()
    .number(`SELECT count(*) FROM ${folder.tables.gates} WHERE receiving_agent = 'human'`);
  const request = requests[asked % requests.length];
  if (!request) return undefined;

  // Any answer releases every gate of its session, so no two requests share one.
  const round = Math.floor(asked / requests.length) + 1;
  const name = round === 1 ? request.session : `${request.session}-${round}`;
  const purpose = `Decide whether to ${request.plan}.`;
  ensureManifest(folder, { name, purpose, subject: AGENTS[agent].subject }, context.now);

  const sent = send(context, {
    from: agent,
    to: "human",
    session: name,
    thread: name,
    type: "proposal",
    subject: `Approval needed: ${request.plan}`,
    body: request.body,
    claims: request.claims,
    flags: request.flags,
    ackRequired: true,
    expiresAt: context.now + request.timeoutMinutes * MINUTE,
    envelope: {
      action_gate: {
        gate_status: "blocked — awaiting human review",
        gate_condition: `A human approves the plan to ${request.plan}`,
        timeout_minutes: request.timeoutMinutes,
        fallback_action: request.fallback,
      },
    },
  });
  openGate(folder, context.now, sent, request);
  recordEvent(context, agent, "gate-opened", `Waiting for a human in ${name}`);
  return sent;
}
