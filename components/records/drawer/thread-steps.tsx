import type { ReactNode } from "react";
import { listHref, useOpenHref } from "@/components/records/format/hrefs";
import { PillLink } from "@/components/ui/pill";
import { type Message, NEIGHBOURS, threadQuery } from "@/lib/model/kinds/messages";
import type { LinkGroup } from "@/lib/model/record";

/** Leads from a message to its neighbours in its thread, and to the whole thread. */
export function ThreadSteps({
  message,
  links,
}: {
  message: Message;
  links: LinkGroup[];
}): ReactNode {
  const openHref = useOpenHref();
  const [previous, next] = [NEIGHBOURS.previous, NEIGHBOURS.next].map(
    (wanted) => links.find(({ label }) => label === wanted)?.items[0],
  );
  if (!previous && !next) return null;
  return (
    <nav aria-label="Thread" className="flex flex-wrap gap-1">
      {previous ? (
        <PillLink tone="sand" href={openHref(previous)}>
          Previous
        </PillLink>
      ) : null}
      {next ? (
        <PillLink tone="sand" href={openHref(next)}>
          Next
        </PillLink>
      ) : null}
      <PillLink tone="lilac" href={listHref("messages", threadQuery(message))}>
        Read the thread
      </PillLink>
    </nav>
  );
}
