import { type ReactNode, useRef } from "react";
import { editAddress, type Edits, useAddress } from "@/components/ui/address";
import { PillLink } from "@/components/ui/pill";
import { Sheet } from "@/components/ui/sheet";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import { MOST_IN_BATCH } from "@/lib/api/commands";
import { type RequestGroup, similarRequests } from "@/lib/approvals/groups";
import type { Approval } from "@/lib/model/kinds/approvals";
import { cutTo } from "@/lib/text/cut";
import { Batch } from "./batch";

/** The parameter that opens the batch. Its values are the ids of the requests. */
const BATCH = "batch";
const MOST_GROUPS = 4;

function close(): void {
  editAddress({ [BATCH]: null });
}

/**
 * Pills for the first few groups of similar requests and for the last group. Each opens the form
 * that decides its whole group.
 */
export function SimilarRequests({ pending }: { pending: Approval[] }): ReactNode {
  const { params, hrefWith } = useAddress();
  const groups = similarRequests(pending).filter(
    (_, place, all) => place < MOST_GROUPS - 1 || place === all.length - 1,
  );
  const editsOf = ({ requests }: RequestGroup): Edits => ({
    [BATCH]: requests.slice(0, MOST_IN_BATCH).map(({ id }) => id),
  });
  const owner = useRef<HTMLDivElement>(null);
  const [largest] = groups;
  useShortcuts(owner, { b: largest && (() => editAddress(editsOf(largest))) });
  const ids = params.getAll(BATCH);
  return (
    <div
      ref={owner}
      role="group"
      aria-label="Decide together"
      className="flex min-w-0 flex-wrap gap-1 lg:ml-auto"
    >
      {groups.map((group) => (
        <PillLink
          key={group.requests.map(({ id }) => id).join()}
          tone="lilac"
          href={hrefWith(editsOf(group))}
          aria-keyshortcuts={group === largest ? "b" : undefined}
        >
          Decide {Math.min(group.requests.length, MOST_IN_BATCH)}: {cutTo(group.label, 32)}
        </PillLink>
      ))}
      {ids.length > 0 ? (
        <Sheet title="Decide together" tone="lilac" place="side" onClose={close}>
          <Batch key={ids.join()} ids={ids} />
        </Sheet>
      ) : null}
    </div>
  );
}
