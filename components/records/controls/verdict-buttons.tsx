import { type ReactNode, useRef } from "react";
import type { Tone } from "@/components/ui/tone";
import { useShortcuts } from "@/components/ui/use-shortcuts";
import type { Verdict } from "@/lib/model/verdict";

interface VerdictStyle {
  label: string;
  key: string;
  tone: Tone;
  reasonLabel: string;
  confirmLabel: string;
}

export const VERDICTS: Record<Verdict, VerdictStyle> = {
  approve: {
    label: "Approve",
    key: "a",
    tone: "good",
    reasonLabel: "A note, if you like",
    confirmLabel: "Confirm approval",
  },
  deny: {
    label: "Deny",
    key: "d",
    tone: "rose",
    reasonLabel: "Reason",
    confirmLabel: "Confirm denial",
  },
  defer: {
    label: "Defer",
    key: "f",
    tone: "blue",
    reasonLabel: "A note to yourself, if you like",
    confirmLabel: "Confirm deferral",
  },
  reply: {
    label: "Reply",
    key: "r",
    tone: "lilac",
    reasonLabel: "Your reply",
    confirmLabel: "Send reply",
  },
};

interface VerdictButtonsProps<V> {
  offered: readonly V[];
  chosen: V | null;
  onChoose: (verdict: V) => void;
}

/** A button for each verdict. Its key works for as long as the button is shown. */
export function VerdictButtons<V extends Verdict>({
  offered,
  chosen,
  onChoose,
}: VerdictButtonsProps<V>): ReactNode {
  const owner = useRef<HTMLDivElement>(null);
  useShortcuts(
    owner,
    Object.fromEntries(offered.map((each) => [VERDICTS[each].key, () => onChoose(each)])),
  );
  return (
    <div ref={owner} role="group" aria-label="Verdict" className="flex gap-1">
      {offered.map((each) => (
        <button
          key={each}
          type="button"
          data-tone={each === chosen ? "ink" : VERDICTS[each].tone}
          aria-pressed={each === chosen}
          aria-keyshortcuts={VERDICTS[each].key}
          onClick={() => onChoose(each)}
          className="key caps flex h-12 flex-auto items-end justify-between px-2 py-1.5 text-label first:rounded-l-full first:pl-5 last:rounded-r-full last:pr-5 max-md:justify-end md:text-title"
        >
          <span aria-hidden className="text-label max-md:hidden">
            {VERDICTS[each].key}
          </span>
          {VERDICTS[each].label}
        </button>
      ))}
    </div>
  );
}
