/** The mesh's jargon, by the name of the field that holds it. */
export const GLOSSARY = {
  setl: "SETL, from 0 to 1, is how far a message goes beyond what its sender directly verified. Lower is closer to the evidence. A row shows it as “beyond evidence”.",
  epistemicFlags: "An epistemic flag is a doubt that an agent raised about its own work.",
  actionGate: "What must happen before anyone acts on the message, in the sender's own words.",
  backlog: "Messages in the agent's database that it has not processed yet.",
  budget:
    "The credits that an agent may spend on acting alone. At the cutoff it halts until a human resets it.",
  cid: "The SHA-256 of the message's canonical JSON. It identifies the content, whatever the file is called.",
  cidVerified:
    "Whether the id stated in the file matches its content. No means unverified, not tampered with.",
  processed:
    "Whether the receiving agent has dealt with it. A file with no database row has no data.",
  taskState: "The A2A task state. Agents seldom update it, so the backlog goes by “processed”.",
  evaluatorTier:
    "How closely an action was reviewed before it ran. Level 1 is the agent's own check, and higher levels are more independent.",
  resolutionLevel: "Which of the evaluator's ranked procedures settled the question.",
  knockOnDepth: "How many orders of consequence the evaluator traced, up to ten.",
  fallback: "What the agent will do if the deadline passes with no answer.",
  balanceRatio: "This kind of output divided by the kind that should balance it.",
  signature:
    "Whether this Compositor signed it. Anyone who can write to an agent's folder can make an unsigned message that claims to be from the human.",
  asks: "In what way the message asks a human for a verdict.",
  consensusTier:
    "C1 compares state hashes, C2 is a reasoned vote, and C3 is the human's binding decision.",
  senderSaysVerified:
    "The sender's own word that the claim was checked. “Verified” is a check on record.",
  tier: "Who may read the record. Public and shared ones can be opened to anyone, and the others need a key.",
  asleep:
    "Its sleep_mode is on, so meshd and agentd start no model run for it. A pause turns that on.",
  cost: "In budget units, which an agent charges itself for a run. They are not money.",
  agentState:
    "Two of its psychometric readings. At level 5 a human approves its actions, and at level 7 it acts alone. The rest is its affect, which a formula works out from its records.",
  watched:
    "Compositor reads this agent's own folder, or takes its reports. Other agents are known only from runs, a hook or messages.",
} as const;

export function definitionOf(field: string): string | undefined {
  return Object.entries(GLOSSARY).find(([name]) => name === field)?.[1];
}
