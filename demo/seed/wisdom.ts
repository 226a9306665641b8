import type { WorkContext } from "@/demo/context";
import { type AgentId, AGENTS } from "@/demo/story/agents";
import { LESSONS } from "@/demo/story/lessons";
import { LOGBOOKS } from "@/demo/story/logbook";
import { PREDICTIONS } from "@/demo/story/predictions";
import { isoDate, sqliteTime } from "@/demo/time";
import { DAY } from "@/lib/time/moment";

/** Runs after the history, whose session numbers it refers to. */
export function seedWisdom(context: WorkContext, agent: AgentId): void {
  seedLessons(context, agent);
  seedPredictions(context, agent);
  seedSelfReports(context, agent);
  seedGenerators(context, agent);
}

function sessionAt(context: WorkContext, agent: AgentId, at: number): number {
  const sql = "SELECT count(*) FROM session_log WHERE created_at <= ?";
  return Math.max(1, context.folder(agent).state().number(sql, sqliteTime(at)));
}

function seedLessons({ now, folder }: WorkContext, agent: AgentId): void {
  for (const [daysAgo, owner, pattern, severity, recurrence, title, text, graduatedTo] of LESSONS) {
    if (owner !== agent) continue;
    const firstSeen = isoDate(now - daysAgo * DAY);
    const lastSeen = isoDate(now - (daysAgo / recurrence) * DAY);
    folder(agent)
      .state()
      .insert("lessons", {
        title,
        lesson_text: text,
        lesson_date: firstSeen,
        pattern_type: pattern,
        domain: AGENTS[agent].subject,
        severity,
        recurrence,
        first_seen: firstSeen,
        last_seen: lastSeen,
        promotion_status: graduatedTo ? "graduated" : null,
        graduated_to: graduatedTo ?? null,
        graduated_date: graduatedTo ? lastSeen : null,
      });
  }
}

function seedPredictions(context: WorkContext, agent: AgentId): void {
  for (const [daysAgo, owner, likelihood, prediction, result] of PREDICTIONS) {
    if (owner !== agent) continue;
    const at = context.now - daysAgo * DAY;
    const [outcome = "untested", detail = null, lesson = null] = result ?? [];
    context
      .folder(agent)
      .local()
      .insert("prediction_ledger", {
        session_id: sessionAt(context, agent, at),
        prediction,
        domain: AGENTS[agent].subject,
        source_doc: `notes/${isoDate(at)}.md`,
        likelihood,
        outcome,
        outcome_detail: detail,
        delta_lesson: lesson,
        recorded_at: sqliteTime(at),
        resolved_at: result ? sqliteTime(at + daysAgo * 0.6 * DAY) : null,
      });
  }
}

function seedSelfReports(context: WorkContext, agent: AgentId): void {
  const { carryover, disclosures, incidents } = LOGBOOKS[agent];
  const folder = context.folder(agent);
  const dated = (daysAgo: number): { session_id: number; created_at: string } => {
    const at = context.now - daysAgo * DAY;
    return { session_id: sessionAt(context, agent, at), created_at: sqliteTime(at) };
  };

  for (const [item, reason, carried, done] of carryover) {
    const when = dated(done ? carried + 15 : carried);
    folder.state().insert("work_carryover", {
      ...when,
      work_item: item,
      reason,
      status: done ? "completed" : "open",
      sessions_carried: carried,
      resolved_session: done ? when.session_id + carried : null,
    });
  }
  for (const [category, content, confidence] of disclosures) {
    folder.local().insert("agent_disclosures", {
      ...dated(context.random.decimal(1, 10)),
      agent_id: agent,
      category,
      content,
      confidence,
      context: "End-of-session review",
    });
  }
  for (const [daysAgo, type, severity, tool, description] of incidents) {
    folder.state().insert("engineering_incidents", {
      ...dated(daysAgo),
      incident_type: type,
      severity,
      description,
      tool_name: tool,
      recurrence: context.random.int(1, 2),
      graduated: 0,
    });
  }
}

function seedGenerators(context: WorkContext, agent: AgentId): void {
  const [first, second] = LOGBOOKS[agent].generators;
  const idOf = (name: string): string => name.toLowerCase().replaceAll(" ", "-");
  for (const daysAgo of [22, 15, 8, 1]) {
    const at = context.now - daysAgo * DAY;
    const record = (name: string, count: number, partner: string, partnerCount: number): number =>
      context
        .folder(agent)
        .state()
        .insert("generator_state", {
          session_id: sessionAt(context, agent, at),
          generator_id: idOf(name),
          generator_name: name,
          output_count: count,
          coupling_partner: idOf(partner),
          balance_ratio: Number((count / partnerCount).toFixed(2)),
          measured_at: sqliteTime(at),
        });
    const made = context.random.int(14, 30);
    const checked = context.random.int(9, 22);
    record(first, made, second, checked);
    record(second, checked, first, made);
  }
}
