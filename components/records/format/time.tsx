"use client";

import type { ReactNode } from "react";
import { useLive } from "@/components/records/live/provider";
import { deadlineTime, fullTime, relativeTime, shortTime } from "./time-words";

const BRIEF_FORMS = { short: shortTime, relative: relativeTime, deadline: deadlineTime };

interface TimeProps {
  at: string;
  form?: keyof typeof BRIEF_FORMS | "full";
}

export function Time({ at, form = "short" }: TimeProps): ReactNode {
  const full = useLive(({ zone }) => fullTime(at, zone));
  const brief = useLive(({ now, zone }) => form !== "full" && BRIEF_FORMS[form](at, now, zone));
  return (
    <time dateTime={at} title={full}>
      {brief || full}
    </time>
  );
}
