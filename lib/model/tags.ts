import { counted, formatNumber } from "@/lib/text/words";

/** The colours of the theme that a tag can have. */
export type TagTone =
  "good" | "warn" | "bad" | "muted" | "lilac" | "rose" | "peach" | "blue" | "slate";

/** A short label on a record's row. `at` follows the text as a relative time. */
export interface Tag {
  text: string;
  tone?: TagTone;
  at?: string;
}

const STATES: [TagTone, RegExp][] = [
  [
    "good",
    /^(nominal|current|approved|confirmed|resolved|completed|graduated|success|ok|healthy|carried|done)$/,
  ],
  [
    "warn",
    /^(degraded|paused|waiting|warning|partially-confirmed|high|urgent|immediate|flagged|pending|escalated)$/,
  ],
  ["bad", /^(halted|critical|failing|failed|error|blocked|timed-out|timeout|unhealthy)$/],
  ["slate", /^(stale|unknown|untested|expired|dropped)$/],
  ["rose", /^(refuted|denied|rejected)$/],
  ["blue", /^(info|reading|deferred|overridden)$/],
];

/** The tone of a state, a severity or an outcome, where its word is one that the mesh uses. */
export function stateTone(word: string | null): TagTone | undefined {
  return STATES.find(([, words]) => words.test(word?.toLowerCase() ?? ""))?.[0];
}

export function plainTag(text: string | null): Tag | null {
  return text ? { text } : null;
}

export function stateTag(text: string | null): Tag | null {
  return text ? { text, tone: stateTone(text) } : null;
}

export function tagIf(holds: boolean | null, text: string, tone: TagTone): Tag | null {
  return holds ? { text, tone } : null;
}

export function numberTag(label: string, value: number | null): Tag | null {
  return value === null ? null : { text: `${label} ${formatNumber(value)}` };
}

export function countTag(count: number | null, noun: string, tone?: TagTone): Tag | null {
  return count ? { text: counted(count, noun), tone } : null;
}

export function recurrenceTag(times: number | null): Tag | null {
  return times !== null && times > 1 ? { text: `seen ${times} times`, tone: "peach" } : null;
}

export function timeTag(text: string, at: string | null): Tag | null {
  return at ? { text, at } : null;
}
