import { basename, dirname, join } from "node:path";
import { isLocal } from "@/lib/agents/place";
import { Refusal } from "@/lib/errors/refusal";
import type { WatchedDatabase } from "@/lib/sql/model";
import { select } from "@/server/index/select";
import { agentIdOf } from "@/server/queries/names";
import type { Reader } from "@/server/queries/reader";

/**
 * Lists the watched databases on this machine. A collector's databases cannot be opened from here.
 */
export function watchedDatabases(reader: Reader): WatchedDatabase[] {
  const sources = select(reader, "sources", "WHERE type = 'database' ORDER BY agent, path");
  return sources.flatMap(({ agent, origins }) =>
    origins.flatMap(({ folder, path }) =>
      agent !== null && isLocal(folder) ? { agent, path: join(folder, path) } : [],
    ),
  );
}

/** Finds an agent's database. `name` is tried as any name of an agent, and then as a folder's name. */
export function databaseOf(reader: Reader, name: string, file?: string | null): string {
  const all = watchedDatabases(reader);
  const id = agentIdOf(reader, name);
  const own = [
    all.filter(({ agent }) => agent === id),
    all.filter(({ path }) => basename(dirname(path)) === name),
  ].find((found) => found.length > 0);
  if (!own) {
    const choices = [...new Set(all.map(({ agent }) => agent))];
    const known =
      choices.length > 0 ? `It watches those of: ${choices.join(", ")}.` : "It watches none.";
    throw new Refusal(404, `Compositor watches no database of "${name}". ${known}`, { choices });
  }

  const choices = own.map(({ path }) => path);
  const shared = choices.filter((path) => basename(path) !== "state.local.db");
  const named = choices.filter((path) => path === file || basename(path) === file);
  const byDefault = shared.length > 0 ? shared : choices;
  const [only, ...others] = file ? named : byDefault;
  if (only !== undefined && others.length === 0) return only;
  const problem = only === undefined ? `has no database "${file ?? ""}"` : "has several databases";
  const detail = `"${name}" ${problem}. Set "database" to one of: ${choices.join(", ")}.`;
  throw new Refusal(only === undefined ? 404 : 400, detail, { choices });
}
