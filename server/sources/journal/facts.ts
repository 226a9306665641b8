import type { Json } from "@/lib/model/base";
import { TRIAGE_WORDS, TriageMark } from "@/lib/model/triage";
import { inWords, withActor } from "@/lib/text/words";
import { timeFields } from "@/lib/time/moment";
import type { ChainLink } from "@/server/journal/chain";
import type { JournalEntry } from "@/server/journal/entry";
import { describeEvent } from "@/server/journal/event";
import type { StoredPin } from "@/server/journal/pins";
import type { StoredRule } from "@/server/journal/rules";
import { stored } from "@/server/platform/sql";
import type { Fact, Overlay } from "@/server/sources/batch";
import { type Common, recordFact } from "@/server/sources/values/draft";

export function commonFields(agent: string | null, at: string): Common {
  return {
    agent,
    ...timeFields(Number.isNaN(Date.parse(at)) ? null : at),
    facets: [],
    caveats: [],
  };
}

export function auditFact({ at, ...link }: ChainLink, entry: JournalEntry | null): Fact {
  const event = entry?.event;
  return recordFact(`audit ${link.seq}`, {
    kind: "audit",
    ...commonFields(event && "agent" in event ? event.agent : null, at),
    ...link,
    action: event?.action ?? null,
    summary: event ? describeEvent(event) : "An event that this release does not know",
  });
}

/** A rule's key is also its record's id, since the hook and other rules refer to it by that. */
export function ruleFact({ id, at, ...rule }: StoredRule): Fact {
  return recordFact(id, { kind: "rules", ...commonFields(rule.agent, at), ...rule });
}

export function pinFact({ id, at, digest, sql, ...pin }: StoredPin): Fact {
  return recordFact(id, {
    kind: "pins",
    ...commonFields(null, at),
    ...pin,
    sql: stored<Json>(JSON.stringify(sql)),
  });
}

export function overlayFact(id: string, overlay: Overlay): Fact {
  return { type: "overlay", key: `overlay ${overlay.kind} ${id}`, id, overlay };
}

/** Returns the facts that an entry adds to other records, whatever becomes of its deliveries. */
export function effectsOf({ seq, at, actor, event }: JournalEntry): Fact[] {
  switch (event.action) {
    case "followup.closed": {
      const { key: sentId, agent } = event;
      const note = `${actor} stopped waiting: ${event.note}`;
      return [{ type: "closure", key: `closure ${seq}`, sentId, agent, note }];
    }
    case "flag.resolved":
    case "claim.verified": {
      const kind = event.action === "flag.resolved" ? "flags" : "claims";
      const action = kind === "flags" ? "resolve" : "verify";
      const mark = { action, at, entry: null, until: null, duplicateOf: null } as const;
      const change = { kind, at, note: withActor(event.note, actor), mark } as const;
      return [event.id, ...(event.otherIds ?? [])].map((id) => overlayFact(id, change));
    }
    case "debt.triaged": {
      const { triage: action, until, duplicateOf, items } = event;
      const note = event.note
        ? withActor(event.note, actor)
        : `${inWords(TRIAGE_WORDS[action])} by ${actor}`;
      const mark = { action, at, entry: seq, until, duplicateOf };
      return items.flatMap(({ kind, ids }) =>
        ids.map((id) => overlayFact(id, { kind, at, note, mark })),
      );
    }
    case "triage.undone":
      return event.items.flatMap(({ kind, ids, was }) => {
        const change = {
          kind,
          at,
          note: was?.note ?? null,
          mark: was ? TriageMark.parse(was) : null,
        };
        return ids.map((id) => overlayFact(id, change));
      });
    case "agent.named": {
      const { change, agent, other } = event;
      return [{ type: "naming", key: `naming ${seq}`, seq, naming: { change, agent, other, at } }];
    }
    case "incident.noted": {
      const { action, ...noted } = event;
      return [
        { type: "incident-note", key: `incident ${seq}`, seq, note: { ...noted, by: actor, at } },
      ];
    }
    default:
      return [];
  }
}
