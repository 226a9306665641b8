import type { AttentionItem } from "@/lib/live/summary";
import type { Agent, AgentStatus } from "@/lib/model/kinds/agents";
import { someOf } from "@/lib/text/words";

/** When more agents than this have the same status, they share a row, to keep requests in view. */
const MOST_SEPARATE_ROWS = 3;
const MOST_NAMED = 6;

/** A row that stands for many agents has their `status`. */
export type AttentionRow = AttentionItem & { status?: AgentStatus };

export function attentionRowsOf(items: AttentionItem[], agents: Agent[]): AttentionRow[] {
  const statuses = new Map(agents.map(({ id, status }) => [id, status]));
  function statusIn({ id, agent }: AttentionItem): AgentStatus | undefined {
    const status = statuses.get(agent ?? "");
    return status && id.startsWith(`agents/${agent ?? ""}/${status}`) ? status : undefined;
  }

  return items.flatMap((item): AttentionRow[] => {
    const status = statusIn(item);
    if (!status) return [item];
    const alike = items.filter(
      (each) => each.severity === item.severity && statusIn(each) === status,
    );
    if (alike.length <= MOST_SEPARATE_ROWS) return [item];
    if (item !== alike[0]) return [];
    const names = alike.map(({ agent }) => agent ?? "").sort();
    return [
      {
        ...item,
        id: `${item.severity} ${status}`,
        status,
        title: `${alike.length} agents are ${status}`,
        detail: `${someOf(names, MOST_NAMED)}.`,
      },
    ];
  });
}
