import type { Decision } from "@/lib/model/kinds/decisions";

/** A decision for tests. Its id is its key, unless `more` gives another. */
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
