import { Refusal } from "@/lib/errors/refusal";
import { queryIn } from "@/lib/sql/statement";
import type { Sqlite } from "@/server/platform/sqlite";

/** The index's tables that hold agents' text as it was written, or text from transcripts. */
const UNMASKED = ["facts", "originals", "model_calls", "prompts", "tool_calls"];

interface Instruction {
  opcode: string;
  p2: number;
  p3: number;
}

/**
 * Refuses a query of the index that would read a table in `UNMASKED`. The driver has no authorizer,
 * so this looks at which tables and indexes the compiled query opens.
 */
export function assertOnlyMasked(db: Sqlite, sql: string, bindings: unknown): void {
  const query = queryIn(sql);
  if (query === null) return;
  const pages = db
    .prepare(
      "SELECT rootpage FROM main.sqlite_schema WHERE tbl_name IN (SELECT value FROM json_each(?))",
    )
    .pluck()
    .all(JSON.stringify(UNMASKED));
  const steps = db.prepare<unknown[], Instruction>(`EXPLAIN ${query}`).all(bindings);
  const opens = ({ opcode, p2, p3 }: Instruction): boolean =>
    /^(OpenRead|ReopenIdx)$/.test(opcode) && p3 === 0 && pages.includes(p2);
  if (steps.some(opens)) {
    const names = UNMASKED.join(", ");
    throw new Refusal(
      403,
      `The tables ${names} can hold secrets, or text from transcripts. Query the mesh's views instead.`,
    );
  }
}
