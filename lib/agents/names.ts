import { cutTo, LONGEST } from "@/lib/text/cut";
import type { OperatorNaming } from "./naming";

export const HUMAN = "human";
/** The recipient of a broadcast. */
export const ALL = "all";
/** What the mesh's indexer writes when a message names nobody. */
export const UNKNOWN = "unknown";

const BROADCASTS = new Set([ALL, "all-agents", "all-participants", "*"]);

export function isAgentName(name: string): boolean {
  return name !== HUMAN && name !== UNKNOWN && !BROADCASTS.has(name);
}

/** Maps a lower-case name to the agent's canonical name, where the two differ. */
export type Aliases = ReadonlyMap<string, string>;

/** The canonical name for any of an agent's names. A remark in brackets is ignored. */
export function canonicalName(written: string, aliases: Aliases): string {
  const name = normalisedName(written);
  return BROADCASTS.has(name) ? ALL : (aliases.get(name) ?? name);
}

/** Returns a function that gives a canonical name, followed by its aliases. */
export function namesWithAliases(aliases: Aliases): (agent: string) => string[] {
  const names = new Map<string, string[]>();
  for (const [alias, agent] of aliases) names.set(agent, [...(names.get(agent) ?? [agent]), alias]);
  return (agent) => names.get(agent) ?? [agent];
}

export function normalisedName(written: string): string {
  const name = written.trim().normalize();
  const remark = name.search(/[([]/);
  return cutTo((remark > 0 ? name.slice(0, remark).trimEnd() : name).toLowerCase(), LONGEST.name);
}

export interface Naming {
  /** The agents whose folders are watched. */
  owners: string[];
  registered: { name: string; aliases: string[] }[];
  /** Maps an old name to the name that should be shown, as given in the settings. */
  configured: Record<string, string>;
  byOperator?: Pick<OperatorNaming, "merged" | "separate">;
}

/**
 * Groups the names that share an alias. A group's canonical name is the one that an operator merged
 * it into, else the one from the settings, else its folder's owner, else a registered name that is
 * nobody's alias. `human` joins no group, and only an operator or the settings can join two watched
 * agents.
 */
export function resolveAliases({ owners, registered, configured, byOperator }: Naming): Aliases {
  const merged = byOperator?.merged ?? new Map<string, string>();
  const preferred = [
    ...[...merged.values()].filter((name) => !merged.has(normalisedName(name))),
    ...Object.values(configured),
    ...owners.toSorted(),
    ...registered
      .map(({ name }) => name)
      .filter((name) => !registered.some(({ aliases }) => aliases.includes(name)))
      .sort(),
    ...registered.map(({ name }) => name).sort(),
  ];
  const groups = new Map(
    preferred.map((name) => [normalisedName(name), new Set([normalisedName(name)])]),
  );
  const owned = new Set(owners.map(normalisedName));
  const watched = (group: Set<string>): boolean => [...group].some((name) => owned.has(name));

  function join(first: string, second: string, forced: boolean): void {
    const names = [normalisedName(first), normalisedName(second)];
    const [a = new Set<string>(), b = a] = names.map((name) => groups.get(name) ?? new Set([name]));
    if (!names.every(isAgentName) || (!forced && watched(a) && watched(b))) return;
    const joined = new Set([...a, ...b]);
    for (const name of joined) groups.set(name, joined);
  }

  const isSplit = (...names: string[]): boolean =>
    names.some((name) => byOperator?.separate.has(normalisedName(name)));

  for (const [old, name] of Object.entries(configured))
    if (!isSplit(old, name)) join(old, name, true);
  for (const { name, aliases } of registered.toSorted((a, b) => a.name.localeCompare(b.name))) {
    for (const alias of aliases) if (!isSplit(alias, name)) join(alias, name, false);
  }
  for (const [old, name] of merged) join(old, name, true);

  const ranks = new Map(
    preferred.map((name, rank) => [normalisedName(name), rank] as const).reverse(),
  );
  const entries = [...groups].flatMap(([name, group]): [string, string][] => {
    const canonical =
      preferred[Math.min(...[...group].map((each) => ranks.get(each) ?? Infinity))] ?? name;
    return canonical === name || !isAgentName(name) ? [] : [[name, canonical]];
  });
  return new Map(entries.sort(([a], [b]) => a.localeCompare(b)));
}
