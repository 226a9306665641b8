import type { Observation } from "@/lib/model/kinds/observations";
import { DAY, isoTime, type Moment } from "@/lib/time/moment";
import { SQLITE_OWN } from "@/server/platform/parse-moment";
import { readAction, readBudget } from "@/server/sources/values/autonomy";
import { common, keyOf, recordFact, timedFact, timeOf } from "@/server/sources/values/draft";
import type { Mapping } from "./mapping";

const budgets: Mapping = {
  names: ["autonomy_budget", "trust_budget"],
  needs: [],
  read: (row) => readBudget(row),
};

const gates: Mapping = {
  names: ["pending_handoffs", "active_gates"],
  needs: ["gate_id"],
  home: "state.local.db",
  open: { column: "status", is: "'waiting'" },
  read(row) {
    const key = row.text("gate_id") ?? "";
    return recordFact(key, {
      kind: "gates",
      ...common(row, row.moment("created_at"), row.text("sending_agent")),
      key,
      awaiting: row.text("receiving_agent"),
      session: row.text("session_name"),
      filename: row.text("outbound_filename"),
      blocksUntil: row.text("blocks_until"),
      fallback: row.text("fallback_action"),
      status: row.text("status")?.toLowerCase() ?? null,
      timeoutAt: row.moment("timeout_at"),
      resolvedAt: row.moment("resolved_at"),
      resolvedBy: row.text("resolved_by"),
    });
  },
};

const actions: Mapping = {
  names: ["autonomous_actions"],
  needs: [],
  home: "state.local.db",
  read: readAction,
};

const FAILED = /fail|error|time.?out|timed.out|killed/;
/** The ways in which a status denies a failure. A 0 can also be a name, as in "step 0 failed". */
const DENIALS = [
  /(no|not|without)[ _-](timed? )?[a-z]+( or [a-z]+)*/,
  /(zero|0)[ _-](error|failure|timeout)s( or [a-z]+)*/,
  /(?<=^|[,:;(] ?)0 failed/,
  /[a-z]+[:=] ?0(?=$|[,;)])/,
  /[a-z]+[ _-]free\b/,
];
/** Each is tried only at the start of a word, or a long word would take quadratic time. */
const DENIED = new RegExp(`(?<![a-z\\d])(${DENIALS.map(({ source }) => source).join("|")})`, "g");

/** meshd fills `started_at` from SQLite's clock as it writes the row, which is when the run ends. */
function startOf({ at, written }: ReturnType<typeof timeOf>, durationMs: number): Moment | null {
  const isEnd = at && SQLITE_OWN.test(written ?? "") && durationMs > 0 && durationMs < DAY;
  return isEnd ? isoTime(Date.parse(at) - durationMs) : at;
}

const runs: Mapping = {
  names: ["deliberation_log", "spawn_log"],
  needs: [],
  read(row) {
    const time = timeOf(row, "started_at", "created_at");
    const event = row.text("event_id");
    const status = row.text("status")?.toLowerCase() ?? null;
    const exitCode = row.number("exit_code");
    const durationMs = row.number("duration_ms");
    const unknown = status === null && exitCode === null;
    return timedFact((at) => keyOf(at, event), time, {
      kind: "runs",
      ...common(row, startOf(time, durationMs ?? 0)),
      event,
      prompt: row.text("prompt"),
      status,
      failed: unknown ? null : Boolean(exitCode) || FAILED.test(status?.replace(DENIED, "") ?? ""),
      exitCode,
      error: row.text("error"),
      durationMs,
      cost: row.number("cost"),
    });
  },
};

const incidents: Mapping = {
  names: ["engineering_incidents"],
  needs: [],
  read(row) {
    const type = row.text("incident_type");
    const description = row.text("description");
    return recordFact(keyOf(row.text("session_id"), type, description), {
      kind: "incidents",
      ...common(row, row.moment("created_at")),
      type,
      severity: row.text("severity")?.toLowerCase() ?? null,
      description,
      tool: row.text("tool_name"),
      recurrence: row.count("recurrence"),
      graduatedTo: row.text("graduated_to"),
    });
  },
};

function observations(name: string, log: Observation["log"]): Mapping {
  return {
    names: [name],
    needs: [],
    read(row) {
      const time = timeOf(row, "observed_at", "timestamp", "created_at");
      const type = row.text("event_type", "check_type");
      return timedFact((at) => keyOf(log, at, type), time, {
        kind: "observations",
        ...common(row, time.at),
        log,
        type,
        status: row.text("status", "category", "priority"),
        detail: row.text("detail", "payload"),
      });
    },
  };
}

export const operationsTables = [
  budgets,
  gates,
  actions,
  runs,
  incidents,
  observations("mesh_events", "mesh"),
  observations("health_observations", "health"),
  observations("event_log", "event"),
];
