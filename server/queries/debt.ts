import { type Debt, OTHER_SESSIONS, UNATTRIBUTED } from "@/lib/live/summary";
import { ageBands } from "./bands";
import type { Reader } from "./reader";
import { countOf } from "./total";

const BY_SESSION = `"flags:count by session, resolved"`;

/** Lists the `named` sessions with the most debt separately, and sums the rest under one name. */
export function epistemicDebt(reader: Reader, horizon: string, named: number): Debt {
  return reader.atomically(() => {
    const open = countOf(reader, "flags", "resolved=false");
    return {
      open,
      resolved: countOf(reader, "flags", "resolved=true"),
      bySession: bySession(reader, open, named),
      byAgent: reader.all(
        `SELECT coalesce(agent, ?) agent, sum(count) open FROM "flags:count by agent, resolved"
         WHERE resolved = 0 GROUP BY 1 ORDER BY 2 DESC, 1`,
        UNATTRIBUTED,
      ),
      byAge: ageBands(reader, horizon, {
        kind: "flags",
        missing: "No date",
        within: { resolved: "false" },
      }),
      unverifiedClaims: countOf(reader, "claims", "verified=false"),
      flaggedSessions: countOf(reader, "sessions", "flagged=true"),
    };
  });
}

function bySession(reader: Reader, open: number, named: number): Debt["bySession"] {
  // A session has a row for each tier that its flags are in.
  const largest = reader.all<Debt["bySession"][number]>(
    `SELECT coalesce(top.session, :unattributed) session,
       (SELECT sum(count) FROM ${BY_SESSION} WHERE session IS top.session AND +resolved = 0) open
     FROM (SELECT DISTINCT session FROM (
       SELECT session FROM ${BY_SESSION} WHERE resolved = 0 ORDER BY count DESC, session DESC LIMIT :named
     )) top ORDER BY 2 DESC, 1`,
    { unattributed: UNATTRIBUTED, named },
  );
  const rest = largest.reduce((left, session) => left - session.open, open);
  return rest > 0 ? [...largest, { session: OTHER_SESSIONS, open: rest }] : largest;
}
