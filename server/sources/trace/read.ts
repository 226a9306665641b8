import type { InvariantTrace } from "@/lib/invariants/scorecard";
import { EventType, type TraceEvent } from "@/lib/model/kinds/proposals";
import type { Fields } from "@/server/platform/fields";
import { type Folded, jsonLinesReader, needed } from "@/server/sources/json-lines";

export interface Proposals {
  all: InvariantTrace["proposals"];
  /** The first subject that each proposal's lines give. */
  subjects: Map<string, string | null>;
  /** The ids of the proposals that have gained an event. The caller may clear the set. */
  changed: Set<string>;
}

export function traceReader(path: string, timezone: string): () => Folded<Proposals> {
  return jsonLinesReader<Proposals>(path, timezone, {
    start: () => ({ all: new Map(), subjects: new Map(), changed: new Set() }),
    take({ all, subjects, changed }, fields) {
      const id = needed(fields, fields.text("proposal_id"), "proposal_id");
      const event = eventOf(fields);
      const events = all.get(id) ?? [];
      all.set(id, events);
      events.push(event);
      subjects.set(id, subjects.get(id) ?? fields.text("subject"));
      changed.add(id);
    },
  });
}

export function readTrace(path: string, timezone: string): InvariantTrace {
  const { state, skipped } = traceReader(path, timezone)();
  return { proposals: state.all, skipped };
}

function eventOf(fields: Fields): TraceEvent {
  const written = needed(fields, fields.text("type"), "type");
  const type = EventType.safeParse(written.toUpperCase()).data;
  if (!type) throw new Error(`its type ${JSON.stringify(written.slice(0, 40))} is not known`);
  const actor = needed(fields, fields.text("actor"), "actor");
  const at = needed(fields, fields.moment("ts"), "ts");
  const riskTier = fields.number("risk_tier");
  // Refuse an unreadable risk tier, since it could hide a commit that needed a human's approval.
  if (fields.caveats.length > 0) throw new Error(fields.caveats[0]);
  const finer = /:\d\d[.,]\d{3}(\d+)/.exec(fields.text("ts") ?? "")?.[1] ?? "0";
  return {
    type,
    actor,
    at,
    instant: Date.parse(at) + Number(`0.${finer}`),
    riskTier,
    messageId: null,
  };
}
