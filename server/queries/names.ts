import { canonicalName } from "@/lib/agents/names";
import { Refusal } from "@/lib/errors/refusal";
import { isListName, type ListName } from "@/lib/list/name";
import { isKind, type Kind, KINDS } from "@/lib/model/record";
import { aliasesIn } from "@/server/index/other-ids";
import type { Reader } from "./reader";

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

/** The id of the agent that a parameter gives by any of its names. Null if it gives none. */
export function agentIdOf(reader: Reader, name: string | null): string | null {
  return name ? canonicalName(name, aliasesIn(reader)) : null;
}
