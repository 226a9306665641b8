"use client";

import type { ReactNode } from "react";
import { Anchor } from "@/components/ui/anchor";
import { Meter } from "@/components/ui/meter";
import { NEARLY_SPENT } from "@/lib/agents/health";
import type { Agent } from "@/lib/model/kinds/agents";
import { budgetInWords } from "@/lib/text/words";
import { useOpenHref } from "./hrefs";

/** The share of a budget that is spent. Null if the budget is unlimited or unknown. */
export function shareOf({ spent, cutoff }: NonNullable<Agent["budget"]>): number | null {
  if (spent === null || cutoff === null) return null;
  return cutoff > 0 ? spent / cutoff : 1;
}

/** An agent's budget as a meter and in words. */
export function BudgetReading({ budget }: { budget: NonNullable<Agent["budget"]> }): ReactNode {
  const openHref = useOpenHref();
  const share = shareOf(budget);
  return (
    <Anchor
      href={openHref({ kind: "budgets", id: budget.id })}
      className="flex min-w-0 flex-1 items-center justify-end gap-2 whitespace-nowrap hover:underline"
    >
      {share === null ? null : (
        <span
          data-tone={share >= 1 ? "bad" : share >= NEARLY_SPENT ? "warn" : "good"}
          className="min-w-0 flex-1"
        >
          <Meter share={share} />
        </span>
      )}
      <span className="min-w-15 text-right tabular-nums">{budgetInWords(budget)}</span>
    </Anchor>
  );
}
