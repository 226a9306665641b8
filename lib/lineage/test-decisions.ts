import type { Decision } from "@/lib/model/kinds/decisions";

/** Its id is its key, unless `more` says otherwise. */
export function decision(key: string, text = "", more: Partial<Decision> = {}): Decision {
  return {
    kind: "decisions",
    id: key,
    agent: "scout",
    at: "2026-05-04T00:00:00.000Z",
    dateOnly: true,
    tier: "shared",
    origins: [],
    facets: [],
    caveats: [],
    key,
    text,
    evidence: null,
    confidence: null,
    derivesFrom: null,
    ...more,
  };
}
