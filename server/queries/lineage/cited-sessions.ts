import { type SessionCitation, sessionsIn } from "@/lib/lineage/citations";
import { plainWords } from "@/lib/lineage/words";
import type { Reader } from "@/server/queries/reader";

/**
 * Finds the sessions that a text names. From each word, it extends a phrase for as long as some
 * session's name begins with that phrase.
 */
export function sessionsCited(reader: Reader, text: string): SessionCitation[] {
  const words = plainWords(text);
  const names = new Set<string>();
  const FROM = `FROM "transport-sessions" WHERE plainName`;
  for (let start = 0; start < words.length; start++) {
    for (let end = start + 1; end <= words.length; end++) {
      const run = words.slice(start, end).join(" ");
      for (const { name } of reader.all<{ name: string }>(`SELECT name ${FROM} = ?`, run))
        names.add(name);
      if (!reader.get(`SELECT 1 ${FROM} > ? AND plainName < ?`, `${run} `, `${run}!`)) break;
    }
  }
  return sessionsIn(text, [...names].sort());
}
