"use client";

import type { ReactNode } from "react";
import { useLive } from "@/components/records/live/provider";
import { fullTime, relativeTime, shortTime } from "./time-words";

interface TimeProps {
  at: string;
  form?: "short" | "relative" | "full";
}

export function Time({ at, form = "short" }: TimeProps): ReactNode {
  const full = useLive(({ zone }) => fullTime(at, zone));
  const brief = useLive(({ now, zone }) =>
    form === "relative" ? relativeTime(at, now) : shortTime(at, now, zone),
  );
  return (
    <time dateTime={at} title={full}>
      {form === "full" ? full : brief}
    </time>
  );
}
