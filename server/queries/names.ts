import { canonicalName } from "@/lib/agents/names";
import { Refusal } from "@/lib/errors/refusal";
import { isListName, type ListName } from "@/lib/list/name";
import { isKind, type Kind, KINDS } from "@/lib/model/record";
import { aliasesIn } from "@/server/index/other-ids";
import type { Reader } from "./reader";

/** An SQL condition that a column does not name a retired agent. A null passes. */
export function notRetired(column: string): string {
  return `coalesce(${column}, '') NOT IN (SELECT id FROM agents WHERE retired)`;
}

export function kindNamed(name: string): Kind {
  if (isKind(name)) return name;
  throw new Refusal(
    404,
    `There is no kind of record called "${name}". There are: ${KINDS.join(", ")}.`,
  );
}

export function listNamed(name: string): ListName {
  return isListName(name) ? name : kindNamed(name);
}

/** The id of an agent, from any of its names. */
export function agentIdOf(reader: Reader, name: string): string {
  return canonicalName(name, aliasesIn(reader));
}

/** The id of the agent that a query's `agent` parameter names. Null if it names none. */
export function agentIdIn(reader: Reader, query: URLSearchParams): string | null {
  const name = query.get("agent");
  return name ? agentIdOf(reader, name) : null;
}
