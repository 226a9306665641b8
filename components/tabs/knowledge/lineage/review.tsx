import { type ReactNode, useState } from "react";
import { Time } from "@/components/records/format/time";
import { CommandPill } from "@/components/records/live/command-pill";
import { type Command, useCommand } from "@/components/records/live/use-command";
import { InlineField } from "@/components/ui/field";
import { Failure } from "@/components/ui/notice";
import type { Review, SignedReview } from "@/lib/lineage/model";

const LABELS = { confirm: "Confirm", reject: "Reject", withdraw: "Undo" };

export interface Reviewing extends Pick<Command, "whyNotAllowed" | "busy" | "refusal"> {
  note: string;
  setNote: (note: string) => void;
  review: (parentId: string, action: Review["action"]) => Promise<void>;
}

/** Sends reviews of a decision's links to other decisions, or of its ties to messages. */
export function useReviewing(childId: string, parentKind?: "messages"): Reviewing {
  const { whyNotAllowed, busy, refusal, send } = useCommand("researcher");
  const [note, setNote] = useState("");
  async function review(parentId: string, action: Review["action"]): Promise<void> {
    const body = { childId, parentId, parentKind, action, note };
    if (await send("POST lineage/reviews", { body })) setNote("");
  }
  return { whyNotAllowed, busy, refusal, note, setNote, review };
}

interface ReviewDetailsProps {
  parentId: string;
  reason: string;
  status: string;
  review: SignedReview | null;
  reviewing: Reviewing;
}

/** Why a link or a tie was made, who reviewed it, and the controls to review it. */
export function ReviewDetails({
  parentId,
  reason,
  status,
  review,
  reviewing,
}: ReviewDetailsProps): ReactNode {
  const actions = review ? (["withdraw"] as const) : (["confirm", "reject"] as const);
  return (
    <>
      <p className="text-muted">{reason}</p>
      {review?.by ? (
        <p className="text-muted">
          Reviewed by {review.by}, <Time at={review.at} />
          {review.note ? `: ${review.note}` : null}
        </p>
      ) : null}
      <div className="mt-1 flex items-center gap-1">
        <span className="caption flex-1 text-tone">{status}</span>
        {actions.map((action) => (
          <CommandPill
            key={action}
            command={reviewing}
            tone={action === "confirm" ? "lilac" : "slate"}
            onPress={() => reviewing.review(parentId, action)}
          >
            {LABELS[action]}
          </CommandPill>
        ))}
      </div>
    </>
  );
}

interface ReviewBarProps {
  /** What is reviewed, such as "Links". */
  of: string;
  reviewing: Reviewing;
  /** The control that adds one. */
  children: ReactNode;
}

export function ReviewBar({ of, reviewing, children }: ReviewBarProps): ReactNode {
  const { whyNotAllowed, refusal, note, setNote } = reviewing;
  if (whyNotAllowed)
    return (
      <p className="text-muted">
        {of} can be confirmed, rejected or added. {whyNotAllowed}
      </p>
    );
  return (
    <>
      {refusal ? <Failure title="Not recorded">{refusal}</Failure> : null}
      <div className="flex gap-1">
        <InlineField
          label="Note for the next review"
          maxLength={2000}
          value={note}
          onChange={setNote}
        />
        {children}
      </div>
    </>
  );
}
