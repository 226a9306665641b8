import { DateTime } from "luxon";
import { groupsOf } from "@/lib/data/groups";
import { Refusal } from "@/lib/errors/refusal";
import { timeParamOf } from "@/lib/list/query";
import { roundedDollars } from "@/lib/runs/combine";
import { type Usage, USAGE_GROUPINGS, type UsageTotals } from "@/lib/runs/model";
import { PRICES_DATE } from "@/lib/runs/prices";
import { sumOf } from "@/lib/statistics/rate";
import { MINUTE } from "@/lib/time/moment";
import { agentIdOf } from "@/server/queries/names";
import type { Reader } from "@/server/queries/reader";

/** SQL groups calls by this span, which crosses no midnight in any zone, so spans add up to days. */
const QUARTER_HOUR = 15 * MINUTE;

const KEYS: Record<(typeof USAGE_GROUPINGS)[number], string> = {
  agent: "agent",
  model: "model",
  run: "run",
  prompt: "(SELECT text FROM prompts WHERE prompts.id = prompt)",
  day: `at / ${QUARTER_HOUR} * ${QUARTER_HOUR}`,
};

const TOTALS = `count(*) calls, total(input) inputTokens, total(output) outputTokens, total(cache_read) cacheReadTokens,
  total(cache_write) cacheWriteTokens, sum(cost) costUsd, count(*) - count(cost) unpricedCalls`;

function added(rows: UsageTotals[]): UsageTotals {
  const sum = (name: keyof UsageTotals): number => sumOf(rows, (row) => row[name] ?? 0);
  return {
    calls: sum("calls"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
    cacheReadTokens: sum("cacheReadTokens"),
    cacheWriteTokens: sum("cacheWriteTokens"),
    costUsd: rows.some(({ costUsd }) => costUsd !== null) ? roundedDollars(sum("costUsd")) : null,
    unpricedCalls: sum("unpricedCalls"),
  };
}

/** Model calls, tokens and dollars. Days are those of the agents' zone. */
export function usageOf(reader: Reader, query: URLSearchParams, timezone: string): Usage {
  const by = USAGE_GROUPINGS.find((name) => name === (query.get("by") || "agent"));
  if (!by) throw new Refusal(400, `"by" is one of: ${USAGE_GROUPINGS.join(", ")}.`);
  const params = {
    agents: JSON.stringify(
      query.getAll("agent").flatMap((name) => (name ? agentIdOf(reader, name) : [])),
    ),
    from: timeParamOf(query, "at.from"),
    below: timeParamOf(query, "at.below"),
  };
  const calls = `model_calls WHERE counts AND (:agents = '[]' OR agent IN (SELECT value FROM json_each(:agents))) AND at >= coalesce(:from, at) AND at < coalesce(:below, at + 1)`;

  return reader.atomically(() => {
    const rows = reader
      .all<UsageTotals & { key: string | number | null }>(
        `SELECT ${KEYS[by]} key, ${TOTALS} FROM ${calls} GROUP BY 1`,
        params,
      )
      .map(({ key, ...totals }) => ({
        ...totals,
        key:
          typeof key === "number" ? DateTime.fromMillis(key, { zone: timezone }).toISODate() : key,
      }));
    const groups = groupsOf(rows, ({ key }) => JSON.stringify(key)).map((group) => ({
      key: group[0].key,
      ...added(group),
    }));
    const idle = reader.all<UsageTotals>(
      `SELECT ${TOTALS} FROM ${calls} AND run IN (SELECT id FROM runs WHERE changedNothing = 1) GROUP BY run`,
      params,
    );
    return {
      ...added(rows),
      groups: by === "day" ? groups : groups.sort((a, b) => (b.costUsd ?? -1) - (a.costUsd ?? -1)),
      changedNothing: { runs: idle.length, ...added(idle) },
      pricesDate: PRICES_DATE,
    };
  });
}
