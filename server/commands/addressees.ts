import { basename, join } from "node:path";
import { isPeer, isReported } from "@/lib/agents/place";
import type { Origin } from "@/lib/model/base";
import { type Agent, agentNamed } from "@/lib/model/kinds/agents";
import { sitesIn } from "@/server/index/facts";
import { select } from "@/server/index/select";
import type { Reader } from "@/server/queries/reader";
import { DATABASES } from "@/server/sources/discover";

/** A watched agent that can be written to. `agent` is the name that it knows itself by. */
export interface Addressee {
  agent: string;
  folder: string;
  /** The database that has its messages. */
  database: string | null;
}

/**
 * Lists the agents that can be written to. A database not named in `DATABASES` is skipped, since it
 * is a copy or a backup that no agent reads.
 */
export function allAddressees(reader: Reader): Addressee[] {
  return sitesIn(reader).flatMap(({ root, folder, owner }) => {
    if (owner === null || (root !== folder && !DATABASES.includes(basename(root)))) return [];
    const path = DATABASES.find((name) =>
      reader.get(
        "SELECT 1 FROM parts WHERE root = ? AND path = ? AND tbl = 'transport_messages'",
        root,
        name,
      ),
    );
    // A `state.db` that has never been readable is still where the message's row must go.
    const unread = reader.get(
      "SELECT 1 FROM parts WHERE root = ? AND path = 'state.db' AND read_at IS NULL",
      root,
    );
    const name = path ?? (unread ? "state.db" : null);
    return { agent: owner, folder, database: name && join(folder, name) };
  });
}

/** An agent by its id, or by any other name that it has. */
export function lookUpAgent(reader: Reader, name: string): Agent | undefined {
  const [byId] = select(reader, "agents", "WHERE id = ?", name);
  return byId ?? agentNamed(select(reader, "agents"), name);
}

export function namesOf(reader: Reader, agent: string): string[] {
  return [agent, ...(select(reader, "agents", "WHERE id = ?", agent)[0]?.aliases ?? [])];
}

/** A caller that asks about many agents passes `all`, so that it is read once. */
export function foldersOf(reader: Reader, agent: string, all = allAddressees(reader)): Addressee[] {
  const names = namesOf(reader, agent).map((name) => name.toLowerCase());
  return all.filter((each) => names.includes(each.agent.toLowerCase()));
}

/**
 * Returns the folders that a message to these agents goes to: their own or, if none of those is
 * watched, the folders where the request was found.
 */
export function addresseesOf(reader: Reader, agents: string[], origins: Origin[]): Addressee[] {
  const all = allAddressees(reader);
  const own = agents.flatMap((agent) => {
    const places = foldersOf(reader, agent, all);
    // A peer writes what it receives into its folder, so using both would deliver the message
    // twice.
    const direct = places.filter(({ folder }) => !isPeer(folder));
    if (direct.every(({ folder }) => isReported(folder))) return places;
    // An agent with a folder fetches an answer over HTTP only if it made the request that way.
    return direct.filter(
      ({ folder }) => !isReported(folder) || origins.some((origin) => origin.folder === folder),
    );
  });
  const holding = all.filter(({ folder }) => origins.some((origin) => origin.folder === folder));
  return [...new Map((own.length > 0 ? own : holding).map((each) => [each.folder, each])).values()];
}
