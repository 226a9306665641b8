import { canonicalName } from "@/lib/agents/names";
import { type MergeSuggestion, pairOfNames } from "@/lib/agents/naming";
import { operatorNamingIn } from "@/server/index/derive/roster";
import { aliasesIn } from "@/server/index/other-ids";
import { select } from "@/server/index/select";
import { stored } from "@/server/platform/sql";
import type { Reader } from "./reader";

/** How many of each agent's latest messages are looked at. */
const SAMPLE = 500;

/** Suggests which names are one agent. Two watched folders are taken to be two agents. */
export function mergeSuggestions(reader: Reader): MergeSuggestion[] {
  const aliases = aliasesIn(reader);
  const { apart } = operatorNamingIn(reader);
  const latest = `SELECT filename, "to" FROM messages WHERE "from" = ? ORDER BY _n DESC LIMIT ${SAMPLE}`;
  const agents = select(reader, "agents", "WHERE NOT retired ORDER BY id").map((agent, place) => {
    const sent = reader.rows<[filename: string, to: string | null]>(latest, agent.id);
    const filedUnder = sent.map(([filename]) =>
      canonicalName(/^from-(.+?)-\d+\.json$/.exec(filename)?.[1] ?? "", aliases),
    );
    const stems = [...agent.id.matchAll(/-/g)].map(({ index }) => agent.id.slice(0, index));
    const sameAs = [agent.card?.name ?? "", ...stems].map((name) => canonicalName(name, aliases));
    return {
      ...agent,
      place,
      sent: sent.length,
      filedUnder,
      stems,
      // Only these names can have evidence, so no other pair needs to be looked at.
      hints: new Set([...sameAs, ...filedUnder]),
      wroteTo: new Set(sent.flatMap(([, to]) => stored<string[]>(to ?? "[]"))),
    };
  });
  type Named = (typeof agents)[number];

  function evidenceOf({ id, card, filedUnder, stems }: Named, { id: other }: Named): string[] {
    const files = filedUnder.filter((name) => name === other).length;
    const stem = stems.findLast((name) => canonicalName(name, aliases) === other);
    return [
      card?.name &&
        canonicalName(card.name, aliases) === other &&
        `The card in the folder of ${id} gives the name ${other}.`,
      files > 1 && `${files} messages from ${id} are in files named from-${other}.`,
      stem &&
        !/\d$/.test(id) &&
        `The name ${id} only adds to the name ${stem}${stem === other ? "" : `, which is a name of ${other}`}.`,
    ].flatMap((sentence) => sentence || []);
  }

  const byId = new Map(agents.map((agent) => [agent.id, agent]));
  const pairs = agents.flatMap((one) =>
    [...one.hints].flatMap((name): [Named, Named][] => {
      const other = byId.get(name);
      if (!other || other === one) return [];
      if (one.place < other.place) return [[one, other]];
      return other.hints.has(one.id) ? [] : [[other, one]];
    }),
  );
  return pairs
    .sort(([a, b], [c, d]) => a.place - c.place || b.place - d.place)
    .flatMap(([first, second]) => {
      if ((first.watched && second.watched) || apart.has(pairOfNames(first.id, second.id)))
        return [];
      const evidence = [...evidenceOf(first, second), ...evidenceOf(second, first)];
      if (evidence.length === 0) return [];
      const [agent, into] = first.sent > second.sent ? [second, first] : [first, second];
      const haveWritten = first.wroteTo.has(second.id) || second.wroteTo.has(first.id);
      return {
        agent: agent.id,
        into: into.id,
        evidence,
        against: haveWritten ? ["One has written to the other."] : [],
      };
    });
}
