import type { Tone } from "@/components/ui/tone";
import type { Kind } from "@/lib/model/record";

export interface TabView {
  label: string;
  href: string;
  /** The kind whose count stands beside the label. */
  counts?: Kind;
  /** The view is listed only in the menu, and appears in the bar only while it is open. */
  tucked?: true;
}

export interface Tab {
  label: string;
  question: string;
  tone: Tone;
  /** The tab opens on its first view. */
  views: [TabView, ...TabView[]];
}

const PULSE: Tab = {
  label: "Pulse",
  question: "Does anything need me?",
  tone: "sand",
  views: [
    { label: "Overview", href: "/" },
    { label: "Since you last looked", href: "/changes" },
    { label: "Agents", href: "/agents", counts: "agents" },
    { label: "Activity", href: "/activity" },
    { label: "History", href: "/history" },
    { label: "Replay", href: "/history/replay" },
    { label: "Search", href: "/search" },
  ],
};

export const TABS: readonly Tab[] = [
  PULSE,
  {
    label: "Meta",
    question: "What are they saying, and how sound is it?",
    tone: "rose",
    views: [
      { label: "Messages", href: "/meta", counts: "messages" },
      { label: "Epistemic debt", href: "/meta/debt" },
      { label: "Calibration", href: "/meta/calibration" },
      { label: "Psychometrics", href: "/meta/psychometrics" },
      { label: "Behaviour", href: "/meta/behaviour" },
    ],
  },
  {
    label: "Knowledge",
    question: "What do we know, and why?",
    tone: "lilac",
    views: [
      { label: "Decisions", href: "/knowledge", counts: "decisions" },
      { label: "Lineage", href: "/knowledge/lineage" },
      { label: "Claims", href: "/knowledge/claims", counts: "claims" },
      { label: "Triggers", href: "/knowledge/triggers", counts: "triggers" },
      { label: "Memory", href: "/knowledge/memory", counts: "memories" },
      { label: "Facets", href: "/knowledge/facets", counts: "facets" },
      { label: "PSQ status", href: "/knowledge/psq", counts: "psq" },
      { label: "PSQ scores", href: "/knowledge/psq/scores", counts: "psq-scores" },
      { label: "SQL", href: "/knowledge/sql" },
    ],
  },
  {
    label: "Wisdom",
    question: "What have we learned?",
    tone: "peach",
    views: [
      { label: "Lessons", href: "/wisdom", counts: "lessons" },
      { label: "Learnings", href: "/wisdom/learnings", counts: "learnings" },
      { label: "Tasks", href: "/wisdom/tasks", counts: "tasks" },
      { label: "Predictions", href: "/wisdom/predictions", counts: "predictions" },
      { label: "Session log", href: "/wisdom/log", counts: "sessions" },
      { label: "Carryover", href: "/wisdom/carryover", counts: "carryover" },
      { label: "Disclosures", href: "/wisdom/disclosures", counts: "disclosures" },
      { label: "Generators", href: "/wisdom/generators", counts: "generators" },
    ],
  },
  {
    label: "Operations",
    question: "What do I decide or stop?",
    tone: "blue",
    views: [
      { label: "Overview", href: "/operations" },
      { label: "Inbox", href: "/operations/inbox" },
      { label: "Consensus", href: "/operations/consensus", counts: "rounds" },
      { label: "Invariants", href: "/operations/invariants", counts: "proposals" },
      { label: "Budgets", href: "/operations/budgets", counts: "budgets" },
      { label: "Gates", href: "/operations/gates", counts: "gates" },
      { label: "Actions", href: "/operations/actions", counts: "actions" },
      { label: "Runs", href: "/operations/runs", counts: "runs" },
      { label: "Rules", href: "/operations/rules" },
      { label: "Incidents", href: "/operations/incidents", counts: "incidents" },
      { label: "Logs", href: "/operations/observations", counts: "observations", tucked: true },
      { label: "Diagnostics", href: "/operations/diagnostics" },
      { label: "Sources", href: "/operations/sources", counts: "sources" },
      { label: "Caveats", href: "/operations/caveats", tucked: true },
      { label: "Audit", href: "/operations/audit" },
      { label: "Access", href: "/operations/access" },
      { label: "Publish", href: "/operations/publish" },
    ],
  },
];

/** The view that a path is, or lies under. */
export function tabAndViewOf(path: string): { tab: Tab; view: TabView } {
  const places = TABS.flatMap((tab) => tab.views.map((view) => ({ tab, view })));
  const within = places.findLast(({ view }) => `${path}/`.startsWith(`${view.href}/`));
  return within ?? { tab: PULSE, view: PULSE.views[0] };
}
