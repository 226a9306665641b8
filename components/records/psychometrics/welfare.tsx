"use client";

import { usePathname } from "next/navigation";
import { type ReactNode, useEffect, useState } from "react";
import { z } from "zod";
import { guideOf } from "@/components/records/format/guide";
import { openRecordOf } from "@/components/records/format/hrefs";
import { useAddress } from "@/components/ui/address";
import { Choice } from "@/components/ui/choice";
import { Notice } from "@/components/ui/notice";
import { Panel } from "@/components/ui/panel";
import { Pill } from "@/components/ui/pill";
import { readStored, store, useStored } from "@/components/ui/storage";
import { afterActivity, type WorkPeriod, welfareNote } from "@/lib/psychometrics/welfare";
import { MINUTE } from "@/lib/time/moment";

/** The storage key. Nothing is stored under it while welfare notes are off. */
const KEY = "compositor.welfare";

function rangeIn(text: string | null | undefined): WorkPeriod | null {
  const [began, lastActive] =
    z.tuple([z.coerce.number(), z.coerce.number()]).safeParse(text?.split(" ")).data ?? [];
  return began === undefined || lastActive === undefined ? null : { began, lastActive };
}

function save({ began, lastActive }: WorkPeriod): void {
  store(KEY, `${began} ${lastActive}`);
}

export function WelfarePanel(): ReactNode {
  const on = rangeIn(useStored(KEY)) !== null;
  return (
    <Panel
      title="Operator welfare"
      tone="peach"
      note="A quiet note after three hours without a break, or when you decide late at night. It stays in this browser, and nothing is sent."
    >
      <Choice
        label="Notes"
        options={[
          ["Off", false],
          ["On", true],
        ]}
        value={on}
        onChange={(wanted) => (wanted ? save(afterActivity(null, Date.now())) : store(KEY, null))}
      />
    </Panel>
  );
}

export function WelfareNote(): ReactNode {
  const range = rangeIn(useStored(KEY));
  const [dismissed, setDismissed] = useState<string | null>(null);
  const opened = openRecordOf(useAddress().params)?.kind;
  const deciding =
    usePathname() === guideOf("approvals").home || opened === "approvals" || opened === "rounds";

  useEffect(() => {
    const controller = new AbortController();
    function recordActivity(): void {
      const known = rangeIn(readStored(KEY));
      if (known && Date.now() - known.lastActive >= MINUTE) save(afterActivity(known, Date.now()));
    }
    recordActivity();
    for (const type of ["pointerdown", "keydown", "wheel"]) {
      addEventListener(type, recordActivity, { passive: true, signal: controller.signal });
    }
    return () => controller.abort();
  }, []);

  const note =
    range && welfareNote(range, { hour: new Date(range.lastActive).getHours(), deciding });
  if (note === null || note === dismissed) return null;
  return (
    <aside
      role="status"
      className="fixed top-2 left-2 z-40 flex max-w-[min(32rem,95vw)] items-center gap-3 bg-well p-3"
    >
      <Notice title="Welfare" tone="peach">
        {note}
      </Notice>
      <Pill tone="peach" onClick={() => setDismissed(note)}>
        Dismiss
      </Pill>
    </aside>
  );
}
