import { useEffect } from "react";
import { create } from "zustand";
import { type QueryDraft, sqlHref } from "@/components/records/format/query-address";
import { useStateFor } from "@/components/ui/use-state-for";

/** A query that was typed and has not been run. */
export interface KeptDraft {
  id: number;
  draft: QueryDraft;
}

/** The store is outside any component, so that drafts outlast a visit to another view. */
const useKept = create<{ drafts: KeptDraft[] }>(() => ({ drafts: [] }));
let lastId = 0;

/** Stores a draft as the latest or, given null, drops it. */
function setDraft(id: number, draft: QueryDraft | null): void {
  useKept.setState(({ drafts }) => ({
    drafts: [...(draft ? [{ id, draft }] : []), ...drafts.filter((each) => each.id !== id)],
  }));
}

export interface Drafting {
  /** What the form shows. */
  draft: QueryDraft;
  /** The drafts that were left for another query, the latest first. */
  others: KeptDraft[];
  edit: (draft: QueryDraft) => void;
  /** Puts one of the others back in the form. */
  resume: (id: number) => void;
  /** Shows the address's query again, and keeps the draft among the others. */
  setAside: () => void;
}

/** The form's query, which is `ran` until it is edited. Opening another query loses no draft. */
export function useDraft(ran: QueryDraft): Drafting {
  const address = sqlHref(ran);
  const drafts = useKept((state) => state.drafts);
  const [editedId, setEditedId] = useStateFor<number | null>(address, null);
  const current = drafts.find(({ id }) => id === editedId);

  // A draft that has been run is dropped, since the browser's history now holds it.
  useEffect(() => {
    for (const { id, draft } of useKept.getState().drafts)
      if (sqlHref(draft) === address) setDraft(id, null);
  }, [address]);

  return {
    draft: current?.draft ?? ran,
    others: drafts.filter((each) => each !== current && each.draft.sql.trim() !== ""),
    edit(draft) {
      const id = editedId ?? ++lastId;
      setDraft(id, sqlHref(draft) === address ? null : draft);
      setEditedId(id);
    },
    resume: setEditedId,
    setAside: () => setEditedId(null),
  };
}
