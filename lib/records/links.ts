import type { Kind, MeshRecord } from "@/lib/model/record";

/** A list of the records that are related to one record in one way. */
export interface Relation {
  label: string;
  kind: Kind;
  query: string;
}

type Filters = Record<string, string | number | null | string[]>;

/** A relation with a filter that has no value would list everything, so it is left out. */
function relation(label: string, kind: Kind, filters: Filters): Relation[] {
  const pairs = Object.entries(filters).map(([name, values]) =>
    [values ?? []].flat().map((value) => [name, String(value)]),
  );
  if (pairs.some((values) => values.length === 0)) return [];
  return [{ label, kind, query: new URLSearchParams(pairs.flat()).toString() }];
}

export function relationsOf(record: MeshRecord): Relation[] {
  const { agent } = record;
  const owner = record.kind === "agents" ? [] : relation("Agent", "agents", { id: agent });
  return [...particular(record), ...owner];
}

function particular(record: MeshRecord): Relation[] {
  const { id, agent } = record;
  switch (record.kind) {
    case "agents":
      return [
        ...relation("Budget", "budgets", { agent }),
        ...relation("Waiting gates", "gates", { agent, status: "waiting" }),
        ...relation("Problems", "problems", { agent }),
        ...relation("Messages", "messages", { agent }),
        ...relation("Sources", "sources", { agent }),
      ];
    case "messages": {
      const { session, filenames } = record;
      return [
        ...relation("Request for a verdict", "approvals", { messageId: id }),
        ...relation("Claims", "claims", { messageId: id }),
        ...relation("Flags", "flags", { messageId: id }),
        ...relation("In response to", "messages", { session, filenames: record.inResponseTo }),
        ...relation("PSQ scores", "psq-scores", { session, filename: filenames }),
        ...relation("Responses", "messages", { session, inResponseTo: filenames, sort: "turn" }),
        ...relation("Gates", "gates", { session, filename: filenames }),
        ...relation("Session", "transport-sessions", { name: session }),
      ];
    }
    case "claims":
    case "flags":
      return [
        ...relation("Message", "messages", { id: record.messageId }),
        ...relation("Session", "transport-sessions", { name: record.session }),
      ];
    case "transport-sessions":
      return [
        ...relation("Messages", "messages", { session: record.name, sort: "turn" }),
        ...relation("Open flags", "flags", { session: record.name, resolved: "false" }),
        ...relation("Gates", "gates", { session: record.name }),
      ];
    case "gates":
      return [
        ...relation("Request", "messages", { session: record.session, filenames: record.filename }),
        ...relation("Session", "transport-sessions", { name: record.session }),
      ];
    case "approvals":
      return [
        ...relation("Request", "messages", { id: record.messageId }),
        ...relation("Answer", "messages", { id: record.outcome?.messageId ?? null }),
        ...relation("Gate", "gates", { id: record.gateId }),
        ...relation("Round", "rounds", { id: record.roundId }),
        ...relation("Claims", "claims", { messageId: record.messageId }),
        ...relation("Open flags", "flags", { messageId: record.messageId, resolved: "false" }),
        ...relation("Thread", "messages", { session: record.session, thread: record.thread }),
      ];
    case "rounds":
      return [
        ...relation("Proposal", "messages", { id: record.messageId }),
        ...relation("Votes", "messages", { id: record.votes.map((vote) => vote.messageId) }),
        ...relation("Request", "approvals", { roundId: id }),
      ];
    case "decisions":
      return [
        ...relation("Derives from", "decisions", { agent, key: record.derivesFrom }),
        ...relation("Derived from this", "decisions", { agent, derivesFrom: record.key }),
      ];
    case "triggers":
      return relation("Lessons", "lessons", { agent, trigger: record.key });
    case "lessons":
      return [
        ...relation("Trigger", "triggers", { agent, key: record.trigger }),
        ...relation("The same pattern", "lessons", { patternType: record.patternType }),
      ];
    case "predictions":
    case "carryover":
      return relation("Session", "sessions", { agent, number: record.sessionNumber });
    case "sessions":
      return [
        ...relation("Predictions", "predictions", { agent, sessionNumber: record.number }),
        ...relation("Carried over", "carryover", { agent, sessionNumber: record.number }),
      ];
    case "facets":
      return [
        ...relation("Decisions", "decisions", { facets: record.key }),
        ...relation("Messages", "messages", { facets: record.key }),
        ...relation("Memories", "memories", { facets: record.key }),
      ];
    case "psychometrics":
      return [
        ...relation("Sensors", "sensors", { agent }),
        ...relation("Snapshots", "observations", { snapshotOf: agent }),
      ];
    case "episodes":
      return relation("Trajectory", "episodes", {
        source: record.source,
        task: record.task,
        sort: "at",
      });
    case "psq-scores":
      return relation("Message", "messages", {
        session: record.session,
        filenames: record.filename,
      });
    case "budgets":
      return relation("Actions", "actions", { agent });
    case "sources":
      return relation("Problems", "problems", { path: record.path });
    default:
      return [];
  }
}
