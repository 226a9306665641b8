"use client";

import { usePathname, useSearchParams } from "next/navigation";
import { type KeyboardEvent, type ReactNode, useState } from "react";
import { useCaller, useSummary } from "@/components/records/live/provider";
import type { Command } from "@/components/records/live/use-command";
import { pageHref, withEdits } from "@/components/ui/address";
import { Form } from "@/components/ui/field";
import { Failure, Notice } from "@/components/ui/notice";
import { Pill, PillLink } from "@/components/ui/pill";
import type { Tone } from "@/components/ui/tone";
import { isTouchScreen } from "@/components/ui/touch";

/** Shown in place of controls that the caller may not use, with the reason. */
export function NotAllowed({ reason }: { reason: string }): ReactNode {
  const here = withEdits(usePathname(), useSearchParams(), {});
  const { readOnly } = useSummary("mesh");
  const { name } = useCaller();
  return (
    <div className="flex flex-wrap items-center gap-3">
      {name === null && !readOnly ? (
        <PillLink tone="sand" href={pageHref("/sign-in", { next: here })}>
          Sign in
        </PillLink>
      ) : null}
      <p className="text-muted">{reason}</p>
    </div>
  );
}

interface ChangedNoticeProps {
  onRead: () => void;
  children: ReactNode;
}

/** Stops a command until the operator has read what changed since its form was opened. */
export function ChangedNotice({ onRead, children }: ChangedNoticeProps): ReactNode {
  return (
    <div role="alert" className="flex flex-col items-start gap-3">
      <Notice title="It changed while you were reading" tone="warn">
        {children}
      </Notice>
      <Pill tone="sand" onClick={onRead}>
        I have read it again
      </Pill>
    </div>
  );
}

/** A phone has no Shift+Enter, so there Enter starts a new line and only the button confirms. */
function confirmsInText({ shiftKey, ctrlKey, metaKey, nativeEvent }: KeyboardEvent): boolean {
  if (shiftKey || nativeEvent.isComposing) return false;
  return ctrlKey || metaKey || !isTouchScreen();
}

interface ConfirmProps {
  command: Command;
  /** The button's text, which must name exactly what will be done. */
  label: string;
  tone?: Tone;
  disabled?: boolean;
  /**
   * The button that takes the focus, in a form with no field that replaces its opener. Choose
   * "cancel" if the command cannot be undone, or a double Enter on the opener would give it.
   */
  focusOn?: "confirm" | "cancel";
  /**
   * `facts` is any JSON value that the command's effect depends on. If it changes, the form shows
   * `ifChanged` and sends nothing until the operator has read that. Null until the facts are known.
   */
  dependsOn?: { facts: unknown; ifChanged: string } | null;
  onConfirm: () => Promise<unknown>;
  onCancel?: () => void;
  children?: ReactNode;
}

/** The last step of every command. With a keyboard, Enter confirms, also in a text area. */
export function Confirm({
  command,
  label,
  tone = "sand",
  disabled,
  focusOn,
  dependsOn,
  onConfirm,
  onCancel,
  children,
}: ConfirmProps): ReactNode {
  const facts = dependsOn ? JSON.stringify(dependsOn.facts) : null;
  const [readFacts, setReadFacts] = useState(facts);
  if (readFacts === null && facts !== null) setReadFacts(facts);
  // Ignore changes while the command runs, since its own effect can arrive before its answer.
  const changed = facts !== null && facts !== readFacts && !command.busy;
  const [tooEarly, setTooEarly] = useState(false);
  const isBlocked = command.busy || changed || disabled === true || command.whyNotAllowed !== null;
  return (
    <Form
      className="flex flex-col gap-3"
      onSubmit={() => {
        setTooEarly(disabled === true && !command.busy);
        if (!isBlocked) void onConfirm();
      }}
      onKeyDown={(event) => {
        if (event.key === "Escape") onCancel?.();
        if (event.key !== "Enter") return;
        // The key that opened this form may still be held down.
        if (event.repeat) event.preventDefault();
        else if (event.target instanceof HTMLTextAreaElement && confirmsInText(event)) {
          event.preventDefault();
          event.currentTarget.requestSubmit();
        }
      }}
    >
      {children}
      {changed ? (
        <ChangedNotice onRead={() => setReadFacts(facts)}>{dependsOn?.ifChanged}</ChangedNotice>
      ) : null}
      {tooEarly && !isBlocked ? (
        <p role="alert" className="text-warn">
          Nothing was sent, since this form was not ready yet. Confirm it again.
        </p>
      ) : null}
      {command.refusal ? <Failure title="Not done">{command.refusal}</Failure> : null}
      {command.whyNotAllowed ? (
        <NotAllowed reason={command.whyNotAllowed} />
      ) : (
        <div className="flex flex-wrap gap-1">
          <Pill
            type="submit"
            autoFocus={focusOn === "confirm"}
            tone={isBlocked ? "slate" : tone}
            aria-disabled={isBlocked}
            onClick={(event) => {
              // The first half of a double click may have opened this form under the pointer.
              if (event.detail > 1) event.preventDefault();
            }}
            className="h-10 min-w-36"
          >
            {label}
          </Pill>
          {onCancel ? (
            <Pill tone="slate" autoFocus={focusOn === "cancel"} onClick={onCancel} className="h-10">
              Cancel
            </Pill>
          ) : null}
        </div>
      )}
    </Form>
  );
}
