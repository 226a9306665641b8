"use client";

import { usePathname } from "next/navigation";
import { clsx } from "clsx";
import type { ReactNode } from "react";
import { DirectiveLink } from "@/components/records/controls/directive";
import { listHref } from "@/components/records/format/hrefs";
import { useList } from "@/components/records/list/use-list";
import { useSummary } from "@/components/records/live/provider";
import { PillLink } from "@/components/ui/pill";
import { formatNumber } from "@/lib/text/words";

/** Switches between the two halves of the inbox: what waits on you, and what waits on agents. */
export function InboxSwitch({
  className,
  children,
}: {
  className?: string;
  children?: ReactNode;
}): ReactNode {
  const path = usePathname();
  const halves = [
    ["Waiting on you", listHref("approvals"), useSummary("pendingApprovals")],
    [
      "Waiting on agents",
      listHref("followups"),
      useList("followups", "waiting=true&limit=1", "held").rows?.total,
    ],
  ] as const;
  return (
    <div className={clsx("flex flex-none flex-wrap gap-1", className)}>
      {halves.map(([label, href, count]) => (
        <PillLink
          key={href}
          href={href}
          tone={href === path ? "ink" : "slate"}
          aria-current={href === path || undefined}
        >
          {label} {count === undefined ? null : <span>{formatNumber(count)}</span>}
        </PillLink>
      ))}
      <DirectiveLink label="Write a directive" />
      {children}
    </div>
  );
}
