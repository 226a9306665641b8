import { randomUUID } from "node:crypto";
import type { CheckAnswer, CheckBody } from "@/lib/api/hook";
import { Refusal } from "@/lib/errors/refusal";
import { covers } from "@/lib/model/kinds/pauses";
import { hasActivity, isLive } from "@/lib/model/kinds/runs";
import { dollarsInWords } from "@/lib/text/words";
import { MINUTE } from "@/lib/time/moment";
import { dailyLimitReached } from "@/server/index/derive/daily-limit";
import type { Journal } from "@/server/journal/journal";
import { lastToEnd } from "@/server/journal/pauses";
import { findReport } from "@/server/journal/reports";
import { causeOf } from "@/server/platform/errors";
import { stored } from "@/server/platform/sql";
import { agentIdOf } from "@/server/queries/names";
import { recordOr404 } from "@/server/queries/record";
import { lookUpAgent } from "./addressees";
import type { CommandContext } from "./context";

/** A hook checks in before every tool call, and that is recorded at most this often. */
const RECORD_EVERY_MS = MINUTE;

export function followRunMessages(journal: Journal): CommandContext["runMessagesFor"] {
  const words = new Map<string, CheckAnswer["words"]>();
  const runMessagesFor = (session: string): CheckAnswer["words"] => words.get(session) ?? [];
  journal.follow(({ actor, event }) => {
    if (event.action !== "run.instructed") return;
    const text = `A message from your operator, ${actor}: ${event.text}`;
    words.set(event.session, [...runMessagesFor(event.session), { id: event.id, text }]);
  });
  return runMessagesFor;
}

/** Records a check in the background, so that the hook gets its rules even if the disk is full. */
function recordCheck(
  { journal, settings, catchUp }: CommandContext,
  key: string,
  installedAt: string | null,
): void {
  const report = { agent: key, sort: "hook", id: "", session: "", filename: "" } as const;
  const last = stored<{ installedAt?: string; checkedAt?: string }>(
    findReport(journal.sql, report)?.text ?? "{}",
  );
  const isRecent = Date.now() - Date.parse(last.checkedAt ?? "") < RECORD_EVERY_MS;
  if (settings.readOnly || (isRecent && last.installedAt === installedAt)) return;
  journal
    .keep({ ...report, text: JSON.stringify({ installedAt, checkedAt: new Date() }) })
    .then(catchUp)
    .catch((error: unknown) => {
      console.warn(`That the hook of ${key} checked in is not on record: ${causeOf(error)}`);
    });
}

/** Why an agent must stop: a pause, or the lowest of its daily `limits` in dollars. */
function stopReasonFor(
  context: CommandContext,
  agent: string,
  limits: number[],
): CheckAnswer["stop"] {
  const { reader, pauses } = context;
  // While the server is down, the hook obeys `until`, so it gets the pause that ends last.
  const pause = lastToEnd(pauses().filter((each) => covers(each, agent)));
  if (pause) {
    const who = pause.agent === null ? "the mesh" : "you";
    const reason = `An operator has paused ${who}${pause.reason ? `: ${pause.reason}` : "."}`;
    return { reason, until: pause.until };
  }
  const reached = dailyLimitReached(reader, agent, limits, Date.now());
  if (!reached) return null;
  const { spent, limit, until } = reached;
  const reason = `You have spent ${dollarsInWords(spent)} today, and your daily limit is ${dollarsInWords(limit)}.`;
  return { reason, until };
}

/** Answers the hook that an agent runs before each tool call. */
export function answerHook(
  context: CommandContext,
  key: string,
  { session, installedAt }: CheckBody,
): CheckAnswer {
  const { journal, reader, rules, runMessagesFor } = context;
  journal.sync();
  recordCheck(context, key, installedAt);
  const agent = agentIdOf(reader, key);
  const inForce = rules.inForceFor(key);
  const dailyLimits = inForce.flatMap(({ dailyUsd }) => dailyUsd ?? []);
  return {
    agent,
    keyName: key,
    rules: inForce.flatMap(({ id, tool, pattern, action, until, overrides, dailyUsd }) =>
      tool === null || dailyUsd !== null ? [] : { id, tool, pattern, action, until, overrides },
    ),
    stop: stopReasonFor(context, agent, dailyLimits),
    words: runMessagesFor(session ?? ""),
  };
}

export async function sendRunMessage(
  context: CommandContext,
  actor: string,
  runId: string,
  text: string,
): Promise<void> {
  const run = recordOr404(context.reader, "runs", runId);
  if (!hasActivity(run) || !isLive(run, Date.now()))
    throw new Refusal(409, "That run is not going on, so it would never read this.");
  if (!lookUpAgent(context.reader, run.agent ?? "")?.enforcement)
    throw new Refusal(409, "Its agent has no hook to pass this on. Run `compositor hook install`.");
  await context.journal.append(actor, {
    action: "run.instructed",
    id: randomUUID(),
    session: run.sessionId,
    agent: run.agent,
    text,
  });
}
