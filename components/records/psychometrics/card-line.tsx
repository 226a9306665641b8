"use client";

import { createContext, type ReactNode, use } from "react";
import { guideOf } from "@/components/records/format/guide";
import { useLive, useSeesAllTiers } from "@/components/records/live/provider";
import { pageHref } from "@/components/ui/address";
import { Anchor } from "@/components/ui/anchor";
import { ageOf, headlineOf } from "@/lib/model/constructs";
import type { Psychometrics } from "@/lib/model/kinds/psychometrics";
import { MINUTE } from "@/lib/time/moment";
import { useProfiles } from "./use-profiles";

const Profiles = createContext<Psychometrics[] | null>(null);

/** Reads the profiles once for all the cards within. */
export function WithProfiles({ children }: { children: ReactNode }): ReactNode {
  return <Profiles value={useProfiles().data?.items ?? null}>{children}</Profiles>;
}

/** An agent's supervisory control and its affect, or a concern about it, in one line, for its card. */
export function CardLine({ agent }: { agent: string }): ReactNode {
  const profiles = use(Profiles);
  const now = useLive((state) => Math.floor(state.now / MINUTE) * MINUTE);
  const profile = profiles?.find(({ id }) => id === agent);
  const absence = useSeesAllTiers() ? "no data" : "withheld";
  if (!profile) return <span className="text-muted">{profiles ? absence : "…"}</span>;
  const { readings, concern } = profile;
  const control = headlineOf("supervisory_control", readings.supervisory_control);
  const state = concern ?? headlineOf("emotional_state", readings.emotional_state);
  const age = ageOf(state ? readings.emotional_state : readings.supervisory_control, now);
  const words = [control, state ?? (control ? "no data on affect" : "no data"), age]
    .filter(Boolean)
    .join(", ");
  return (
    <Anchor
      href={pageHref(guideOf("psychometrics").home, { agent })}
      title={words}
      className={`truncate hover:underline ${concern ? "text-warn" : state ? "" : "text-muted"}`}
    >
      {words}
    </Anchor>
  );
}
