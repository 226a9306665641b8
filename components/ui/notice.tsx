import type { AriaRole, ReactNode } from "react";
import { Pill } from "./pill";
import type { Tone } from "./tone";

interface NoticeProps {
  title: string;
  tone?: Tone;
  role?: AriaRole;
  children?: ReactNode;
}

/** A titled note, such as one that says why a panel has no content. */
export function Notice({ title, tone = "slate", role, children }: NoticeProps): ReactNode {
  return (
    <div role={role} data-tone={tone} className="stripe flex-none py-1">
      <p className="caps text-label text-tone">{title}</p>
      <div className="max-w-xl text-muted">{children}</div>
    </div>
  );
}

interface FailureProps {
  title: string;
  onRetry?: () => void;
  children: ReactNode;
}

export function Failure({ title, onRetry, children }: FailureProps): ReactNode {
  return (
    <div role="alert" className="flex flex-none flex-col items-start gap-3">
      <Notice title={title} tone="bad">
        {children}
      </Notice>
      {onRetry ? (
        <Pill tone="sand" onClick={onRetry}>
          Try again
        </Pill>
      ) : null}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <p aria-busy className="caps text-label text-slate">
      Accessing…
    </p>
  );
}
