import { useState } from "react";

/**
 * The agent that the address asks for, or else the first of `ranked`. That one stays, although
 * another may pass it meanwhile.
 */
export function useChosenAgent(wanted: string | null, ranked: string[]): string | undefined {
  const [first, setFirst] = useState<string>();
  const kept = ranked.find((name) => name === first) ?? ranked[0];
  if (kept !== first) setFirst(kept);
  return wanted ?? kept;
}
