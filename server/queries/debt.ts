import { type Debt, UNATTRIBUTED } from "@/lib/summary";
import { ageBands, countOf } from "./bands";
import type { Reader } from "./reader";

export function epistemicDebt(reader: Reader, horizon: string): Debt {
  const by = <Column extends string>(
    column: Column,
  ): (Record<Column, string> & { open: number })[] =>
    reader.all(
      `SELECT coalesce(${column}, ?) ${column}, count(*) open FROM flags WHERE resolved = 0
       GROUP BY 1 ORDER BY 2 DESC, 1`,
      UNATTRIBUTED,
    );
  return reader.atomically(() => ({
    open: countOf(reader, "flags", "resolved=false"),
    resolved: countOf(reader, "flags", "resolved=true"),
    bySession: by("session"),
    byAgent: by("agent"),
    byAge: ageBands(reader, horizon, {
      kind: "flags",
      missing: "No date",
      within: { resolved: "false" },
    }),
    unverifiedClaims: countOf(reader, "claims", "verified=false"),
    flaggedSessions: countOf(reader, "sessions", "flagged=true"),
  }));
}
