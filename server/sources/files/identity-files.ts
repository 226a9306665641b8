import { type Fields, isObject } from "@/server/platform/fields";
import type { Fact, Peer } from "@/server/sources/batch";
import { repeatedKeyNumberer } from "@/server/sources/diff";
import { readTraits } from "@/server/sources/values/psychometrics";
import { cardOf } from "./agent-card";

export const IDENTITY = ".agent-identity.json";
export const CARD = ".well-known/agent-card.json";
export const REGISTRY = "transport/agent-registry.json";

export function readIdentity(fields: Fields): Fact[] {
  return [{ type: "identity", key: "identity", host: fields.text("hostname") }];
}

export function readCard(fields: Fields, owner: string | null): Fact[] {
  return [{ type: "card", key: "card", card: cardOf(fields) }, ...readTraits(fields, owner)];
}

/** Reads the registry, which lists agents either as an object keyed by name or as an array. */
export function readRegistry(fields: Fields): Fact[] {
  const agents = fields.raw("agents", "peers");
  if (typeof agents !== "object") throw new Error("its agents are neither an object nor a list");
  const entries = isObject(agents)
    ? Object.entries(agents)
    : fields
        .list("agents", "peers")
        .map((entry) => [fields.of(entry).text("agent_id", "id", "name") ?? "", entry] as const);
  if (entries.some(([name]) => name === "")) throw new Error("one of its agents has no name");
  return entries
    .map(([name, entry]): Fact => ({ type: "peer", key: name, peer: peer(name, fields.of(entry)) }))
    .map(repeatedKeyNumberer());
}

function peer(name: string, entry: Fields): Peer {
  const prefixes = [...entry.list("message_prefix"), ...entry.list("legacy_prefixes")];
  const aliases = [
    ...prefixes.map((prefix) => /^from-(.+?)-?$/.exec(String(prefix))?.[1]),
    ...entry.list("aliases").map(String),
    // A renamed agent often keeps its old name as the first label of its host name.
    /^https?:\/\/([\w-]+-agent)\./.exec(entry.text("discovery_url") ?? "")?.[1],
  ];
  return {
    name,
    aliases: [...new Set(aliases.flatMap((alias) => (alias && alias !== name ? [alias] : [])))],
    role: entry.text("role"),
    description: entry.text("description"),
    autonomous: entry.flag("autonomous"),
  };
}
