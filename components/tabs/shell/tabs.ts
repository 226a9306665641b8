import type { Tone } from "@/components/ui/tone";
import type { Summary } from "@/lib/live/summary";
import type { Kind } from "@/lib/model/record";

/** One page of a view. A view with several parts shows them as a row of switches. */
export interface ViewPart {
  label: string;
  href: string;
  /** The part is listed only once the mesh has records of this kind. */
  needs?: Kind;
  /** The list whose total is shown beside the label. Without one, no total is shown. */
  counts?: [kind: Kind, query: string];
  /** Its lists and charts follow the time range in the address. */
  timed?: true;
}

/** One entry of a tab's bar. It groups related pages, and opens on the first that is listed. */
export interface TabView {
  label: string;
  parts: [ViewPart, ...ViewPart[]];
}

export interface Tab {
  label: string;
  question: string;
  tone: Tone;
  views: [TabView, ...TabView[]];
}

function viewOf(part: ViewPart): TabView {
  return { label: part.label, parts: [part] };
}

const PULSE: Tab = {
  label: "Pulse",
  question: "Does anything need me?",
  tone: "sand",
  views: [
    viewOf({ label: "Now", href: "/", timed: true }),
    viewOf({ label: "Agents", href: "/agents" }),
    {
      label: "Timeline",
      parts: [
        { label: "Activity", href: "/activity", timed: true },
        { label: "What changed", href: "/changes" },
        { label: "History", href: "/history" },
        { label: "Replay", href: "/history/replay" },
      ],
    },
  ],
};

export const TABS: readonly Tab[] = [
  PULSE,
  {
    label: "Meta",
    question: "What are they saying, and how sound is it?",
    tone: "rose",
    views: [
      viewOf({ label: "Messages", href: "/meta", timed: true }),
      {
        label: "Debt",
        parts: [
          { label: "Epistemic debt", href: "/meta/debt", timed: true },
          { label: "Calibration", href: "/meta/calibration", needs: "claims" },
        ],
      },
      viewOf({ label: "Psychometrics", href: "/meta/psychometrics" }),
      viewOf({ label: "Behaviour", href: "/meta/behaviour" }),
    ],
  },
  {
    label: "Knowledge",
    question: "What do we know, and why?",
    tone: "lilac",
    views: [
      {
        label: "Decisions",
        parts: [
          { label: "Decisions", href: "/knowledge", needs: "decisions", timed: true },
          { label: "Lineage", href: "/knowledge/lineage", needs: "decisions" },
        ],
      },
      viewOf({ label: "Claims", href: "/knowledge/claims", needs: "claims", timed: true }),
      {
        label: "Memory",
        parts: [
          { label: "Memory", href: "/knowledge/memory", needs: "memories" },
          { label: "Triggers", href: "/knowledge/triggers", needs: "triggers" },
          { label: "Facets", href: "/knowledge/facets", needs: "facets" },
        ],
      },
      {
        label: "PSQ",
        parts: [
          { label: "PSQ status", href: "/knowledge/psq", needs: "psq" },
          { label: "PSQ scores", href: "/knowledge/psq/scores", needs: "psq-scores" },
        ],
      },
      viewOf({ label: "SQL", href: "/knowledge/sql" }),
    ],
  },
  {
    label: "Wisdom",
    question: "What have we learned?",
    tone: "peach",
    views: [
      {
        label: "Lessons",
        parts: [
          { label: "Lessons", href: "/wisdom", needs: "lessons", timed: true },
          { label: "Learnings", href: "/wisdom/learnings", needs: "learnings" },
        ],
      },
      viewOf({ label: "Predictions", href: "/wisdom/predictions", needs: "predictions" }),
      {
        label: "Log",
        parts: [
          { label: "Session log", href: "/wisdom/log", needs: "sessions", timed: true },
          { label: "Tasks", href: "/wisdom/tasks", needs: "tasks" },
          { label: "Carryover", href: "/wisdom/carryover", needs: "carryover" },
          { label: "Disclosures", href: "/wisdom/disclosures", needs: "disclosures" },
          { label: "Output balance", href: "/wisdom/generators", needs: "generators" },
        ],
      },
    ],
  },
  {
    label: "Operations",
    question: "What do I decide or stop?",
    tone: "blue",
    views: [
      {
        label: "Inbox",
        parts: [
          { label: "Inbox", href: "/operations/inbox", counts: ["approvals", "status=pending"] },
          {
            label: "Waiting on agents",
            href: "/operations/inbox/agents",
            counts: ["followups", "waiting=true"],
          },
          { label: "Gates", href: "/operations/gates", needs: "gates", timed: true },
          { label: "Consensus", href: "/operations/consensus", needs: "rounds", timed: true },
        ],
      },
      {
        label: "Runs",
        parts: [
          { label: "Runs", href: "/operations/runs", needs: "runs", timed: true },
          { label: "Actions", href: "/operations/actions", needs: "actions", timed: true },
          { label: "Budgets", href: "/operations/budgets", needs: "budgets" },
          { label: "Logs", href: "/operations/observations", needs: "observations", timed: true },
        ],
      },
      {
        label: "Incidents",
        parts: [
          { label: "Incidents", href: "/operations/incidents", timed: true },
          { label: "Invariants", href: "/operations/invariants", needs: "proposals" },
          { label: "Monitors", href: "/operations/monitors", counts: ["pins", "removed=false"] },
        ],
      },
      viewOf({ label: "Rules", href: "/operations/rules" }),
    ],
  },
];

/** Settings is reached from the bar of views, and has no block on the rail. */
export const SETTINGS: Tab = {
  label: "Settings",
  question: "What is connected, and who may act?",
  tone: "lilac",
  views: [
    {
      label: "Sources",
      parts: [
        { label: "Sources", href: "/operations/sources" },
        { label: "Connect", href: "/settings/connect" },
        { label: "Diagnostics", href: "/operations/diagnostics" },
        { label: "Caveats", href: "/operations/caveats" },
      ],
    },
    viewOf({ label: "Access", href: "/operations/access" }),
    viewOf({ label: "Audit", href: "/operations/audit", timed: true }),
    viewOf({ label: "Publish", href: "/operations/publish" }),
  ],
};

export interface Place {
  tab: Tab;
  view: TabView;
  part: ViewPart;
}

/** Search is in the header, and in no bar. */
const SEARCH = viewOf({ label: "Search", href: "/search" });

export const PLACES: Place[] = [...TABS, SETTINGS].flatMap((tab) =>
  [...tab.views, ...(tab === PULSE ? [SEARCH] : [])].flatMap((view) =>
    view.parts.map((part) => ({ tab, view, part })),
  ),
);

/** The part that a path is, or lies under. */
export function placeOf(path: string): Place {
  const within = PLACES.findLast(({ part }) => `${path}/`.startsWith(`${part.href}/`));
  return within ?? { tab: PULSE, view: PULSE.views[0], part: PULSE.views[0].parts[0] };
}

/** A tab's parts that have something to show, and the one that is open. */
export function listedParts(
  { views }: Pick<Tab, "views">,
  counts: Summary["counts"],
  current?: ViewPart,
): ViewPart[] {
  return views
    .flatMap(({ parts }) => parts)
    .filter((part) => part === current || !part.needs || Boolean(counts[part.needs]));
}

export function homeOf(tab: Tab, counts: Summary["counts"]): string {
  return (listedParts(tab, counts)[0] ?? tab.views[0].parts[0]).href;
}
