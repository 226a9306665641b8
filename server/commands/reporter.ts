import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { canonicalName, HUMAN } from "@/lib/agents/names";
import { reportedBy } from "@/lib/agents/place";
import type {
  HeartbeatBody,
  MessageBody,
  Posted,
  RequestBody,
  RequestState,
  PauseStatus,
} from "@/lib/api/reporting";
import { COORDINATION_SESSION } from "@/lib/approvals/session-names";
import { Refusal } from "@/lib/errors/refusal";
import { parseListQuery } from "@/lib/list/query";
import type { Json } from "@/lib/model/base";
import type { Approval } from "@/lib/model/kinds/approvals";
import { select } from "@/server/index/select";
import { type AgentReport, findReport } from "@/server/journal/reports";
import { causeOf } from "@/server/platform/errors";
import { stored } from "@/server/platform/sql";
import type { Engine } from "@/server/queries/engine";
import { listRecords } from "@/server/queries/list";

const LOOK_AGAIN_MS = 200;

/** All that an agent can do with a reporter's key. What resolves has been stored durably. */
export interface Reporter {
  post: (body: MessageBody) => Promise<Posted>;
  heartbeat: (body: HeartbeatBody) => Promise<PauseStatus>;
  ask: (body: RequestBody) => Promise<Posted>;
  /** Resolves once the request is closed, the time is up, or `signal` ends the wait. */
  awaitVerdict: (id: string, seconds: number, signal: AbortSignal) => Promise<RequestState>;
}

/** `assertAdmitted` must throw once the caller's key is no longer valid. */
export function reporterFor(engine: Engine, agent: string, assertAdmitted: () => void): Reporter {
  const { journal } = engine;
  const { reader } = engine.views.full;
  const slug = agent.replace(/[^\w-]+/g, "-").slice(0, 50);

  /** Whether the agent is paused. A pause can use its key's name or its name in the mesh. */
  function standing(): PauseStatus {
    const [source] = select(reader, "sources", "WHERE path = ? AND +type = 'reports'", agent);
    const names = [null, agent, canonicalName(agent, new Map()), source?.agent];
    return { paused: engine.pauses().some((pause) => names.includes(pause.agent)) };
  }

  async function keep(report: Omit<AgentReport, "agent">): Promise<AgentReport> {
    if (engine.settings.readOnly)
      throw new Refusal(403, "Compositor was started with --read-only.");
    const isRoutine = report.sort === "heartbeat" && findReport(journal.sql, { agent, ...report });
    const kept = await journal.keep({ agent, ...report });
    if (isRoutine) engine.catchUpSoon();
    else await engine.catchUp();
    return kept;
  }

  async function send(
    given: Pick<MessageBody, "id" | "session">,
    content: object,
  ): Promise<Posted> {
    const timestamp = new Date().toISOString();
    const { id = randomBytes(8).toString("hex"), session = `${slug}-${timestamp.slice(0, 10)}` } =
      given;
    const envelope = { schema: "interagent/v1", session_id: session, timestamp };
    const text = JSON.stringify({ ...envelope, from: { agent_id: agent }, ...content });
    const kept = await keep({
      sort: "message",
      id,
      session,
      filename: `from-${slug}-${id}.json`,
      text,
    });

    const comparable = (json: string): object => ({
      ...stored<object>(json),
      ...{ timestamp: null, expires_at: null, session_id: null },
    });
    if (!isDeepStrictEqual(comparable(kept.text), comparable(text)))
      throw new Refusal(409, `You have already sent something else with the id "${id}".`);
    return { id, session: kept.session, ...standing() };
  }

  function approvalOf({ session, filename }: AgentReport): Approval | undefined {
    const named = parseListQuery("messages", new URLSearchParams({ session, filenames: filename }));
    const message = listRecords(reader, named).items.find(({ origins }) =>
      origins.some(({ folder }) => folder === reportedBy(agent)),
    );
    return message && select(reader, "approvals", "WHERE messageId = ?", message.id)[0];
  }

  /** Returns the signed answer, and stores a receipt that marks the answer as processed. */
  async function fetchAnswer({ outcome }: Approval): Promise<Json> {
    const [operatorMessage] = select(reader, "messages", "WHERE id = ?", outcome?.messageId ?? "");
    const key = { agent, sort: "answer", id: operatorMessage?.verdictId ?? "" } as const;
    const answer = findReport(journal.sql, key);
    if (!answer) return null;
    const text = JSON.stringify({ ...stored<object>(answer.text), fetched_at: new Date() });
    const receipt = { ...answer, sort: "receipt", text } as const;
    if (!findReport(journal.sql, receipt))
      await keep(receipt).catch((error: unknown) =>
        console.warn(`That ${agent} fetched its answer is not on record: ${causeOf(error)}`),
      );
    return stored<Json>(answer.text);
  }

  return {
    post: ({ id, session, type = "notification", flags, claims, ...rest }) =>
      send({ id, session }, { message_type: type, ...rest, claims, epistemic_flags: flags }),

    async heartbeat({ host, intervalMinutes, backlog }) {
      const text = JSON.stringify({
        timestamp: new Date(),
        agent_id: agent,
        hostname: host,
        schedule: { cron_interval_min: intervalMinutes },
        transport: { unprocessed: backlog },
      });
      const place = { session: COORDINATION_SESSION, filename: `heartbeat-${slug}.json` };
      await keep({ sort: "heartbeat", id: "", ...place, text });
      return standing();
    },

    ask({ id = randomBytes(8).toString("hex"), session, subject, expiresInSeconds, ...payload }) {
      const expiry = expiresInSeconds && new Date(Date.now() + expiresInSeconds * 1000);
      const asked = { message_type: "request", to: [HUMAN], subject, expires_at: expiry };
      // The id makes the payload unique, so that the request is never merged with another as a
      // repeat.
      return send({ id, session }, { ...asked, payload: { ...payload, request_id: id } });
    },

    async awaitVerdict(id, seconds, signal) {
      const request = findReport(journal.sql, { agent, sort: "message", id });
      if (!request?.text.includes(`"request_id":"${id}"`))
        throw new Refusal(404, `You have made no request with the id "${id}".`);
      assertAdmitted();
      const end = performance.now() + seconds * 1000;
      let approval = approvalOf(request);
      while (!isSettled(approval) && performance.now() < end && !signal.aborted) {
        await sleep(LOOK_AGAIN_MS);
        assertAdmitted();
        approval = approval
          ? select(reader, "approvals", "WHERE id = ?", approval.id)[0]
          : approvalOf(request);
      }
      const { verdict = null, by = null } = approval?.outcome ?? {};
      // The reason for a deferral is the operator's private note.
      const reason = verdict === "defer" ? null : (approval?.outcome?.reason ?? null);
      const answer = approval && !signal.aborted ? await fetchAnswer(approval) : null;
      const status = approval?.status ?? "pending";
      return { id, session: request.session, status, verdict, reason, by, answer, ...standing() };
    },
  };
}

/** Whether a request is closed and any signed answer, which follows a moment later, has arrived. */
function isSettled(approval: Approval | undefined): boolean {
  if (!approval || approval.status === "pending" || approval.status === "deferred") return false;
  const { outcome } = approval;
  return !outcome?.progress || outcome.progress.givenUp || outcome.messageId !== null;
}
