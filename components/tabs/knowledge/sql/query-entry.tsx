import clsx from "clsx";
import type { ReactNode } from "react";
import { singleClick } from "@/components/ui/single-click";

export function QueryGroup({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div>
      <h3 className="caps mb-1 text-label text-muted">{title}</h3>
      <ul data-rows aria-label={title} className="flex flex-col gap-1">
        {children}
      </ul>
    </div>
  );
}

interface QueryEntryProps {
  name: string;
  detail?: string;
  /** This entry is the query that the form shows. */
  current?: boolean;
  onOpen: () => void;
}

export function QueryEntry({ name, detail, current, onOpen }: QueryEntryProps): ReactNode {
  return (
    <button
      type="button"
      data-row
      aria-label={name}
      aria-description={detail}
      aria-current={current || undefined}
      onClick={singleClick(onOpen)}
      className={clsx(
        "stripe min-w-0 flex-1 cursor-pointer py-1 text-left hover:bg-well",
        current && "border-ink bg-well",
      )}
    >
      <span className="line-clamp-2">{name}</span>
      {detail ? <span className="block text-muted">{detail}</span> : null}
    </button>
  );
}
