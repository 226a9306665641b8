import type { ListName } from "@/lib/list/name";

interface Guide {
  /** The view that holds the list. */
  home: string;
  about: string;
  /** What would put records in it. */
  fills: string;
}

const table = (name: string): string =>
  `This fills when an agent writes to the ${name} table of its database.`;

const GUIDES: Record<ListName, Guide> = {
  activity: {
    home: "/activity",
    about:
      "Messages, actions, model runs, gates, incidents, decisions and lessons, as they happen.",
    fills: "This fills as soon as an agent sends a message, acts or records something.",
  },
  records: {
    home: "/knowledge/facets",
    about: "Records of every kind.",
    fills: table("universal_facets"),
  },
  agents: {
    home: "/agents",
    about: "Every agent that is watched, has reported, or is named in a message.",
    fills: "An agent appears when its folder is watched, or when a message or registry names it.",
  },
  messages: {
    home: "/meta",
    about: "What agents send to one another, and to the human.",
    fills: "This fills with the files in transport/sessions and the rows of transport_messages.",
  },
  "transport-sessions": {
    home: "/meta",
    about: "A session is one conversation among agents.",
    fills: "Each folder in an agent's transport/sessions is a session.",
  },
  flags: {
    home: "/meta/debt",
    about: "A flag is a doubt that an agent raised about its own message. Open flags are the debt.",
    fills: "This fills when a message carries epistemic_flags.",
  },
  claims: {
    home: "/knowledge/claims",
    about: "What agents asserted in their messages. Unverified is not false.",
    fills: "This fills when a message carries claims.",
  },
  decisions: {
    home: "/knowledge",
    about: "Design decisions, each with the evidence that it rests on.",
    fills: table("decision_chain"),
  },
  triggers: {
    home: "/knowledge/triggers",
    about: "A trigger is a check that an agent runs on itself at a set moment.",
    fills: table("trigger_state"),
  },
  memories: {
    home: "/knowledge/memory",
    about: "What agents carry between sessions. It grows stale until it is confirmed again.",
    fills: table("memory_entries"),
  },
  facets: {
    home: "/knowledge/facets",
    about: "The terms that agents classify their records with.",
    fills: table("facet_vocabulary"),
  },
  psq: {
    home: "/knowledge/psq",
    about: "The state of the PSQ, the model that scores text for psychoemotional safety.",
    fills: table("psq_status"),
  },
  lessons: {
    home: "/wisdom",
    about: "Patterns that agents noticed in their own mistakes and insights.",
    fills: table("lessons"),
  },
  predictions: {
    home: "/wisdom/predictions",
    about: "What agents expected, and how it turned out.",
    fills: table("prediction_ledger"),
  },
  sessions: {
    home: "/wisdom/log",
    about: "Each agent's own summary of each of its working sessions.",
    fills: table("session_log"),
  },
  carryover: {
    home: "/wisdom/carryover",
    about: "Work that one session left unfinished and handed on to the next.",
    fills: table("work_carryover"),
  },
  disclosures: {
    home: "/wisdom/disclosures",
    about: "Uncertainty, limits and dissent that an agent volunteered.",
    fills: table("agent_disclosures"),
  },
  generators: {
    home: "/wisdom/generators",
    about: "A generator is a kind of output, measured against the kind that should balance it.",
    fills: table("generator_state"),
  },
  budgets: {
    home: "/operations/budgets",
    about: "The credits that an agent may spend on acting alone. At the cutoff it halts.",
    fills: table("autonomy_budget or trust_budget"),
  },
  gates: {
    home: "/operations/gates",
    about: "At a gate, an agent stops until another party answers or the deadline passes.",
    fills: table("pending_handoffs or active_gates"),
  },
  actions: {
    home: "/operations/actions",
    about: "What agents did on their own, and what their evaluator made of it.",
    fills: table("autonomous_actions"),
  },
  runs: {
    home: "/operations/runs",
    about: "Each time that an agent ran its model, with the cost in the agent's own unit.",
    fills: table("deliberation_log or spawn_log"),
  },
  incidents: {
    home: "/operations/incidents",
    about: "Engineering mistakes that an agent caught itself making.",
    fills: table("engineering_incidents"),
  },
  observations: {
    home: "/operations/observations",
    about: "Entries of the agents' event and health logs.",
    fills: table("mesh_events or health_observations"),
  },
  approvals: {
    home: "/operations/inbox",
    about: "What agents have asked a human to decide, the most urgent first.",
    fills:
      "This fills when an agent escalates, halts, proposes something to the human, or waits at a gate for one.",
  },
  rounds: {
    home: "/operations/consensus",
    about:
      "Three quarters carry or reject. An even split, a vote to escalate or three failed rounds go to the human.",
    fills: "This fills when an agent sends a consensus proposal, or a message with a vote.",
  },
  psychometrics: {
    home: "/meta/psychometrics",
    about: "Eight readings of how an agent is working. They describe processes, not experience.",
    fills: "Each agent has one, which fills from its sensors, its database and its mesh-state.",
  },
  sensors: {
    home: "/meta/psychometrics",
    about: "The counters that an agent's hooks keep, and the blocks that it reports.",
    fills: "This fills when an agent's hooks write to the run directory, or its card has traits.",
  },
  episodes: {
    home: "/meta/behaviour",
    about: "An episode is one attempt by one agent at one task.",
    fills: "This fills when Compositor is started with --events FILE.",
  },
  tasks: {
    home: "/wisdom/tasks",
    about: "Each CAII task's way through the cognitive agents.",
    fills: "This fills when a watched folder has memory files in .claude/memory.",
  },
  learnings: {
    home: "/wisdom/learnings",
    about: "The heuristics, anti-patterns and checklists that CAII's cognitive agents keep.",
    fills: "This fills when a watched folder has files in .claude/learnings.",
  },
  "psq-scores": {
    home: "/knowledge/psq/scores",
    about: "The psychological safety of texts, as scores in the agents' messages give it.",
    fills: "This fills when a message carries scores for the PSQ's dimensions.",
  },
  proposals: {
    home: "/operations/invariants",
    about:
      "Each consensus round, request and traced proposal, checked against four rules of procedure.",
    fills:
      "This fills when agents vote or ask a human, or when Compositor is started with --trace FILE.",
  },
  pauses: {
    home: "/operations",
    about: "Pause files in the run directory.",
    fills: "Nothing is paused.",
  },
  deliveries: {
    home: "/operations/audit",
    about:
      "What each command had to write or send. One that fails is tried again until it is done or given up.",
    fills: "This fills when an operator gives a verdict or a command.",
  },
  audit: {
    home: "/operations/audit",
    about: "Every action, in order. Each entry holds the hash of the one before it.",
    fills: "This fills when someone signs in or acts.",
  },
  sources: {
    home: "/operations/sources",
    about: "The databases and folders that Compositor reads.",
    fills: "Start Compositor with the path of an agent's folder, or of a folder of them.",
  },
  problems: {
    home: "/operations/sources",
    about: "What could not be read. Its last good data stays on show.",
    fills: "A broken file or an unreadable database would be named here.",
  },
  skipped: {
    home: "/operations/caveats",
    about: "Healthy files and tables that hold nothing Compositor shows.",
    fills: "An attachment, or a table that Compositor does not know, would be named here.",
  },
};

export function guideOf(list: ListName): Guide {
  return GUIDES[list];
}
