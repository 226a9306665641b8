"use client";

import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { withEdits } from "@/components/lcars/address";
import { Failure } from "@/components/lcars/notice";
import { Pill, PillLink } from "@/components/lcars/pill";
import type { Tone } from "@/components/lcars/tone";
import { useCaller, useSummary } from "@/components/live/provider";
import type { Command } from "@/components/live/use-command";

/** Stands in for controls that this reader may not use. */
export function Barred({ reason }: { reason: string }): ReactNode {
  const here = withEdits(usePathname(), useSearchParams(), {});
  const { readOnly } = useSummary("mesh");
  const { name } = useCaller();
  return (
    <div className="flex flex-wrap items-center gap-3">
      {name === null && !readOnly ? (
        <PillLink tone="sand" href={`/sign-in?next=${encodeURIComponent(here)}`}>
          Sign in
        </PillLink>
      ) : null}
      <p className="text-muted">{reason}</p>
    </div>
  );
}

interface ConfirmProps {
  command: Command;
  /** What the button says: the very thing that will be done. */
  label: string;
  tone?: Tone;
  disabled?: boolean;
  onConfirm: () => Promise<unknown>;
  onCancel?: () => void;
  children?: ReactNode;
}

/** The last step of every command. Enter confirms, also in a text of several lines. */
export function Confirm({
  command,
  label,
  tone = "sand",
  disabled,
  onConfirm,
  onCancel,
  children,
}: ConfirmProps): ReactNode {
  const held = command.busy || disabled === true || command.barred !== null;
  return (
    <form
      className="flex flex-col gap-3"
      onSubmit={(event) => {
        event.preventDefault();
        if (!held) void onConfirm();
      }}
      onKeyDown={(event) => {
        if (event.key === "Escape") onCancel?.();
        const inText = event.target instanceof HTMLTextAreaElement;
        if (event.key !== "Enter" || !inText || event.shiftKey || event.nativeEvent.isComposing)
          return;
        event.preventDefault();
        event.currentTarget.requestSubmit();
      }}
    >
      {children}
      {command.refusal ? <Failure title="Not done">{command.refusal}</Failure> : null}
      {command.barred ? (
        <Barred reason={command.barred} />
      ) : (
        <div className="flex flex-wrap gap-1">
          <Pill
            type="submit"
            tone={held ? "slate" : tone}
            aria-disabled={held}
            className="h-10 min-w-36"
          >
            {label}
          </Pill>
          {onCancel ? (
            <Pill tone="slate" onClick={onCancel} className="h-10">
              Cancel
            </Pill>
          ) : null}
        </div>
      )}
    </form>
  );
}
