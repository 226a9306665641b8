import type { WatchedDatabase } from "@/lib/sql/model";

/** Something that a query can read. */
export interface Target {
  label: string;
  agent: string | null;
  database: string | null;
}

export const MESH: Target = { label: "The whole mesh", agent: null, database: null };

const LOCAL = "state.local.db";

/** A target names its database only where the agent is not enough, so that links avoid paths. */
export function targetsOf(databases: WatchedDatabase[]): Target[] {
  const isLocal = (path: string): boolean => path.endsWith(LOCAL);
  const named = databases.map(({ agent, path }) => {
    const rivals = databases.filter(
      (each) => each.agent === agent && isLocal(each.path) === isLocal(path),
    );
    const database = rivals.length > 1 ? path : isLocal(path) ? LOCAL : null;
    return { label: database ? `${agent}: ${database}` : agent, agent, database };
  });
  return [MESH, ...named];
}
