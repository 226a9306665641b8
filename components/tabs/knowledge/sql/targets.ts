import type { WatchedDatabase } from "@/lib/sql/model";

/** Something that a query can read. */
export interface Target {
  label: string;
  agent: string | null;
  database: string | null;
}

export const MESH: Target = { label: "The whole mesh", agent: null, database: null };

const LOCAL = "state.local.db";

/**
 * The choices of database. A target holds a path only if its agent has several databases of the
 * same sort, so that most links to a query contain no path.
 */
export function targetsOf(databases: WatchedDatabase[]): Target[] {
  const isLocal = (path: string): boolean => path.endsWith(LOCAL);
  const named = databases.map(({ agent, path }) => {
    const alike = databases.filter(
      (each) => each.agent === agent && isLocal(each.path) === isLocal(path),
    );
    const database = alike.length > 1 ? path : isLocal(path) ? LOCAL : null;
    return { label: database ? `${agent}: ${database}` : agent, agent, database };
  });
  return [MESH, ...named];
}
