import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import { cutTo, LONGEST } from "@/lib/text/cut";

/** Says that a view shows its default moment, because the one in its address cannot be read. */
export function UnreadMoment({ written }: { written: string | null }): ReactNode {
  if (!written) return null;
  return (
    <Notice title="Not the moment in the link" tone="warn" role="status">
      “{cutTo(written, LONGEST.name)}” is not a moment such as 2026-03-15 or 2026-03-15T09:30Z, so
      it is left out.
    </Notice>
  );
}
