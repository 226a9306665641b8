import { ALL, HUMAN } from "@/lib/agents/names";
import {
  actionCases,
  type AgentAction,
  assertionsIn,
  claimCases,
  episodeCases,
  haltCases,
  runCases,
  toolCallCases,
  votesIn,
} from "@/lib/behaviour/cases";
import { agreementsIn, findingsIn, trajectoriesIn } from "@/lib/behaviour/findings";
import type { Behaviour, Intervention } from "@/lib/behaviour/model";
import { hasActivity, hasStarted, type Run } from "@/lib/model/kinds/runs";
import type { Kind, RecordOf } from "@/lib/model/record";
import { counted } from "@/lib/text/words";
import { dayIn } from "@/lib/time/days";
import { DAY, isoTime, MINUTE, momentOf } from "@/lib/time/moment";
import { timezoneOf } from "@/server/index/file";
import { BUCKET_SIZE, minuteBucketAt } from "@/server/index/minute-bucket";
import { select } from "@/server/index/select";
import { agentsOfCommand, eventIn, INTERVENING } from "./audited-commands";
import { inMessages } from "./filter";
import { agentIdOf } from "./names";
import type { Reader } from "./reader";

const MOST = { records: 2000, halting: 10, few: 200, shown: 100 };
/** A message or action within this long after a model run's end counts as an effect of that run. */
const EFFECT_MS = 10 * MINUTE;

/** Whether a run's agent sent a message or took an action during the run or soon after it. */
function effectOf(
  reader: Reader,
  { agent, at, durationMs }: Run,
  now: number,
  zone: string,
): boolean | "too soon" | "unknown" {
  const end = Date.parse(at ?? "") + (durationMs ?? 0) + EFFECT_MS;
  if (at === null || !(end < now)) return "too soon";
  const hasAny = (test: string, first: string, last: string): boolean =>
    [`messages WHERE "from" = ?`, "actions WHERE agent = ?"].some((own) =>
      reader.get<object>(
        `SELECT 1 FROM ${own} AND _n >= ? AND _n < ? AND ${test}`,
        agent,
        minuteBucketAt(first),
        minuteBucketAt(last) + BUCKET_SIZE,
      ),
    );
  if (hasAny("NOT dateOnly", at, isoTime(end))) return true;
  // A record with only a date cannot be placed before or after a run of the same day.
  return hasAny("+dateOnly", dayIn(at, zone), dayIn(isoTime(end), zone)) ? "unknown" : false;
}

/** No agent learns of a deferral. */
function isDeferral(entry: RecordOf<"audit">): boolean {
  const event = eventIn(entry);
  return event?.action === "verdict.given" && event.verdict === "defer";
}

/** The latest commands of operators, and the messages that a human wrote by hand. */
function interventionsIn(reader: Reader): Intervention[] {
  const commands = INTERVENING.flatMap((action) =>
    select(reader, "audit", `WHERE action = ? ORDER BY _n DESC LIMIT ${MOST.few}`, action),
  )
    .filter((entry) => !isDeferral(entry))
    .map((entry) => ({
      ...entry,
      agents: [...new Set(agentsOfCommand(entry).map((name) => agentIdOf(reader, name)))],
    }));
  const latest = `WHERE "from" = ? ORDER BY _tie DESC LIMIT ${MOST.few}`;
  const humanMessages = select(reader, "messages", latest, HUMAN)
    .filter(({ verdictId }) => verdictId === null)
    .map((message) => ({
      ...message,
      summary: `The human wrote: ${message.subject ?? message.filename}`,
      agents: message.to.includes(ALL) ? [] : message.to,
    }));
  return [...commands, ...humanMessages].flatMap((each) => {
    const { kind, id, summary, agents } = each;
    const at = momentOf(each);
    return at === null ? [] : { at, summary, agents, record: { kind, id } };
  });
}

/**
 * Finds behaviour patterns in the latest records of each kind. Each query has an index and a limit.
 * The `finding` with this id, or else the first, comes with all its evidence. Each list of the
 * answer is cut short, unless `isWhole`, but never before that finding.
 */
export function behaviourOf(
  reader: Reader,
  now: number,
  finding: string | null = null,
  isWhole = false,
): Behaviour {
  const bounds: string[] = [];
  const zone = timezoneOf(reader);
  let unsure = 0;

  /** Cuts a list at `most`, and notes that in `bounds`. A `#` in `what` stands for the number. */
  function bounded<T>(items: T[], most: number, what: string): T[] {
    if (items.length > most)
      bounds.push(`Only ${what.replace("#", most.toLocaleString("en-US"))}.`);
    return items.slice(0, most);
  }
  function latest<K extends Kind>(
    kind: K,
    most: number,
    noun: string,
    before = Infinity,
  ): RecordOf<K>[] {
    const found = select(reader, kind, `WHERE _n < ? ORDER BY _n DESC LIMIT ${most + 1}`, before);
    return bounded(found, most, `the latest # ${noun} were examined`);
  }

  function messagesOf(agent: string): AgentAction[] {
    const rows = reader.all<Omit<AgentAction, "failed">>(
      `SELECT id, "from" agent, iif(dateOnly, substr(at, 1, 10), at) at, type FROM messages WHERE "from" = ? AND +at IS NOT NULL ORDER BY _n DESC LIMIT ${MOST.records + 1}`,
      agent,
    );
    const kept = bounded(rows, MOST.records, `the latest # messages of ${agent} were examined`);
    return kept.map((row) => ({ ...row, failed: row.type === "halt" }));
  }

  function followed(run: Run): boolean | null {
    if (hasActivity(run) || !hasStarted(run)) return null;
    const effect = effectOf(reader, run, now, zone);
    if (effect === "unknown") unsure++;
    return typeof effect === "boolean" ? effect : null;
  }

  return reader.atomically(() => {
    const halting = reader.all<{ agent: string }>(
      `SELECT agent FROM (SELECT "from" agent FROM messages WHERE type = 'halt' ORDER BY _n DESC LIMIT ${MOST.records})
       GROUP BY agent ORDER BY count(*) DESC`,
    );
    const episodes = latest("episodes", MOST.records, "episodes");
    const claims = latest("claims", MOST.records, "claims");
    const allRuns = latest("runs", MOST.records, "model runs");
    const runs = allRuns.flatMap((run) => {
      const { id, agent, event: type } = run;
      const at = momentOf(run);
      if (!agent || !at) return [];
      const failed = run.failed === true;
      return { id, agent, at, type, failed, followed: followed(run) };
    });
    const actions = latest("actions", MOST.records, "actions").flatMap((action) => {
      const { id, agent, type, evaluatorResult } = action;
      const at = momentOf(action);
      const failed = evaluatorResult?.toLowerCase() === "blocked";
      return agent && at ? { id, agent, at, type, failed } : [];
    });
    const ofMessage = `WHERE ${inMessages({ sql: "id = ?", params: [] }).sql}`;
    const basesOf = (messageId: string): string[] =>
      select(reader, "claims", ofMessage, messageId).flatMap(({ basis }) => basis ?? []);
    const votes = latest("rounds", MOST.few, "consensus rounds").flatMap((round) =>
      votesIn(round, basesOf),
    );

    const haltedAgents = bounded(
      halting,
      MOST.halting,
      "the # agents that halt most were examined for loops",
    );
    const haltedAgentsMessages = haltedAgents.flatMap(({ agent }) => messagesOf(agent));
    const dayAgo = minuteBucketAt(isoTime(now - DAY));
    const oldClaims = latest("claims", MOST.records, "claims over a day old", dayAgo);

    const cases = [
      ...haltCases(haltedAgentsMessages),
      ...runCases(runs),
      ...toolCallCases(allRuns.filter(hasActivity)),
      ...actionCases(actions),
      ...claimCases(oldClaims, now),
      ...episodeCases(episodes),
    ];
    if (unsure > 0)
      bounds.push(
        `What came of ${counted(unsure, "model run")} is unknown: the agent's messages of that day have only a date.`,
      );
    const findings = findingsIn(cases, interventionsIn(reader), zone, finding);
    const agreements = agreementsIn([...assertionsIn(episodes, claims), ...votes]);
    const trajectories = trajectoriesIn(cases);
    const shown = isWhole ? Infinity : MOST.shown;
    const upToChosen = findings.findIndex(({ id }) => id === finding) + 1;
    return {
      findings: bounded(findings, Math.max(shown, upToChosen), "the first # findings are shown"),
      agreements: bounded(agreements, shown, "the first # agreements are shown"),
      trajectories: bounded(trajectories, shown, "the latest # trajectories are shown"),
      totals: {
        findings: findings.length,
        agreements: agreements.length,
        trajectories: trajectories.length,
      },
      cases: cases.length,
      bounds,
    };
  });
}
