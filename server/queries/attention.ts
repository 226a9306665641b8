import { attentionFor } from "@/lib/attention";
import type { AttentionItem } from "@/lib/summary";
import { count, select } from "@/server/index/select";
import type { Reader } from "./reader";

const MOST_OF_A_KIND = 100;

export function attention(reader: Reader, now: number): AttentionItem[] {
  const limit = `LIMIT ${MOST_OF_A_KIND}`;
  const situation = {
    agents: select(reader, "agents"),
    waitingGates: select(
      reader,
      "gates",
      `WHERE status = 'waiting' ORDER BY timeoutAt NULLS LAST ${limit}`,
    ),
    approvals: select(
      reader,
      "approvals",
      `WHERE status = 'pending' ORDER BY urgency, _tie ${limit}`,
    ),
    strained: select(reader, "psychometrics", `WHERE concern > '' ${limit}`),
    failing: select(reader, "deliveries", `WHERE state = 'failing' ORDER BY _tie ${limit}`),
    problems: select(reader, "problems", `ORDER BY scope DESC, _tie DESC ${limit}`),
    problemCount: count(reader, "problems"),
  };
  return attentionFor(situation, now);
}
