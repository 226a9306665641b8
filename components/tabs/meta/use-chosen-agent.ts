import { useState } from "react";

/**
 * The agent that the address asks for, or else the one that was first in `ranked` when the view
 * opened. The view therefore does not switch agents when the ranking changes.
 */
export function useChosenAgent(wanted: string | null, ranked: string[]): string | undefined {
  const [first, setFirst] = useState<string>();
  const kept = ranked.find((name) => name === first) ?? ranked[0];
  if (kept !== first) setFirst(kept);
  return wanted ?? kept;
}
