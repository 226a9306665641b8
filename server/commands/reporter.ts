import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { HUMAN } from "@/lib/agents/names";
import { reportedBy } from "@/lib/agents/place";
import type { HoldBody } from "@/lib/api/hook";
import type {
  Directives,
  HeartbeatBody,
  MessageBody,
  PauseStatus,
  Posted,
  RequestBody,
  RequestState,
} from "@/lib/api/reporting";
import { COORDINATION_SESSION } from "@/lib/approvals/session-names";
import { Refusal } from "@/lib/errors/refusal";
import { parseListQuery } from "@/lib/list/query";
import type { Json } from "@/lib/model/base";
import { type Approval, TOOL_CALL } from "@/lib/model/kinds/approvals";
import type { FollowUp } from "@/lib/model/kinds/followups";
import { covers } from "@/lib/model/kinds/pauses";
import { callTargetOf } from "@/lib/rules/judge";
import type { RunSlice } from "@/lib/runs/slice";
import { cutTo } from "@/lib/text/cut";
import { idOf } from "@/server/index/id";
import { count, select } from "@/server/index/select";
import { type AgentReport, findReport } from "@/server/journal/reports";
import { causeOf } from "@/server/platform/errors";
import { maskSecrets } from "@/server/platform/secrets/mask";
import { stored } from "@/server/platform/sql";
import type { Engine } from "@/server/queries/engine";
import { listRecords } from "@/server/queries/list";
import { agentIdOf } from "@/server/queries/names";
import { assertNotReadOnly } from "./context";

const POLL_MS = 200;
const LONGEST_SUBJECT = 200;

/** What an agent can do with a reporter's key. Each call resolves once its data is stored. */
export interface Reporter {
  /** The name of its key. */
  name: string;
  post: (body: MessageBody) => Promise<Posted>;
  heartbeat: (body: HeartbeatBody) => Promise<PauseStatus>;
  /** Returns the directives that await the agent's reply, and records that it has fetched them. */
  directives: () => Promise<Directives>;
  ask: (body: RequestBody) => Promise<Posted>;
  hold: (body: HoldBody) => Promise<Posted>;
  /** Stores what telemetry says of some runs. The same export twice is stored once. */
  reportRuns: (slices: RunSlice[]) => Promise<void>;
  /** Resolves once the request is closed, the time is up, or `signal` ends the wait. */
  awaitVerdict: (id: string, seconds: number, signal: AbortSignal) => Promise<RequestState>;
}

/** `assertKeyValid` must throw once the caller's key is no longer valid. */
export function reporterFor(engine: Engine, agent: string, assertKeyValid: () => void): Reporter {
  const { journal } = engine;
  const { reader } = engine.views.full;
  const slug = agent.replace(/[^\w-]+/g, "-").slice(0, 50);

  const nameInMesh = (): string | null =>
    select(reader, "sources", "WHERE path = ? AND +type = 'reports'", agent)[0]?.agent ?? null;
  const storedAnswer = (id: string): AgentReport | undefined =>
    findReport(journal.sql, { agent, sort: "answer", id });

  function awaitingReply(): FollowUp[] {
    const where = "INDEXED BY awaited WHERE waiting AND agent = ? AND type = 'directive'";
    const own = select(reader, "followups", where, nameInMesh()).filter(({ key }) =>
      storedAnswer(key),
    );
    // A directive to merged agents has a follow-up for each of their names.
    return [...new Map(own.map((followUp) => [followUp.key, followUp])).values()];
  }

  function pauseStatus(): PauseStatus {
    const id = agentIdOf(reader, agent);
    const directives = awaitingReply().length;
    return {
      paused: engine.pauses().some((pause) => covers(pause, id)),
      ...(directives > 0 && { directives }),
    };
  }

  async function keep(report: Omit<AgentReport, "agent">): Promise<AgentReport> {
    assertNotReadOnly(engine.settings);
    // A heartbeat that replaces an earlier one need not wait for the index.
    const isRoutine = report.sort === "heartbeat" && findReport(journal.sql, { agent, ...report });
    const kept = await journal.keep({ agent, ...report });
    if (isRoutine) engine.catchUpSoon();
    else await engine.catchUp();
    return kept;
  }

  /** Stores a message. Sending the same one again under its id is harmless. */
  async function send(
    given: Pick<MessageBody, "id" | "session">,
    content: object,
  ): Promise<Posted> {
    const timestamp = new Date().toISOString();
    const { id = newId(), session = `${slug}-${timestamp.slice(0, 10)}` } = given;
    const envelope = { schema: "interagent/v1", session_id: session, timestamp };
    const text = JSON.stringify({ ...envelope, from: { agent_id: agent }, ...content });
    const filename = `from-${slug}-${id}.json`;
    const kept = await keep({ sort: "message", id, session, filename, text });
    if (!isSameMessage(kept.text, text))
      throw new Refusal(409, `You have already sent something else with the id "${id}".`);
    return { id, session: kept.session, ...pauseStatus() };
  }

  /** Sends a request for a verdict. */
  function sendRequest(
    { id = newId(), session, subject, expiresInSeconds }: RequestBody,
    payload: object,
  ): Promise<Posted> {
    const expiry = expiresInSeconds && new Date(Date.now() + expiresInSeconds * 1000);
    const request = { message_type: "request", to: [HUMAN], subject, expires_at: expiry };
    // The id makes the payload unique, so that the request is never merged with another.
    return send({ id, session }, { ...request, payload: { ...payload, request_id: id } });
  }

  function approvalOf({ session, filename }: AgentReport): Approval | undefined {
    const named = parseListQuery("messages", { session, filenames: filename });
    const message = listRecords(reader, named).items.find(({ origins }) =>
      origins.some(({ folder }) => folder === reportedBy(agent)),
    );
    if (!message) return undefined;
    return (
      select(reader, "approvals", "WHERE messageId = ?", message.id)[0] ??
      select(reader, "approvals", "WHERE session = ?", session).find(({ repeats }) =>
        repeats.includes(message.id),
      )
    );
  }

  function verdictIdOf({ outcome }: Approval): string {
    return select(reader, "messages", "WHERE id = ?", outcome?.messageId ?? "")[0]?.verdictId ?? "";
  }

  /** An approval with conditions is `conditional` until the agent has replied to accept them. */
  function statusOf(approval: Approval): RequestState["status"] {
    if (!approval.outcome?.conditions) return approval.status;
    const accepted = "WHERE key = ? AND +status = 'answered'";
    const isAccepted = count(reader, "followups", accepted, verdictIdOf(approval)) > 0;
    return isAccepted ? approval.status : "conditional";
  }

  /** The session and fields that make a message the reply to a directive or a verdict. */
  function replyingTo(id: string): { session: string; to: string[]; in_response_to: string } {
    const request = findReport(journal.sql, { agent, sort: "message", id });
    const approval = request && approvalOf(request);
    const answered = storedAnswer(approval ? verdictIdOf(approval) : id);
    if (!answered)
      throw new Refusal(404, `You have had no directive or verdict for the id "${id}".`);
    return { session: answered.session, to: [HUMAN], in_response_to: answered.filename };
  }

  /** Returns an operator's signed message, and stores a receipt that marks it as processed. */
  async function fetchSigned(id: string): Promise<Json> {
    const answer = storedAnswer(id);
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
    name: agent,
    async post({ id, session: named, replyTo, type, flags, claims, ...rest }) {
      const { session = named, ...reply } = replyTo === undefined ? {} : replyingTo(replyTo);
      const message_type = type ?? (replyTo === undefined ? "notification" : "response");
      const content = { message_type, ...reply, ...rest, claims, epistemic_flags: flags };
      return send({ id, session }, content);
    },

    async directives() {
      const items = awaitingReply().map(async ({ key: id, subject, by, dueAt }) => {
        const message = await fetchSigned(id);
        return { id, subject, by, dueAt, message };
      });
      return { items: await Promise.all(items) };
    },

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
      return pauseStatus();
    },

    ask: ({ id, session, subject, expiresInSeconds, ...payload }) =>
      sendRequest({ id, session, subject, expiresInSeconds }, payload),

    hold({ id, call, seconds }) {
      const target = maskSecrets(callTargetOf(call.input)).replace(/\s+/g, " ");
      const subject = `${call.tool}: ${cutTo(target, LONGEST_SUBJECT)}`;
      return sendRequest(
        { id, subject, expiresInSeconds: seconds },
        { category: TOOL_CALL, ...call },
      );
    },

    async reportRuns(slices) {
      assertNotReadOnly(engine.settings);
      for (const slice of slices) {
        const text = JSON.stringify(slice);
        const place = { session: slice.session, filename: "" };
        await journal.keep({ agent, sort: "telemetry", id: idOf(text), ...place, text });
      }
      await engine.catchUp();
    },

    async awaitVerdict(id, seconds, signal) {
      const request = findReport(journal.sql, { agent, sort: "message", id });
      let approval = request && approvalOf(request);
      // A posted message can reach the inbox too. A request may not have been indexed yet.
      if (!request || !(approval || request.text.includes(`"request_id":"${id}"`)))
        throw new Refusal(404, `You have made no request with the id "${id}".`);
      assertKeyValid();
      const end = performance.now() + seconds * 1000;
      while (!isSettled(approval) && performance.now() < end && !signal.aborted) {
        await sleep(POLL_MS);
        assertKeyValid();
        approval = approval
          ? select(reader, "approvals", "WHERE id = ?", approval.id)[0]
          : approvalOf(request);
      }
      const { verdict = null, by = null, conditions } = approval?.outcome ?? {};
      // The reason for a deferral is the operator's private note.
      const reason = verdict === "defer" ? null : (approval?.outcome?.reason ?? null);
      const answer = approval && !signal.aborted ? await fetchSigned(verdictIdOf(approval)) : null;
      const status = approval ? statusOf(approval) : "pending";
      const outcome = { verdict, reason, by, answer, ...(conditions && { conditions }) };
      return { id, session: request.session, status, ...outcome, ...pauseStatus() };
    },
  };
}

function newId(): string {
  return randomBytes(8).toString("hex");
}

/** Compares two messages' JSON, apart from the fields that depend on when they were sent. */
function isSameMessage(one: string, other: string): boolean {
  const ignored = { timestamp: null, expires_at: null, session_id: null };
  return isDeepStrictEqual(
    { ...stored<object>(one), ...ignored },
    { ...stored<object>(other), ...ignored },
  );
}

/** Whether a request is closed and any signed answer, which follows a moment later, has arrived. */
function isSettled(approval: Approval | undefined): boolean {
  if (!approval || approval.status === "pending" || approval.status === "deferred") return false;
  const { outcome } = approval;
  return !outcome?.progress || outcome.progress.givenUp || outcome.messageId !== null;
}
