import type { JournalEvent } from "@/server/journal/event";

export const PUSH_RULE = "ask-before-push";

const RULE = {
  action: "rule.added",
  pattern: null,
  agent: null,
  until: null,
  overrides: null,
  dailyUsd: null,
} as const;
const WAITING = { id: "waiting", name: "Waiting for a verdict" };

/** The rules, pins and monitor that the demo's journal starts with. */
export const OPERATOR_SETUP: JournalEvent[] = [
  { ...RULE, id: PUSH_RULE, effect: "ask", tool: "Bash", pattern: "git push*" },
  { ...RULE, id: "deny-sudo", effect: "deny", tool: "Bash", pattern: "sudo *" },
  { ...RULE, id: "daily-limit", effect: "deny", tool: "*", agent: "nautilus", dailyUsd: 25 },
  {
    action: "pin.added",
    id: "failed-runs",
    name: "Failed runs by day",
    sql: {
      sql: "SELECT date(at) AS day, agent, count(*) AS runs\nFROM runs WHERE failed GROUP BY day, agent",
      chart: { x: "0", y: "2", split: "1", form: "bars" },
    },
    list: null,
  },
  {
    action: "pin.added",
    ...WAITING,
    sql: null,
    list: { name: "approvals", query: "status=pending" },
  },
  { action: "monitor.set", ...WAITING, monitor: { when: "above", figure: 20, forMinutes: 5 } },
];
