import { type Aliases, canonicalName } from "@/lib/agents/names";
import { cutTo, LONGEST } from "@/lib/text/cut";
import { stored } from "@/server/platform/sql";
import type { Fact, Part } from "@/server/sources/batch";
import { idOf, runIdOf } from "./id";

/** The group key of the facts that say which agents there are, such as cards, reports and hooks. */
export const PRESENCE = "presence:";

/** The group key of what operators have said about agents' names. */
export const NAMING = "naming:";

/** The group key of what operators have said about incidents. */
export const INCIDENTS = "incidents:";

/** A group key has the form `TYPE:REST`. Facts that share one are derived together. */
export function groupKeyOf(part: Part, fact: Fact, aliases: Aliases): string {
  switch (fact.type) {
    case "record": {
      const { kind, agent } = fact.draft;
      if (fact.draft.kind === "claims") return strayClaimGroupKey(fact.draft.text ?? "");
      // Several agents can hold one decision, so all decisions with one key are derived together.
      if (kind === "decisions") return `record:decisions:${idOf(fact.key)}`;
      // An agent has one budget, under whichever of its names it is kept.
      const key = kind === "budgets" ? "" : fact.key;
      return `record:${kind}:${idOf(kind, agent && canonicalName(agent, aliases), key)}`;
    }
    case "message-row":
      return locationGroupKey(part, fact.envelope);
    case "message-file":
      return locationGroupKey(part, fact.file);
    case "claim-row":
      return locationGroupKey(part, fact);
    case "flag-row":
      return flagGroupKey(flagSource(part.root, fact.source), fact.text);
    case "manifest":
      return sessionGroupKey(fact.session);
    case "verdict":
      return `${verdictsOfSession(fact.session)}${fact.key}`;
    case "sent":
      return sentGroupKey(fact.sent.id);
    case "closure":
      return sentGroupKey(fact.sentId);
    case "naming":
      return NAMING;
    case "incident-note":
      return INCIDENTS;
    case "run-slice":
      return `run:${runIdOf(fact.slice.session)}`;
    case "trail":
      return `trail:${fact.agent}`;
    case "overlay":
      return overlayGroupKey(fact.overlay.kind, fact.id);
    default:
      return PRESENCE;
  }
}

function locationGroupKey(part: Part, place: { session: string; filename: string }): string {
  return locationsNamed(part.root, place.filename) + place.session.normalize();
}

/** The prefix of the group key of every message with this filename in this folder. */
export function locationsNamed(root: string, filename: string): string {
  return `location:${tagOf(root)}${filename.normalize()}\n`;
}

/** The prefix of the group key of every flag row that names this filename in this folder. */
export function flagSource(root: string, filename: string): string {
  return `flag:${tagOf(root)}${filename.normalize()}\n:`;
}

export function flagGroupKey(source: string, text: string): string {
  return source + idOf(text);
}

/** The group key of the claim rows with this text whose message has no row. */
export function strayClaimGroupKey(text: string): string {
  return `claim:${idOf(text)}`;
}

/** A short hash of a folder's root, which keeps group keys small. */
function tagOf(root: string): string {
  return idOf(root).slice(0, 12);
}

/** Records store a long session name cut short, so a group key must cut it too to find them. */
function asStored(session: string): string {
  return cutTo(session.normalize(), LONGEST.line);
}

export function sessionGroupKey(session: string): string {
  return `session:${asStored(session)}`;
}

/** Stands for a session whose requests are still to be derived. No fact has this group key. */
export function requestsGroupKey(session: string): string {
  return `requests:${asStored(session)}`;
}

/** The prefix of the group key of every verdict in a session. */
export function verdictsOfSession(session: string): string {
  return `verdict:${JSON.stringify(asStored(session))}\n`;
}

export function sessionOfVerdict(groupKey: string): string {
  return stored(groupKey.slice("verdict:".length, groupKey.indexOf("\n")));
}

export function sentGroupKey(id: string): string {
  return `sent:${id}`;
}

export function overlayGroupKey(kind: string, id: string): string {
  return `overlay:${kind}:${id}`;
}
