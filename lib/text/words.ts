const LABELS: Record<string, string> = {
  at: "Time",
  id: "Name",
  setl: "SETL",
  cid: "Content id",
  cidVerified: "Content id verified",
  caveated: "Has caveats",
  durationMs: "Duration",
  agentState: "State",
  facets: "Facet",
  filenames: "Filenames",
  messageId: "Message",
  tier: "Visibility",
  evaluatorTier: "Review level",
  consensusTier: "Consensus level",
  riskTier: "Risk level",
  timeoutAt: "Deadline",
  sessionNumber: "Working session",
  intervalMinutes: "Interval in minutes",
};

/** A field's name as words: `taskState`, `task_state` and `task-state` are all "Task state". */
export function labelOf(name: string): string {
  if (Object.hasOwn(LABELS, name)) return LABELS[name] ?? name;
  return inWords(name);
}

export function inWords(name: string): string {
  const words = name
    .replace(/([a-z])([A-Z])(?=[a-z])/g, (_, a: string, b: string) => `${a} ${b.toLowerCase()}`)
    .replace(/[_-]+/g, " ");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

// One locale, so that the server and the browser write a number alike.
const NUMBER = new Intl.NumberFormat("en-US", { maximumFractionDigits: 2 });
const SMALL_NUMBER = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 2 });

export function formatNumber(value: number): string {
  return (Math.abs(value) < 0.1 ? SMALL_NUMBER : NUMBER).format(value);
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${formatNumber(count)} ${count === 1 ? one : many}`;
}

export function valueInWords(value: string | number | boolean | null): string {
  if (value === null) return "not stated";
  if (typeof value === "boolean") return value ? "yes" : "no";
  return String(value);
}

export function durationInWords(ms: number): string {
  if (ms < 1000) return `${formatNumber(ms)} ms`;
  if (ms < 120_000) return `${Math.round(ms / 1000)} s`;
  return `${Math.round(ms / 60_000)} min`;
}

export function budgetInWords(budget: { spent: number | null; cutoff: number | null }): string {
  const spent = budget.spent === null ? "?" : formatNumber(budget.spent);
  return budget.cutoff === null ? `${spent}, no limit` : `${spent} of ${budget.cutoff}`;
}

const DOLLARS = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

export function dollarsInWords(dollars: number): string {
  return dollars > 0 && dollars < 0.005 ? "under $0.01" : DOLLARS.format(dollars);
}

/** The first few names, and how many more there are. */
export function someOf(names: string[], most = 10): string {
  const rest = names.length > most ? ` and ${formatNumber(names.length - most)} more` : "";
  return names.slice(0, most).join(", ") + rest;
}

/** A text, with its author in brackets. A name such as `(token)` has its brackets already. */
export function withActor(text: string, actor: string): string {
  return `${text} ${/^\(.*\)$/.test(actor) ? actor : `(${actor})`}`;
}
